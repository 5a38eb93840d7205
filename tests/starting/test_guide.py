import csv
import shlex
from pathlib import Path

from support.manual import blocks, commands
from support.provider import chat
from support.studies import ROOT, command, report, table
from support.tables import save

SHEET = ROOT / "examples/businesses.csv"


def save_a_short_sheet():
    """Three businesses take the same steps in far less time."""
    Path("examples").mkdir()
    save(Path("examples") / SHEET.name, b"".join(SHEET.read_bytes().splitlines(True)[:5]))


def test_the_readme_leads_from_the_sheet_to_a_verified_bundle(tmp_path, monkeypatch, provider):
    monkeypatch.chdir(tmp_path)
    save_a_short_sheet()
    provider.answer = chat("A ticket costs £9.50.")
    first, *rest = (
        shlex.split(line, comments=True)[1:]
        for line in blocks("../README.md", "sh")[1].splitlines()
    )

    command(*first, "--model", "hosted_vllm/m", "--api-base", provider.url, "--judge", "none")
    for typed in rest:
        command(*typed)

    assert typed == ["verify", "shops.zip"] and len(provider.requests) == 15


def test_the_guide_leads_from_the_sheet_to_a_second_round(tmp_path, monkeypatch, provider):
    monkeypatch.chdir(tmp_path)
    whole = command("init", "whole", "--from", SHEET, "--subject", "Business").output
    assert "25 subjects" in whole and "Not read" not in whole
    save_a_short_sheet()
    provider.answer = chat("A ticket costs £9.50.")
    save(Path("quiz.csv"), [["problem", "answer"], ["Who wrote Emma?", "Jane Austen"]])
    first, *rest = commands("guides/command-line.md")

    own = ("--model", "hosted_vllm/m", "--api-base", provider.url, "--judge", "none")
    command(*first, *own)
    for typed in rest:
        if "--read" in typed:
            with Path("sample.csv").open(encoding="utf-8-sig", newline="") as file:
                rows = [row | {"verdict": "incorrect"} for row in csv.DictReader(file)]
            save(Path("sample.csv"), [list(rows[0]), *(list(row.values()) for row in rows)])
        command(*typed)

    assert len(provider.requests) == 5 + 2 * 15
    assert report("shops/shops.toml")["assistants"][0]["asked"]["hits"] > 0
    assert {row["round"] for row in table("shops/shops.toml", "answers")} == {1, 2}
    assert "1 question" in command("check", "quiz/quiz.toml").stdout
