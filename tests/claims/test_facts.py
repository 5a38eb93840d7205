"""How the value of a fact may be written."""

import pytest

from answerprobe.values.facts import Fact
from answerprobe.values.references import canonical_fact, fact_problems


def fact(kind, value, **more):
    return Fact(id="f", subject="Fernhill", label="it", kind=kind, value=value, **more)


@pytest.mark.parametrize(
    ("kind", "typed", "clean"),
    [
        ("money", "14,50 €", "14.50 EUR"),
        ("money", "EUR 14.5", "14.50 EUR"),
        ("money", "1.250,00 €", "1250 EUR"),
        ("money", "２，４００円", "2400 JPY"),
        ("money", "0 EUR", "0 EUR"),
        ("number", "1,234,567", "1234567"),
        ("number", "2,5", "2.5"),
        ("quantity", "330 Meter", "330 m"),
        ("quantity", "1,5km", "1.5 km"),
        ("date", "1. Dezember 2026", "2026-12-01"),
        ("date", "December 1, 2026", "2026-12-01"),
        ("date", "2026年12月1日", "2026-12-01"),
        ("date", "25/12/2026", "2026-12-25"),
        ("date", "March 1889", "1889-03"),
        ("hours", "tu - su 9:00 – 18:00;mo closed", "Tu-Su 09:00-18:00; Mo off"),
        ("hours", "24/7", "24/7"),
        ("phone", "+49 (0)40 123 45-67", "+49401234567"),
        ("phone", "0049 40 1234567", "+49401234567"),
        ("url", "Harbour.example/", "https://harbour.example"),
        ("email", "mailto:Info@Harbour.example", "info@harbour.example"),
        ("address", "Hafenstraße 12\n20457  Hamburg", "Hafenstraße 12, 20457 Hamburg"),
        ("yesno", "Yes", "yes"),
        ("yesno", "nein", "no"),
        ("yesno", "はい", "yes"),
        ("text", "Jane Austen", "Jane Austen"),
    ],
)
def test_spellings_of_a_value_give_one_fact(kind, typed, clean):
    assert fact_problems(fact(kind, typed)) == []
    assert (
        canonical_fact(fact(kind, typed)) == fact(kind, clean) == canonical_fact(fact(kind, clean))
    )


@pytest.mark.parametrize(
    ("kind", "typed", "advice"),
    [
        ("date", "03/04/2026", "2026-04-03 or 2026-03-04"),
        ("date", "2026-02-30", "1889-03-31"),
        ("number", "1.234", "1234 or 1.2340"),
        ("number", "about 50", "1665"),
        ("money", "14.50", "14.50 EUR"),
        ("money", "$5", "5 USD"),
        ("money", "free", "0 EUR"),
        ("quantity", "330", "330 m"),
        ("hours", "ten till six", "Tu-Su 10:00-18:00"),
        ("hours", "Mo 25:00-26:00", "Tu-Su 10:00-18:00"),
        ("phone", "ask at the desk", "+49 40 1234567"),
        ("url", "their site", "https://"),
        ("email", "harbour.example", "info@"),
        ("address", "12", "Hafenstraße 12"),
        ("yesno", "sometimes", "'yes' or 'no'"),
    ],
)
def test_a_value_that_does_not_fit_says_how_to_write_it(kind, typed, advice):
    ((field, message),) = fact_problems(fact(kind, typed))

    assert field == "value"
    assert advice in message


@pytest.mark.parametrize(
    ("faulty", "field"),
    [
        (fact("money", "5 EUR", accept=("six",)), "accept"),
        (fact("money", "5 EUR", tolerance="a bit"), "tolerance"),
        (fact("phone", "+49 40 1234567", tolerance="1"), "tolerance"),
    ],
)
def test_the_faulty_field_is_named(faulty, field):
    assert [name for name, _ in fact_problems(faulty)] == [field]


@pytest.mark.parametrize(
    ("kind", "typed", "spelled"),
    [
        ("status", "Temporarily closed", "temporarily closed"),
        ("status", "dauerhaft geschlossen", "closed"),
        ("list", "English;Welsh ; English;", "English; Welsh"),
        ("url", "shop.example/item?id=9&utm_source=mail#top", "https://shop.example/item?id=9"),
    ],
)
def test_a_status_a_list_and_a_query_have_one_spelling(kind, typed, spelled):
    fact = Fact(id="f", subject="Fernhill", label="it", kind=kind, value=typed)

    assert canonical_fact(fact).value == spelled


@pytest.mark.parametrize(("kind", "typed"), [("status", "busy"), ("list", " ; ")])
def test_a_status_or_list_that_cannot_be_read_says_how_to_write_it(kind, typed):
    fact = Fact(id="f", subject="Fernhill", label="it", kind=kind, value=typed)

    ((field, message),) = fact_problems(fact)

    assert (field, "Write" in message) == ("value", True)
