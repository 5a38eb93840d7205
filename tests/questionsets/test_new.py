import re
import tomllib
from pathlib import Path

import openpyxl
import pytest
import tomli_w
from support.manual import blocks, commands
from support.studies import APP, ROOT, command, edit
from support.tables import save

FLAGS = ["--language", "de_de", "--written-by", "model", "--writer", "m", "--checked-by", "nobody"]
SET = Path("questionsets/museums.de-DE.toml")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def guide_tables():
    """Return the guide's example questions and facts, each with its header."""
    guide = (ROOT / "docs/guides/question-sets.md").read_text("utf-8")
    tables = re.findall(r"^\| id \|.*\n(?:\|.*\n)+", guide, re.MULTILINE)
    rows = [[line.split("|")[1:-1] for line in table.splitlines()] for table in tables]
    return [[[cell.strip() for cell in row] for row in (head, *rest)] for head, _, *rest in rows]


@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_the_guides_example_fits_the_template_and_passes_the_check(form):
    *_, questions, facts = command(
        "questionset", "new", "museums", *FLAGS, "--format", form
    ).stdout.split()
    for name, (head, *rows) in zip((questions, facts), guide_tables(), strict=True):
        if form == "xlsx":
            book = openpyxl.load_workbook(name)
            columns = [cell.value for cell in book.active[1]]
            for row in rows:
                book.active.append(row)
            book.save(name)
        else:
            columns = Path(name).read_text("utf-8-sig").strip().split(";")
            with Path(name).open("a", encoding="utf-8") as file:
                file.writelines(";".join(row) + "\n" for row in rows)
        assert columns[: len(head)] == head

    said = command("questionset", "check", questions).stdout

    assert "2 questions in German (de-DE)" in said and "2 facts in" in said
    assert "2 of 2 sample answers scored as expected" in said


def test_the_guides_commands_and_study_keys_work_as_shown():
    new, check, language = commands("guides/question-sets.md")
    own, shipped, phrases = blocks("guides/question-sets.md", "toml")
    typed = "de-DE\nmodel\na test\nnobody\n"
    *_, questions, facts = command(*new, input=typed).stdout.split()
    for name, rows in zip((questions, facts), guide_tables(), strict=True):
        save(Path(name), rows)

    assert "2 of 2 sample answers" in command(*check).stdout

    command(*language)
    assert Path("languages/pl.toml").exists()
    Path("languages/pl.toml").write_text(phrases, "utf-8")
    rest = tomli_w.dumps({"name": "s", "assistants": [APP]})
    polish = 'language_files = { pl = "languages/pl.toml" }\n'
    for keys, tag, count in [(shipped, "de-DE", 50), (own, "de-DE", 2), (own + polish, "pl", 2)]:
        edit(SET, '"de-DE"', f'"{tag}"')
        Path("s.toml").write_text(keys + rest, "utf-8")
        assert f"x {count} questions" in command("check", "s.toml").stdout


def test_the_example_in_a_toml_template_passes_the_check():
    flags = [*FLAGS, "--format", "toml", "--language", "en"]
    files = list(map(Path, command("questionset", "new", "museums", *flags).stdout.split()))
    for file in files:
        file.write_text(re.sub(r"(?m)^# (?=\[|\w+ = )", "", file.read_text("utf-8")), "utf-8")

    assert "5 of 5 sample answers" in command("questionset", "check", files[0]).stdout


def test_what_the_options_leave_out_is_asked_and_a_bad_tag_is_asked_again():
    typed = 'jp\nde-DE\nPerson\nthe "writer"\nyes\nmodel\nthe checker\n'

    said = command("questionset", "new", "museums", input=typed).stderr

    assert 'did you mean "ja"?' in said
    assert tomllib.loads(SET.read_text("utf-8")) == {
        "language": "de-DE",
        "written": {"by": "person", "name": 'the "writer"', "native": True},
        "checked": {"by": "model", "name": "the checker"},
        "table": "museums.de-DE.xlsx",
    }


def test_a_spreadsheet_converts_nothing_that_is_typed_into_the_template():
    command("questionset", "new", "museums", *FLAGS)

    sheet = openpyxl.load_workbook("references/museums.de-DE.xlsx").active
    assert {sheet.column_dimensions[letter].number_format for letter in "ABCDEFGHI"} == {"@"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["museums", *FLAGS[:-2]], "give --checked-by"),
        (["museums", *FLAGS, "--language", "German"], "is not a language tag"),
        (["museums", *FLAGS, "--native"], "A model is no native speaker"),
        (["my museums?", *FLAGS], "may hold only letters"),
    ],
)
def test_bad_options_write_nothing(tmp_path, words, message):
    assert message in command("questionset", "new", *words, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_no_file_is_replaced():
    facts = Path(command("questionset", "new", "museums", *FLAGS).stdout.split()[-1])
    facts.write_bytes(b"a day's work")
    SET.unlink()

    assert (
        "Nothing was written" in command("questionset", "new", "museums", *FLAGS, status=2).stderr
    )
    assert facts.read_bytes() == b"a day's work" and not SET.exists()
