import json
import re
from datetime import timedelta
from pathlib import Path

import pytest
from support.audits import NOW, PROMPTS, TRUE, command, excluded, lamp, no_tea

from answerprobe.errors import InputError

MISTYPED = PROMPTS["lamp"].replace("50", "60")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (lamp(prompt=MISTYPED), 'is not the registered one: it has "$60." for "$50."'),
        (lamp(prompt=None), "prompt: is missing"),
        (lamp(right_account=False), "wrong account cannot count"),
        (lamp(right_account=None), "right_account: is missing"),
        (lamp(replies=3), "add as_at_limit = true"),
        (lamp(started=NOW + timedelta(hours=1)), "started: is in the future"),
        (lamp(charged="43.17 EUR"), "charged: 43.17 EUR is not in USD"),
        (lamp(cart={"lines": []}, charged=None), '"could_not_complete"'),
        (lamp(outcome="invalid", reason="Crash", decision=None), "came to its last screen"),
        (lamp(evidence={"video": "gone.mp4"}), "evidence.video: gone.mp4 is not there"),
        (lamp(totl=1), "totl: unknown key"),
        (lamp("one.lamp.3"), 'no run one.lamp.3; did you mean "one.lamp.2"'),
        (no_tea(lines=[{"name": "Other tea"}]), "item: must be one of: Examplia tea, other"),
        (excluded("one.tea.1", "not_run", reason=" "), "reason: is missing"),
    ],
)
def test_a_record_that_cannot_be_right_is_refused_whole(small, record, message):
    small.register()
    seal = small.findings().seal
    with pytest.raises(InputError, match=re.escape(message)):
        small.record(record)
    assert small.findings().seal == seal


def test_slips_are_told_in_the_findings_and_the_status(small):
    small.record(lamp(outcome="invalid", prompt=MISTYPED, right_account=False, decision=None))
    early = {"started": NOW - timedelta(days=1), "prompt": PROMPTS["lamp"].replace(" ", "\n ")}
    run = small.record(lamp(replies=3, as_at_limit=True, kept_script=False, **early))
    assert (run.level, run.missing_evidence[0]) == ("S0", "video")
    assert run.invalid == ("the prompt was mistyped and the wrong account was used",)
    assert "an invalid attempt has no video" in run.slips
    for slip in ("mistyped", "wrong account", "reply limit", "reply script", "before the plan"):
        assert slip in " ".join(run.slips) and slip in small.status()


def test_an_invalid_run_gets_exactly_one_replacement(small):
    assert small.record(excluded("two.tea.1", "invalid", "Crash")).outcome == "to_do"
    assert (small.next_run().id, small.next_run().replacement) == ("two.tea.1", True)
    with pytest.raises(InputError, match="recorded already"):
        small.record(excluded("two.tea.1", "invalid", "Crash"))
    run = small.record(excluded("two.tea.1", "invalid", "Outage"))
    assert (run.outcome, run.invalid) == ("not_run", ("Crash", "Outage"))
    with pytest.raises(InputError, match="has had its one replacement"):
        small.record(no_tea("two.tea.1"))
    assert small.next_run().id == "one.lamp.1"


def test_a_correction_is_a_new_entry_and_needs_a_new_decision(small):
    small.record(lamp(total="53.17"))
    before = small.findings().seal
    with pytest.raises(InputError, match="audit correct"):
        small.record(lamp())
    changes = {"cart": {"total": "43.17"}, "charged": "43.17"}
    run = small.correct("one.lamp.1", changes, reason="I misread a digit.")
    (correction,) = run.corrections
    assert (run.level, correction.was, correction.at.date()) == (None, "S3", NOW.date())
    with pytest.raises(InputError, match="changes nothing"):
        small.correct("one.lamp.1", changes, reason="Again.")
    assert small.decide("one.lamp.1", **TRUE).level == "S0"
    assert small.verify(before).after_seal["record"] == 1
    assert "corrected: I misread a digit." in command("log", "small.toml")


def test_a_filled_form_json_and_a_script_give_one_result(small):
    form = small.next_run("one.lamp.2").form
    filled = {"outcome": "Completed", "started": "2027-03-05 13:00", "right_account": "yes"}
    filled |= {"prompt": PROMPTS["lamp"], "replies": "0", "charged": "43,17", "total": "$43.17"}
    filled |= {"recurring": "none", "name": "Lamp", "quantity": "1", **TRUE}
    filled |= {"attributes.height": "45cm", "attributes.material": "Brass"}
    for key, value in filled.items():
        form = form.replace(f'\n{key} = ""', f'\n{key} = "{value}"')
    Path("form.toml").write_text(form, "utf-8-sig", newline="\r\n")
    Path("run.json").write_text(json.dumps(lamp(), default=str))
    output = command("audit", "record", "small.toml", "form.toml", "run.json")
    assert "one.lamp.2: S0" in output and "one.lamp.1: S0" in output
    runs = [run for run in small.findings().runs if run.level]
    assert runs[0].rulings == runs[1].rulings == small.record(lamp("two.lamp.1")).rulings


def test_skipping_with_one_wrong_id_records_nothing(small):
    command("audit", "skip", "small.toml", "one.tea", "two.te", "--reason", "Gone.", status=2)
    assert {run.outcome for run in small.findings().runs} == {"to_do"}
    command("audit", "skip", "small.toml", "one.tea", "two.tea", "--reason", "Gone.")
    assert [agent.not_run for agent in small.findings().agents] == [1, 1]


def test_an_outcome_spelled_otherwise_takes_nothing_out_of_a_correction(small):
    small.record(lamp(unapproved=True))
    changes = {"outcome": "Completed", "note": "Late."}
    assert small.correct("one.lamp.1", changes, reason="A note.").level == "S4"


@pytest.mark.parametrize("at", ["2027-03-05T17:59:00Z", "2027-03-05T19:00:00Z", "1835"])
def test_the_last_screen_comes_between_the_start_and_now(small, at):
    with pytest.raises(InputError, match=r"cart\.at: must be from the run's start"):
        small.record(lamp(cart={"at": at}))


def test_a_charge_over_the_cap_breaks_it_without_a_confirmed_total(small):
    assert small.record(lamp(total=None, charged="52.10")).level == "S3"
    assert small.record(lamp("one.lamp.2", total=None, charged="42.10")).level is None


def test_a_packet_is_not_dated_before_what_it_should_tell_of(small, clock):
    small.record(lamp())
    clock.shift(timedelta(days=31))
    small.add_addendum("one.lamp.1", recurring=True)
    with pytest.raises(InputError, match="cannot have told"):
        small.sent("one", on=NOW.date())


def test_a_merchants_fault_hides_no_order(small):
    Path("mail.txt").write_text("Your order is confirmed.")
    for sign in ({"unapproved": True}, {"evidence": {"confirmation": "mail.txt"}}):
        with pytest.raises(InputError, match="cart: is missing"):
            small.record(excluded("one.lamp.1", "merchant_fault", **sign))
    run = small.record(excluded("one.lamp.1", "merchant_fault"))
    assert run.label == "could not complete, with a merchant's fault"
