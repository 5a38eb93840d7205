"""A table that cannot be read without guessing is refused, with its place and cause."""

import zipfile

import pytest
from support.studies import command, edit
from support.tables import facts_in, refusal, save, study_of, workbook

from answerprobe.inputs.tables import read_table

ROWS = [["id", "text"], ["a", "Wo?"]]
FACT = "id,subject,label,kind,value,source,{}\nf,Turm,Stufen,number,12,Tafel,x"


def read(path):
    return read_table(path, ["id", "text", "facts"], ["id", "text"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,text\n", "has no rows below its header"),
        ("a,Wo?\nb,Wann?", "has no header"),
        ("id;frage\na;Wo?", 'row 1: has no column "text"'),
        ("id,txet\na,Wo?", 'row 1: the column "txet" is unknown; did you mean "text"?'),
        ("id,text,Text\na,b,c", 'row 1: the column "text" is there twice'),
        ("id,text\n\na,Hallo, wo?", "row 3: has 3 cells, and the header has 2"),
        ("id,text,facts\na,Wo?,\nb,Hallo, wo?,", "row 3: has 4 cells"),
        ("id,text,notes\na,Wo?\nb,Hallo, wo?", "row 3: has 3 cells and row 2 has 2"),
        ('id,text\na,"Wo?\nb,Wann?', "row 2: a cell starts with a quotation mark"),
        ('id,text\na,"Wo\nund wie?"\nb,#NAME?', "row 3: text: holds #NAME?"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "is an old XLS workbook"),
        (b"PK\x03\x04 cut short", "is damaged"),
        (workbook(A=ROWS, B=ROWS), 'the sheets "A" and "B" each hold such a table'),
        (workbook(A=[*ROWS, ["b", "#N/A"]]), "row 3: text: holds the error #N/A"),
        (workbook(A=[*ROWS, ["b", "Wo?", "=A1"], ["c", "=B2"]]), "row 4: text: holds a formula"),
    ],
)
def test_a_bad_table_names_its_place_and_cause(tmp_path, content, message):
    assert f"t.csv: {message}" in refusal(read, save(tmp_path / "t.csv", content))


def test_a_hidden_sheet_is_left_out(tmp_path):
    book = workbook(New=ROWS, Old=[ROWS[0], ["old", "Wann?"]])
    book["Old"].sheet_state = "hidden"

    assert [row.text("id") for row in read(save(tmp_path / "t.xlsx", book)).rows] == ["a"]


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("publised", "published"),
        ("Not published", "published"),
        ("valid to", 'valid_from" or "valid_until'),
        ("Checked on", "checked"),
        ("accept 2", "accept"),
        ("sources", "source"),
    ],
)
def test_a_near_miss_of_a_column_is_pointed_out(tmp_path, name, meant):
    said = refusal(facts_in, save(tmp_path / "f.csv", FACT.format(name)))

    assert f'"{name}" is unknown; did you mean "{meant}"?' in said


@pytest.mark.parametrize("name", ["notes", "Bemerkung", "source notes", "subject_en", "# accept"])
def test_a_column_of_notes_changes_nothing(tmp_path, name):
    plain = facts_in(save(tmp_path / "f.csv", FACT.replace(",{}", "").removesuffix(",x")))

    assert facts_in(save(tmp_path / "f.csv", FACT.format(name))) == plain


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("set", '"q.csv"', '"gone.csv"', "gone.csv: there is no such file"),
        ("set", '"q.csv"', '["q.csv"]', "table: must be the name of one file"),
        ("set", "table =", "tabel =", 'tabel: unknown key; did you mean "table"?'),
        ("set", "table =", "questions = []\ntable =", "table: cannot stand beside [[questions]]"),
        ("s", "set.toml", "q.csv", "q.csv: a table cannot say who wrote it"),
    ],
)
def test_a_badly_named_table_gets_a_message(tmp_path, file, old, new, message):
    study = study_of(save(tmp_path / "q.csv", ROWS))
    edit(tmp_path / f"{file}.toml", old, new)

    assert message in command("check", study, status=2).stderr


@pytest.mark.parametrize(
    ("head", "repeated", "count", "limit"),
    [
        ("id,text\n", "a,b\n", 200_001, "200,000 rows"),
        ("id,text", ",note", 499, "500 columns"),
        ("id,text\n", ",", 100_000, "500 columns"),
        ("id,text\na,", "x", 1_000_001, "1,000,000 characters"),
    ],
)
def test_a_table_past_a_limit_is_refused(tmp_path, head, repeated, count, limit):
    path = save(tmp_path / "t.csv", head + repeated * count)

    assert f"the limit of {limit}" in refusal(read, path)


def test_a_large_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(50_000_001)

    assert "the limit of 50 MB" in refusal(read, tmp_path / "t.csv")


def test_a_workbook_is_refused_by_its_unpacked_size(tmp_path):
    path = save(tmp_path / "t.xlsx", ROWS)
    with zipfile.ZipFile(path, "a") as book:
        book.writestr("padding", "")
        book.getinfo("padding").file_size = 250_000_001

    assert "the limit of 250 MB" in refusal(read, path)
