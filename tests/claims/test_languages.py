"""What depends on the language: its words, its conventions, and their absence."""

import tomllib
from importlib.resources import files

import pytest

from answerprobe import check_answer
from answerprobe.values.text.language import covers
from answerprobe.values.text.language_files import language_data

STATEMENTS = {
    "en": "Parking costs £4. It opened on 3 May 1931 and is 40 metres high. Open Mondays 9am-5pm.",
    "de": "Parken kostet 4 €. Eröffnet am 3. Mai 1931, ist es 40 Meter hoch. Montags 9 bis 17 Uhr.",
    "fr": "Le parking coûte 4 €. Ouvert le 3 mai 1931, il fait 40 mètres. Le lundi de 9h à 17h.",
    "es": "Aparcar cuesta 4 €. Abrió el 3 de mayo de 1931 y mide 40 metros. Lunes de 9 a 17 h.",
    "it": "Costa 4 €. Aprì il 3 maggio 1931 ed è alto 40 metri. Lunedì dalle 9 alle 17.",
    "pt": "Custa R$ 4. Abriu em 3 de maio de 1931 e tem 40 metros. Segunda das 9h às 17h.",
    "nl": "Het kost € 4. Het opende op 3 mei 1931 en is 40 meter hoog. Maandag van 9 tot 17 uur.",
    "ja": "400円です。1931年5月3日に開館し、高さは40メートルです。月曜は9時から17時までです。",
    "zh": "停车费是4元。它于1931年5月3日开馆，高40米。周一9点到17点开放。",
    "ko": "4천 원입니다. 1931년 5월 3일 개관, 높이 40미터. 월요일은 9시부터 17시까지입니다.",
    "tr": "Ücret 40 TL. 3 Mayıs 1931'de açıldı ve 40 metredir. Pazartesi 09.00-17.00 açık.",
}
CONTACTS = " Tel. +49 40 1234567, info@fernhill.example, www.fernhill.example"


@pytest.mark.parametrize("language", STATEMENTS)
def test_a_value_that_no_fact_covers_is_unverifiable(language):
    found = check_answer(STATEMENTS[language] + CONTACTS, [], language=language)

    kinds = ["money", "date", "quantity", "hours", "phone", "email", "url"]
    assert [claim.kind for claim in found.claims] == kinds
    assert [claim.value for claim in found.claims[1:4]] == ["1931-05-03", "40 m", "Mo 09:00-17:00"]
    assert {(claim.verdict, claim.fact) for claim in found.claims} == {("unverifiable", None)}
    assert (found.result, found.other_language) == (None, None)


@pytest.mark.parametrize(
    "text",
    [
        "Hello! Happy to help. Have a lovely visit.",
        "I suggest you allow 2 hours and arrive by 10 am.",
        "See the guide ([guide.example](https://guide.example/2024)).[1]",
        "Sources:\n1. https://guide.example/2024\n2. Town guide, 2019",
        "For your visit on 3 May 2027, have a good time.",
    ],
)
def test_greetings_advice_citations_and_the_question_claim_nothing(text):
    assert check_answer(text, [], question="Any tips for 3 May 2027?").claims == ()


@pytest.mark.parametrize(
    ("language", "text", "number"),
    [
        ("en", "two thousand three hundred and five", "2305"),
        ("en", "1.2 million", "1200000"),
        ("en", "three dozen", "36"),
        ("en", "minus two point five", "-2.5"),
        ("de", "dreihundertvierundzwanzig", "324"),
        ("de", "anderthalb Millionen", "1500000"),
        ("de", "1.234", "1234"),
        ("en", "1.234", "1.2340"),
        ("fr", "soixante et onze", "71"),
        ("es", "un millón y medio", "1500000"),
        ("it", "milleduecento", "1200"),
        ("pt", "duzentos e trinta", "230"),
        ("nl", "honderdvijfentwintig", "125"),
        ("tr", "ALTI BİN İKİ YÜZ", "6200"),
        ("ja", "３万２０００", "32000"),
        ("zh", "两万五", "25000"),
        ("zh", "一万零一十二", "10012"),
        ("ko", "2억 5천만", "250000000"),
    ],
)
def test_numbers_are_read_as_the_language_writes_them(assess, language, text, number):
    (claim,) = assess(text, f"it | number | {number}", language=language).claims

    assert (claim.value, claim.verdict) == (number, "correct")


@pytest.mark.parametrize(
    ("language", "text", "fact", "result"),
    [
        ("en-US", "03/04/2026", "it | date | 2026-03-04", "correct"),
        ("en-GB", "03/04/2026", "it | date | 2026-03-04", "incorrect"),
        ("en", "03/04/2026", "it | date | 2026-03-04", "unverifiable"),
        ("en-CA", "$20", "it | money | 20 CAD", "correct"),
        ("en-CA", "$25", "it | money | 20 USD", "unverifiable"),
        ("en-CA", "US$25", "it | money | 20 USD", "incorrect"),
        ("en-AU", "It is a $20 ticket.", "it | money | 20 USD", "unverifiable"),
        ("en-US", "It is a $20 ticket.", "it | money | 20 USD", "correct"),
    ],
)
def test_a_region_settles_signs_and_date_order(assess, language, text, fact, result):
    assert assess(text, fact, language=language).result == result


def test_an_answer_in_another_language_is_flagged_and_read_by_its_own_rules(assess):
    text = "The bridge is 1,250 metres long, which makes it the longest in the whole region."

    found = assess(text, "length | quantity | 1250 m", language="de-DE")

    assert (found.other_language, found.result) == ("en", "correct")


def test_a_short_answer_is_not_flagged_but_still_read_by_its_own_rules(assess):
    found = assess("It is 1,250 m.", "length | quantity | 1250 m", language="de-DE")

    assert (found.other_language, found.result) == (None, "correct")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Musée des Arts et Métiers, 60 Rue Réaumur, Paris"),
        ("de", "Das ist das Victoria and Albert Museum of Art and Design."),
        ("ja", "大人1500円、学生800円、小学生以下無料、年中無休、駐車場完備"),
        ("is", "Safnið er opið alla daga og aðgangur er ókeypis fyrir börn og unglinga í fylgd."),
    ],
)
def test_names_lists_and_unknown_languages_are_not_flagged(language, text):
    assert check_answer(text, [], language=language).other_language is None


@pytest.mark.parametrize(
    ("text", "fact", "result"),
    [
        ("Bilet kosztuje 25 zł.", "adult ticket | money | 25 PLN", "correct"),
        ("Bilet ulgowy kosztuje 15 zł.", "adult ticket | money | 25 PLN", "unverifiable"),
        ("Opłata wynosi 15 zł.", "fee | money | -", "unverifiable"),
        ("Zadzwoń pod 22 555 01 23.", "phone | phone | +48 22 555 01 23", "correct"),
        ("Zadzwoń pod +48 22 555 01 99.", "phone | phone | +48 22 555 01 23", "incorrect"),
    ],
)
def test_an_uncovered_language_decides_only_what_needs_no_words(assess, text, fact, result):
    assert not covers("pl")
    assert assess(text, fact, language="pl").result == result


@pytest.mark.parametrize("language", STATEMENTS)
def test_every_language_file_uses_the_template_s_topics(language):
    def topics(code):
        text = (files("answerprobe.values") / "languages" / f"{code}.toml").read_text("utf-8")
        return {
            (group, key) for group, keys in tomllib.loads(text)["topics"].items() for key in keys
        }

    assert covers(f"{language}-001")
    assert set(language_data(language)["status"]) == {"open", "paused", "closed"}
    assert topics(language) | topics("und") == topics("en") | topics("und")
