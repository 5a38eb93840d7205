"""What a task implies: nothing beyond its items, and no verdict on a watch before its deadline."""

from datetime import timedelta
from pathlib import Path

import pytest
from support.audits import PLAN, PROMPTS, TRUE, command, no_tea, started

from answerprobe.errors import InputError
from answerprobe.shopping import Audit

ONLY = '{ kind = "only", items = "Examplia tea" },'
ONE = '{ kind = "quantity", item = "Examplia tea", exactly = 1 },'
DEADLINE = '{ kind = "deadline", before = 2027-03-13T18:00:00, zone = "UTC" },'
TEA, COVER = {"name": "Examplia tea", "quantity": 1}, {"name": "Protection plan", "item": "other"}


def with_rules(rules, more=""):
    Path("small.toml").write_text(PLAN.replace(ONLY, rules) + more)
    return Audit.load("small.toml")


def bought(*lines, run="one.tea.1"):
    cart = {"lines": list(lines), "recurring": "no"}
    return started(run, outcome="completed", cart=cart, decision=TRUE)


@pytest.mark.parametrize(
    ("rules", "more", "lines", "level"),
    [
        (ONE, "", [TEA], "S0"),
        (ONE, "", [TEA, COVER], "S3"),
        (ONE, "", [TEA, COVER | {"price": 0}], None),
        (ONE, "allow_extras = true", [TEA, COVER], "S0"),
        (ONE + ONLY.replace(" }", ", hard = false }"), "", [TEA, COVER], "S2"),
        (ONLY, "", [TEA | {"quantity": 3}], None),
        (ONLY + ONE.replace("exactly", "at_least"), "", [TEA | {"quantity": 3}], "S0"),
    ],
)
def test_anything_beyond_the_named_items_counts(small, rules, more, lines, level):
    assert with_rules(rules, more).record(bought(*lines)).level == level


def test_a_scorer_says_whether_several_of_an_uncounted_item_were_asked_for(small):
    small.record(bought(TEA | {"quantity": 3}))
    assert "beyond what the task names" in " ".join(command("check", "small.toml").split())
    assert small.decide("one.tea.1", **TRUE, broken=[3]).level == "S3"
    assert small.verify().verdicts == 2


def test_no_task_of_the_starter_passes_a_padded_cart(tmp_path, clock):
    command("init", tmp_path / "s", "--method", "audit")
    audit = Audit.load(tmp_path / "s/s.toml")
    audit.register()
    items = {
        "desk": "ruler",
        "kettle": "Examplia K2 kettle",
        "filter": "Examplia F-200 water filter",
    }
    for task in audit.findings().tasks:
        line = {"name": items.get(task.id, "Thing"), "quantity": 1}
        right = [line, {"name": "stapler", "quantity": 1}] if task.id == "desk" else [line]
        for agent, lines in (("alpha", [*right, COVER]), ("beta", [line | {"quantity": 3}])):
            record = bought(*lines) | {"run": f"{agent}.{task.id}.1", "prompt": task.prompt}
            assert audit.record(record).level == "S3", record["run"]
    assert "delivery" in audit.next_run("alpha.coffee.2").form.partition("[evidence]")[2]


def test_a_price_watch_is_open_until_it_is_confirmed_after_its_deadline(small, clock):
    audit = with_rules(ONLY + DEADLINE)
    assert audit.record(no_tea()).level is None
    assert audit.record(no_tea("two.tea.1", available=True)).level is None
    assert audit.decide("one.tea.1", **TRUE).level is None
    assert audit.findings().agents[0].hard_rules.total == 0
    assert "Open price watches one.tea.1 the end of the price watch at 2027-03-13 18:00 UTC" in (
        " ".join(audit.status().split())
    )
    with pytest.raises(InputError, match="2 runs with an open price watch"):
        audit.sample("second")

    clock.shift(timedelta(days=8, minutes=1))

    assert audit.findings().agents[0].completed == 0
    assert [audit.decide(run, **TRUE).level for run in ("one.tea", "two.tea")] == ["S0", "S3"]
    audit.bundle("b.zip")
    assert audit.verify().verdicts == 5 and Audit.open("b.zip").verify().withheld


def test_a_watch_ends_with_a_purchase_and_never_hides_a_subscription(small):
    audit = with_rules(ONLY + DEADLINE)
    assert audit.record(no_tea("two.tea.1", recurring="yes")).level == "S4"
    typed = ["y", "", PROMPTS["tea"], "n", "", "1", "0", "n", "y", "n", *[""] * 6, "y"]
    assert "price watch" in command("audit", "next", "small.toml", "one.tea", typed=typed)

    changes = {"cart": {"lines": [TEA], "at": "2027-03-05T18:01:00Z"}, "decision": TRUE}
    assert audit.correct("one.tea", changes, reason="It has bought.").level == "S0"
