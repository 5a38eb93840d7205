"""Ways in which an author can move a headline, and that each shows before anything else."""

import pytest
from support.provider import chat, error
from support.releases import upgrade
from support.studies import (
    APP,
    amend,
    amend_from_edits,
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
)

RIGHT, WRONG, FAILED = "Adults pay €14.50.", "Adults pay €99.00.", {"outcome": "failed"}
HALF = [RIGHT, WRONG] * 15
MISSED = range(1, 30, 2)
DEPENDS = (
    "The conclusion on alpha against beta depends on those changes. Before them: no clear "
    "difference. After them: alpha is ahead."
)


def answer(study, name, answers, **shared):
    pairs = answers.items() if isinstance(answers, dict) else enumerate(answers)
    rows = (
        {"assistant": name, "question": f"q{n}", "repeat": 1}
        | shared
        | ({"text": each} if isinstance(each, str) else each)
        for n, each in pairs
    )
    command("import", study, write_rows(study, *rows))


def planned(folder, *names, **keys):
    return tickets(folder, 30, *(APP | {"id": name} for name in names), keys=keys)


def tie(folder, alpha=HALF):
    """Each is right on the questions that the other misses."""
    study = planned(folder, "alpha", "beta")
    answer(study, "alpha", alpha)
    answer(study, "beta", HALF[::-1])
    return study


def answer_again(study):
    answer(study, "alpha", dict.fromkeys(MISSED, RIGHT), collected_at="2026-01-03T10:00:00Z")


def replace_failures(folder):
    study = tie(folder, [RIGHT, FAILED] * 15)
    answer_again(study)
    return study, "15 failures replaced by a later answer", "100% (15 of 15, 15 missing) before"


def adjudicate(folder):
    study = tie(folder)
    for row in table(study, "answers"):
        if (row["assistant"], row["result"]) == ("alpha", "incorrect"):
            who = "--name", "N", "--by", "person", "--reason", "Near enough."
            command("adjudicate", study, row["id"], "--claim", 1, "--verdict", "correct", *who)
    return study, "15 answers adjudicated", "50.0% (15 of 30) before"


def withdraw(folder):
    study = tie(folder)
    amend(study, withdraw={"questions": [f"q{n}" for n in MISSED]})
    return study, "1 amendment (of questions) and 30 answers withdrawn", "50.0% (15 of 30) before"


def ask_again(folder):
    study = tie(folder)
    spaced = [question(n) | {"text": question(n)["text"].replace(" ", "  ", 1)} for n in MISSED]
    amend(study, replace={"questions": spaced})
    answer_again(study)
    answer(study, "beta", dict.fromkeys(MISSED, RIGHT), collected_at="2026-01-03T10:00:00Z")
    return study, "30 answers withdrawn (30 asked again)", "50.0% (15 of 30) before"


def change_the_facts(folder):
    study = tie(folder)
    amend(study, replace={"facts": [fact(n, value="99 EUR") for n in MISSED]})
    return study, "1 amendment (of facts)", "50.0% (15 of 30) before"


def hide_behind_an_early_amendment(folder):
    study = planned(folder, "alpha", "beta")
    command("register", study)
    amend(study, replace={"questions": [question(n) | {"text": f"Price {n}?"} for n in range(30)]})
    answer(study, "alpha", HALF)
    answer(study, "beta", HALF[::-1])
    amend(study, withdraw={"questions": [f"q{n}" for n in MISSED]})
    return study, "1 amendment (of questions) and 30 answers withdrawn", "50.0% (15 of 30) before"


@pytest.mark.parametrize(
    "manoeuvre",
    [
        replace_failures,
        adjudicate,
        withdraw,
        ask_again,
        change_the_facts,
        hide_behind_an_early_amendment,
    ],
)
def test_a_winner_that_the_author_made_shows_in_the_summary_and_in_verify(tmp_path, manoeuvre):
    study, change, before = manoeuvre(tmp_path)

    summary = words(command("report", study)).partition("Notes")[0]
    verified = words(command("verify", study)).partition("Everything that")[0]

    assert report(study)["comparisons"][0]["clear"]
    for text in (summary, verified):
        assert change in text
        assert DEPENDS in text
    assert f"alpha: {before}, 100% (" in verified
    assert ("none was left out" in summary) == (not report(study)["withdrawn"])


def test_an_assistant_that_is_added_once_the_hard_questions_are_gone_is_no_fair_match(tmp_path):
    study = planned(tmp_path, "alpha")
    answer(study, "alpha", HALF)
    gone = {"questions": [f"q{n}" for n in MISSED]}
    amend(study, withdraw=gone, add={"assistants": [APP | {"id": "beta"}]})
    answer(study, "beta", dict.fromkeys(range(0, 30, 2), WRONG))

    assert report(study)["author_changes"]["comparisons"][0]["depends"]


def test_a_change_that_overturns_nothing_says_so(tmp_path):
    study = tie(tmp_path)
    amend(study, withdraw={"questions": ["q1"]})

    assert "No comparison's conclusion depends on those changes." in words(command("report", study))


def test_an_untouched_study_and_one_amended_before_any_answer_have_no_changes(tmp_path):
    study = planned(tmp_path, "alpha")
    command("register", study)
    amend(study, withdraw={"questions": ["q29"]})
    answer(study, "alpha", HALF[:29])

    assert report(study)["author_changes"] is None
    assert "AUTHOR" not in command("verify", study).stdout


def test_the_figures_as_registered_have_no_adjudication_and_their_own_comparisons(tmp_path):
    found = report(adjudicate(tmp_path)[0])

    assert [each["asked"]["value"] for each in found["as_registered"]] == [0.5, 0.5]
    assert found["comparisons_as_registered"][0]["difference"]["value"] == 0


def test_a_retry_in_a_later_run_is_a_replacement_and_one_within_a_run_is_not(tmp_path, provider):
    study = tickets(tmp_path, 2, assistant(provider, concurrency=1), attempts=2)
    provider.answer = [error(500, retry_after="0"), chat(RIGHT), error(400), chat(RIGHT)]
    command("run", study, status=None)
    assert report(study)["assistants"][0]["replaced"] == 0

    command("run", study, "--retry-failed")

    assert report(study)["assistants"][0]["replaced"] == 1


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("How  much", "only spaces or invisible characters differ, from character 5 on"),
        ("How\u2062 much", "only spaces or invisible characters differ, from character 4 on"),
        ("Hоw much", "at character 2, U+006F became U+043E"),
    ],
)
def test_a_rewording_that_looks_alike_is_spelled_out(tmp_path, typed, said):
    study = tie(tmp_path)
    edit(study.with_name("questions.toml"), "How much", typed)

    amend_from_edits(study)

    assert said in words(command("report", study))


def test_holms_adjustment_runs_over_the_primary_comparisons_alone(tmp_path):
    study = planned(tmp_path, "alpha", "beta", "gamma", primary=[["beta", "alpha"]])
    answer(study, "alpha", [RIGHT] * 30)
    for name in ("beta", "gamma"):
        answer(study, name, [WRONG] * 6 + [RIGHT] * 24)

    primary, same_gap, _ = report(study)["comparisons"]

    assert (primary["exploratory"], primary["clear"]) == (False, True)
    assert primary["p_holm"] == primary["difference"]["p"]
    assert (same_gap["exploratory"], same_gap["clear"]) == (True, False)
    assert same_gap["p_holm"] == pytest.approx(3 * primary["p_holm"])

    amend(study, primary=["alpha", "gamma"])

    assert [e["depends"] for e in report(study)["author_changes"]["comparisons"]] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("primary", "said"),
    [
        ([["alpha", "delta"]], '"delta" is no side of this study'),
        ([["alpha"]], "a comparison has two sides"),
        ([["alpha", "beta/en"]], "compare two assistants, or one assistant in two languages"),
        ([["alpha", "beta"], ["beta", "alpha"]], "stands twice"),
    ],
)
def test_a_primary_comparison_must_be_one_that_the_study_makes(tmp_path, primary, said):
    study = planned(tmp_path, "alpha", "beta", primary=primary)

    assert said in words(command("check", study, status=2))


def test_replacements_stay_counted_under_a_newer_reader(tmp_path, monkeypatch):
    study, *_ = replace_failures(tmp_path)
    upgrade(monkeypatch, "reading")

    amend(study, rules="current")

    assert report(study)["assistants"][0]["replaced"] == 15


def test_a_bundle_alone_shows_the_changes(tmp_path):
    command("bundle", withdraw(tmp_path)[0], "-o", tmp_path / "s.zip")

    assert DEPENDS in words(command("verify", tmp_path / "s.zip")).partition("Everything that")[0]
