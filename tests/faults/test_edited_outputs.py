"""An output that somebody has edited is their work."""

import zipfile

import pytest
from support.studies import ROOT, command

STORED = ROOT / "tests" / "surface"
CHECKOUT = STORED / "checkout-1.zip"


def assert_spared(words, edited):
    words[-1].write_bytes(edited)
    assert "edited" in command(*words, status=2).stderr
    assert words[-1].read_bytes() == edited


@pytest.mark.parametrize(
    ("name", "suffix"),
    [("format-1", "md"), ("audit-1", "txt"), ("checkout-1", "html")],
)
def test_a_report_is_replaced_only_as_it_was_written(tmp_path, name, suffix):
    path = tmp_path / f"r.{suffix}"
    words = ["report", STORED / f"{name}.zip", "-o", path]
    command(*words)
    written = path.read_bytes()

    assert_spared(words, written + b"My notes\n")
    assert_spared(words, written.replace(b"2026", b"2025", 1))
    path.write_bytes(written.replace(b"\n", b"\r\n"))
    command(*words)


def test_a_json_report_stays_json_and_a_note_in_it_is_spared(tmp_path):
    words = ["report", CHECKOUT, "-o", path := tmp_path / "r.json"]
    command(*words)

    assert path.read_text("utf-8") == command("report", CHECKOUT, "--format", "json").stdout
    assert_spared(words, path.read_bytes().replace(b"{", b'{"mine": "Odd",', 2))


@pytest.mark.parametrize("member", ["report.html", "findings.json"])
def test_a_report_of_the_first_release_is_replaced_unless_notes_follow(tmp_path, member):
    words = ["report", CHECKOUT, "-o", path := tmp_path / member]
    with zipfile.ZipFile(CHECKOUT) as bundle:
        released = bundle.read(member)

    assert_spared(words, released + b"My notes\n")
    path.write_bytes(released)
    command(*words)


@pytest.mark.parametrize(
    ("name", "note"),
    [("r.csv", b"Odd, ask Sam\r\n"), ("r.jsonl", b"Odd\n"), ("r.jsonl", b'{"note": "odd"}\n')],
)
def test_an_export_with_notes_below_is_spared(tmp_path, name, note):
    words = ["export", CHECKOUT, "runs", "-o", tmp_path / name]
    command(*words)
    command(*words)

    assert_spared(words, words[-1].read_bytes() + note)


@pytest.mark.parametrize("words", [["report", CHECKOUT], ["export", CHECKOUT, "runs"]])
def test_no_file_gets_an_ending_that_belies_its_format(tmp_path, words):
    path = tmp_path / ("r.xlsx" if words[0] == "report" else "t.html")

    assert "give --format" in command(*words, "-o", path, status=2).stderr
    assert not path.exists()
