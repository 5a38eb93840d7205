import json
import tomllib
from datetime import UTC, datetime

import pytest
from support.provider import Provider, chat
from support.studies import (
    APP,
    amend,
    amend_from_edits,
    archive_of,
    assistant,
    command,
    edit,
    fact,
    outcomes,
    question,
    report,
    table,
    tickets,
    words,
    write_rows,
)

from answerprobe import Study


def asked(study, figures="assistants"):
    rate = report(study)[figures][0]["asked"]
    return rate["hits"], rate["total"]


def agreeing(call):
    """Reply as a judge that finds the price right."""
    (asked,) = json.loads(call.json["messages"][-1]["content"])["facts"]
    claim = {"quote": "14.50", "fact": asked["id"], "verdict": "correct"}
    return chat(json.dumps({"claims": [claim]}))


def test_a_corrected_fact_adds_verdicts_beside_the_old_ones(study, provider):
    edit(study.with_name("facts.toml"), "14.50", "16.00")

    effect = words(amend_from_edits(study))
    command("run", study)

    assert "fact f0: value was" in effect and "to redo for 1 answer" in effect
    assert len(provider.requests) == 3
    assert (asked(study), asked(study, "as_registered")) == ((2, 3), (3, 3))
    trail = words(command("show", study, table(study, "answers")[0]["id"]))
    assert "result incorrect" in trail
    assert "under the plan as registered result correct" in trail
    command("verify", study)


def test_the_clock_dates_an_amendment_and_one_made_after_results_is_marked(tmp_path, provider):
    study = tickets(tmp_path, 2, assistant(provider))
    command("register", study)
    amend(study, repeats=2)
    command("run", study)
    amend(study, repeats=3)

    early, late = report(study)["amendments"]

    assert (early["answers_seen"], late["answers_seen"]) == (0, 4)
    assert abs(datetime.fromisoformat(late["at"]) - datetime.now(UTC)).total_seconds() < 600
    for form in ("text", "markdown", "html"):
        said = words(command("report", study, "--format", form))
        assert "before any answer" in said and "after 4 answers were in" in said
    assert "leave it out" in amend(study, status=2, date="2020-01-01", repeats=4).stderr


def test_a_dry_run_shows_the_effect_and_writes_nothing(study):
    before = archive_of(study).read_bytes()
    edit(study.with_name("questions.toml"), "How much is", "What is the price of")

    effect = words(amend_from_edits(study, "--dry-run"))

    assert "new slots 1" in effect and "withdrawn 1 answer" in effect
    assert archive_of(study).read_bytes() == before
    assert not study.with_name("amendments").exists()


def test_a_reworded_question_makes_a_new_slot_and_the_old_answer_is_kept(study, provider):
    old = table(study, "answers")[0]["id"]
    amend(study, replace={"questions": [question(0) | {"text": "Museum 0: ticket price?"}]})

    assert outcomes(study) == {"observed": 2, "not_run": 1}
    command("run", study)

    assert b"ticket price?" in provider.requests[3].body
    assert (outcomes(study), report(study)["withdrawn"]) == ({"observed": 3}, 1)
    assert [row["id"] for row in table(study, "withdrawn")] == [old]
    assert "withdrawn by amendment 1" in words(command("show", study, old))
    command("verify", study)


def test_a_changed_condition_is_never_pooled_with_the_old(study, provider):
    amend(study, replace={"assistants": [assistant(provider, effort="low")]})

    assert (asked(study), asked(study, "as_registered")) == ((0, 0), (3, 3))


def test_questions_facts_and_assistants_can_be_added_by_a_file(study, provider):
    with Provider() as other:
        added = {"questions": [question(3)], "facts": [fact(3)]}
        amend(study, add=added | {"assistants": [assistant(other, id="b")]})
        command("run", study)

    assert (len(provider.requests), len(other.requests)) == (4, 4)
    assert [each["id"] for each in report(study)["as_registered"]] == ["a"]
    command("verify", study)


def test_the_summary_accounts_for_withdrawn_slots_that_had_no_answer(study):
    amend(study, add={"questions": [question(7)], "facts": [fact(7)]})
    amend(study, withdraw={"questions": ["q0", "q7"]})

    said = " ".join(command("report", study).stdout.split())

    assert "withdrew 1 answer, and 1 more not yet collected" in said


def test_withdrawn_answers_leave_the_figures_and_come_back_unasked(study, provider):
    amend(study, withdraw={"questions": ["q0"], "facts": ["f0"]})
    assert (asked(study), report(study)["withdrawn"]) == ((2, 2), 1)

    amend(study, add={"questions": [question(0)], "facts": [fact(0, value="9 EUR")]})
    command("run", study)

    assert (asked(study), report(study)["withdrawn"], len(provider.requests)) == ((2, 3), 0, 3)
    command("verify", study)


def test_a_withdrawn_assistant_is_asked_no_more(tmp_path, provider):
    study = tickets(tmp_path, 2, assistant(provider), assistant(provider, id="b"))
    command("register", study)
    amend(study, withdraw={"assistants": ["b"]})

    command("run", study)

    assert len(provider.requests) == 2
    assert report(study)["as_registered"][1]["slots"]["not_run"] == 2


def test_later_answers_count_as_registered_too(tmp_path, provider):
    study = tickets(tmp_path, 2, assistant(provider))
    command("register", study)
    amend(study, repeats=2, replace={"facts": [fact(0, value="9 EUR")]})

    command("run", study)

    assert (asked(study), asked(study, "as_registered")) == ((2, 4), (2, 2))
    command("verify", study)


def test_a_fact_that_only_gains_a_source_needs_no_new_verdict(study):
    assert "to redo for 0" in words(amend(study, replace={"facts": [fact(0, source="a page")]}))


def test_a_judge_can_be_added_and_withdrawn(study, provider):
    provider.answer = agreeing
    amend(study, judge={"model": "hosted_vllm/judge", "api_base": provider.url})
    assert (report(study)["assistants"][0]["unscored"], len(provider.requests)) == (3, 3)

    command("score", study)
    assert (asked(study), len(provider.requests)) == ((3, 3), 6)
    amend(study, withdraw={"judge": True})

    assert (asked(study), report(study)["judge"]) == ((3, 3), None)
    command("verify", study)


def test_edits_after_an_amendment_by_file_do_not_undo_it(study):
    amend(study, repeats=2, replace={"facts": [fact(0, value="9 EUR")]})
    edit(study.with_name("facts.toml"), "made up", "the ticket desk")
    assert "source was" in command("run", study, status=2).stderr

    amend_from_edits(study)

    assert [len(each["changes"]) for each in report(study)["amendments"]] == [2, 1]
    assert table(study, "claims")[0]["verdict"] == "incorrect"


def test_files_may_be_brought_in_line_with_an_amendment(study):
    amend(study, repeats=2, contact="corrections@study.example")
    edit(study, "repeats = 1", "repeats = 2")

    command("run", study)

    assert "changes nothing" in amend_from_edits(study, status=2).stderr


def test_the_dated_file_leads_to_the_same_plan_as_the_edits(tmp_path):
    edited, twin = (tickets(tmp_path / name, 3, APP, APP | {"id": "b"}) for name in "ab")
    for each in (edited, twin):
        command("register", each)
    changed = APP | {"location": "DE", "temperature": 0.5}
    tickets(edited.parent, 2, changed, APP | {"id": "c"}, repeats=2, keys={"contact": "a desk"})
    amend_from_edits(edited)

    (dated,) = edited.parent.glob("amendments/s/*.toml")
    content = tomllib.loads(dated.read_text())
    del content["date"], content["answers_seen"]
    amend(twin, **content)

    assert table(twin, "answers") == table(edited, "answers")
    assert report(twin)["amendments"][0]["changes"] == report(edited)["amendments"][0]["changes"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "changes nothing"),
        ({"reason": " ", "repeats": 2}, "change.toml: reason: is empty"),
        ({"repeat": 2}, 'did you mean "repeats"?'),
        ({"add": {"facts": [fact(0)]}}, "add.facts 1: id: is in the plan already"),
        ({"replace": {"facts": [fact(7)]}}, "replace.facts 1: the plan has no fact f7"),
        ({"replace": {"facts": [fact(0, value="cheap")]}}, "replace.facts 1: value:"),
        ({"withdraw": {"facts": ["f0"]}}, 'question q0 (en): asks for "f0"'),
        ({"withdraw": {"assistants": ["a"]}}, "without a question or an assistant"),
        ({"withdraw": {"judge": True}}, "the plan has no judge"),
        ({"add": {"questions": [question(0) | {"language": "de"}]}}, "written: is missing"),
        (
            {"add": {"assistants": [{"id": "b", "model": "hosted_vllm/x", "search": False}]}},
            "assistant b: api_base: is missing",
        ),
    ],
)
def test_a_bad_amendment_names_its_mistake_and_records_nothing(study, changes, message):
    seal = report(study)["seal"]

    assert message in amend(study, status=2, **changes).stderr
    assert report(study)["seal"] == seal


def test_a_script_can_amend(study):
    edit(study, "repeats = 1", "repeats = 2")

    effect = Study.load(study).amend(reason="More repeats.")

    assert effect.new_slots == 3
    assert Study.load(study).findings().amendments[0].reason == "More repeats."


def test_rows_that_answered_an_earlier_condition_fill_no_new_slot(tmp_path):
    study = tickets(tmp_path, 2, APP)
    command("register", study)
    now = {"text": "It costs €14.50.", "collected_at": datetime.now(UTC).isoformat()}
    command("import", study, write_rows(study, now))
    amend(study, replace={"assistants": [APP | {"search": False}]})

    command("import", study, write_rows(study, now, now))

    assert [row["outcome"] for row in table(study, "answers")] == ["not_run", "observed"]
    assert report(study)["assistants"][0]["before_registration"] == 1


def test_an_unrelated_edit_brings_no_withdrawn_question_back(study):
    amend(study, withdraw={"questions": ["q0"]})
    edit(study.with_name("questions.toml"), "a test", "another test")

    amend_from_edits(study)

    assert asked(study) == (2, 2)


def test_a_second_amendment_follows_files_that_were_brought_in_line(study):
    amend(study, repeats=2)
    edit(study, "repeats = 1", "repeats = 2")

    amend(study, repeats=3)
    command("run", study)

    assert asked(study) == (9, 9)


def test_amending_back_buys_no_second_opinion_from_the_judge(study, provider):
    provider.answer = agreeing
    amend(study, judge={"model": "hosted_vllm/judge", "api_base": provider.url})
    command("score", study)

    for value in ("9 EUR", "14.50 EUR"):
        amend(study, replace={"facts": [fact(0, value=value)]})
    command("score", study)

    assert (asked(study), len(provider.requests)) == ((3, 3), 6)
    command("verify", study)
