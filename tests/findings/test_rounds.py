import csv
import json

from support.provider import RIGHT as SAYS_RIGHT
from support.provider import chat
from support.studies import (
    APP,
    amend,
    assistant,
    command,
    fact,
    question,
    report,
    table,
    tickets,
    words,
    write_rows,
)

from answerprobe import Study

RIGHT, RAISED, UNREAD = "Adults pay €14.50.", "Adults pay €16.", "A tenner and some coins."


def month(study, number, answers, *options, name="app"):
    at = f"2026-{number:02}-02T10:00:00Z"
    rows = ({"text": text, "collected_at": at, "assistant": name} for text in answers)
    return command("import", study, write_rows(study, *rows), *options)


def rates(study):
    rounds = report(study)["rounds"]
    return [{each["id"]: each["asked"]["value"] for each in own["assistants"]} for own in rounds]


def compared(study, *numbers):
    return json.loads(command("compare", study, *numbers, "--format", "json").stdout)


def test_rounds_are_asked_anew_and_never_pooled(tmp_path, provider):
    study = tickets(tmp_path, 8, assistant(provider))
    command("run", study)
    provider.answer = chat(RAISED, model="fake-2026-02-01")

    summary = words(command("run", study, "--new-round")).partition("Notes")[0]
    assert "in rounds 1 to 2, as scored: " in summary and "do not show who got better" in summary

    assert len(provider.requests) == 16
    assert rates(study) == [{"a": 1}, {"a": 0}]
    assert report(study)["assistants"][0]["asked"]["total"] == 8
    assert "This is round 2 of 2" in summary
    assert "100% (" in summary
    assert "model or conditions changed: fake-2026-02-01" in summary
    assert [row["round"] for row in table(study, "answers")] == [1] * 8 + [2] * 8
    first = json.loads(command("report", study, "--round", 1, "--format", "json").stdout)
    assert (first["round"], first["assistants"][0]["asked"]["value"]) == (1, 1)
    assert "A dashed line marks" in command("report", study, "--format", "html").stdout
    assert "no round 3" in words(command("report", study, "--round", 3, status=2))


def test_compare_pairs_the_questions_and_names_those_that_changed(tmp_path):
    study = tickets(tmp_path, 20, APP)
    month(study, 1, [RAISED] + [RIGHT] * 19)
    assert "one round" in words(command("compare", study, status=2))
    month(study, 2, [RIGHT, UNREAD] + [RAISED] * 14 + [RIGHT] * 4, "--new-round")

    (found,) = compared(study)["assistants"]

    assert (found["asked"]["difference"]["value"], found["asked"]["clear"]) == (-0.7, True)
    assert [each["id"] for each in found["better"]] == ["q0"]
    assert [each["id"] for each in found["worse"]] == [f"q{n}" for n in range(2, 16)]
    assert "app: 14 questions got worse" in words(command("compare", study, 1, 2))


def test_the_same_file_makes_no_second_round(tmp_path):
    study = tickets(tmp_path, 3, APP)
    month(study, 1, [RIGHT] * 3, "--new-round")
    assert "3 were in the archive already" in words(month(study, 1, [RIGHT] * 3, "--new-round"))
    assert report(study)["round"] == 1

    month(study, 2, [RAISED], "--new-round")
    month(study, 1, [RIGHT] * 3)

    assert report(study)["assistants"][0]["slots"]["observed"] == 1


def test_run_and_import_share_one_new_round(tmp_path, provider):
    study = tickets(tmp_path, 2, assistant(provider), APP)
    provider.answer = SAYS_RIGHT
    for number in (1, 2):
        command("run", study, "--new-round")
        month(study, number, [RIGHT] * 2, "--new-round")

    assert rates(study) == [{"a": 1, "app": 1}] * 2


def test_a_fact_that_changed_holds_by_its_dates_and_leaves_earlier_reviews_alone(tmp_path):
    study = tickets(tmp_path, 2, APP)
    month(study, 1, [RIGHT] * 2)
    labels = tmp_path / "labels.csv"
    labels.write_text("assistant,question,language,verdict\napp,q0,en,correct\napp,q1,en,correct\n")
    command("review", study, "--labels", labels, "--name", "N", "--by", "person")
    new = fact(0, id="f0-new", value="16 EUR", valid_from="2026-02-01")
    both = question(0) | {"facts": ["f0", "f0-new"]}
    changed = {"facts": [fact(0, valid_until="2026-01-31")], "questions": [both]}
    amend(study, replace=changed, add={"facts": [new]})

    month(study, 2, [RAISED] * 2, "--new-round")

    assert rates(study) == [{"app": 1}, {"app": 0.5}]
    assert report(study)["rounds"][0]["assistants"][0]["corrected"]["reviewed"] == 2
    assert report(study)["author_changes"] is None
    command("verify", study, "--strict")


def test_a_corrected_fact_scores_every_round_again_and_shows_the_old_figure(tmp_path):
    study = tickets(tmp_path, 2, APP)
    month(study, 1, [RAISED, RIGHT])
    month(study, 2, [RAISED, RIGHT], "--new-round")

    assert "to redo for 2 answers" in words(
        amend(study, replace={"facts": [fact(0, value="16 EUR")]})
    )

    assert rates(study) == [{"app": 1}] * 2
    assert "50.0% before the author's changes" in words(command("report", study))
    assert "Round 1: app: 50.0% (1 of 2) before" in words(command("verify", study, "--strict"))


def test_what_is_changed_for_the_next_round_leaves_the_last_one_whole(tmp_path):
    study = tickets(tmp_path, 2, APP)
    month(study, 1, [RIGHT, RAISED])
    add = {"assistants": [APP | {"id": "new"}], "questions": [question(2)], "facts": [fact(2)]}
    reworded = {"questions": [question(1) | {"text": "Price at Museum 1?"}]}
    amend(study, add=add, replace=reworded, withdraw={"assistants": ["app"]})

    month(study, 2, [RIGHT] * 3, "--new-round", name="new")

    assert rates(study) == [{"app": 0.5}, {"new": 1}]
    assert len(table(study, "answers")) == 5
    assert not table(study, "withdrawn")
    assert compared(study)["in_one_round"] == ["app", "new"]
    assert "The plan has 1 amendment" in words(command("report", study)).partition("Notes")[0]
    command("verify", study, "--strict")


def test_an_earlier_round_can_be_adjudicated_shown_and_withheld(tmp_path):
    study = tickets(tmp_path, 2, APP)
    month(study, 1, [RAISED, "Ask Mrs Hidden, who says adults pay €14.50."])
    month(study, 2, [RIGHT] * 2, "--new-round")
    wrong, private = (row["id"] for row in table(study, "answers")[:2])
    who = "--name", "N", "--by", "person", "--reason", "It is the tour's."

    command("adjudicate", study, wrong, "--claim", 1, "--verdict", "correct", *who)
    command("bundle", study, "-o", tmp_path / "s.zip", "--withhold", private, "--reason", "A name.")

    assert rates(tmp_path / "s.zip") == [{"app": 1}] * 2
    assert "round 1" in words(command("show", study, wrong))
    assert "Hidden" not in json.dumps(table(tmp_path / "s.zip", "answers"))
    assert "1 answer adjudicated" in words(command("verify", tmp_path / "s.zip"))


def test_a_judge_that_is_added_scores_every_round(tmp_path, provider):
    study = tickets(tmp_path, 1, APP)
    month(study, 1, [UNREAD])
    month(study, 2, [UNREAD], "--new-round")
    claim = {
        "quote": "A tenner",
        "fact": "f0",
        "value": "14.50",
        "verdict": "correct",
        "reason": "It is.",
    }
    provider.answer = chat(json.dumps({"claims": [claim]}))
    reached = {
        key: value for key, value in assistant(provider).items() if key not in ("id", "search")
    }

    amend(study, judge=reached)
    command("score", study)

    assert rates(study) == [{"app": 1}] * 2
    command("verify", study, "--strict")


def test_an_improvement_that_an_amendment_made_is_marked_in_compare_and_verify(tmp_path):
    study = tickets(tmp_path, 12, APP)
    month(study, 1, [RIGHT] * 12)
    month(study, 2, [RIGHT] * 12, "--new-round")
    then = [fact(n, value="9 EUR", valid_until="2026-01-31") for n in range(12)]
    now = [fact(n, id=f"f{n}-new", valid_from="2026-02-01") for n in range(12)]

    amend(study, replace={"facts": then}, add={"facts": now})

    said = "depends on the author's changes. Before them: no clear difference. After them: better."
    assert said in words(command("compare", study))
    assert said in words(command("verify", study))


def fill_in(sheet, **cells):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | cells for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def test_sheets_that_come_back_late_go_to_their_own_round(tmp_path):
    study, labels, open_ones = tickets(tmp_path, 3, APP), tmp_path / "a.csv", tmp_path / "b.csv"
    month(study, 1, [UNREAD] * 3)
    command("review", study, "--draw", labels)
    month(study, 2, [RAISED] * 3, "--new-round")
    command("adjudicate", study, "--sheet", open_ones, "--round", 1)
    fill_in(labels, verdict="correct")
    fill_in(open_ones, verdict="correct", reason="It adds up.")

    command("review", study, "--read", labels, "--name", "N", "--by", "person")
    command("adjudicate", study, "--read", open_ones, "--name", "N", "--by", "person")

    first, second = (own["assistants"][0] for own in report(study)["rounds"])
    assert (first["asked"]["value"], first["corrected"]["asked"]["value"]) == (1, 1)
    assert (second["asked"]["value"], second["corrected"]) == (0, None)
    command("verify", study, "--strict")


def test_a_script_repeats_compares_and_reviews_an_earlier_round(tmp_path):
    study = Study.load(tickets(tmp_path, 2, APP))
    for number, text in ((1, RIGHT), (2, RAISED)):
        shared = {"assistant": "app", "language": "en", "collected_at": f"2026-0{number}-02T10:00Z"}
        rows = [shared | {"question": f"q{n}", "text": text} for n in range(2)]
        study.import_answers(rows, new_round=True, progress=False)
    first = study.round(1)

    rows = [row | {"verdict": "incorrect"} for row in first.review().rows]
    study.review(rows, name="N", by="person")

    assert [each.id for each in study.compare().assistants[0].worse] == ["q0", "q1"]
    assert first.findings().assistants["app"].corrected.asked.value == 0
    assert study.findings().assistants["app"].corrected is None
    assert [each.round for each in study.answers()] == [1, 1, 2, 2]
    assert study.verify().unchecked == []
