"""A user's own sheet or benchmark becomes a study."""

import json
import tomllib
from datetime import date
from importlib.resources import files

import pytest
from support.studies import command, edit, setup_of, words
from support.tables import Formatted, save

from answerprobe.values.text.language_files import covered_codes

SHEET = ("--subject", "Name")
BENCHMARK = ("--question", "problem", "--answer", "answer")
BRITISH = (*SHEET, "--language", "en-GB")


@pytest.fixture
def init(tmp_path):
    def start(content, *options, file="mine.csv", status=0):
        path = save(tmp_path / file, content)
        result = command("init", tmp_path / "s", "--from", path, *options, status=status)
        assert (tmp_path / "s").exists() == (status == 0)
        return words(result)

    return start


@pytest.fixture
def study(tmp_path):
    return tmp_path / "s/s.toml"


def values(study):
    return {fact.id: (fact.kind, fact.value) for fact in setup_of(study).plan.facts}


def texts(study):
    return [question.text for _, question in setup_of(study).plan.questions()]


@pytest.mark.parametrize(
    ("heading", "cell", "kind", "value"),
    [
        ("Phone", "0113 496 0123", "phone", "01134960123"),
        ("Bookings", "+44 113 496 0123", "phone", "+441134960123"),
        ("Opening hours", "Tue-Sun 10am-5pm, closed Mon", "hours", "Tu-Su 10:00-17:00; Mo off"),
        ("Child ticket", "£4.50", "money", "4.50 GBP"),
        ("Ticket price (EUR)", "9.5", "money", "9.50 EUR"),
        ("Height (m)", "31", "quantity", "31 m"),
        ("Year built", "1921", "date", "1921"),
        ("Opened", "1921.0", "date", "1921"),
        ("Rooms", "1921", "number", "1921"),
        ("Number of kilns", "4", "number", "4"),
        ("Dogs allowed", "Yes", "yesno", "yes"),
        ("Status", "temporarily closed", "status", "temporarily closed"),
        ("Visitors a year", "2000", "number", "2000"),
        ("Fax", "0113 496 0124", "phone", "01134960124"),
        ("Postcode", "2000", "text", "2000"),
        ("Company number", "04123456", "text", "04123456"),
        ("Room", "101", "text", "101"),
        ("Bus", "1", "text", "1"),
        ("Ages", "5-12", "text", "5-12"),
    ],
)
def test_a_column_has_only_a_kind_that_it_shows(init, study, heading, cell, kind, value):
    said = init([["Name", heading], ["Kiln", cell]], *BRITISH)

    assert list(values(study).values()) == [(kind, value)]
    assert f"{heading} {kind}, 1 fact" in said


def test_a_kind_is_changed_in_one_line(init, study):
    init([["Name", "Kilns"], ["Kiln", "4"], ["Mill", "2"]], *SHEET)
    edit(study.parent / "references/s.toml", 'Kilns = "text"', 'Kilns = "number"')

    assert values(study) == {"kiln.kilns": ("number", "4"), "mill.kilns": ("number", "2")}


def test_a_cell_without_a_value_is_no_fact_and_is_named_unless_empty(init, study):
    cells = ["Ada Reed", "", "n/a", "nan", "NULL", "#N/A", "TBC"]
    said = init([["Name", "Architect"], *([f"S{n}", c] for n, c in enumerate(cells))], *SHEET)

    assert values(study) == {"s0.architect": ("text", "Ada Reed")}
    assert [n for n in range(2, 9) if f"row {n}, Architect" in said] == [5, 6, 7, 8]


def test_notes_reach_no_file_and_sources_reach_the_facts(init, study):
    own = ["Notes", "Internal rating", "# mine", "Status", "ID", ""]
    known = ["Kiln", "kiln.example", "A leaflet", "03/12/2025"]
    said = init([["Name", "Website", "Source", "Checked", *own], known + ["secret"] * 6], *BRITISH)

    (fact,) = setup_of(study).plan.facts
    assert (fact.source, fact.checked) == ("A leaflet", date(2025, 12, 3))
    assert said.count("left out") == 6
    assert not any("secret" in path.read_text("utf-8") for path in study.parent.rglob("*.toml"))


def test_rows_that_no_question_could_tell_apart_are_left_out(init, study):
    rows = [
        ["Kiln", "£1"],
        ["KILN", "£2"],
        ["Mill", "£3"],
        ["Mill", "£3"],
        ["", "£4"],
        ["Total", "£13"],
    ]
    said = init([["Name", "Admission"], *rows], *BRITISH)

    assert values(study) == {"mill.admission": ("money", "3 GBP")}
    assert "row 2 and row 3" in said and "row 6: has no name" in said


def test_a_workbook_is_read_as_it_is_shown(init, study):
    head = ["Name", "Admission", "Founded", "Phone"]
    row = ["Kiln", Formatted(9.5, '"£"0.00'), date(1921, 4, 3), 1134960123]
    said = init([["Name"], head, row], *BRITISH, file="mine.xlsx")

    assert list(values(study).values()) == [("money", "9.50 GBP"), ("date", "1921-04-03")]
    assert "row 3, Phone" in said


def test_a_template_is_used_only_under_its_own_heading(init, study):
    said = init([["Name", "Admission", "Child ticket"], ["Kiln", "£9", "£4"]], *BRITISH)

    assert texts(study) == ["How much is a ticket to Kiln?", "Kiln: Child ticket?"]
    assert said.count("CHECK") == 1


@pytest.mark.parametrize(
    ("language", "heading"), [("pl", "Website"), ("zh-TW", "Website"), ("de", "Gift shop")]
)
def test_no_english_question_passes_for_another_language(init, study, language, heading):
    said = init([["Name", heading], ["Kiln", "kiln.example"]], *SHEET, "--language", language)

    assert "FILL IN" in said
    assert f"({heading}): text: is empty" in words(command("check", study, status=2))


def test_our_templates_are_in_the_language_and_credited_to_a_model(init, study):
    init("Name;Eintritt\nOfen;9,50 €\n", *SHEET, "--language", "de-DE")

    (questionset,) = setup_of(study).plan.questionsets
    assert texts(study) == ["Ofen: Was kostet der Eintritt?"]
    assert [(each.by, each.native) for each in questionset.written] == [("model", False)]


def test_every_language_of_the_rules_has_every_template():
    file = files("answerprobe.questions.plan.starter") / "wordings.toml"
    wordings = tomllib.loads(file.read_text("utf-8"))

    assert sorted(wordings) == list(covered_codes())
    for each in wordings.values():
        assert each["questions"].keys() == wordings["en"]["questions"].keys()
        assert all("{subject}" in text for text in each["questions"].values())


def test_an_answer_has_only_a_kind_that_it_or_its_question_shows(init, study):
    cases = [
        ("In which year did it open?", "1962.", "date", "1962"),
        ("On what day did it open?", "July 24, 1995", "date", "1995-07-24"),
        ("On what day did it shut?", "1995-07-25", "date", "1995-07-25"),
        ("How many visited in its first year?", "1962", "number", "1962"),
        ("What was its population?", "120,000", "number", "120000"),
        ("How deep is it?", "46 ft", "quantity", "46 ft"),
        ("How heavy is it?", "1 t", "quantity", "1 t"),
        ("Is it open?", "No", "yesno", "no"),
        ("What is its postcode?", "2000", "text", "2000"),
        ("What is the patent number of it?", "3571948", "text", "3571948"),
        ("Which version added it?", "1.10", "text", "1.10"),
        ("Who built it?", "Ada Reed Jr.", "text", "Ada Reed Jr."),
    ]
    init([["problem", "answer"], *(case[:2] for case in cases)], *BENCHMARK)

    plan = setup_of(study).plan
    assert list(values(study).values()) == [case[2:] for case in cases]
    assert len({fact.cluster for fact in plan.facts}) == len(cases)
    assert plan.questionsets[0].written[0].by == "unknown"


def test_json_lines_give_ids_accepted_answers_and_sources(init, study):
    text = 'Who said "\\ \x7f\n[[x]]"?'
    rows = [
        {"id": "a1", "problem": text, "answer": ["Ada", "Reed"], "m": {"urls": ["a.example"]}},
        {"id": "a2", "problem": "How many?", "answer": 12},
        {"id": "a3", "problem": "Why?", "answer": float("nan")},
        {"id": "a4", "problem": "How many?", "answer": 12},
    ]
    said = init("\n".join(map(json.dumps, rows)), *BENCHMARK, file="mine.jsonl")

    first = setup_of(study).plan.facts[0]
    assert values(study) == {"a1": ("text", "Ada"), "a2": ("number", "12")}
    assert (first.accept, first.source, texts(study)[0]) == (("Reed",), "a.example", text)
    assert "line 3, answer" in said and "line 4: repeats line 2" in said


def test_topics_become_tags(init, study):
    row = ["{'topic': 'Art', 'n': 1}", "Who built it?", "Ada Reed", "easy"]
    init([["metadata", "problem", "answer", "Difficulty"], row], *BENCHMARK)

    ((_, question),) = setup_of(study).plan.questions()
    assert question.tags == {"topic": "Art", "difficulty": "easy"}


@pytest.mark.parametrize(("judge", "shares"), [("openai/other", True), ("mistral/other", False)])
def test_only_a_judge_of_the_same_provider_goes_to_the_address(init, study, judge, shares):
    address = "http://127.0.0.1:8000/v1"
    options = ("--model", "openai/mine", "--api-base", address, "--judge", judge)
    init("Name,Website\nKiln,kiln.example\n", *SHEET, *options)

    addresses = [each.api_base for each in setup_of(study).connections]
    assert addresses == [address, address if shares else None]


GERMAN = "Wer hat das Museum an der Elbe gebaut, und wann ist es für die Besucher eröffnet worden?"


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("Shop,Phone\nKiln,1\n", SHEET, "Its first row has: Shop, Phone"),
        ("Name,Phone,phone\nKiln,1,2\n", SHEET, "is there twice"),
        ("Name,Notes\nKiln,nice\n", SHEET, "no cell gives a fact"),
        ("Name,Eintritt\nOfen,9 €\n", SHEET, "Give --language"),
        ([["problem", "answer"], [GERMAN, "Ada"]], BENCHMARK, "Give --language"),
        ("Name,Visitors\nKiln,11.000\n", SHEET, "depends on the language"),
        ("problem,answer\nWho?,Ada\n", BENCHMARK[:2], "needs either --subject"),
        ("Name,Phone\nKiln,1\n", (*SHEET, "--language", "jp"), 'did you mean "ja"'),
        (
            "Name,Phone\nKiln,1\n",
            (*SHEET, "--model", "hosted_vllm/m", "--api-base", "http://me:pw@127.0.0.1/"),
            "no password",
        ),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(init, content, options, cause):
    assert cause in init(content, *options, status=2)
