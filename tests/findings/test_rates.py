import pytest
from findings.made_up import (
    FAILED,
    REFUSED,
    RIGHT,
    VAGUE,
    WRONG,
    app,
    asking,
    build,
    rows,
    ticket,
    tickets,
)
from support.studies import CREDITS, command, report, write_rows, write_study

from answerprobe.stats import rate


def counts(figure):
    return figure.hits, figure.total


def test_each_rate_has_its_own_denominator_and_none_holds_an_exclusion(tmp_path):
    answers = [RIGHT, RIGHT, WRONG, VAGUE, FAILED, REFUSED, {"outcome": "timed_out"}]

    own = tickets(tmp_path, a=answers).findings().assistants["a"]

    assert counts(own.asked) == (2, 4)
    assert counts(own.accuracy) == (2, 3)
    assert counts(own.unverifiable) == (0, 3)
    assert counts(own.not_attempted) == (1, 4)
    assert own.asked.excluded == own.accuracy.excluded == 3
    assert (own.slots.failed, own.slots.refused, own.slots.timed_out) == (1, 1, 1)
    assert (own.results.correct, own.results.incorrect, own.results.not_attempted) == (2, 1, 1)


def test_an_invented_value_has_its_own_rate_and_is_in_no_other_claim_rate(tmp_path):
    facts = [ticket(0), *(ticket(n, value=None, published=False) for n in (1, 2))]

    own = tickets(tmp_path, facts=facts, a=[RIGHT, RIGHT, VAGUE]).findings().assistants["a"]

    assert counts(own.invented) == (1, 2)
    assert counts(own.accuracy) == (1, 1)
    assert counts(own.unverifiable) == (0, 1)


def test_an_assistant_without_answers_has_no_figure_and_not_zero(tmp_path):
    own = tickets(tmp_path, a=[FAILED, FAILED]).findings().to_dict()["assistants"][0]

    for name in ("asked", "accuracy", "invented", "unverifiable", "not_attempted", "repeatability"):
        assert [own[name][end] for end in ("value", "low", "high")] == [None] * 3


def test_repeats_and_questions_about_one_subject_form_one_cluster(tmp_path):
    facts = [ticket(0), ticket(1, subject="Museum 0"), ticket(2)]
    answers = [[RIGHT, RIGHT], [VAGUE, VAGUE], [WRONG, RIGHT]]

    asked = tickets(tmp_path, facts=facts, repeats=2, a=answers).findings().assistants["a"].asked

    assert asked == rate([(2, 4), (1, 2)], unit="subject")


def test_a_study_of_one_subject_is_clustered_by_question_and_says_so(tmp_path):
    facts = [ticket(n, subject="Museum") for n in range(3)]

    findings = tickets(tmp_path, facts=facts, a=[VAGUE] * 3).findings()

    assert findings.assistants["a"].asked == rate([(0, 1)] * 3, unit="question")
    assert any("that subject alone" in note for note in findings.notes)


def test_two_subjects_with_one_name_stay_apart(tmp_path):
    facts = [ticket(n, subject="Museum", subject_id=f"branch-{n}") for n in range(2)]

    own = tickets(tmp_path, facts=facts, a=[RIGHT, WRONG]).findings().assistants["a"]

    hits = {subject: rates.asked.hits for subject, rates in own.by.subject.items()}
    assert hits == {"Museum (branch-0)": 1, "Museum (branch-1)": 0}


@pytest.mark.parametrize(("subjects", "warned"), [(9, True), (10, False)])
def test_too_few_clusters_bring_a_warning(tmp_path, subjects, warned):
    notes = tickets(tmp_path, a=[RIGHT] * subjects).findings().notes

    assert any("intervals are rough" in note for note in notes) == warned


def test_a_rate_with_few_clusters_is_warned_of_in_a_study_with_many(tmp_path):
    notes = tickets(tmp_path, a=[RIGHT] * 3 + [VAGUE] * 9).findings().notes

    rough = "a: the interval of “correct when it gave a value” is rough, with only 3 subjects."
    assert rough in notes


def test_the_range_counts_every_excluded_or_unrun_slot_as_wrong_and_then_as_right(tmp_path):
    study = tickets(tmp_path, a=[RIGHT, RIGHT, WRONG, FAILED, REFUSED], b=[RIGHT])

    a, b = study.findings().assistants.values()

    assert (a.asked_span.low, a.asked_span.high) == (2 / 5, 4 / 5)
    assert (b.asked_span.low, b.asked_span.high) == (1 / 5, 1)


def test_only_exclusions_far_above_another_assistants_are_flagged(tmp_path):
    failing = {
        name: [FAILED] * n + [RIGHT] * (20 - n) for name, n in {"a": 1, "b": 2, "c": 3}.items()
    }

    findings = tickets(tmp_path, **failing, idle=[]).findings()

    assert [each.id for each in findings.assistants.values() if each.uneven_exclusions] == ["c"]
    assert any(note.startswith("c: 3 of the 20 answers") for note in findings.notes)


def test_repeatability_counts_pairs_of_scored_repeats(tmp_path):
    answers = [[RIGHT] * 3, [RIGHT, WRONG, WRONG], [RIGHT, FAILED, VAGUE], [RIGHT, FAILED, FAILED]]

    own = tickets(tmp_path, repeats=3, a=answers).findings().assistants["a"]

    assert counts(own.repeatability) == (3 + 1 + 0, 3 + 3 + 1)
    assert own.repeatability.clusters == 3


def test_breakdowns_split_facts_claims_and_exclusions(tmp_path):
    year = {"label": "year of opening", "kind": "date", "value": "1889", "subject": "Museum 0"}
    both = {"id": "q0", "text": "What is the price, and when did it open?", "facts": ["f0", "f9"]}
    english = asking(2) | {"questions": [both, asking(2)["questions"][1]]}
    answers = [
        *rows("a", [f"{WRONG} It opened in 1889.", RIGHT], model="old"),
        *rows("a", [RIGHT, FAILED], model="new", language="en-GB"),
    ]
    study = build(
        tmp_path,
        answers,
        assistants=[app("a")],
        questionsets=[english, asking(2, "en-GB")],
        facts=[ticket(0), ticket(1), ticket(9, **year)],
    )

    found = {
        by: {part: (*counts(rates.asked), rates.slots.failed) for part, rates in parts.items()}
        for by, parts in study.findings().assistants["a"].by
    }

    assert found == {
        "language": {"en": (2, 3, 0), "en-GB": (1, 1, 1)},
        "kind": {"date": (1, 1, 0), "money": (2, 3, 1)},
        "subject": {"Museum 0": (2, 3, 0), "Museum 1": (1, 1, 1)},
        "model": {"old": (2, 3, 0), "new": (1, 1, 1)},
        "tags": {},
    }


def test_a_very_large_study_says_which_subjects_and_questions_it_does_not_list(tmp_path):
    findings = tickets(tmp_path, a=[FAILED] * 501 + [WRONG]).findings()

    assert len(findings.assistants["a"].by.subject) == len(findings.questions) == 500
    assert findings.questions[0].id == "q501"
    assert findings.assistants["a"].asked.total == 1
    assert any("first 500 of the 502 subjects" in note for note in findings.notes)


def test_check_forecasts_narrower_intervals_for_more_subjects(tmp_path):
    def margins(count):
        facts = list(map(ticket, range(count)))
        study = write_study(tmp_path, [app("a")], asking(count)["questions"], facts, repeats=3)
        words = command("check", study).stdout.split()
        return [int(word[1:]) for word in words if word.startswith("±")]

    assert margins(100) == [6, 8]
    assert min(margins(5)) > 25


def test_a_question_without_facts_is_in_no_rate_of_an_accuracy_study(tmp_path):
    open_question = {"id": "q2", "text": "Which museum is best?"}
    questions = {"language": "en", **CREDITS, "questions": [*asking(2)["questions"], open_question]}
    answers = list(rows("a", [RIGHT, RIGHT, "The Harbour Museum is lovely."]))

    study = build(
        tmp_path,
        answers,
        assistants=[app("a")],
        questionsets=[questions],
        facts=[ticket(0), ticket(1)],
    )

    own = study.findings().assistants["a"]
    assert (counts(own.asked), counts(own.not_attempted), own.slots.observed) == ((2, 2), (0, 2), 3)


def test_a_fact_that_replaces_an_expired_one_is_asked_in_its_place(tmp_path):
    old = ticket(0) | {"value": "9 EUR", "valid_until": "2025-12-31"}
    new = ticket(0) | {"id": "new", "valid_from": "2026-01-01"}
    study = write_study(tmp_path, [app("app")], asking(1)["questions"], [old, new])

    command("import", study, write_rows(study, "An adult ticket costs €14.50."))

    asked = report(study)["assistants"][0]["asked"]
    assert (asked["hits"], asked["total"]) == (1, 1)
    assert "100%" in command("report", study, "--format", "html").stdout


def negative_counts(found, path=""):
    """Counts are whole numbers, and differences are floats."""
    if isinstance(found, dict | list):
        for name, each in found.items() if isinstance(found, dict) else enumerate(found):
            yield from negative_counts(each, f"{path}/{name}")
    elif isinstance(found, int) and found < 0:
        yield path


def test_a_claim_that_was_not_asked_for_makes_no_count_negative(tmp_path):
    email = ticket(2, subject="Museum 0", label="email", kind="email", value="desk@museum.example")
    facts = [ticket(0), ticket(1), email]
    more = f"{RIGHT} Write to desk@museum.example. At Museum 1, adults pay €14.50."

    findings = tickets(tmp_path, facts=facts, a=[more, FAILED]).findings()

    by = findings.assistants["a"].by
    assert (by.kind["email"].slots.planned, by.kind["email"].unscored) == (0, 0)
    assert [each.unscored for each in by.subject.values()] == [0, 0]
    assert list(negative_counts(findings.to_dict())) == []
