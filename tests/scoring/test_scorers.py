"""A study's own list of scorers: functions, prompts, and their order."""

import json
import textwrap

import pytest
from support.archives import files_of, payloads
from support.provider import chat
from support.releases import upgrade
from support.studies import (
    APP,
    amend,
    amend_from_edits,
    archive_of,
    assistant,
    command,
    edit,
    fact,
    question,
    report,
    table,
    tickets,
    words,
    write_rows,
    write_study,
)

from answerprobe import Study
from answerprobe.questions.scorers.rules import check as rules_check

RULES, PYTHON = {"use": "rules"}, {"use": "python", "function": "grade.py:grade"}
RIGHT, WRONG, UNREAD = "Adults pay €14.50.", "Adults pay €9.", "It is half a crown and a song."
KEYS = {"A": "correct", "B": "incorrect", "C": "not_attempted"}


@pytest.fixture
def scored(tmp_path):
    """Import answers into a study with these scorers. `body` is that of its function."""

    def scored(scorers, *answers, body="return None", two_facts=False):
        code = "def grade(case):\n" + textwrap.indent(textwrap.dedent(body), "    ")
        (tmp_path / "grade.py").write_text(code)
        numbers = range(len(answers))
        facts, questions = list(map(fact, numbers)), list(map(question, numbers))
        if two_facts:
            facts.append(fact(0, id="year", label="opening year", kind="date", value="1889"))
            questions[0]["facts"].append("year")
        study = write_study(tmp_path, [APP], questions, facts, scoring={"scorers": scorers})
        command("import", study, write_rows(study, *answers))
        return study

    return scored


@pytest.fixture
def own_prompt(tmp_path, provider):
    (tmp_path / "prompt.txt").write_text('Q: {question}\nA: {answer}\nIs: {reference} {"x": 1}')
    reached = {"model": "hosted_vllm/judge", "api_base": provider.url}
    return {"use": "judge", "prompt": "prompt.txt", "replies": KEYS} | reached


def column(study, name):
    return [row[name] for row in table(study, "answers")]


def test_a_function_has_the_last_word_unless_it_passes(scored):
    body = "return None if '14.50' in case.answer else 'correct'"

    study = scored([RULES, PYTHON], RIGHT, WRONG, UNREAD, body=body)

    assert column(study, "result") == ["correct"] * 3
    assert column(study, "disputed") == [False, True, False]
    assert column(study, "scorers")[0] == ["rules: correct", "python: passed"]


def test_with_decides_open_it_settles_only_what_is_undecided(scored):
    scorers = [RULES, PYTHON | {"decides": "open"}]

    study = scored(scorers, WRONG, UNREAD, "I do not know.", body="return 'correct'")

    assert column(study, "result") == ["incorrect", "correct", "not_attempted"]
    assert not any(column(study, "disputed"))


def test_a_function_alone_scores_and_what_it_passes_is_undecided(scored):
    study = scored(
        [PYTHON], RIGHT, WRONG, body="return 'incorrect' if '9' in case.answer else None"
    )

    assert column(study, "result") == ["unverifiable", "incorrect"]
    assert report(study)["assistants"][0]["undecided"] == 1


def test_a_bare_result_is_about_one_fact(scored):
    body = "return 'incorrect' if case.asked == ('year',) and case.facts[0].id == 'year' else None"

    study = scored([RULES, PYTHON], RIGHT, body=body, two_facts=True)

    claims = {row["fact"]: (row["verdict"], row["by"]) for row in table(study, "claims")}
    assert claims == {"f0": ("correct", "rule"), "year": ("incorrect", "python")}


def test_a_function_sees_the_claims_so_far_and_can_return_its_own(scored):
    body = """\
        assert not hasattr(case, "assistant") and (case.language, case.asked) == ("en", ("f0",))
        (earlier,) = case.claims
        print("Working on", case.question)
        return [{"quote": earlier.quote, "fact": "f0", "verdict": "correct", "reason": "A sale."}]
    """

    study = scored([RULES, PYTHON], WRONG, body=body)

    (row,) = table(study, "claims")
    assert (row["quote"], row["start"], row["verdict"], row["by"]) == (
        "€9",
        11,
        "correct",
        "python",
    )


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise KeyError('price')", "KeyError: 'price'"),
        ("raise SystemExit(3)", "exit(3)"),
        ("return 'mostly right'", "mostly right"),
        ("return True", "returned True"),
        ("return [{'quote': 'ten', 'fact': 'f1', 'verdict': 'correct'}]", "the answer lacks"),
    ],
)
def test_a_scorer_that_fails_leaves_that_one_answer_unscored(scored, fault, reason):
    study = scored([RULES, PYTHON], RIGHT, WRONG, body=f"if '9' in case.answer:\n    {fault}")

    assert column(study, "result") == ["correct", None]
    assert reason in column(study, "reason")[1]
    assert report(study)["assistants"][0]["asked"]["total"] == 1
    command("score", study)
    assert len(payloads(archive_of(study), "unscored")) == 1
    command("verify", study)


def test_a_fault_in_the_rules_stops_no_run(tmp_path, provider, monkeypatch):
    check = rules_check.check_answer
    monkeypatch.setattr(
        rules_check,
        "check_answer",
        lambda text, *a, **k: [][0] if "9" in text else check(text, *a, **k),
    )
    provider.answer = [chat(WRONG), chat(RIGHT)]
    study = tickets(tmp_path, 2, assistant(provider), concurrency=1)

    command("run", study)

    assert sorted(map(str, column(study, "result"))) == ["None", "correct"]
    monkeypatch.setattr(rules_check, "check_answer", check)
    command("score", study)
    assert sorted(column(study, "result")) == ["correct", "incorrect"]
    assert column(study, "reason") == [None, None]


def test_an_overlong_answer_is_archived_and_left_unscored(scored):
    text = "12 " * 200_000

    study = scored([RULES], text, RIGHT)

    assert (column(study, "text")[0], column(study, "result")) == (text, [None, "correct"])
    assert "the limit is 500,000" in column(study, "reason")[0]


def test_only_commands_that_score_run_the_function_and_every_bundle_has_it(
    scored, tmp_path, monkeypatch
):
    mark = tmp_path / "ran"
    study = scored(
        [RULES, PYTHON], UNREAD, body=f"open({str(mark)!r}, 'w').close()\nreturn 'correct'"
    )
    mark.unlink()

    command("check", study)
    command("bundle", study, "-o", tmp_path / "b.zip")
    (unchecked,) = Study.open(tmp_path / "b.zip").verify().unchecked
    upgrade(monkeypatch, "claims")
    moves = Study.load(study).verify().drift.moves

    assert not mark.exists() and "as archived" in unchecked and moves == []
    assert files_of(tmp_path / "b.zip")["registered/grade.py"].startswith(b"def grade")


def test_an_edit_to_the_function_needs_an_amendment(scored):
    study = scored([RULES, PYTHON], UNREAD, body="return 'correct'")
    code = study.with_name("grade.py")
    code.write_bytes(code.read_bytes().replace(b"\n", b"\r\n"))
    command("score", study)
    edit(code, "'correct'", "'incorrect'")

    assert "scorers" in command("score", study, status=2).stderr
    amend_from_edits(study)

    assert column(study, "result") == ["incorrect"]
    assert report(study)["as_registered"][0]["results"]["correct"] == 1
    command("verify", study)


def test_code_that_only_the_archive_has_is_never_run(scored):
    study = scored([RULES], UNREAD, UNREAD, body="return 'correct'")
    amend(study, scorers=[RULES, PYTHON], repeats=2)
    assert column(study, "result")[0] == "correct"
    edit(study.with_name("grade.py"), "return", "return  ")

    command("import", study, write_rows(study, {"text": RIGHT, "repeat": 2}))

    assert "is not the file that was registered" in column(study, "reason")[1]


@pytest.mark.parametrize(
    ("reply", "result"),
    [
        ("B", "incorrect"),
        (" **a**.\n", "correct"),
        ("(C)", "not_attempted"),
        ("A or B", None),
        ("Absolutely", None),
    ],
)
def test_a_reply_to_an_own_prompt_counts_only_if_it_is_plainly_a_key(
    scored, own_prompt, provider, reply, result
):
    provider.answer = chat(reply)

    study = scored([own_prompt], "Say {reference}.")

    assert column(study, "result") == [result]
    (message,) = provider.requests[0].json["messages"]
    assert message["content"].endswith('A: Say {reference}.\nIs: 14.50 EUR {"x": 1}')
    command("verify", study, "--strict")


def test_an_own_prompt_is_asked_about_each_fact_once(scored, own_prompt, provider):
    provider.answer = lambda call: chat("A" if b"1889" in call.body else "C")

    study = scored([own_prompt], UNREAD, two_facts=True)
    command("score", study)

    assert column(study, "stated_rightly") == [["year"]] and len(provider.requests) == 2
    assert [row["attempt"] for row in table(study, "attempts") if row["judge"]] == [1, 2]


def test_a_second_judge_is_asked_only_about_what_is_open(scored, own_prompt, provider):
    doubt = {"claims": [{"quote": "a song", "fact": "f1", "verdict": "unverifiable"}]}
    provider.answer = lambda call: chat(
        "A"
        if len(call.json["messages"]) == 1
        else json.dumps(doubt if b"song" in call.body else {"claims": []})
    )
    first = {"use": "judge", "model": "hosted_vllm/cheap", "api_base": provider.url}

    study = scored([first, own_prompt | {"decides": "open"}], "No idea.", UNREAD)

    assert column(study, "result") == ["not_attempted", "correct"] and len(provider.requests) == 3
    command("verify", study, "--strict")


def test_the_short_form_of_a_judge_is_the_same_plan_as_the_long_one(tmp_path, provider):
    judge = {"model": "hosted_vllm/judge", "api_base": provider.url}
    study = tickets(tmp_path, 1, APP, keys={"scoring": {"judge": judge}})
    command("register", study)

    tickets(tmp_path, 1, APP, keys={"scoring": {"scorers": [RULES, {"use": "judge"} | judge]}})

    command("check", study)


@pytest.mark.parametrize(
    ("scoring", "message"),
    [
        ({"scorers": []}, "scoring.scorers: is empty"),
        ({"scorers": [{"use": "rule"}]}, 'did you mean "rules"?'),
        ({"scorers": [RULES | {"decide": "open"}]}, 'did you mean "decides"?'),
        ({"scorers": [RULES | {"api_base": "http://localhost"}]}, "only for a scorer that asks"),
        ({"scorers": [PYTHON | {"function": "grade"}]}, "grade.py:grade"),
        ({"scorers": [PYTHON | {"function": "gone.py:grade"}]}, "scorers 1: gone.py"),
        ({"scorers": [PYTHON | {"function": "grade.py:mark"}]}, "has no `def mark(case)`"),
        ({"scorers": [PYTHON | {"function": "broken.py:grade"}]}, "line 1"),
        ({"scorers": [PYTHON | {"function": "keyed.py:grade"}]}, "holds an API key"),
        ({"judge": {"model": "openai/x", "prompt": "grade.py"}}, "prompt and replies together"),
        (
            {"judge": {"model": "openai/x", "prompt": "grade.py", "replies": KEYS}},
            "has no {answer}",
        ),
        ({"judge": {"model": "openai/x"}, "scorers": [RULES]}, "cannot stand beside"),
    ],
)
def test_a_mistake_in_the_scorers_is_named(tmp_path, monkeypatch, scoring, message):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up-0123456789")
    code = {
        "grade": "def grade(case): ...",
        "broken": "def grade(",
        "keyed": "def grade(case): 'sk-made-up-0123456789'",
    }
    for name, text in code.items():
        (tmp_path / f"{name}.py").write_text(text)
    study = tickets(tmp_path, 1, APP, keys={"scoring": scoring})

    assert message in words(command("check", study, status=2))


@pytest.mark.parametrize(
    ("scorers", "invented"), [([RULES, PYTHON], (1, 1)), ([PYTHON], (0, 0))], ids=["after", "alone"]
)
def test_a_bare_result_says_nothing_of_other_facts(tmp_path, scorers, invented):
    (tmp_path / "grade.py").write_text("def grade(case):\n    return 'correct'")
    fee = fact(0, id="fee", label="cloakroom fee", published=False)
    del fee["value"]
    study = write_study(
        tmp_path, [APP], [question(0)], [fact(0), fee], scoring={"scorers": scorers}
    )

    command("import", study, write_rows(study, f"{UNREAD} The cloakroom fee is €2."))

    (found,) = Study.open(archive_of(study)).findings().assistants.values()
    assert found.asked.hits == 1 and (found.invented.hits, found.invented.total) == invented


def test_a_functions_error_does_not_publish_the_environment(scored, monkeypatch):
    monkeypatch.setenv("GRADER_PASSWORD", "open-sesame-123")

    study = scored([PYTHON], RIGHT, body="import os\nint(os.environ['GRADER_PASSWORD'])")

    assert "ValueError" in (reason := column(study, "reason")[0]) and "$GRADER_PASSWORD" in reason
    assert b"open-sesame" not in archive_of(study).read_bytes()


def test_a_judge_that_gives_no_reply_leaves_a_reason(scored, own_prompt, provider):
    provider.answer = (400, b"{}")

    study = scored([own_prompt], RIGHT)

    assert "no whole reply came" in column(study, "reason")[0]
