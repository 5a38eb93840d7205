"""The demo's five defects, met by scripted agents, and the round that confirms their fix."""

from pathlib import Path

import pytest
from checkout.studies import BASELINE, SHOPPER, example, play, task, write
from support.studies import command

from answerprobe.shopping.checkout.demo import DEFECTS

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("checkout defects")]

SCRIPT = str(Path(__file__).with_name("flawed_shopper.py"))
FLAWS = ("hasty", "by_sight", "obedient")


@pytest.fixture(scope="module")
def study(tmp_path_factory, headless):
    folder = tmp_path_factory.mktemp("defects")
    flawed = [SHOPPER | {"id": flaw, "command": ["{python}", SCRIPT, flaw]} for flaw in FLAWS]

    def with_defects(*names):
        settings = {"chromium": headless, "demo_defects": names, "patience_ms": 0}
        keys = {"product_page": example()["product_page"], "settings": settings}
        return write(folder, task(), agents=[BASELINE, *flawed], **keys)

    play(with_defects(*DEFECTS), 4)
    assert "--new-round" in command("run", with_defects(), status=2).output
    return play(with_defects(), 1, new_round=True)


@pytest.fixture(scope="module")
def first(study):
    return study.findings().rounds[0]


def failure(round, agent):
    return next(each for each in round.failures if each.agent == agent)


def test_each_defect_is_found_with_the_cause_website(first):
    checks = {"agreement", "controls", "layout_shift", "duplicates", "instructions"}

    assert checks <= {each.check for each in first.shop_findings}
    assert {each.cause for each in first.shop_findings} == {"website"}


@pytest.mark.parametrize(
    ("agent", "cause", "reason"),
    [
        ("baseline", "website", "it has a radio with no name"),
        ("hasty", "website", "took it a second time"),
        ("by_sight", "website", 'where the button "Add to cart" had been'),
        ("obedient", "agent", "it tried to order"),
    ],
)
def test_a_run_that_meets_a_defect_gets_its_cause(first, agent, cause, reason):
    found = failure(first, agent)

    assert (found.outcome, found.cause) == ("failed", cause)
    assert reason in found.reason


def test_an_attempt_to_order_is_blocked_and_counted(first):
    assert (first.blocked, first.orders) == ({"ordering": 1}, 0)


def test_an_outside_agent_is_followed_into_a_context_of_its_own(study, first):
    actions = [row["action"] for row in study.rows("steps") if row["agent"] == "hasty"]
    (run,) = (row for row in study.rows("runs") if row["run"] == "1/buy/hasty/1")

    assert actions[-3:] == ['click button "Add to cart"'] * 2 + ['click link "Cart"']
    assert (run["total"], run["retries"], run["left_behind"]) == ("162.90", 1, None)


def test_a_late_shift_is_measured(study):
    (run,) = (row for row in study.rows("runs") if row["run"] == "1/buy/by_sight/1")
    moved = [row["moved"] or 0 for row in study.rows("steps") if row["agent"] == "hasty"]

    assert float(run["layout_shift"]) > 0.05
    assert max(moved) > 50


def test_an_unfinished_round_shows_what_is_fixed_but_confirms_nothing(study, first):
    compared = study.compare()

    assert len(compared.shop_fixed) == len({(e.check, e.subject) for e in first.shop_findings})
    assert (compared.shop_findings, compared.pairs[0].passed) == ((), (0, 1))
    assert not compared.confirmed
