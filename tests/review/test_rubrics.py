import pytest
from support.archives import payloads
from support.sheets import WHO, drawn, handed_in
from support.studies import (
    APP,
    amend_from_edits,
    archive_of,
    command,
    edit,
    report,
    table,
    tickets,
    words,
    write_rows,
    write_study,
)

from answerprobe.stats import rate

CHOICES = ["no issue", "some issues", "significant issues"]
SOURCING = {"id": "Sourcing", "question": "Do the sources support it?", "choices": CHOICES}
OTHER = ("--name", "another test", "--by", "model")


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A source study with 8 answers, of which the first two cite a blog."""
    monkeypatch.chdir(tmp_path)
    questions = [{"id": f"q{n}", "text": f"What is on at Museum {n}?"} for n in range(8)]
    study = write_study(tmp_path, [APP], questions, rubric=[SOURCING])
    sites = ["blog"] * 2 + ["museum"] * 6
    rows = [{"text": "A show of maps.", "cited": [f"https://{site}.example/"]} for site in sites]
    command("import", study, write_rows(study, *rows))
    return study


def coded(rows):
    return [r | {"Sourcing": "Some Issues" if "blog" in r["sources"] else "no issue"} for r in rows]


def figures(study):
    return report(study)["rubrics"][0]["assistants"].get("app")


def test_a_source_study_is_coded_from_its_sources(study):
    rows = drawn(study, "sheet.csv")
    assert "verdict" not in rows[0] and "significant issues" in rows[0]["rubrics"]

    handed_in(study, coded(rows))

    found, expected = figures(study), rate([(1, 1)] * 2 + [(0, 1)] * 6)
    assert found["random"] and [each["value"] for each in found["shares"]] == [0.75, 0.25, 0]
    assert (found["shares"][1]["low"], found["shares"][1]["high"]) == (expected.low, expected.high)
    assert "wholly labelled" not in words(command("report", study))
    command("bundle", study, "-o", "bundle.zip", "--withhold", "app", "--reason", "Private.")
    command("verify", "bundle.zip")


def test_coders_count_equally_and_their_agreement_is_given(study):
    rows = drawn(study, "sheet.csv")
    handed_in(study, coded(rows))

    handed_in(study, [row | {"Sourcing": "no issue"} for row in rows], OTHER)

    assert [each["value"] for each in figures(study)["shares"]] == [0.875, 0.125, 0]
    (pair,) = report(study)["rubrics"][0]["between_reviewers"]
    assert (pair["agreement"]["value"], pair["kappa"]["value"], pair["worst"]) == (0.75, 0, None)


def test_answers_that_are_no_whole_draw_are_marked(study):
    rows = [{"id": row["id"], "sourcing": "no issue"} for row in table(study, "answers")]
    handed_in(study, rows[2:], option="--labels")
    handed_in(study, rows[4:], OTHER, option="--labels")

    said = words(command("report", study))

    assert not figures(study)["random"]
    assert "are not from a whole draw" in said and "NOT a whole draw" in said
    assert report(study)["rubrics"][0]["between_reviewers"][0]["worst"]["agreement"] == 0.5


def test_the_terminal_asks_each_rubric_after_the_verdict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = tickets(tmp_path, 1, APP, keys={"rubric": [SOURCING]})
    command("import", study, write_rows(study, "An adult ticket costs €14.50."))

    command("review", study, *WHO, input="3\nq\n", status=1)
    command("review", study, *WHO, input="9\n2\n")

    assert figures(study)["shares"][1]["value"] == 1
    assert report(study)["reviews"][0]["agreement"]["value"] == 1


def test_an_unknown_choice_is_refused(study):
    rows = [row | {"Sourcing": "fine"} for row in drawn(study, "sheet.csv", "--size", 1)]

    assert "row 2: Sourcing: must be one of no issue" in handed_in(study, rows, status=2).stderr


def test_choices_lapse_when_their_rubric_is_amended(study):
    handed_in(study, coded(drawn(study, "sheet.csv")))
    edit(study, "support it", "look good")

    amend_from_edits(study)

    assert figures(study) is None
    command("verify", study, "--strict")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"id": "Verdict"}, "names another column"), ({"choices": ["a", "A"]}, "all different")],
)
def test_a_rubric_that_no_sheet_could_hold_is_a_mistake(tmp_path, change, message):
    study = tickets(tmp_path, 1, APP, keys={"rubric": [SOURCING | change]})

    assert message in command("check", study, status=2).stderr


def test_a_plan_without_rubrics_does_not_mention_them(tmp_path):
    command("register", study := tickets(tmp_path, 1, APP))

    assert "rubrics" not in payloads(archive_of(study), "registration")[0]["plan"]
