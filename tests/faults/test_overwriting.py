"""An output replaces an earlier output, and nobody's work."""

import csv
from pathlib import Path

import openpyxl
import pytest
from support.studies import APP, assistant, command, tickets, write_rows

from answerprobe.cli import overwriting


@pytest.fixture
def study(tmp_path, provider, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = tickets(tmp_path, 2, APP, assistant(provider), keys={"name": "my_study"})
    command("import", study, write_rows(study, "It costs €14.50."))
    return study


def assert_spared(study, path):
    before = Path(path).read_bytes()
    for words in (["export", study, "answers"], ["report", study], ["bundle", study]):
        assert "another name" in command(*words, "-o", path, status=2).stderr
    assert Path(path).read_bytes() == before


def test_sheets_imports_and_notes_are_spared(study):
    command("review", study, "--draw", "sheet.csv")
    Path("paper.md").write_text(f"# Our paper\n\nThe seal is sha256:{'0' * 64}.\n")
    Path("photo.xlsx").write_bytes(b"PK\x03\x04\xff\xfe")

    for path in ("sheet.csv", "rows.jsonl", "paper.md", "photo.xlsx", "facts.toml"):
        assert_spared(study, path)
    command("report", study, "-o", "archive/my_study.sqlite-wal", status=2)


@pytest.mark.parametrize("typed", [{"my note": "odd"}, {"text": "It is free."}])
def test_an_export_that_was_filled_in_is_spared(study, typed):
    command("export", study, "answers", "-o", "a.csv")
    with Path("a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    rows[-1] |= typed
    with Path("a.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([rows[-1].keys(), *(row.values() for row in rows)])

    assert_spared(study, "a.csv")


def test_a_workbook_that_was_saved_again_is_spared(study):
    command("export", study, "claims", "-o", "a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    book.properties.lastModifiedBy = "a spreadsheet program"
    book.save("a.xlsx")

    assert_spared(study, "a.xlsx")


def test_an_earlier_output_of_the_same_command_is_replaced(study):
    outputs = [["export", study, "answers", "-o", f"a.{end}"] for end in ("csv", "jsonl", "xlsx")]
    outputs += [["report", study, "-o", f"r.{end}"] for end in ("txt", "md", "json", "html")]
    command("run", study)
    for words in outputs:
        command(*words)
    command("import", study, write_rows(study, "It costs €14.50.", "It costs €9."))

    for words in outputs:
        before = Path(words[-1]).read_bytes()
        command(*words)
        assert Path(words[-1]).read_bytes() != before
    command("report", study, "-o", "a.csv", status=2)


@pytest.mark.parametrize(("typed", "status"), [("y", 0), ("n", 1)])
def test_a_person_at_a_terminal_is_asked(study, monkeypatch, typed, status):
    monkeypatch.setattr(overwriting, "is_terminal", lambda: True)
    Path("notes.txt").write_text("mine")

    command("report", study, "-o", "notes.txt", input=typed, status=status)

    assert (Path("notes.txt").read_text("utf-8") == "mine") == (typed == "n")
