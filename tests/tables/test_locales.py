"""Values as locals type them, and the language that a reference is read in."""

from datetime import date
from decimal import Decimal

import pytest
from support.studies import (
    APP,
    CREDITS,
    amend,
    command,
    edit,
    fact,
    question,
    setup_of,
    words,
    write_rows,
    write_study,
)
from support.tables import refusal

from answerprobe.questions.plan.from_code import recipe_of
from answerprobe.values.doubts import doubt_about
from answerprobe.values.facts import Fact
from answerprobe.values.references import canonical_fact, fact_problems

MUSEUM = "Tu-Su 10:00-18:00; Mo off"


def typed(kind, value):
    return Fact(**fact(0, kind=kind, value=value))


def study_with(folder, language, **fields):
    return write_study(folder, [APP], [question(0)], [fact(0, **fields)], language)


@pytest.mark.parametrize(
    ("language", "kind", "value", "meant"),
    [
        (None, "hours", "Tue-Sun 10am-6pm, closed Mon", MUSEUM),
        (None, "hours", "closed Mon, Tue-Sun 10-6", MUSEUM),
        (None, "hours", "10am-5pm Mon-Fri, Sat noon-4pm", "Mo-Fr 10:00-17:00; Sa 12:00-16:00"),
        (None, "hours", "weekdays 9-12, 2-6", "Mo-Fr 09:00-12:00,14:00-18:00"),
        (None, "hours", "daily except Mon 5-11pm", "Tu-Su 17:00-23:00"),
        (None, "hours", "Wed-Thu 10-18, Thu until 21", "We 10:00-18:00; Th 10:00-21:00"),
        (None, "hours", "May to Sept Sun & holidays 6pm-2am", "May-Sep Su,PH 18:00-02:00"),
        ("pt-BR", "hours", "terça a domingo, das 10h às 18h", "Tu-Su 10:00-18:00"),
        ("pt-BR", "hours", "Tue-Sun 10am-6pm, closed Mon", MUSEUM),
        ("ko-KR", "hours", "09:00~18:00 (화요일 휴무)", "Mo,We-Su 09:00-18:00; Tu off"),
        ("ja", "hours", "午前10時～午後6時 定休日：月曜日", MUSEUM),
        ("pl", "hours", "od wtorku do niedzieli 10-18, pon. nieczynne", MUSEUM),
        ("ta", "hours", "செவ்.–ஞாயி. 10:00-18:00", "Tu-Su 10:00-18:00"),
        ("cy", "hours", "Llun-Gwener 9:00-17:00", "Mo-Fr 09:00-17:00"),
        ("pt-BR", "number", "11.000", "11000"),
        ("pt-BR", "number", "14.50", "14.5"),
        ("ko-KR", "number", "550만 명", "5500000"),
        ("pl", "money", "2 mln złotych", "2000000 PLN"),
        ("hi", "money", "1100 रुपये", "1100 INR"),
        ("en-AU", "money", "$1,250", "1250 AUD"),
        ("pt-BR", "money", "grátis", "0 BRL"),
        ("ru", "quantity", "5 км", "5 km"),
        ("pt-BR", "date", "07/11/1968", "1968-11-07"),
        ("en-US", "date", "07/11/1968", "1968-07-11"),
        ("pl", "date", "11 listopada 1930 r.", "1930-11-11"),
        ("hr", "date", "11. listopada 1930.", "1930-10-11"),
        ("ar", "date", "١٥ نوفمبر ١٩٠٢", "1902-11-15"),
        ("pl", "yesno", "tak", "yes"),
        ("id", "yesno", "tak", "no"),
        ("pl", "status", "tymczasowo zamknięte", "temporarily closed"),
        ("en-US", "phone", "Tel.: +1 212 555 0100", "+12125550100"),
    ],
)
def test_a_value_is_read_by_its_locale(language, kind, value, meant):
    assert fact_problems(typed(kind, value), language) == []
    assert canonical_fact(typed(kind, value), language).value == meant


@pytest.mark.parametrize(
    ("language", "kind", "value", "cause"),
    [
        ("en", "hours", "Mon-Fri 9am-5pm by appointment", "'by' is not understood"),
        ("en", "hours", "Mon-Fri 9am-5pm, Sat", "which days go with which times"),
        ("en", "hours", "Mon-Sat 9am-5pm, closed Sat 12-1", "which days go with which times"),
        ("en", "hours", "10-18 Mon, Tue closed", "which days go with which times"),
        ("en", "hours", "Mon-Fri 9am-noon, Thu 2pm-6pm", "one day twice"),
        ("en", "hours", "Apr-Oct 9-18; Nov-Mar 10-16; closed Mon", "each season"),
        ("en", "hours", "Monday; - Friday 9am-5pm", "range of days"),
        ("en", "hours", "Fri 5-11", "half of the day"),
        ("en", "hours", "Fri 8-10pm", "half of the day"),
        ("pt-BR", "hours", "9-2", "half of the day"),
        ("fi", "hours", "tiistaista sunnuntaihin 10-18", "a range or a list"),
        ("fr", "number", "1.234", "two ways"),
        ("en", "money", "$5", "two ways"),
        ("pt-BR", "money", "$5", "two ways"),
        ("en-US", "money", "$5 per person", "not a price"),
        ("en", "date", "07/11/1968", "two ways"),
        ("pl", "date", "11 listopada około 1930", "not a date"),
        ("th", "date", "1 มกราคม 2567", "local calendar"),
        *((None, "text", gap, "missing value") for gap in ("nan", "NULL", "#N/A", "NaT", "#REF!")),
        (None, "number", "null", "missing value"),
        (None, "list", "English; NaN", "missing value"),
    ],
)
def test_a_value_is_never_half_read_or_guessed(language, kind, value, cause):
    ((_, message),) = fact_problems(typed(kind, value), language)

    assert cause in message


@pytest.mark.parametrize("name", ["Nan", "Na", "None.", "Nullarbor", "#1"])
def test_a_real_name_is_no_missing_value(name):
    assert fact_problems(typed("text", name)) == []


@pytest.mark.parametrize(
    ("language", "kind", "value", "kept", "local"),
    [
        (None, "hours", "Mo-Fr 9:00-5:00", "Mo-Fr 09:00-05:00", "Mo-Fr 09:00-17:00"),
        ("it", "hours", "Mar 10:00-18:00", "Mar 10:00-18:00", "Tu 10:00-18:00"),
        ("en-US", "date", "01.02.2026", "2026-02-01", "2026-01-02"),
        ("th", "date", "2567", "2567", "local calendar"),
        ("hi", "money", "₹१,२००", "1.20 INR", "1200 INR"),
        ("en", "number", "5 mil", "5000", "another language"),
    ],
)
def test_a_neutral_reading_stands_and_the_local_one_is_named(language, kind, value, kept, local):
    assert canonical_fact(typed(kind, value), language).value == kept
    assert local in doubt_about(kind, value, language)


def test_check_says_back_each_value(tmp_path):
    facts = [fact(0, value="R$ 1.250", checked="07/11/2026")]
    said = words(command("check", write_study(tmp_path, [APP], [question(0)], facts, "pt-BR")))

    assert "Values typed in pt-BR - f0: 'R$ 1.250' is read as '1250 BRL'" in said
    assert "f0, checked: '07/11/2026' is read as '2026-11-07'" in said


def test_a_file_states_its_language_or_has_that_of_the_one_set_that_uses_it(tmp_path):
    study = study_with(tmp_path, "pt-BR", kind="date", value="07/11/1968")
    other = (tmp_path / "questions.toml").read_text("utf-8").replace("pt-BR", "en-US")
    edit(study, '"questions.toml",', '"questions.toml", "other.toml",')

    (tmp_path / "other.toml").write_text(other.replace('"f0",', ""), "utf-8")
    assert setup_of(study).plan.facts[0].value == "1968-11-07"

    (tmp_path / "other.toml").write_text(other, "utf-8")
    assert "two ways" in refusal(setup_of, study)

    edit(tmp_path / "facts.toml", "[[facts]]", 'language = "en-US"\n[[facts]]')
    assert setup_of(study).plan.facts[0].value == "1968-07-11"


def test_a_date_against_the_locale_puts_the_others_in_doubt(tmp_path):
    study = study_with(tmp_path, "pt-BR", kind="date", value="07/11/1968", checked="12/25/2026")

    assert "12/25/2026 is not in the order of pt-BR, so 07/11/1968" in refusal(setup_of, study)


def test_a_number_that_is_no_text_is_never_read_by_a_locale(tmp_path):
    sets = [{"language": "pt-BR", **CREDITS, "questions": [question(0)]}]
    facts = [fact(0, kind="number", value=1.234, accept=["1.234"], checked=46357)]
    (read,) = (
        recipe_of({"name": "s", "assistants": [APP], "questionsets": sets}, facts)
        .setup()
        .plan.facts
    )

    assert (read.value, read.accept, read.checked) == ("1.2340", ("1234",), date(2026, 12, 1))
    unquoted = study_with(tmp_path, "pt-BR", kind="number", value=Decimal("11.000"))
    assert "Write 11000 or 11.0000" in refusal(setup_of, unquoted)


def test_a_study_that_was_registered_with_a_missing_value_still_opens(tmp_path, monkeypatch):
    study = study_with(tmp_path, "en", kind="text", value="nan")
    assert "missing value" in refusal(setup_of, study)
    with monkeypatch.context() as as_in_0_1_0:
        as_in_0_1_0.setattr("answerprobe.values.references.is_missing", lambda _: False)
        command("import", study, write_rows(study, "Ada Reed."))

    assert "missing value. Amend the fact" in words(command("check", study))
    amend(study, repeats=2)
    amend(study, replace={"facts": [fact(0, kind="text", value="Ada Reed")]})
    assert "missing value" not in words(command("check", study))


def test_an_amendment_reads_its_facts_by_the_locale_too(tmp_path, caplog):
    study = study_with(tmp_path, "pt-BR")
    command("import", study, write_rows(study, {"text": "R$ 5", "language": "pt-BR"}))
    founded = fact(1, kind="date", value="07/11/1968")
    in_english = question(1) | {"language": "en-US", **CREDITS}

    assert "1250 BRL" in words(amend(study, replace={"facts": [fact(0, value="R$ 1.250")]}))
    assert "missing value" in words(amend(study, 2, add={"facts": [fact(1, value="nan")]}))
    added = {"facts": [founded], "questions": [in_english]}
    assert "language: is missing" in words(amend(study, 2, add=added))
    amend(study, language="en-US", add=added)
    assert caplog.messages[-1] == "Fact f1: '07/11/1968' is read as '1968-07-11'"
