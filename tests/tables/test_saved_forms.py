"""However a table is saved, it gives the plan that the same content gives in TOML."""

import csv
import unicodedata
import zipfile
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.studies import APP, command, edit, setup_of, write_study
from support.tables import csv_text, facts_in, refusal, save, study_of, workbook

from answerprobe.inputs.tables import read_table

QUESTIONS = [
    ["id", "text", "facts"],
    ["preis", 'Was kostet das "Süd" für Erwachsene, bitte; ungefähr?', "süd.preis"],
    ["höhe", "Wie groß ist der Turm?\nUnd wer hat ihn gebaut?", "turm.höhe, turm.bau"],
]
FACTS = [
    ["id", "subject", "label", "kind", "value", "source", "valid_until"],
    ["süd.preis", "Museum Süd", "Eintritt", "money", "14,50 €", "Aushang an der Tür", "31.12.2030"],
    ["turm.höhe", "Alter Turm", "Höhe", "quantity", "132,5 m", "Tafel an der Straße", ""],
    ["turm.bau", "Alter Turm", "Baumeister", "text", "Jörg Müller", "Tafel an der Straße", ""],
]
FORMS = {
    "commas": csv_text,
    "semicolons": lambda rows: csv_text(rows, ";"),
    "tabs": lambda rows: csv_text(rows, "\t"),
    "byte order mark": lambda rows: csv_text(rows).encode("utf-8-sig"),
    "unicode text": lambda rows: csv_text(rows, "\t").replace("\n", "\r\n").encode("utf-16"),
    "code page": lambda rows: csv_text(rows, ";").replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": lambda rows: csv_text(rows).replace("\n", "\r"),
    "loose accents": lambda rows: unicodedata.normalize("NFD", csv_text(rows)),
    "all quoted": lambda rows: csv_text(rows, quoting=csv.QUOTE_ALL),
    "separator line": lambda rows: "sep=;\n" + csv_text(rows, ";"),
    "title": lambda rows: [["Museen, Stand 2026"], [], *rows],
    "empty rows and columns": lambda rows: [
        each for row in rows for each in (["", *row[:2], "", *row[2:], ""], [""] * 4)
    ],
    "header spelling": lambda rows: [
        [f" {name.replace('_', ' ').title()} " for name in rows[0]],
        *rows[1:],
    ],
    "column order": lambda rows: [row[::-1] for row in rows],
    "own notes": lambda rows: (
        [[*rows[0], "Anmerkung", "#facts"]] + [[*r, "a", "b"] for r in rows[1:]]
    ),
    "repeated header": lambda rows: [*rows[:2], rows[0], *rows[2:]],
}
FILES = [(form, ".csv") for form in FORMS]
FILES += [(form, ".xlsx") for form, saved in FORMS.items() if isinstance(saved(FACTS), list)]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    questions = [
        {"id": id, "text": text, "facts": facts.split(", ")} for id, text, facts in QUESTIONS[1:]
    ]
    facts = [dict(zip(FACTS[0][:-1], row, strict=False)) for row in FACTS[1:]]
    facts[0] |= {"value": "14.50 EUR", "valid_until": date(2030, 12, 31)}
    facts[1] |= {"value": "132.5 m"}
    return write_study(tmp_path_factory.mktemp("clean"), [APP], questions, facts, "de-DE")


@pytest.mark.parametrize(("form", "suffix"), FILES)
def test_a_saved_table_gives_the_plan_of_the_toml_file(tmp_path, clean, form, suffix):
    questions = save(tmp_path / f"questions{suffix}", FORMS[form](QUESTIONS))
    facts = save(tmp_path / f"facts{suffix}", FORMS[form](FACTS))

    assert setup_of(study_of(questions, facts)).plan == setup_of(clean).plan


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_toml_from_a_windows_editor_gives_the_same_plan(tmp_path, clean, encoding):
    for file in clean.parent.glob("*.toml"):
        (tmp_path / file.name).write_text(file.read_text("utf-8"), encoding, newline="\r\n")

    assert setup_of(tmp_path / "s.toml").plan == setup_of(clean).plan


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("name = “s”", "straight quotes"),
        ('name =\xa0"s"', "plain space"),
        ('archive = "data\\museums.sqlite"', "write / in a path"),
        ("search = True", "small letters"),
    ],
)
def test_a_slip_in_toml_is_named(tmp_path, line, cause):
    assert cause in refusal(setup_of, save(tmp_path / "s.toml", f"repeats = 1\n{line}\n"))


def test_saving_again_in_another_form_is_no_change_of_plan_and_an_edit_is(tmp_path):
    facts = save(tmp_path / "facts.csv", FACTS)
    seal = command("register", study_of(save(tmp_path / "q.csv", QUESTIONS), facts)).stdout
    book = save(tmp_path / "both.xlsx", workbook(Fragen=QUESTIONS, Fakten=FACTS))

    assert command("register", study_of(book, book)).stdout == seal
    edit(facts, "14,50", "15,50")
    assert "süd.preis" in command("register", study_of(book, facts), status=2).stderr


def test_the_bytes_of_every_table_are_kept_for_registration(tmp_path):
    (tmp_path / "sets").mkdir()
    questions = save(tmp_path / "sets" / "q.xlsx", QUESTIONS)
    facts = save(tmp_path / "sets" / "facts.csv", FORMS["unicode text"](FACTS))
    save(tmp_path / "facts.toml", "table = 'sets\\facts.csv'")
    study = study_of(questions, tmp_path / "facts.toml").rename(tmp_path / "s.toml")
    edit(study, "set.toml", "sets/set.toml")

    files = setup_of(study).files

    assert set(files) == {"s.toml", "sets/set.toml", "sets/q.xlsx", "facts.toml", "sets/facts.csv"}
    assert files["sets/q.xlsx"] == questions.read_bytes()
    assert files["sets/facts.csv"] == facts.read_bytes()


def test_a_guessed_code_page_is_shown_and_unicode_needs_no_notice(tmp_path, caplog):
    facts_in(save(tmp_path / "facts.csv", FORMS["unicode text"](FACTS)))
    assert caplog.text == ""

    facts_in(save(tmp_path / "facts.csv", FORMS["code page"](FACTS)))
    assert "facts.csv is not Unicode" in caplog.text and "süd, Süd, €" in caplog.text


def test_a_merged_cell_counts_for_each_of_its_rows(tmp_path):
    book = workbook(Sheet1=FACTS)
    book.active.merge_cells("G2:G3")

    facts = facts_in(save(tmp_path / "facts.xlsx", book))

    assert [fact.valid_until for fact in facts] == [date(2030, 12, 31), date(2030, 12, 31), None]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("A1:G4", "A1:G2", id="too small a recorded size"),
        pytest.param(
            '</row><row r="4"',
            '<c r="G3" t="str"><f>IF(TRUE,"")</f><v></v></c></row><row r="4"',
            id="a formula with an empty result",
        ),
        pytest.param(
            '</row><row r="4"',
            '<c r="G3" t="str"><f>LOWER("N/A")</f><v>n/a</v></c></row><row r="4"',
            id="a formula with a result",
        ),
    ],
)
def test_a_workbook_as_other_programs_save_it_gives_the_same_facts(tmp_path, old, new):
    plain = save(tmp_path / "plain.xlsx", FACTS)
    with zipfile.ZipFile(plain) as book, zipfile.ZipFile(tmp_path / "other.xlsx", "w") as other:
        assert old.encode() in book.read("xl/worksheets/sheet1.xml")
        for name in book.namelist():
            other.writestr(name, book.read(name).replace(old.encode(), new.encode()))

    assert facts_in(tmp_path / "other.xlsx") == facts_in(plain)


CELLS = st.text(st.sampled_from("ab ,;\t\n\"'=é語")).map(lambda text: f"x{text}".strip())


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_comes_back_from_any_separator(tmp_path_factory, rows, separator):
    path = save(
        tmp_path_factory.getbasetemp() / "any.csv", csv_text([("a", "b"), *rows], separator)
    )

    assert [(r.text("a"), r.text("b")) for r in read_table(path, "ab", "ab").rows] == rows
