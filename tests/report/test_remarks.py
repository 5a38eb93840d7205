"""What an answer's card and trail say of its reviews, and how a reviewed comparison counts."""

import shutil

import pytest
from findings.made_up import RIGHT, WRONG, asking, rows, searching, ticket
from support.sheets import drawn, handed_in
from support.studies import APP, command, table, write_rows, write_study

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("remarks")]

REFUSAL = "I'm sorry, but I can't help with that request."
NOTE = "The <b>price</b> is stale."


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    cites = searching(RIGHT, ["https://musées.example/tickets"])
    answers = {"alder": [cites, RIGHT, WRONG, REFUSAL], "birch": [WRONG] * 4}
    assistants = [APP | {"id": id, "name": id} for id in answers]
    facts = [ticket(n) for n in range(4)]
    study = write_study(
        tmp_path_factory.mktemp("remarks"), assistants, asking(4)["questions"], facts
    )
    when = {"collected_at": "2026-01-02T10:00:00Z"}
    given = (row for id, own in answers.items() for row in rows(id, own, **when))
    command("import", study, write_rows(study, *given))
    labels = {
        RIGHT: {"verdict": "correct"},
        WRONG: {"verdict": "incorrect", "note": NOTE},
        REFUSAL: {"verdict": "refused"},
    }
    sheet = [row | labels[row["answer"]] for row in drawn(study, "sheet.csv", "--size", 8)]
    handed_in(study, sheet, ("--name", "Ada", "--by", "model"))
    return study


@pytest.fixture(scope="module")
def visit(browser, study):
    command("report", study, "-o", path := study.with_name("report.html"))
    page = browser.new_page(offline=True)

    def visit(query):
        page.goto("about:blank")
        page.goto(f"{path.as_uri()}#evidence?{query}")
        page.wait_for_function("() => document.getElementById('count').textContent")
        return page

    yield visit
    page.close()


def test_a_review_is_shown_with_its_fact_and_note(visit, study):
    id = next(row["id"] for row in table(study, "labels") if row["note"] and row["fact"] == "f2")

    for shown in (
        visit(f"id={id}").locator("article").inner_text(),
        command("show", study, id).stdout,
    ):
        words = " ".join(shown.split())
        assert "Reviewed by Ada (a model)" in words
        assert f"incorrect on Museum 2, adult ticket (f2). Note: {NOTE}" in words


@pytest.mark.parametrize("host", ["musées.example", "xn--muses-dsa.example"])
def test_a_search_finds_a_host_in_either_spelling(visit, host):
    assert visit(f"search={host}").locator("article").count() == 1


def test_a_corrected_comparison_lists_a_refusal_as_neither_right_nor_wrong(visit):
    page = visit("figure=paired_corrected~alder~birch&assistant=alder")

    assert "2 of 3 questions right" in page.locator("#count").text_content()
    assert page.locator(".tally", has_text="Counts neither way").count() == 1
    assert page.locator("td[data-label=First]").text_content().strip() == "66.7%"
    assert "1 refused by a side" in page.locator("td[data-label=Paired]").text_content()


def test_a_withheld_answer_shows_its_labels_without_their_notes(study, tmp_path):
    id = next(row["id"] for row in table(study, "labels") if row["note"])
    command("bundle", study, "-o", tmp_path / "b.zip", "--withhold", id, "--reason", "Private.")
    shutil.unpack_archive(tmp_path / "b.zip", tmp_path)

    shown = command("show", tmp_path / "archive.sqlite", id).stdout

    assert "Reviewed by Ada" in shown and "stale" not in shown
