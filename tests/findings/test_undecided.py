"""What no scorer decided is counted, and makes no winner."""

import pytest
from findings.made_up import FAILED, RIGHT, VAGUE, WRONG, ticket, tickets

UNREAD = "It is half a crown and a song."


def test_an_answer_that_cannot_be_read_is_undecided_and_an_abstention_is_not(tmp_path):
    study = tickets(tmp_path, a=[RIGHT] * 16 + [WRONG, VAGUE, UNREAD, UNREAD])

    (found,) = study.findings().assistants.values()

    assert (found.undecided, found.accuracy.value) == (2, 16 / 17)
    assert (found.asked_span.low, found.asked_span.high) == (16 / 20, 18 / 20)
    assert (found.accuracy_span.low, found.accuracy_span.high) == (16 / 19, 18 / 19)


def test_accuracy_has_only_a_span_when_over_a_tenth_are_undecided(tmp_path):
    study = tickets(tmp_path, a=[RIGHT] * 17 + [UNREAD] * 3)

    (found,) = study.findings().assistants.values()

    assert (found.accuracy.value, found.accuracy.low, found.accuracy.hits) == (None, None, 17)
    assert found.by.language["en"].accuracy.value is None
    for form in ("text", "markdown", "html"):
        said = " ".join(study.report(form).split())
        assert "85.0% to 100%" in said and "A judge" in said
        assert "3 answers have an undecided fact" in said


def test_a_fact_counts_once_however_many_claims_it_takes(tmp_path):
    hours = ticket(0, label="opening hours", kind="hours", value="Mo-We 09:00-17:00; Th-Su off")
    days = "".join(f"- {day}: open 9 am to 5 pm\n" for day in ("Monday", "Tuesday", "Wednesday"))
    study = tickets(tmp_path, facts=[hours], a=[days + "- Sunday: open 10 am to 2 pm"])

    (found,) = study.findings().assistants.values()

    assert found.claims.correct > 1
    assert (found.accuracy.hits, found.accuracy.total) == (0, 1)


@pytest.mark.parametrize(
    ("first", "second", "hangs_on"),
    [
        ([RIGHT] * 30, [RIGHT] * 15 + [UNREAD] * 15, {"undecided": 15}),
        ([RIGHT] * 15 + [FAILED] * 15, [WRONG] * 15 + [RIGHT] * 15, {"excluded": 15}),
        ([RIGHT] * 15, [WRONG] * 15 + [RIGHT] * 15, {"not_run": 15}),
        # Significant under each guard, yet the spans meet.
        ([RIGHT] * 12 + [UNREAD] * 18, [WRONG] * 12 + [UNREAD] * 18, {"undecided": 36}),
        ([RIGHT] * 29 + [UNREAD], [RIGHT] * 10 + [WRONG] * 19 + [FAILED], {}),
    ],
)
def test_a_difference_is_clear_only_if_unknown_verdicts_cannot_overturn_it(
    tmp_path, first, second, hangs_on
):
    study = tickets(tmp_path, a=first, b=second)

    (found,) = study.findings().comparisons

    assert found.p_holm < 0.05 and (found.clear, found.hangs_on) == (not hangs_on, hangs_on)
    assert ("hangs on" in study.report("markdown")) == bool(hangs_on)


def test_unscored_answers_stand_beside_the_rate_that_they_flatter(tmp_path):
    study = tickets(tmp_path, a=[RIGHT, WRONG], b=[RIGHT, "9 " * 300_000])

    found = study.findings().assistants

    assert (found["a"].uneven_exclusions, found["b"].uneven_exclusions) == (False, True)
    assert "0 excluded, 1 unscored" in study.report("html")
    assert "and 1 unscored" in study.report("markdown")
