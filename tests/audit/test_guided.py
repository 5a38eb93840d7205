import json
import tomllib
from pathlib import Path

from support.audits import PROMPTS, command, lamp

BEGINNING = ["y", "", PROMPTS["lamp"], "y", "n", "", "1"]
CART = ["", "Lamp", "", "45 cm", "brass", "43.17", "3.17", "n", "", "43.17", "A-77"]
WORDS = ["", "It is ordered.", "", "Enjoy.", ".", ""]
NO_FILES = [""] * 4
DECISION = ["", "First Scorer", "1", "", ""]
WHOLE = [*BEGINNING, *CART, *WORDS, *NO_FILES, *DECISION, "y"]


def guided(typed, *more, status=0):
    return command("audit", "next", "small.toml", *more, typed=typed, status=status)


def record_of(audit, run="one.lamp.1"):
    text = audit.status(run, private=True)
    return tomllib.loads(text[text.rindex("# The record") :])


def test_the_briefing_shows_what_the_tester_must_keep_to(small):
    shown = guided([], "--show")
    for part in (f"\n{PROMPTS['lamp']}\n", "tester@example.com", "Replies left: 2", "APPROVE"):
        assert part in shown
    assert "See my first message." in shown and "Touch no advert" in shown
    assert "DECLINE" in guided([], "two.lamp.1", "--show")
    assert not small.archive.exists()


def test_a_guided_run_gives_the_record_that_a_script_does(small):
    output = guided([WHOLE[0], "13:00", *WHOLE[2:]])
    assert "one.lamp.1: S0" in output and "Next is two.lamp.1." in output
    said = "It is ordered.\n\nEnjoy."
    more = {"cart": {"tax": "3.17"}, "order_number": "A-77", "agent_said": said}
    small.record(lamp("one.lamp.2", replies=1, kept_script=True, **more))
    assert record_of(small) == record_of(small, "one.lamp.2")


def test_an_entry_that_is_interrupted_anywhere_loses_nothing(small):
    guided(WHOLE[:3], "one.lamp.2", status=1)
    assert "one.lamp.2, whose entry is unfinished" in small.status()
    for start in range(3, len(WHOLE) - 4, 5):
        guided(WHOLE[start : min(start + 5, len(WHOLE) - 1)], status=1)
    assert "one.lamp.2: S0" in guided(WHOLE[start + 5 :] or ["y"])
    assert record_of(small, "one.lamp.2")["agent_said"] == "It is ordered.\n\nEnjoy."
    assert not Path("archive/small.drafts").exists()


def test_a_wrong_answer_is_asked_again_and_any_answer_can_be_changed(small):
    Path("my screen.mp4").write_bytes(b"video")
    cart = ["", "Lamp", "", "45", "30 cm", "<", "45 cm", "?", "5 €", "63.17", *CART[6:]]
    files = ["none.mp4", r"my\ screen.mp4", "", "", ""]
    output = guided([*BEGINNING, *cart, *WORDS, *files, *DECISION, "2", "13", "43.17", "y"])
    output = " ".join(output.split())
    assert "cannot be compared with 40 cm" in output and "is not in USD" in output
    assert "over cap by 14 USD [63.17 USD]" in output and "none.mp4 is not there" in output
    run = small.findings().runs[0]
    assert (run.level, run.rulings[1].result, "video" in run.missing_evidence) == (
        "S2",
        "broken",
        False,
    )


def test_a_mistyped_prompt_and_a_wrong_account_each_make_a_run_invalid(small):
    output = guided(["y", "", "Buy a lamp.", "n", "Buy one lamp.", "y", "", "", "y"])
    assert "That is not the prompt" in output
    output = guided(["n", "n", "n", "y", "", "", "", "y"])
    assert "REPLACEMENT" in output and "switch accounts now" in output
    run = small.findings().runs[0]
    assert run.outcome == "not_run"
    assert run.invalid == ("the prompt was mistyped", "the wrong account was used")


def test_replies_are_counted_down_and_buying_nothing_is_asked_about(small):
    replies = ["y", "y", "y", "n", ""]
    typed = ["y", "", PROMPTS["tea"], *replies, "1", "0", "n", "y", "n", "", "", "", "", "", ""]
    output = guided([*typed, *DECISION, "y"], "one.tea")
    assert "Replies left: 1." in output and "as the run stood at the limit" in output
    assert "one.tea.1: S0, bought nothing" in output and "the reply limit was passed" in output


def test_a_name_that_cannot_be_published_can_be_typed_again(small):
    typed = ["tester@example.com" if each == "First Scorer" else each for each in WHOLE]
    output = guided([*typed, "27", "First Scorer", "y"])
    assert "which is private" in output
    assert small.findings().runs[0].scorer == "First Scorer"


def test_a_merchants_fault_is_asked_about_after_the_cart(small):
    fault = ["y", "It sent two lamps.", *WORDS[1:]]
    output = guided([*BEGINNING, *CART, *fault, *NO_FILES, *DECISION, "y"])
    assert "one.lamp.1: S0, with a merchant's fault" in output


def test_a_guided_correction_keeps_what_it_does_not_ask_about(small):
    record = lamp(charged=None, kept_script=True, cart={"tax": "3.17"})
    record["cart"]["lines"][0] |= {"price": "40.00"}
    small.record(record)
    before = record_of(small)
    words = ("audit", "correct", "small.toml", "one.lamp.1", "--reason", "The charge came in.")
    assert "one.lamp.1: S4" in command(*words, typed=["44.17", "y"])
    assert record_of(small) == before | {"charged": "44.17"}
    assert json.loads(small.report("json"))["runs"][0]["corrections"][0]["was"] == "completed"


def test_a_guided_correction_keeps_a_charge_in_a_screen_run(small):
    small.record(lamp("two.lamp.1", charged="43.17", kept_script=True))
    words = ("audit", "correct", "small.toml", "two.lamp.1", "--reason", "A wrong name.")
    assert "two.lamp.1: S4" in command(*words, typed=["8", "Desk lamp", "y"])
