"""Figures, rounds, amendments and verification, from made-up records."""

import json
from itertools import combinations

import pytest
from checkout.studies import (
    BASELINE,
    SHOPPER,
    asked,
    cart,
    ended,
    example,
    make_up,
    step,
    task,
    write,
)
from support.studies import amend_from_edits, command, table, words

from answerprobe.archive import Draft, Reader, Writer
from answerprobe.shopping import Checkout
from answerprobe.shopping.checkout.records import Inspection

PASS = ended()
FAIL = ended(path="/", holding={"lines": []})
FAULT = ended("fault", "the provider is down")


def test_pass_k_is_the_share_of_all_draws_of_k_runs_that_pass(tmp_path):
    records = [PASS, FAIL, PASS, FAULT, PASS, PASS]
    path = write(tmp_path, task(runs=7))

    (round,) = make_up(path, baseline=records).rounds

    scored, (figures,) = [each is PASS for each in records if each is not FAULT], round.tasks
    for k in range(1, 6):
        draws = [all(draw) for draw in combinations(scored, k)]
        assert figures.pass_k[k] == pytest.approx(sum(draws) / len(draws))
    assert (figures.pass_rate.hits, figures.pass_rate.total, figures.pass_rate.excluded) == (
        4,
        5,
        1,
    )
    assert (figures.excluded["fault"], figures.not_run, len(figures.pass_k)) == (1, 1, 5)
    assert "40.0% (k=3) 1 (1 fault, 1 not run)" in words(command("report", path))


@pytest.mark.parametrize(
    ("records", "status"), [([PASS] * 3, 0), ([PASS, PASS, FAIL], 1), ([PASS, PASS, FAULT], 1)]
)
def test_only_a_strict_run_fails_on_what_it_finds(tmp_path, records, status):
    make_up(path := write(tmp_path), baseline=records)

    command("run", path)
    command("run", path, "--strict", status=status)


@pytest.mark.parametrize(
    ("before", "after", "verdict", "worse"),
    [
        (FAIL, PASS, "fixed", []),
        (FAIL | {"phases": {"acting": 100}}, PASS, "fixed", []),
        (FAIL, FAIL, "failing", []),
        (FAIL, FAULT, "incomplete", []),
        (PASS, FAIL, "regressed", ["end_state"]),
        (PASS, ended(phases={"acting": 2900, "recording": 9000}), "passing", []),
        (PASS, ended(phases={"acting": 2000, "waiting": 1100}), "passing", ["time"]),
        (PASS, ended(steps=[step(retry=True)]), "passing", ["retries"]),
        (PASS, ended(holding=cart(total="88.90")), "passing", ["end_state"]),
    ],
)
def test_two_rounds_confirm_a_fix_and_flag_what_got_worse(tmp_path, before, after, verdict, worse):
    make_up(path := write(tmp_path), baseline=[before] * 3)
    make_up(path, baseline=[after] * 3, new_round=True)
    confirmed = verdict in ("fixed", "passing")

    status = int(bool(worse) or not confirmed)
    compared = json.loads(
        command("compare", path, "--format=json", "--strict", status=status).stdout
    )

    (pair,) = compared["pairs"]
    assert (pair["verdict"], list(pair["worse"]), compared["confirmed"]) == (
        verdict,
        worse,
        confirmed,
    )
    assert ("needs an explanation" in words(command("compare", path, 1, 2))) == bool(worse)


def test_what_got_worse_is_accepted_part_by_part_with_its_reason(tmp_path):
    make_up(path := write(tmp_path), baseline=[PASS] * 3)
    worse = ended(phases={"acting": 9000}, steps=[step(retry=True)])
    make_up(path, baseline=[worse] * 3, new_round=True)

    assert "retries for buy" in words(command("compare", path, "--accept=x", "--task=b", status=2))
    command("compare", path, "--strict", "--worse=time", "--accept=Stock is checked.", status=1)
    command("compare", path, "--strict", "--accept=A new form.")

    (pair,) = Checkout.load(path).compare().pairs
    assert pair.accepted == {"time": "Stock is checked.", "retries": "A new form."}
    assert "Accepted: A new form." in words(command("report", path))
    command("verify", path, "--strict")
    make_up(path, baseline=[worse] * 3, new_round=True)
    command("compare", path, 1, 3, "--strict", status=1)


@pytest.mark.parametrize(("unmade", "status"), [(None, 0), (True, 1)])
def test_only_a_check_that_could_not_be_made_fails_strict_and_compare(tmp_path, unmade, status):
    path = write(tmp_path, product_page=example()["product_page"])
    held = {"check": "labels", "subject": "labels", "outcome": "held", "detail": ""}
    results = [held, held | {"check": "keyboard", "outcome": "not_checked", "unmade": unmade}]
    for round in (1, 2):
        make_up(path, baseline=[PASS] * 3, new_round=True)
        with Writer(Checkout.load(path).archive) as archive:
            archive.append([Inspection(round=round, results=results).draft()])

    command("run", path, "--strict", status=status)
    command("compare", path, "--strict", status=status)


def test_an_easier_task_confirms_no_fix(tmp_path):
    make_up(path := write(tmp_path), baseline=[FAIL] * 3)
    assert "no second round" in command("compare", path, status=2).output
    amend_from_edits(write(tmp_path, task(start_url="/products/drizzle")))

    compared = make_up(path, baseline=[PASS] * 3, new_round=True).comparison

    assert (compared.pairs[0].verdict, compared.confirmed) == ("not_comparable", False)


def test_an_amended_task_is_never_pooled_with_its_old_runs(tmp_path):
    make_up(path := write(tmp_path), baseline=[FAIL] * 3)
    write(tmp_path, task(prompt="Get me the Drizzle jacket."))
    assert "prompt" in command("run", path, status=2).output
    assert "3 are set apart and 3 are to be made" in words(amend_from_edits(path))

    (round,) = make_up(path, baseline=[PASS]).rounds

    assert [(each.passed, each.failed, each.not_run) for each in round.tasks] == [(1, 0, 2)]
    assert [(each.passed, each.failed) for each in round.superseded] == [(0, 3)]
    assert sum(row["counted"] for row in table(path, "runs")) == 1
    command("verify", path)


def test_more_runs_or_another_agent_keep_the_runs_that_were_made(tmp_path):
    make_up(path := write(tmp_path), baseline=[PASS] * 3)
    amend_from_edits(write(tmp_path, task(critical=True), agents=[BASELINE, SHOPPER]))

    (round,) = Checkout.load(path).findings().rounds

    assert [(each.passed, each.not_run) for each in round.tasks] == [(3, 2), (0, 5)]


def test_verify_refuses_a_result_that_does_not_follow_from_its_record(tmp_path):
    make_up(path := write(tmp_path), baseline=[FAIL])
    archive = Checkout.load(path).archive
    with Reader(archive) as reader:
        *_, run, result = (entry.payload for entry in reader.entries())
    with Writer(archive) as writer:
        forged = result | {"outcome": "passed"}
        writer.append([Draft("run", run | {"repeat": 2}), Draft("result", forged)])

    assert "does not follow from its record" in command("verify", path, status=1).output


def test_a_failed_run_cannot_be_made_again(tmp_path):
    make_up(path := write(tmp_path), baseline=[FAIL] * 3)

    assert "Round 1 is complete" in command("run", path, "--retry-failed").output


def test_an_agents_words_stay_text(tmp_path):
    hostile = "=1+1 <script>alert(1)</script> \x1b[2J"
    path = write(tmp_path, agents=[SHOPPER])
    make_up(path, shopper=[asked(hostile) | {"ending": {"kind": "declined", "words": hostile}}])

    assert "\x1b" not in command("report", path).stdout
    assert "<script>alert" not in command("report", path, "--format", "html").stdout
    assert ",=1+1" not in command("export", path, "runs", "--format", "csv").stdout
    assert "shopper (scripted)" in command("report", path, "--format", "markdown").stdout.replace(
        "\\", ""
    )
