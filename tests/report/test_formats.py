import html
import json
import re
import subprocess
import sys

import pytest
from findings.made_up import FAILED, RIGHT, WRONG, app, asking, ticket, tickets
from markdown_it import MarkdownIt
from support.provider import chat
from support.studies import APP, command, write_rows, write_study

from answerprobe.terminal import CONTROLS

FOR_PEOPLE = ["text", "markdown", "html"]


def rendered(markdown):
    return MarkdownIt("commonmark").enable("table").render(markdown)


def words(study, form):
    """Return what a reader sees, on one line."""
    text = command("report", getattr(study, "archive", study), "--format", form).stdout
    if form != "text":
        text = rendered(text) if form == "markdown" else text
        text = html.unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", text))
    return " ".join(text.split())


@pytest.mark.parametrize("form", FOR_PEOPLE)
def test_every_format_states_the_record_and_the_figures_of_the_json(full, form):
    data = json.loads(command("report", full.archive, "--format", "json").stdout)

    text = words(full, form)

    assert data == full.findings().to_dict()
    stated = [data["seal"], data["registration_seal"], *data["limits"], *data["notes"]]
    stated += ["corrections@study.example", "2026-01-01 10:00 UTC to 2026-01-02 10:00 UTC"]
    stated += ["Written by a test (a model). Checked by nobody.", "no clear difference"]
    stated += ["birch-pro-0115", "cedar-1, search on, effort low, memory off", "not observable"]
    for each in data["assistants"]:
        for rate in (each["asked"], each["accuracy"], each["invented"]):
            if rate["value"] is None:
                stated.append(f"{each['accuracy_span']['low']:.1%} to")
                continue
            stated += [
                f"{rate['hits']} of {rate['total']}",
                f"{rate['high']:.1%}".replace("100.0", "100"),
            ]
        stated += [f"{each['slots']['failed']} failed"] * bool(each["slots"]["failed"])
    assert [each for each in stated if each not in text] == []
    assert re.search(r"amendments\W+none", text, re.IGNORECASE)


@pytest.mark.parametrize("form", FOR_PEOPLE)
def test_a_study_that_is_only_registered_has_a_report_with_no_rate(tmp_path, form):
    study = write_study(tmp_path, [APP], asking(2)["questions"], [ticket(0), ticket(1)])
    command("register", study)

    text = words(study, form)

    assert "no figure" in text
    assert not re.search(r"\b0(\.0)?%", text)


def test_the_first_screen_says_who_scored_and_what_is_disputed(tmp_path, provider):
    quote = "fourteen and a half of the common currency"
    claim = {"quote": quote, "fact": "f1", "verdict": "correct", "reason": "It matches."}
    provider.answer = lambda call: chat(
        json.dumps({"claims": [claim] * (quote.encode() in call.body)})
    )
    judge = {"model": "hosted_vllm/umpire", "api_base": provider.url, "api_key_env": "TEST_KEY"}
    facts = [ticket(0), ticket(1)]
    study = write_study(
        tmp_path, [app("app")], asking(2)["questions"], facts, scoring={"judge": judge}
    )
    command("import", study, write_rows(study, RIGHT, f"Grown-ups hand over {quote}."))

    for text in (words(study, form) for form in FOR_PEOPLE):
        first_screen = text.partition("Each rate stands")[0]
        assert "the rules, then by the judge hosted_vllm/umpire" in first_screen
        assert "No fact is undecided, and 1 answer is disputed" in first_screen


def test_the_summary_warns_of_a_language_that_the_rules_cannot_read(tmp_path):
    study = write_study(tmp_path, [APP], asking(1)["questions"], [ticket(0)], language="is")
    command("register", study)

    summary, _, notes = words(study, "markdown").partition("Notes")

    assert "Answers in Icelandic (is) could be checked only in part" in summary
    assert "miss refusals in prose" in notes


def test_a_long_breakdown_is_split_and_loses_no_row(tmp_path):
    text = words(tickets(tmp_path, a=[FAILED] * 201, b=[]), "markdown")

    assert "By subject: Museum 0 to Museum 199" in text
    assert len(set(re.findall(r"Museum \d+ \([ab]\)", text))) == 402


def test_only_a_clear_difference_names_a_winner(tmp_path):
    close = [WRONG] * 2 + [RIGHT] * 18
    text = words(tickets(tmp_path, a=close, b=[RIGHT] * 20, c=[WRONG] * 20), "text")

    assert "a against b Finding no clear difference" in text and "−10.0 points" in text
    assert "b against c Finding b is ahead" in text and "+100.0 points" in text


def test_plain_text_names_the_clear_differences_among_many(tmp_path):
    alike = {name: [RIGHT] * 20 for name in "abcde"}
    text = words(tickets(tmp_path, **alike, z=[WRONG] * 20), "text")

    assert "a against z" in text and "a against b" not in text


@pytest.mark.parametrize("form", [*FOR_PEOPLE, "json"])
def test_no_control_character_reaches_a_terminal(hostile, form):
    assert not CONTROLS.search(command("report", hostile.archive, "--format", form).stdout)


def test_text_stays_text_in_markdown(hostile):
    markdown = command("report", hostile.archive, "--format", "markdown").stdout

    tags = set(re.findall(r"<(\w+)", rendered(markdown)))

    assert tags <= {
        "h1",
        "h2",
        "h3",
        "p",
        "ul",
        "li",
        "strong",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    assert "![b](https://evil.example/y) | $x$" in words(hostile, "markdown")
    assert "https://" not in markdown  # which some viewers would link


def test_the_same_archive_gives_the_same_page_in_another_process(hostile):
    arguments = ["report", str(hostile.archive), "--format", "html"]

    other = subprocess.run([sys.executable, "-m", "answerprobe", *arguments], capture_output=True)

    assert (other.stdout, other.stderr) == (command(*arguments).stdout_bytes, b"")


def test_a_notebook_shows_the_findings_with_no_script_and_no_stray_style(hostile):
    findings = hostile.findings()

    fragment = findings._repr_html_()

    assert findings.seal in fragment
    assert "<svg" in fragment
    assert not re.search(r"<script|<img|#evidence", fragment)
    (style,) = re.findall(r"(?s)<style>(.*?)</style>", fragment)
    assert all(".answerprobe" in rule for rule in re.findall(r"[^{}]+(?={)", style))
    assert len(repr(findings)) < 200
