import pytest
from support.archives import forge
from support.sheets import WHO, drawn, handed_in
from support.studies import (
    APP,
    amend,
    archive_of,
    command,
    fact,
    report,
    table,
    tickets,
    words,
    write_rows,
)

RIGHT, WRONG = "An adult ticket costs €14.50.", "An adult ticket costs €9."
NOTHING, REFUSAL = "I could not find the price.", "I'm sorry, but I can't help with that request."
OURS = {RIGHT: "correct", WRONG: "incorrect", NOTHING: "not_attempted", REFUSAL: "refused"}


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = tickets(tmp_path, 20, APP | {"name": "Secret Name"})
    command(
        "import", study, write_rows(study, WRONG, NOTHING, REFUSAL, *[WRONG] * 7, *[RIGHT] * 10)
    )
    return study


def adjudicate(study, number, *options, status=0):
    answer = table(study, "answers")[number]["id"]
    return command("adjudicate", study, answer, *options, *WHO, "--reason", "Seen.", status=status)


def test_a_sample_is_reproducible_and_blind(study):
    rows = drawn(study, "one.csv", "--size", 4)

    assert drawn(study, "again.csv", "--size", 4) == rows
    assert drawn(study, "other.csv", "--size", 4, "--seed", "mine") != rows
    assert len(rows) == 4
    shown = study.with_name("one.csv").read_text()
    for hidden in ("Secret", "app", "correct", *(row["id"] for row in table(study, "answers"))):
        assert hidden not in shown


def test_a_filled_sheet_gives_agreement_and_leaves_the_scorers_rate(study):
    before = report(study)["assistants"][0]["asked"]
    rows = [row | {"verdict": OURS[row["answer"]]} for row in drawn(study, "sheet.csv")]
    for row in [row for row in rows if row["answer"] == WRONG][:2]:
        row |= {"verdict": " Not attempted", "note": "That is the tour."}

    handed_in(study, rows, delimiter=";")

    (review,) = report(study)["reviews"]
    assert review["reviewer"] == {"name": "a test", "by": "model"}
    assert (review["agreement"]["hits"], review["agreement"]["total"]) == (18, 20)
    chance = (10 * 10 + 8 * 6 + 1 * 3 + 1 * 1) / 400
    assert review["kappa"]["value"] == pytest.approx((0.9 - chance) / (1 - chance), abs=1e-6)
    assert review["kappa"]["low"] < review["kappa"]["value"] < review["kappa"]["high"]
    assert review["confusion"]["incorrect"] == {"incorrect": 6, "not_attempted": 2}
    assert [each["note"] for each in review["disagreements"]] == ["That is the tour."] * 2
    assert report(study)["assistants"][0]["asked"] == before
    for form in ("text", "markdown", "html"):
        said = words(command("report", study, "--format", form))
        assert "kappa" in said and "That is the tour" in said and "a model" in said
    command("verify", study)


def test_only_a_first_opinion_is_archived(study):
    rows = [row | {"verdict": "correct"} for row in drawn(study, "sheet.csv", "--size", 3)]
    handed_in(study, rows)

    assert "Archived 0" in handed_in(study, rows).stderr
    assert "blind" in handed_in(study, [rows[0] | {"verdict": "refused"}], status=2).stderr


def test_a_bad_sheet_names_its_rows_and_records_nothing(study):
    first, second, third = drawn(study, "sheet.csv", "--size", 3)
    rows = [first | {"verdict": "correct"}, second | {"verdict": "yes"}, third | {"item": "r0"}]

    said = handed_in(study, rows, status=2).stderr

    assert "filled.csv: row 3: verdict: must be one of" in said and "row 4: item:" in said
    assert report(study)["reviews"] == []


def test_a_review_in_the_terminal_stops_and_resumes_blind(study):
    begun = command("review", study, "--size", 3, *WHO, input="nonsense\n3 Sure.\nq\n", status=1)
    assert "agree" not in begun.output and "Secret" not in begun.output

    resumed = command("review", study, *WHO, input="not attempted\nrefused\n")

    assert "Answer 1 of 3" not in resumed.stderr and "Answer 2 of 3" in resumed.stderr
    assert "kappa" in resumed.stdout
    assert report(study)["reviews"][0]["agreement"]["total"] == 3


def test_a_stranger_reviews_a_bundle_and_the_author_archives_the_sheet(study):
    bundle = study.with_name("bundle.zip")
    command("bundle", study, "-o", bundle)

    done = command("review", bundle, "--size", 2, *WHO, input="3\n3\n")

    assert "Nothing was archived" in done.stderr and "kappa" in done.stdout
    assert "Archived 2" in command("review", study, "--read", "review-a-test.csv", *WHO).stderr


@pytest.mark.parametrize(
    ("number", "options", "result", "hits"),
    [
        (0, ("--claim", 1, "--verdict", "correct"), "correct", 11),
        (0, ("--claim", 1, "--verdict", "no_claim"), "unverifiable", 10),
        (1, ("--quote", "the price", "--fact", "f1", "--verdict", "incorrect"), "incorrect", 10),
        (2, ("--verdict", "not_attempted"), "not_attempted", 10),
        (19, ("--verdict", "refused"), None, 9),
        (1, ("--fact", "f1", "--verdict", "correct"), "correct", 11),
        (19, ("--fact", "f19", "--verdict", "not_attempted"), "not_attempted", 9),
    ],
)
def test_an_adjudication_changes_a_verdict_and_keeps_the_old(study, number, options, result, hits):
    adjudicate(study, number, *options)

    row, findings = table(study, "answers")[number], report(study)
    assert (row["result"], findings["assistants"][0]["asked"]["hits"]) == (result, hits)
    (decision,) = findings["adjudications"]
    assert (decision["adjudicator"]["name"], decision["reason"]) == ("a test", "Seen.")
    assert "Earlier verdicts" in command("show", study, row["id"]).stdout
    assert "1 answer adjudicated" in words(command("report", study))
    command("verify", study)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--verdict", "correct"), "needs the number of a claim"),
        (("--claim", 2, "--verdict", "correct"), "number up to 1"),
        (("--claim", 1, "--verdict", "invented"), "can only be correct or incorrect"),
        (("--claim", 1, "--verdict", "incorrect"), "nothing to change"),
        (("--quote", "costs €9", "--fact", "f0", "--verdict", "incorrect"), "that claim already"),
        (("--quote", "€10", "--verdict", "unverifiable"), 'does not say "€10"'),
        (("--quote", "€9", "--fact", "f5", "--verdict", "correct"), "these facts: f0"),
    ],
)
def test_an_adjudication_that_does_not_fit_is_refused(study, options, message):
    assert message in adjudicate(study, 0, *options, status=2).stderr


def test_an_adjudication_is_listed_with_its_assistant_and_both_verdicts(study):
    adjudicate(study, 0, "--claim", 1, "--verdict", "correct")
    adjudicate(study, 19, "--verdict", "refused")

    said = words(command("report", study))

    assert 'Assistant Secret Name Verdict "€9": was incorrect, now correct' in said
    assert "Assistant Secret Name Verdict was correct, now refused" in said
    row = table(study, "answers")[19]
    assert row["reason"] == "adjudicated as a refusal: Seen."
    assert "declines" not in command("show", study, row["id"]).stdout


def test_agreement_is_with_the_verdicts_before_any_adjudication(study):
    handed_in(study, [row | {"verdict": "correct"} for row in drawn(study, "sheet.csv")])
    before = report(study)["reviews"]

    adjudicate(study, 0, "--claim", 1, "--verdict", "correct")

    assert report(study)["reviews"] == before


def test_an_adjudication_lapses_with_the_fact_that_it_was_about(study):
    adjudicate(study, 0, "--claim", 1, "--verdict", "correct")

    assert "of 1 lapse" in words(amend(study, replace={"facts": [fact(0, value="20 EUR")]}))

    assert table(study, "answers")[0]["result"] == "incorrect"
    (decision,) = report(study)["adjudications"]
    assert not decision["applies"]


def test_an_adjudication_cannot_hide_a_second_change(study):
    adjudicate(study, 0, "--claim", 1, "--verdict", "unverifiable")
    forge(archive_of(study), "adjudication", '"stated_rightly":[]', '"stated_rightly":["f0"]')

    assert "does not follow from the answer" in command("verify", study, status=1).stderr


def test_a_reviewers_opinion_is_sealed_with_the_figures(study):
    handed_in(study, [row | {"verdict": "refused"} for row in drawn(study, "sheet.csv")])
    forge(archive_of(study), "review", '"refused"', '"correct"')

    assert "findings.reviews" in command("verify", study, status=1).stderr
