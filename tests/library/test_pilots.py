from decimal import Decimal

import pytest
from support.provider import chat, error
from support.studies import (
    APP,
    archive_of,
    assistant,
    command,
    edit,
    fact,
    report,
    tickets,
    words,
    write_study,
)

from answerprobe import InputError, Study

# A call to the fake provider has 10 and 5 tokens, and so costs 2 cents.
PRICE = {"input": 1000, "output": 2000}


def test_a_pilot_registers_nothing_and_says_so_in_every_report(tmp_path, provider):
    both = [assistant(provider, id=id, price=PRICE) for id in "ab"]
    study = tickets(tmp_path, 10, *both, APP, repeats=2, keys={"primary": ["a", "app"]})

    printed = words(command("run", study, "--pilot", 3))

    (pilot,) = Study.load(study).pilots()
    assert len(provider.requests) == 6 and not archive_of(study).exists()
    assert "Registered s" not in printed
    assert "the whole study would cost about $0.8000" in printed
    assert all("PILOT" in pilot.report(form) for form in ("text", "markdown", "html"))
    assert report(pilot.archive)["pilot"]["calls"] == 3
    assert not pilot.verify().unchecked


def test_the_registration_lists_the_pilots_and_ends_them(tmp_path, provider):
    study = tickets(tmp_path, 4, assistant(provider))
    command("run", study, "--pilot", 1)
    edit(tmp_path / "questions.toml", "How much", "What")
    command("run", study, "--pilot", 2)
    seals = [each.findings().seal for each in Study.load(study).pilots()]

    printed, log = words(command("run", study)), words(command("log", study))
    refused = command("run", study, "--pilot", 1, status=2)

    listed = [(each["calls"], each["answers"], each["seal"]) for each in report(study)["pilots"]]
    assert listed == [(1, 1, seals[0]), (2, 2, seals[1])]
    assert "2 pilots came before the registration, with 3 answers" in printed
    assert all(seal in text for seal in seals for text in (printed, log))
    assert "PILOT" not in printed and "no pilot can be run" in words(refused)
    assert len(provider.requests) == 1 + 2 + 4
    command("verify", study, "--strict")


def test_a_pilot_is_spread_over_subjects_and_facts(tmp_path, provider):
    facts = [fact(n, id=f"{k}{n}", label=k) for n in range(3) for k in ("adult", "child", "dog")]
    asked = [{"id": f["id"], "text": f"Price for {f['id']}?", "facts": [f["id"]]} for f in facts]
    study = Study.load(write_study(tmp_path, [assistant(provider)], asked, facts))

    study.run(pilot=3)

    ids = study.pilots()[0].table("answers")["question"]
    assert len({id[:-1] for id in ids}) == len({id[-1] for id in ids}) == 3


@pytest.mark.parametrize(("asked", "made"), [(3, 3), (99, 4)])
def test_a_pilot_repeats_questions_up_to_the_size_of_the_study(tmp_path, provider, asked, made):
    run = Study.load(tickets(tmp_path, 2, assistant(provider), repeats=2)).run(pilot=asked)

    assert len(provider.requests) == run.findings.assistants["a"].slots.planned == made
    assert run.findings.pilot.whole_cost == {"a": None}


def test_the_cost_counts_the_judge_and_no_failed_call(tmp_path, provider):
    judge = {k: v for k, v in assistant(provider, price=PRICE).items() if k not in ("id", "search")}
    provider.answer = [chat("It costs €14.50."), error(400), chat('{"claims": []}')]
    keys = {"scoring": {"judge": judge}}
    study = tickets(tmp_path, 10, assistant(provider, price=PRICE), keys=keys, concurrency=1)

    assert Study.load(study).run(pilot=2).findings.pilot.whole_cost == {"a": Decimal("0.4")}


def test_pilots_and_the_study_share_one_budget(tmp_path, provider):
    file = tickets(tmp_path, 9, assistant(provider, price=PRICE), budget=0.08, concurrency=1)
    study = Study.load(file)

    runs = [study.run(pilot=3), study.run(pilot=3), study.run()]

    assert [bool(run.stopped) for run in runs] == [False, True, True]
    assert len(provider.requests) == 4


@pytest.mark.parametrize("calls", [0, 1])
def test_a_pilot_without_a_call_to_make_is_refused(tmp_path, calls):
    with pytest.raises(InputError, match="A pilot"):
        Study.load(tickets(tmp_path, 2, APP)).run(pilot=calls)

    assert not (tmp_path / "archive").exists()
