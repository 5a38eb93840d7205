"""What must hold for every value, locale and text."""

import datetime
import random
from decimal import Decimal

import phonenumbers
import pytest
from babel.dates import format_date, format_time, get_day_names
from babel.numbers import format_currency, format_decimal
from babel.units import format_unit
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from answerprobe import check_answer
from answerprobe.values.facts import Fact
from answerprobe.values.references import canonical_fact, fact_problems
from answerprobe.values.text.language import listed_in
from answerprobe.values.text.language_files import covered_codes, language_data

CURRENCIES = {
    "en-US": "USD", "en-GB": "GBP", "en-IN": "INR", "en-AU": "AUD", "de-DE": "EUR", "de-CH": "CHF",
    "de-AT": "EUR", "fr-FR": "EUR", "fr-CA": "CAD", "es-ES": "EUR", "es-MX": "MXN", "it-IT": "EUR",
    "pt-BR": "BRL", "pt-PT": "EUR", "nl-NL": "EUR", "ja-JP": "JPY", "zh-CN": "CNY", "zh-TW": "TWD",
    "ko-KR": "KRW", "tr-TR": "TRY",
}  # fmt: skip
FACTS = [
    {
        "id": f"{label.replace(' ', '-')}{published:d}",
        "subject": "Fernhill Museum",
        "label": label,
        "kind": kind,
    }
    | ({"value": value} if published else {"published": False})
    for published in (True, False)
    for label, kind, value in (
        ("adult ticket", "money", "12 EUR"),
        ("opening hours", "hours", "Tu-Su 10:00-18:00"),
        ("phone", "phone", "+49 40 1234567"),
        ("address", "address", "12 Mill Road, Lakemont"),
        ("website", "url", "https://fernhill.example"),
        ("email", "email", "info@fernhill.example"),
        ("opening date", "date", "1931-04-03"),
        ("height", "quantity", "12 m"),
        ("rooms", "number", "12"),
        ("dogs allowed", "yesno", "yes"),
        ("architect", "text", "Ada Marsh"),
        ("status", "status", "open"),
        ("still open", "yesno", "no"),
        ("languages", "list", "Ada; Mill Road; 円"),
    )
]
WORDS = """
12 1.234 0 00 1931 03/04/2026 10:00 9.30 24/7 ½ 1/2 € $ EUR m km % - – ~ , . : ; ( ) [1] ** | # / +
' ? ! Mon Tuesday daily closed open until from to and or not no yes free adults was March pm noon
Mill Road St. rue de Straße Calle Lakemont Museum another Ada Marsh dogs except half million
fernhill.example info@ https:// +49 040 Uhr h bis und zwölf 時 半 円 万 十 月 日 曜 から まで
市 区 丁目 路 号 周一 点 원 만 시 부터 로 길 월요일 İ ı ß ﬁ ㍿ １２ ٣ 𝟙 \u200b \u0301 ~~ ](x) 😀
\ud800 <br> R R. Av. C++ A) B) = × \\boxed{ } \\frac{1}{2} ^ e5
answer: Q: reopened permanently " ٬ ๆ
"""
PIECES = WORDS.split()

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=15)
locales = pytest.mark.parametrize("tag", CURRENCIES)


def results(text, kind, values, tag):
    facts = (
        {"id": "f", "subject": "Place", "label": "it", "kind": kind, "value": v} for v in values
    )
    return [check_answer(text, [fact], language=tag).result for fact in facts]


def locale(tag):
    return tag.replace("-", "_")


@locales
@seeded
@given(cents=st.integers(1, 10**9))
def test_price_matches_itself_and_not_its_neighbour(tag, cents):
    code = CURRENCIES[tag]
    step = Decimal(1 if code in ("JPY", "KRW") else "0.01")
    text = format_currency(cents * step, code, locale=locale(tag))
    values = (f"{cents * step} {code}", f"{(cents + 1) * step} {code}")

    assert results(text, "money", values, tag) == ["correct", "incorrect"]


@locales
@seeded
@given(number=st.integers(-(10**9), 10**12), places=st.integers(0, 2))
def test_number_matches_itself_and_not_its_neighbour(tag, number, places):
    number += places > 0 and number % 10 == 9  # 1.89 is 1.90, to more decimals
    value, neighbour = (Decimal(n).scaleb(-places) for n in (number, number + 1))
    assume(tag != "de-CH" or abs(value) < 10**9)  # Babel loses the apostrophes of larger ones.
    text = format_decimal(value, locale=locale(tag))

    assert results(text, "number", (value, neighbour), tag) == ["correct", "incorrect"]


@locales
@seeded
@given(
    tenths=st.integers(1, 10**6),
    unit=st.sampled_from([("length-meter", "m"), ("mass-kilogram", "kg"), ("area-hectare", "ha")]),
    length=st.sampled_from(["long", "short"]),
)
def test_quantity_matches_itself_and_not_its_neighbour(tag, tenths, unit, length):
    value = Decimal(tenths) / 10
    text = format_unit(value, unit[0], length, locale=locale(tag))
    values = (f"{value} {unit[1]}", f"{value + Decimal('0.1')} {unit[1]}")

    assert results(text, "quantity", values, tag) == ["correct", "incorrect"]


@locales
@seeded
@given(
    day=st.dates(datetime.date(1600, 1, 1), datetime.date(2099, 1, 1)),
    style=st.sampled_from(["medium", "long", "full"]),
)
def test_date_matches_itself_and_not_its_neighbour(tag, day, style):
    text = format_date(day, style, locale=locale(tag))

    assert results(text, "date", (day, day + datetime.timedelta(1)), tag) == [
        "correct",
        "incorrect",
    ]


@locales
@seeded
@given(day=st.integers(0, 6), opens=st.integers(24, 47), closes=st.integers(52, 94))
def test_hours_match_themselves_and_not_their_neighbour(tag, day, opens, closes):
    first, last, later = (datetime.time(*divmod(15 * n, 60)) for n in (opens, closes, closes + 1))
    period = " – ".join(format_time(time, "short", locale=locale(tag)) for time in (first, last))
    text = f"{get_day_names(locale=locale(tag))[day]}: {period}"
    name = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")[day]
    values = (f"{name} {first:%H:%M}-{end:%H:%M}" for end in (last, later))

    assert results(text, "hours", values, tag) == ["correct", "incorrect"]


@locales
@seeded
@given(ending=st.integers(0, 998), style=st.sampled_from(["E164", "INTERNATIONAL", "NATIONAL"]))
def test_phone_matches_itself_and_not_its_neighbour(tag, ending, style):
    example = phonenumbers.example_number(tag[-2:])
    stem = phonenumbers.format_number(example, phonenumbers.PhoneNumberFormat.E164)[:-3]
    values = (f"{stem}{ending:03}", f"{stem}{ending + 1:03}")
    layout = getattr(phonenumbers.PhoneNumberFormat, style)
    text = "Tel. " + phonenumbers.format_number(phonenumbers.parse(values[0]), layout)

    assert results(text, "phone", values, tag) == ["correct", "incorrect"]


@settings(seeded, max_examples=600)
@given(
    pieces=st.lists(st.sampled_from([*PIECES, " ", " ", "\n"]) | st.text(max_size=3), max_size=25),
    gap=st.sampled_from(["", " "]),
    tag=st.sampled_from([*CURRENCIES, "sv", "ar", "cs", "th", "he", "hi", "xx"]),
    facts=st.lists(st.sampled_from(FACTS), max_size=4, unique_by=lambda fact: fact["id"]),
)
def test_any_text_is_checked_and_every_quote_stands_at_its_offsets(pieces, gap, tag, facts):
    text = gap.join(pieces)

    found = check_answer(text, facts, language=tag, question=gap.join(pieces[::-3]))

    assert all(claim.quote == text[claim.start : claim.end] != "" for claim in found.claims)
    assert (found.result is None) == (found.refused or not facts)


@pytest.mark.parametrize("code", covered_codes())
def test_any_short_text_from_a_language_s_own_words_is_checked(code):
    # A rule reads past the end of a text when one of its own words comes last.
    listed = [
        phrase.replace("*", "").replace("#", "3").replace("...", "")
        for table in language_data(code)
        if table not in ("common", "abbreviations", "settings", "topics")
        for _, phrase in listed_in(code, table)
    ]
    draw = random.Random(code)
    for _ in range(120):
        text, question = (
            draw.choice(["", " ", " "]).join(
                draw.choice([str.title, str])(draw.choice(draw.choice([listed, PIECES])))
                for _ in range(draw.randint(1, 5))
            )
            + draw.choice(["", ".", "?"])
            for _ in range(2)
        )
        facts = draw.sample(FACTS, 3)

        found = check_answer(text, facts, language=code, question=question)

        assert all(claim.quote == text[claim.start : claim.end] != "" for claim in found.claims)
        assert set(found.unattempted) <= set(found.asked) - set(found.stated_rightly)


@settings(seeded, max_examples=300)
@given(
    pieces=st.lists(
        st.sampled_from([one for one in PIECES if one != "\ud800"]), min_size=1, max_size=4
    ),
    fact=st.sampled_from(FACTS[:14]),
)
def test_any_typed_value_is_rejected_or_has_one_canonical_spelling(pieces, fact):
    fact = Fact(**fact | {"value": " ".join(pieces)})

    clean = canonical_fact(fact)

    assert canonical_fact(clean) == clean
    assert fact_problems(clean) == fact_problems(fact)


@settings(seeded, max_examples=100)
@given(
    marks=st.lists(
        st.sampled_from(
            ["", "[1]", "[^2]", "【3†a】", "\u200b", " ([a](https://a.example/9))", "¹"]
        ),
        min_size=3,
        max_size=3,
    ),
    emphasis=st.sampled_from(["", "*", "**", "__", "`"]),
    price=st.sampled_from(["€12", "€15"]),
)
def test_markup_never_changes_a_verdict(marks, emphasis, price):
    def verdicts(text):
        claims = check_answer(text, FACTS[:2]).claims
        return [(claim.fact, claim.value, claim.verdict) for claim in claims]

    one, two, three = marks
    marked = (
        f"Adults pay {emphasis}{price}{emphasis}{one}, children €6.{two} Open Sundays 10-18{three}."
    )

    assert (
        verdicts(marked) == verdicts(f"Adults pay {price}, children €6. Open Sundays 10-18.") != []
    )
