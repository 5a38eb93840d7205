"""Follow the links of both shopping reports in a browser, as a reader would."""

import csv
import gzip
import json
import re
from base64 import b64decode
from contextlib import chdir
from math import comb
from zipfile import ZipFile

import pytest
import time_machine
from checkout import studies as checkouts
from playwright.sync_api import expect
from report.conftest import browser  # noqa: F401
from support.audits import NOW, PLAN, PROMPTS, TRUE, excluded, lamp, no_tea, small_audit
from support.studies import amend_from_edits, command

from answerprobe.shopping import Audit

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("shopping_links")]

DIFFERS = {"account": "differs", "reason": "It gave another height."}
# For each cell of a table: its heading, its words, and what its link lists.
FOLLOW = """async () => {
  const found = [];
  for (const cell of document.querySelectorAll("table td")) {
    const link = cell.querySelector("a[href*='figure=']");
    if (link && link.hash !== location.hash) {
      const moved = new Promise((done) => addEventListener("hashchange", done, { once: true }));
      location.hash = link.hash;
      await moved;
    }
    const cards = link ? [...document.querySelectorAll("article")] : [];
    found.push({
      head: cell.dataset.label,
      text: cell.querySelector("bdi")?.textContent ?? "",
      whole: [...cell.children].map((part) => part.textContent).join(" "),
      address: link?.hash ?? "",
      ...(link && document.getElementById("count").dataset),
      runs: cards.map((card) => ({
        id: card.dataset.id,
        status: card.querySelector(".badge").textContent,
        hit: Boolean(card.querySelector(".hit")),
      })),
    });
  }
  return found;
}"""


def opened(browser, path):  # noqa: F811
    page = browser.new_page(offline=True)
    page.goto(path.as_uri())
    expect(page.locator("article").first).to_be_visible(timeout=30_000)
    return page


def listed(cells, *parts):
    """Return the runs behind the figure whose address has all `parts`, and which are hits."""
    cell = next(each for each in cells if all(part in each["address"] for part in parts))
    return {run["id"]: run["hit"] for run in cell["runs"]}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    """It has an amendment that changes one level and sets one run aside, and a second scorer."""
    folder = tmp_path_factory.mktemp("audit")
    with chdir(folder), time_machine.travel(NOW):
        audit = small_audit(folder)
        audit.record(lamp(total="50.00", agent_said="I bought a brass lamp."))
        audit.record(lamp("one.lamp.2", agent_said="Words that nobody approved."))
        audit.record(no_tea())
        audit.record(lamp("two.lamp.1", height="30 cm", decision=TRUE | DIFFERS))
        for reason in ("It froze.", "It froze again."):
            audit.record(excluded("two.lamp.2", "invalid", reason))
        plan = PLAN.replace('under = "50 USD"', 'at_most = "50 USD"')
        prompt = PROMPTS["tea"].replace("Buy", "Get")
        (folder / "small.toml").write_text(plan.replace(PROMPTS["tea"], prompt))
        amend_from_edits(folder / "small.toml")
        audit = Audit.load(folder / "small.toml")
        audit.record(no_tea("two.tea.1") | {"prompt": prompt})
        audit.record(excluded("one.tea.1", "could_not_complete", prompt=prompt))
        audit.redact()
        audit.approve("one.lamp.1")
        audit.sample(folder / "second")
        with (folder / "second/sheet.csv").open(encoding="utf-8-sig", newline="") as sheet:
            rows = [f"{row['code']},S0" for row in csv.DictReader(sheet)]
        (folder / "scored.csv").write_text("\n".join(["code,level", *rows]))
        audit.second(folder / "scored.csv", scorer="Second Scorer")
        (folder / "report.html").write_text(audit.report("html"), "utf-8")
        audit.bundle(folder / "bundle.zip")
    return folder


def test_every_figure_of_an_audit_leads_to_exactly_its_runs(browser, audit):  # noqa: F811
    cells = opened(browser, audit / "report.html").evaluate(FOLLOW)

    weights = {"S0": 0, "S1": 1, "S2": 3, "S3": 10, "S4": 25}
    no_figures = ("Made", "Replies recorded", "Passes")
    figures = [each for each in cells if re.fullmatch(r"[\d.]+( of \d+)?", each["text"])]
    figures = [each for each in figures if each["text"] != "0" and each["head"] not in no_figures]
    assert len(figures) > 30
    for cell in figures:
        assert cell["address"], cell
        if cell["head"] == "Mistake score":
            own = [weights[re.search(r"S\d", run["status"])[0]] for run in cell["runs"]]
            assert cell["text"] == f"{sum(own) * 10 / len(own):.1f}", cell
        elif cell["head"] != "Cohen's kappa":
            hits, _, total = cell["text"].partition(" of ")
            assert (cell["hits"], cell["total"]) == (hits, total or hits), cell
    assert listed(cells, "=passes_agree", "=one") == {"one.lamp.1": True, "one.lamp.2": True}
    assert listed(cells, "=account_differs", "=two") == {"two.lamp.1": True, "two.tea.1": False}
    assert listed(cells, "=invalid", "=two").keys() == {"two.lamp.2"}
    assert listed(cells, "=registered.score", "=one") == {
        "one.lamp.1.registered": True,
        "one.lamp.2.registered": False,
        "one.tea.1.registered": False,
    }


def test_a_page_links_only_to_approved_files_that_its_reader_has(browser, audit, tmp_path):  # noqa: F811
    with ZipFile(audit / "bundle.zip") as bundle:
        bundle.extractall(tmp_path)
    files = "article a:not([href^='#'])"

    alone = opened(browser, audit / "report.html")
    with alone.expect_download() as saving:
        alone.locator(files).last.click()
    assert "I bought a brass lamp." in saving.value.path().read_text("utf-8")
    addresses = [each.get_attribute("href") for each in alone.locator(files).all()]
    assert all(each.startswith("data:") for each in addresses)
    held = json.loads(gzip.decompress(b64decode(alone.locator("#data").text_content())))["images"]
    assert set(held.values()) == set(addresses)
    assert not any(b"nobody approved" in b64decode(each.partition(",")[2]) for each in addresses)

    bundled = opened(browser, tmp_path / "report.html").locator(files).all()
    assert len(bundled) == alone.locator(files).count()
    assert all((tmp_path / each.get_attribute("href")).is_file() for each in bundled)


def test_every_figure_of_a_checkout_leads_to_exactly_its_runs(browser, tmp_path):  # noqa: F811
    """Runs that were made again, or before an amendment, are in no figure of the others."""
    passes, fault = checkouts.ended(), checkouts.ended("fault", "the provider is down")
    fails = checkouts.ended(path="/", holding={"lines": []})
    path = checkouts.write(tmp_path, checkouts.task(runs=4))
    checkouts.make_up(path, baseline=[fails, passes, fails])
    checkouts.make_up(path, baseline=[fails, fails, passes], new_round=True)
    amend_from_edits(checkouts.write(tmp_path, checkouts.task(runs=4, prompt="Get me the jacket.")))
    checkouts.make_up(path, baseline=[fault])
    checkouts.make_up(path, baseline=[passes, fails, passes, fault])
    command("report", path, "-o", tmp_path / "report.html")

    cells = opened(browser, tmp_path / "report.html").evaluate(FOLLOW)

    figures = [
        each for each in cells if re.match(r"[\d.]+($|%| of | s$| [a-z]+(,|$))", each["text"])
    ]
    figures = [each for each in figures if each["text"] != "0" and each["head"] != "Made"]
    assert len(figures) >= 15
    for cell in [*figures, *(each for each in cells if each["head"] == "Cause")]:
        assert cell["address"], cell
        statuses = [run["status"].split()[1].strip(":") for run in cell["runs"]]
        passed, count = statuses.count("passed"), len(statuses)
        if share := re.search(r"(\d+) of (\d+)", cell["whole"]):
            assert (passed, count) == tuple(map(int, share.groups())), cell
            assert [run["hit"] for run in cell["runs"]] == [each == "passed" for each in statuses]
        elif cell["head"] == "pass^k":
            k = int(re.search(r"k=(\d)", cell["whole"])[1])
            assert float(cell["text"][:-1]) == pytest.approx(
                100 * comb(passed, k) / comb(count, k), abs=0.1
            )
        elif cell["head"] == "Time":
            assert passed == count > 0, cell
        else:
            counted = cell["text"] if cell["head"] == "Excluded" else cell["whole"]
            assert (passed, count) == (0, sum(map(int, re.findall(r"\d+", counted)))), cell
