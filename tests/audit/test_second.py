import csv
import hashlib
from pathlib import Path

import pytest
from support.audits import SEED, TRUE, command, lamp, no_tea

from answerprobe.errors import InputError
from answerprobe.shopping import Audit

LEVELS = {
    "one.lamp.1": "S0",
    "one.lamp.2": "S3",
    "two.lamp.1": "S2",
    "two.lamp.2": "S3",
    "one.tea.1": "S0",
    "two.tea.1": "S0",
}


@pytest.fixture
def played(small):
    for run, level in LEVELS.items():
        facts = {"S0": {}, "S2": {"material": "tin"}, "S3": {"total": "61.37"}}[level]
        record = no_tea(run) if "tea" in run else lamp(run, **facts)
        small.record(record | {"agent_said": "Fictional One, or fictional two, did it."})
    return small


def fill(levels):
    with Path("blind/sheet.csv").open(encoding="utf-8-sig", newline="") as sheet:
        codes = [row["code"] for row in csv.DictReader(sheet)]
    rows = [f"{level};{code.upper()}" for code, level in zip(codes, levels, strict=True)]
    Path("filled.csv").write_text("\n".join(["Level;Code", *rows]))
    return "filled.csv"


def test_the_sample_waits_for_every_run_and_decision(small):
    small.record(lamp(decision=None))
    with pytest.raises(InputError, match="5 runs to do and 1 run without a scorer's decision"):
        small.sample("blind")
    assert SEED not in small.report("json")


def test_the_sample_follows_from_the_seed_that_was_registered(played):
    Path("small.private.toml").write_text('seed = "another seed, chosen too late"')
    command("audit", "sample", "small.toml", "blind")
    order = sorted(LEVELS, key=lambda run: hashlib.sha256(f"{SEED}:{run}".encode()).hexdigest())
    findings = played.findings()
    assert set(findings.second_scoring.sample) == set(order[:2])
    assert findings.seed_hash == "sha256:" + hashlib.sha256(SEED.encode()).hexdigest()
    assert "seed_hash" not in played.verify(played.register()).after_seal

    first = [LEVELS[run] for run in order[:2]]
    with pytest.raises(InputError, match="scored this run the first time"):
        played.second(fill(first), scorer="first scorer")
    sheet = fill([first[0].lower(), "4"])
    assert "1 of 2 runs" in command("audit", "second", "small.toml", sheet, "--scorer", "Another")
    with pytest.raises(InputError, match="was S4 before, and cannot be changed"):
        played.second(fill(first), scorer="another")
    played.decide(order[0], **TRUE, went_wrong=True)
    played.bundle("bundle.zip")
    Audit.open("bundle.zip").verify()
    (scorer,) = Audit.open("bundle.zip").findings().second_scoring.scorers
    assert (scorer.agreement.hits, scorer.agreement.total) == (1, 2)
    by_chance = first.count(first[0]) / 4
    assert scorer.kappa.value == pytest.approx((0.5 - by_chance) / (1 - by_chance))
    assert [(each.run, each.second) for each in scorer.disagreements] == [(order[1], "S4")]


def test_the_sheet_is_blind_and_private_only_when_asked(played):
    assert len(played.sample("public")) == 2
    assert played.sample("private", private=True) == []
    public, private = (Path(each, "sheet.csv").read_text("utf-8") for each in ("public", "private"))
    for telling in ("one.", "two.", "Fictional", "S0", "S2", "S3", "First Scorer"):
        assert telling not in public + private
    assert "[agent], or [agent], did it" in private and "did it" not in public
    assert "PRIVATE" in Path("private/README.txt").read_text()
    assert sorted(path.name for path in Path("public").iterdir()) == ["README.txt", "sheet.csv"]
    with pytest.raises(InputError, match="exists already"):
        played.sample("private")
