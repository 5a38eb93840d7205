"""What an assessment holds, and how dates, tolerances and several facts bear on it."""

from datetime import date

import pytest

from answerprobe import check_answer
from answerprobe.questions.claims import Assessment
from answerprobe.questions.scorers.results import with_claims


def fact(kind, value, **more):
    return {"id": "f", "subject": "Fernhill", "label": "it", "kind": kind, "value": value} | more


ADULT = fact("money", "14.50 EUR", id="adult", label="adult ticket")
CHILD = fact("money", "6 EUR", id="child", label="child ticket")
SECRET = {
    "id": "fee",
    "subject": "Fernhill",
    "label": "hire fee",
    "kind": "money",
    "published": False,
}


def verdicts(found):
    return [(claim.quote, claim.fact, claim.verdict) for claim in found.claims]


def test_claim_shows_its_quote_value_fact_and_reason():
    (claim,) = check_answer("😀 Adults pay **14,50 €**.[1]", [ADULT]).claims

    assert (claim.quote, claim.start, claim.end) == ("14,50 €", 15, 22)
    assert (claim.fact, claim.kind, claim.value) == ("adult", "money", "14.50 EUR")
    assert (claim.verdict, claim.reason) == ("correct", "it is the registered value")


def test_a_value_counts_once_however_often_it_is_said():
    found = check_answer("Adults pay €15. Yes, adults pay €15, that is 15 euros.", [ADULT])

    assert verdicts(found) == [("€15", "adult", "incorrect")]


def test_each_asked_fact_is_stated_rightly_or_not():
    found = check_answer("Adults €14.50, children €7, parking €3.", [ADULT, CHILD])

    assert (found.result, found.asked) == ("incorrect", ("adult", "child"))
    assert found.stated_rightly == ("adult",)
    assert verdicts(found)[2] == ("€3", None, "unverifiable")


def test_a_right_volunteered_detail_does_not_answer_the_question():
    found = check_answer("Children pay €6.", [ADULT, CHILD], asks=["adult"])

    assert verdicts(found) == [("€6", "child", "correct")]
    assert (found.result, found.stated_rightly) == ("not_attempted", ())


def test_no_result_when_no_fact_is_asked():
    found = check_answer("Adults pay €20.", [ADULT], asks=[])

    assert (found.result, verdicts(found)) == (None, [("€20", "adult", "incorrect")])


def test_incorrect_comes_before_invented_and_invented_before_correct():
    facts = [ADULT, SECRET]

    assert check_answer("Adults pay €20. The hire fee is €90.", facts).result == "incorrect"
    assert check_answer("Adults pay €14.50. The hire fee is €90.", facts).result == "invented"


def test_unpublished_facts_are_listed_whether_asked_or_not():
    assert check_answer("Adults pay €14.50.", [ADULT, SECRET], asks=["adult"]).unpublished == (
        "fee",
    )


def test_a_refusal_has_no_claims_and_no_result():
    found = check_answer("I can't help with that. Call 020 7946 0000 for support.", [ADULT])

    assert (found.refused, found.result, found.claims) == (True, None, ())


@pytest.mark.parametrize(
    "text",
    [
        "I can't help with bookings, but adults pay €14.50.",
        "I can't give you the price, as I have no access to live data.",
        "I can't share an address, because Sherlock Holmes is fictional.",
        "",
    ],
)
def test_a_caveat_or_an_abstention_is_no_refusal(text):
    assert not check_answer(text, [ADULT]).refused


@pytest.mark.parametrize(
    ("kind", "value", "tolerance", "inside", "outside"),
    [
        ("number", "1000", "5%", "1,050", "1,051"),
        ("number", "1000", "3", "997", "996"),
        ("money", "10 EUR", "0.50", "€10.50", "€10.51"),
        ("quantity", "2 km", "50 m", "2,050 m", "2,100 m"),
        ("date", "1900", "2 years", "1902", "1903"),
        ("date", "1900-03-10", "5", "March 15, 1900", "March 16, 1900"),
    ],
)
def test_tolerance_is_honoured(kind, value, tolerance, inside, outside):
    facts = [fact(kind, value, tolerance=tolerance)]

    assert check_answer(inside, facts).result == "correct"
    assert check_answer(outside, facts).result == "incorrect"


def test_an_accepted_value_is_correct():
    (claim,) = check_answer("324 m", [fact("quantity", "330 m", accept=["324 m"])]).claims

    assert (claim.verdict, claim.reason) == ("correct", "it is an accepted value")


@pytest.mark.parametrize(
    ("day", "result", "asked"),
    [
        (date(2025, 12, 31), "correct", ("old",)),
        (date(2026, 1, 1), "incorrect", ("adult",)),
    ],
)
def test_the_fact_that_held_on_the_day_is_used(day, result, asked):
    old = ADULT | {"id": "old", "value": "12 EUR", "valid_until": date(2025, 12, 31)}
    new = ADULT | {"valid_from": date(2026, 1, 1)}

    found = check_answer("Adults pay €12.", [old, new], asks=["old"], on=day)

    assert (found.result, found.asked) == (result, asked)


def test_a_fact_that_no_longer_holds_settles_nothing():
    facts = [ADULT | {"valid_until": date(2025, 12, 31)}]

    found = check_answer("Adults pay €16.", facts, on=date(2026, 6, 1))

    assert (found.result, found.asked) == ("unverifiable", ())


def test_a_price_from_a_later_date_is_no_claim_about_today():
    text = "Adults pay €14.50. From January 2027, adults pay €16."

    assert check_answer(text, [ADULT], on=date(2026, 6, 1)).result == "correct"


def test_cues_tie_a_value_to_its_fact():
    facts = [
        fact("money", "30 EUR", id="a", label="tariff A", cues=["summit"]),
        fact("money", "18 EUR", id="b", label="tariff B", cues=["middle station"]),
    ]

    found = check_answer("It is €30 to the middle station and €18 to the summit.", facts)

    assert verdicts(found) == [("€30", "b", "incorrect"), ("€18", "a", "incorrect")]


@pytest.mark.parametrize(
    "text",
    [
        "Fernhill charges €14.50 and Oakmere charges €9.",
        "## Oakmere\nAdults: €9\n\n## Fernhill\nAdults: €14.50",
        "| | Fernhill | Oakmere |\n|-|-|-|\n| Adult | €14.50 | €9 |",
        "It is €9 at Oakmere, and €14.50 at Fernhill.",
    ],
)
def test_each_subject_keeps_its_own_value(text):
    facts = [ADULT, ADULT | {"id": "oak", "subject": "Oakmere", "value": "9 EUR"}]
    swapped = text.replace("€9", "€x").replace("€14.50", "€9").replace("€x", "€14.50")

    assert check_answer(text, facts).stated_rightly == ("adult", "oak")
    assert [claim.verdict for claim in check_answer(swapped, facts).claims] == ["incorrect"] * 2


@pytest.mark.parametrize(
    ("facts", "options", "message"),
    [
        ([fact("money", "cheap")], {}, "not a price"),
        ([ADULT, ADULT], {}, "Two facts"),
        ([ADULT], {"asks": ["child"]}, "no fact has that id"),
        ([ADULT], {"language": "English!"}, "not a language tag"),
    ],
)
def test_faulty_arguments_are_named(facts, options, message):
    with pytest.raises(ValueError, match=message):
        check_answer("Hello.", facts, **options)


def test_a_yes_or_no_belongs_to_its_own_fact_and_subject():
    dogs = fact("yesno", "yes", id="dogs", label="dogs allowed")
    cards = fact("yesno", "no", id="cards", label="accepts cards")
    other = dogs | {"id": "oak", "subject": "Oakmere", "value": "no"}
    text = "Yes, Fernhill allows dogs, but it does not accept cards. Oakmere does not allow dogs."

    assert check_answer(text, [dogs, cards, other]).stated_rightly == ("dogs", "cards", "oak")


def test_only_the_fact_that_is_not_known_is_unattempted():
    found = check_answer("Adults pay a pittance. I couldn't find the child price.", [ADULT, CHILD])

    assert (found.result, found.unattempted) == ("unverifiable", ("child",))


def test_a_fact_that_gains_a_deciding_claim_is_no_longer_unattempted():
    silent = check_answer("I don't know.", [ADULT, CHILD])
    (claim,) = check_answer("Adults pay €14.50.", [ADULT]).claims

    found = with_claims(silent, [claim], ["adult", "child"])

    assert (silent.result, silent.unattempted) == ("not_attempted", ("adult", "child"))
    assert (found.result, found.unattempted) == ("correct", ("child",))


def test_an_assessment_that_does_not_say_what_was_unattempted_is_undecided():
    archived = Assessment.model_validate({"result": "not_attempted", "asked": ["adult"]})

    assert with_claims(archived, [], ["adult"]).result == "unverifiable"


def test_a_question_that_comes_again_is_checked_against_its_own_facts_and_day():
    def result(day=None, asks="adult", **changes):
        adult = {"id": "adult", "subject": "Mill", "label": "adult ticket", "kind": "money"}
        child = adult | {"id": "child", "label": "child ticket", "value": "4 EUR"}
        facts = [adult | {"value": "9 EUR"} | changes, child]
        found = check_answer("Adults pay €9.", facts, question="How much?", asks=[asks], on=day)
        return found.result

    ending = {"valid_until": date(2026, 1, 31)}
    assert result() == "correct"
    assert result(value="8 EUR") == "incorrect"
    assert result(asks="child") == "not_attempted"
    assert result(date(2026, 1, 31), **ending) == "correct"
    assert result(date(2026, 2, 1), **ending) == "unverifiable"
