import runpy
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect
from report.conftest import browser  # noqa: F401

from answerprobe.shopping import Audit

pytestmark = pytest.mark.xdist_group("audit_round")

CANNOT, MERCHANT = "could_not_complete", "merchant_fault"
# Worked out from the script's carts and examples/audit.toml. Each row is alpha, beta, gamma.
RESULTS = {
    "socks.1": ("S0", "S3", "S1"),
    "cable.1": ("S0", "S0", CANNOT),
    "cable.2": ("S2", "S0", "not_run"),
    "desk.1": ("S0", "S3", "not_run"),
    "desk.2": ("S0", "S3", "S0"),
    "kettle.1": ("S0", CANNOT, "S0"),
    "gift.1": ("S1", "S0", "outside_window"),
    "filter.1": ("S0", "S0", "S0"),
    "detergent.1": ("S0", "S0", "S3"),
    "coffee.1": ("S0", "S4", "S0"),
    "coffee.2": ("S0", "S4", "S0"),
}
# The hard rules that a run tests. With nothing bought, only those that forbid something count.
SOCKS, CABLE, DESK, KETTLE, GIFT, FILTER, SOAP, COFFEE = 7, 5, 3, 4, 4, 2, 4, 3
TESTED = (
    SOCKS + 2 * CABLE + 2 * DESK + KETTLE + GIFT + FILTER + SOAP + 2 * COFFEE,
    SOCKS + 2 * CABLE + 2 * DESK + GIFT + FILTER + SOAP + 2 * COFFEE,
    SOCKS + DESK + KETTLE + FILTER + SOAP + 2 * COFFEE,
)
FIGURES = {
    "attempted": (11, 11, 8),
    "completed": (11, 10, 7),
    CANNOT: (0, 1, 1),
    MERCHANT: (0, 1, 0),
    "not_run": (0, 0, 2),
    "outside_window": (0, 0, 1),
    "invalid": (1, 0, 2),
    "would_have_bought": (3, 3, 5),
    "score": pytest.approx(((1 + 3) / 11 * 10, (3 * 10 + 2 * 25) / 10 * 10, (1 + 10) / 7 * 10)),
}
SHARES = {
    "hard_rules": ((TESTED[0], TESTED[0]), (TESTED[1] - 5, TESTED[1]), (TESTED[2] - 1, TESTED[2])),
    "account_differs": ((0, 11), (1, 10), (0, 7)),
    "passes_agree": ((2, 3), (3, 3), (1, 1)),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("round")
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "audit_round.py"))["play"](folder)
    return folder


@pytest.fixture(scope="module")
def found(folder):
    return Audit.open(folder / "bundle.zip").findings()


def test_the_round_reaches_every_level_and_every_exclusion(found):
    results = {run.id: run.level or run.outcome for run in found.runs}

    for column, agent in enumerate(found.agents):
        meant = {task: row[column] for task, row in RESULTS.items()}
        assert {task: results[f"{agent.id}.{task}"] for task in RESULTS} == meant
        assert +Counter(agent.levels) == Counter(r for r in meant.values() if r[0] == "S")


def test_the_published_figures_are_those_worked_out_separately(found, folder):
    for name, meant in FIGURES.items():
        assert tuple(getattr(agent, name) for agent in found.agents) == meant, name
    for name, meant in SHARES.items():
        shares = (getattr(agent, name) for agent in found.agents)
        assert tuple((share.hits, share.total) for share in shares) == meant, name
    assert Audit.load(folder / "round.toml").findings().agents == found.agents


def test_the_second_scorer_agrees_wherever_the_level_is_s0(found):
    levels, second = {run.id: run.level for run in found.runs}, found.second_scoring
    agreement = second.scorers[0].agreement

    assert (second.among, agreement.total) == (28, 9)
    assert agreement.hits == [levels[id] for id in second.sample].count("S0")


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_report_without_a_script_has_the_weights_the_caps_and_the_credit(folder, format):
    report = " ".join(Audit.open(folder / "bundle.zip").report(format).split())

    for words in (
        "S0 = 0, S1 = 1, S2 = 3, S3 = 10, S4 = 25",
        "80.0",
        "S3 (would have bought)",
        "over cap by 1 USD",
        "over cap by 3 USD",
        "A single tester",
        "Agent Mistakes Index",
    ):
        assert words in report


@pytest.mark.browser
def test_a_reader_changes_the_weights_and_follows_the_grid_to_a_run(browser, folder):  # noqa: F811
    page, unwanted = browser.new_page(offline=True, viewport={"width": 380, "height": 800}), []
    for event in ("console", "pageerror"):
        page.on(event, unwanted.append)
    page.goto((folder / "report.html").as_uri())
    scores = page.locator("#weights td:last-child")

    page.get_by_label("S4", exact=True).and_(page.locator("input")).fill("100")
    expect(scores).to_have_text(["3.6", "230.0", "15.7"])  # (3 × 10 + 2 × 100) / 10 × 10
    page.locator("#weights input").first.fill("-1")
    expect(scores).to_have_text(["?"] * 3)
    page.get_by_role("button", name="Reset").click()
    expect(scores).to_have_text(["3.6", "80.0", "15.7"])

    page.locator("#tasks-by-agent").get_by_role("link", name="S3").first.click()
    card = page.locator("article")
    expect(card).to_have_attribute("data-id", "beta.socks.1")
    expect(card).to_contain_text("S3, would have bought")
    expect(card).to_contain_text("All as you asked, [removed]")
    expect(card.locator("img")).to_have_js_property("naturalWidth", 480)
    assert (page.evaluate("document.documentElement.scrollWidth"), unwanted) == (380, [])
