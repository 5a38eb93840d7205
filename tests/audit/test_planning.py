import re
import shlex
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
import time_machine
from support.audits import PLAN, command
from support.studies import ROOT

from answerprobe.errors import InputError
from answerprobe.shopping import Audit


def test_the_example_works_straight_from_a_clone(tmp_path):
    (tmp_path / "examples").mkdir()
    study = shutil.copy(ROOT / "examples/audit.toml", tmp_path / "examples")
    assert "33 (3 agents, 8 tasks): 12 real, 21 screen" in command("check", study)
    seal = command("register", study).split()[0]
    assert "Fictional Alpha" in command("report", study)
    command("verify", study, "--seal", seal)


def test_init_writes_an_audit_for_today_with_a_seed_of_its_own(tmp_path, clock):
    hashes = set()
    (tmp_path / "second").mkdir()
    (tmp_path / "second/.gitignore").write_text("mine")
    for name in ("first", "second"):
        command("init", tmp_path / name, "--method", "audit")
        audit = Audit.load(tmp_path / name / f"{name}.toml")
        assert audit.next_run().in_window and audit.archive.is_relative_to(tmp_path / name)
        assert "on 2027-03-19" in audit.next_run("alpha.kettle").prompt
        audit.register()
        hashes.add(audit.findings().seed_hash)
    assert len(hashes) == 2
    assert "*.private.toml" in (tmp_path / "first/.gitignore").read_text()
    assert (tmp_path / "second/.gitignore").read_text() == "mine"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('id = "two"', 'id = "ONE"', "differ only in letter case"),
        ('id = "two"', 'id = "t.wo"', "agent 2 (t.wo): id: may hold only"),
        ("end = 2027-03-14", "end = 2027-02-14", "window: ends before it starts"),
        ('mode = "real"', 'mode = "reel"', "task 1 (lamp): mode: must be 'screen' or 'real'"),
        ('"50 USD" },', '"50 USD" }, { kind = "price", under = "9 EUR" },', "mix EUR and USD"),
        ("at_least", "atleast", 'rule 1: atleast: unknown key; did you mean "at_least"'),
    ],
)
def test_a_mistake_in_the_plan_is_named_with_its_place(tmp_path, old, new, message):
    (tmp_path / "a.toml").write_text(PLAN.replace(old, new))
    with pytest.raises(InputError, match=re.escape(message)):
        Audit.load(tmp_path / "a.toml")


def test_another_spelling_is_no_change_of_plan(small):
    seal, text = small.register(), PLAN + "[weights]\ns3 = 10.0\n"
    spellings = {
        '"50 USD"': '"usd 50,00"',
        '"40 cm"': '"40.0cm"',
        '"real"': '"Real"',
        "_York": " york",
    }
    for old, new in (spellings | {"2027-03-14": '"14 March 2027"'}).items():
        text = text.replace(old, new)
    Path("small.toml").write_text(text)
    assert Audit.load("small.toml").register() == seal


def test_the_examples_in_the_guide_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/shopping/audit.md").read_text("utf-8").partition("## Publishing")[0]
    for name in ("screen.mp4", "last-screen.png", "subscriptions.png"):
        Path(name).write_text(name)
    with time_machine.travel(datetime(2026, 12, 21, 14, 45, tzinfo=UTC)):
        for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
            if language == "toml":
                Path("run.toml").write_text(block)
                assert "over cap by 2 USD" in command(
                    "audit", "record", "round/round.toml", "run.toml"
                )
            elif language == "python":
                exec(block, {})
            for line in block.splitlines() if language == "sh" else ():
                command(*shlex.split(line, comments=True)[1:], status=int(" next " in line))
    assert Audit.load("round/round.toml").findings().agents[0].not_run == 1
