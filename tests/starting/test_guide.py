import csv
import re
import shlex
import shutil
from pathlib import Path

from support.provider import chat
from support.studies import ROOT, command, report, table
from support.tables import save


def test_the_first_page_leads_from_the_sheet_to_a_second_round(tmp_path, monkeypatch, provider):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    provider.answer = chat("A ticket costs £9.50.")
    page = (ROOT / "docs/first-study.md").read_text("utf-8")
    first, *rest = map(shlex.split, re.findall(r"^answerprobe (.*)", page, re.MULTILINE))

    own = ("--model", "hosted_vllm/m", "--api-base", provider.url, "--judge", "none")
    assert "Not read" not in command(*first, *own).output
    for typed in rest:
        if "--read" in typed:
            with Path("sample.csv").open(encoding="utf-8-sig", newline="") as file:
                rows = [row | {"verdict": "incorrect"} for row in csv.DictReader(file)]
            save(Path("sample.csv"), [list(rows[0]), *(list(row.values()) for row in rows)])
        command(*typed)

    assert len(provider.requests) == 5 + 2 * 119
    assert report("shops/shops.toml")["assistants"][0]["asked"]["hits"] > 0
    assert {row["round"] for row in table("shops/shops.toml", "answers")} == {1, 2}
