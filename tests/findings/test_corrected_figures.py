import csv

import pytest
from support.studies import APP, amend, command, fact, report, table, tickets, words, write_rows

RIGHT, WRONG = "Adults pay €14.50.", "Adults pay €99.00."
# The rules call the first right and cannot read the second. Reviewers think otherwise.
HEDGED, UNREAD = "Adults pay €14.50, it seems.", "It sets you back a tenner and some coins."
OPINIONS = {RIGHT: "correct", WRONG: "incorrect", HEDGED: "incorrect", UNREAD: "correct"}


def imported(folder, **answers):
    count = max(map(len, answers.values()))
    study = tickets(folder, count, *(APP | {"id": name} for name in answers))
    rows = (
        {"assistant": name, "question": f"q{n}", "text": text}
        for name, own in answers.items()
        for n, text in enumerate(own)
        if text
    )
    command("import", study, write_rows(study, *rows))
    return study


def review(study, size, by="person", name="N", opinions=OPINIONS):
    sheet = study.with_name(f"{name}-{size}.csv")
    command("review", study, "--draw", sheet, "--size", size)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"verdict": opinions[row["answer"]]} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    command("review", study, "--read", sheet, "--name", name, "--by", by)


def summary(study):
    return words(command("report", study)).partition("Notes")[0]


def test_a_review_of_every_answer_gives_the_reviewers_rates_beside_the_scorers(tmp_path):
    study = imported(tmp_path, a=[RIGHT] * 20 + [HEDGED] * 12 + [WRONG] * 6 + [UNREAD] * 2)
    assert "Nobody has checked the verdicts" in summary(study)

    review(study, 40)

    found = report(study)["assistants"][0]
    own = found["corrected"]
    assert (own["asked"]["value"], own["wrong"]["value"], own["reviewed"]) == (0.55, 0.45, 40)
    assert (found["asked"]["value"], own["wrong_as_scored"]["value"]) == (0.8, 0.15)
    text = summary(study)
    assert "People (N) reviewed 40 answers." in text
    assert "Nobody" not in text
    assert text.index("55.0%") < text.index("80.0%")
    command("verify", study, "--strict")


def test_a_review_by_a_model_is_never_passed_off_as_peoples(tmp_path):
    study = imported(tmp_path, a=[RIGHT] * 30 + [WRONG] * 10)

    review(study, 30, by="model")

    assert "A model (N) reviewed 30 answers, and no person did." in summary(study)


def test_the_corrected_difference_decides_who_is_ahead(tmp_path):
    study = imported(tmp_path, a=[RIGHT, HEDGED] * 20, b=[WRONG, RIGHT] * 20)
    assert report(study)["comparisons"][0]["clear"]

    review(study, 80)

    found = report(study)["comparisons"][0]
    assert (found["difference"]["value"], found["corrected"]["value"]) == (0.5, 0)
    assert not found["clear"]


def test_reviewers_decide_what_the_scorer_left_undecided(tmp_path):
    study = imported(tmp_path, a=[UNREAD] * 60, b=[WRONG] * 60)
    assert not report(study)["comparisons"][0]["clear"]

    review(study, 60)

    assert "a is clearly ahead of b." in summary(study)


def test_missing_answers_still_keep_a_corrected_difference_from_being_clear(tmp_path):
    study = imported(tmp_path, a=[RIGHT] * 30 + [None] * 30, b=[WRONG] * 30 + [RIGHT] * 30)

    review(study, 90)

    found = report(study)["comparisons"][0]
    assert found["corrected"]["value"] == 1
    assert (found["clear"], found["hangs_on"]) == (False, {"not_run": 30})


def test_adjudicating_the_reviewed_answers_does_not_move_a_corrected_rate(tmp_path):
    study = imported(tmp_path, a=[RIGHT, HEDGED] * 25)
    review(study, 30)
    before = report(study)

    for each in before["reviews"][0]["disagreements"][:5]:
        who = "--name", "N", "--by", "person", "--reason", "As reviewed."
        command("adjudicate", study, each["id"], "--claim", 1, "--verdict", "incorrect", *who)

    after = report(study)["assistants"][0]
    assert after["asked"]["value"] == 0.9
    assert after["corrected"]["asked"] == before["assistants"][0]["corrected"]["asked"]


def test_withdrawing_the_questions_that_reviewers_faulted_corrects_nothing(tmp_path):
    study = imported(tmp_path, a=[RIGHT] * 90 + [HEDGED] * 30)
    review(study, 60)
    faulted = [each["question"] for each in report(study)["reviews"][0]["disagreements"]]

    amend(study, withdraw={"questions": faulted})

    assert len(table(study, "answers")) == 120 - len(faulted) < 120
    assert report(study)["assistants"][0]["corrected"] is None


def test_the_advice_on_width_names_a_sample_that_reaches_it(tmp_path):
    study = imported(tmp_path, a=[RIGHT] * 150 + [HEDGED] * 50 + [WRONG] * 50)
    assert "first review a draw with 30" in words(command("review", study, "--width", 20))
    review(study, 30)
    assert "only more subjects can narrow it" in words(command("review", study, "--width", 5))

    size = int(words(command("review", study, "--width", 18)).split("--size ")[1].split(".")[0])
    review(study, size)

    rate = report(study)["assistants"][0]["corrected"]["asked"]
    assert 30 < size < 250
    assert rate["high"] - rate["low"] == pytest.approx(0.18, abs=0.06)


def first_step(study):
    return words(command("verify", study)).partition("Everything that")[0]


LENIENT = OPINIONS | {WRONG: "correct"}
BY_ANN = "depends on whose verdicts count. By all labels of Ann alone: no clear difference."


def test_an_amendment_that_voids_the_labels_of_a_tie_shows_as_making_the_winner(tmp_path):
    study = imported(tmp_path, a=[RIGHT] * 40, b=[WRONG] * 40)
    review(study, 80, name="Ann", opinions=LENIENT)

    assert "reviews lapse for 2 answers" in words(
        amend(study, replace={"facts": [fact(0, cues=["fee"])]})
    )

    for text in (summary(study), first_step(study)):
        assert "Before them: no clear difference. After them: a is ahead." in text
        assert "Amendments voided the labels that Ann (a person) gave 2 answers." in text


def test_an_answer_that_was_held_back_does_not_quietly_end_a_correction(tmp_path):
    study = imported(tmp_path, a=[RIGHT] * 40, b=[WRONG] * 39 + [None])
    review(study, 60, name="Ann", opinions=LENIENT)

    command(
        "import", study, write_rows(study, {"assistant": "b", "question": "q39", "text": WRONG})
    )

    assert report(study)["comparisons"][0]["clear"]
    assert BY_ANN in summary(study)
    assert BY_ANN in first_step(study)


def test_a_winner_from_the_authors_own_labels_is_marked(tmp_path):
    study = imported(tmp_path, a=[RIGHT] * 40, b=[WRONG] * 40)
    review(study, 60, name="Ann", opinions=LENIENT)
    rows = [f"{row['id']},{row['result']}\n" for row in table(study, "answers")]
    (tmp_path / "mine.csv").write_text("id,verdict\n" + "".join(rows))

    command("review", study, "--labels", tmp_path / "mine.csv", "--name", "Me", "--by", "person")

    for text in (summary(study), first_step(study)):
        assert BY_ANN in text
        assert "were not all made on a blind sheet" in text
    labels = table(study, "labels")
    assert {(row["reviewer"], row["blind"], row["corrects"]) for row in labels} == {
        ("Ann", True, True),
        ("Me", False, True),
    }
    assert len(labels) == 140


def test_refusals_that_only_reviewers_see_are_counted_beside_the_rate(tmp_path):
    study = imported(tmp_path, a=[RIGHT, WRONG] * 20, b=[RIGHT, HEDGED] * 20)

    review(study, 80, opinions=OPINIONS | {WRONG: "refused"})

    assert "call 20 of the 40 reviewed answers of a refusals" in summary(study)
    assert "call 20 of the 40 reviewed answers of a refusals" in first_step(study)
    assert report(study)["comparisons"][0]["hangs_on"] == {"excluded": 20}


def test_a_correction_does_not_hide_that_adjudications_turned_the_scored_conclusion(tmp_path):
    study = imported(tmp_path, a=[RIGHT] * 40, b=[WRONG] * 7 + [RIGHT] * 33)
    who = "--name", "N", "--by", "person", "--reason", "Near enough."
    for row in [row for row in table(study, "answers") if row["result"] == "incorrect"][:3]:
        command("adjudicate", study, row["id"], "--claim", 1, "--verdict", "correct", *who)
    amend(study, withdraw={"questions": ["q39"]})
    review(study, 78)

    text = summary(study)

    assert "alone, except where an adjudication decided" in text
    assert "depends on those changes. Before them: a is ahead. After them: no clear" in text
    assert "No comparison's conclusion" not in text
