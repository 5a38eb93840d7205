"""A question study that was begun under rules which the installed release no longer has."""

import csv
import json
import os
import pty
from dataclasses import replace

import pytest
from support.archives import files_of, forge, payloads, repack
from support.provider import chat
from support.releases import EARLIER, rules_read, upgrade
from support.studies import (
    APP,
    ROOT,
    amend,
    archive_of,
    command,
    fact,
    process,
    report,
    table,
    tickets,
    words,
    write_rows,
)

from answerprobe import Study, providers, stats
from answerprobe.lifecycle.versions import RELEASES
from answerprobe.providers.endings import OUTCOMES
from answerprobe.questions.findings import clusters

WHO = ("--name", "a test", "--by", "model")
ANSWERS = ("It costs €14.50.", "It costs €41.50.", "It costs €9. Call +49 40 1234567 to book.")
LATE = {"question": "q3", "text": "It costs €14.50."}


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Three of four questions are answered, one of them rightly."""
    monkeypatch.chdir(tmp_path)
    study = tickets(tmp_path, 4, APP)
    command("import", study, write_rows(study, *ANSWERS))
    return study


@pytest.fixture
def newer_rules(monkeypatch):
    def install():
        upgrade(monkeypatch, "claims")
        rules_read(monkeypatch, "41.50", "14.50")

    return install


def results(study):
    return [row["result"] for row in table(study, "answers")]


def adjudicate(study, number, *options, status=0):
    answer = table(study, "answers")[number]["id"]
    return command("adjudicate", study, answer, *options, *WHO, "--reason", "Seen.", status=status)


def test_an_upgrade_alone_changes_nothing(study, newer_rules):
    before, content = report(study), archive_of(study).read_bytes()
    newer_rules()

    for typed in (["run"], ["check"], ["register"], ["verify"]):
        command(*typed, study)
    assert archive_of(study).read_bytes() == content
    command("score", study)
    command("import", study, write_rows(study, *ANSWERS))

    assert report(study) == before


def test_verify_says_what_todays_rules_make_of_it(study, newer_rules):
    newer_rules()

    drift = Study.load(study).verify().drift
    first_lines = words(command("verify", study)).partition("that was checked holds")[0]

    assert (drift.agreeing["verdicts"], drift.compared["verdicts"]) == (2, 3)
    moved = {each.figure: (each.sealed.value, each.today.value) for each in drift.moves}
    assert moved["app, asked"] == pytest.approx((1 / 3, 2 / 3), abs=1e-6)
    assert "app, invented" not in moved
    assert "2 of 3" in first_lines and "+33.3" in first_lines and EARLIER in first_lines
    command("verify", study, "--strict", status=1)


def test_todays_rules_pass_a_strict_check(study):
    command("verify", study, "--strict")


def test_a_withheld_answer_stays_in_the_figures_that_verify_works_out(study, newer_rules):
    right = table(study, "answers")[0]["id"]
    command("bundle", study, "-o", "b.zip", "--withhold", right, "--reason", "Privacy.")
    newer_rules()

    moves = {each.figure: each.today.value for each in Study.open("b.zip").verify().drift.moves}

    assert moves["app, asked"] == pytest.approx(2 / 3)


def test_a_new_answer_moves_the_study_by_a_dated_amendment(study, newer_rules):
    newer_rules()

    said = command("import", study, write_rows(study, LATE)).stderr

    (dated,) = study.parent.glob("amendments/s/*.toml")
    assert dated.name in said and 'rules = "current"' in dated.read_text()
    found = report(study)
    assert results(study) == ["correct", "correct", "incorrect", "correct"]
    assert (found["rules"]["claims"], found["amendments"][0]["rescored"]) == ("next", 3)
    assert found["as_registered"][0]["asked"]["hits"] == 1
    assert Study.load(study).verify().drift.moves == []


def test_an_amendment_by_file_moves_the_study_too(study, newer_rules):
    newer_rules()

    assert "rule versions" in amend(study, repeats=2).stdout

    assert results(study)[2] == "correct"


@pytest.mark.parametrize(("typed", "status", "amendments"), [(b"n\n", 1, 0), (b"y\n", 0, 1)])
def test_a_terminal_is_asked_before_the_move(study, typed, status, amendments):
    (registration,) = payloads(archive_of(study), "registration")
    archive_of(study).unlink()
    command("register", study)
    forge(archive_of(study), "registration", registration["rules"]["languages"], "other files")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed)

    with process("import", study, write_rows(study, LATE), stdin=terminal, stderr=terminal) as run:
        run.communicate()

    assert run.returncode == status and b"[y/N]" in os.read(keyboard, 10_000)
    found = report(study)
    assert len(found["amendments"]) == found["assistants"][0]["slots"]["observed"] == amendments


@pytest.mark.parametrize(
    ("number", "options", "result"),
    [
        (1, ("--claim", 1, "--verdict", "unverifiable"), "unverifiable"),
        (2, ("--claim", 1, "--verdict", "correct"), "correct"),
        (0, ("--quote", "It costs", "--fact", "f0", "--verdict", "incorrect"), "incorrect"),
        (0, ("--verdict", "refused"), None),
    ],
)
def test_an_adjudication_outlives_a_change_of_rules(study, newer_rules, number, options, result):
    adjudicate(study, number, *options)
    newer_rules()

    command("import", study, write_rows(study, LATE))

    assert results(study)[number] == result
    found = report(study)
    assert [each["applies"] for each in found["adjudications"]] == [True]
    assert found["amendments"][0]["lapsed"] == 0
    command("verify", study)


def test_an_adjudication_follows_its_words_when_the_claims_are_numbered_anew(study, monkeypatch):
    adjudicate(study, 2, "--claim", 2, "--verdict", "no_claim")
    upgrade(monkeypatch, "claims")
    rules_read(monkeypatch, "It costs €9.", "€8 or so, €9")

    command("import", study, write_rows(study, LATE))

    kinds = {row["kind"] for row in table(study, "claims") if row["question"] == "q2"}
    assert kinds == {"money"}


def test_an_adjudication_follows_its_words_when_a_newer_reader_moves_them(study, monkeypatch):
    adjudicate(study, 2, "--claim", 1, "--verdict", "correct")
    upgrade(monkeypatch, "reading")
    read = providers.read

    def with_opening(*arguments, **options):
        reading = read(*arguments, **options)
        return reading.model_copy(update={"text": f"Hello there. {reading.text}"})

    monkeypatch.setattr(providers, "read", with_opening)
    amend(study, rules="current")

    row = table(study, "answers")[2]
    (claim,) = (each for each in table(study, "claims") if each["by"] == "adjudication")
    assert (row["result"], row["text"][claim["start"] : claim["end"]]) == ("correct", "€9")
    command("verify", study)


def test_a_newer_reader_settles_failed_slots_and_replaces_no_answer(tmp_path, monkeypatch):
    study = tickets(tmp_path, 2, APP)
    unread = {"provider": "openai", "status": 200, "response": chat("It is €9.", "new_word").body}
    command("import", study, write_rows(study, unread, unread))
    command("import", study, write_rows(study, "It costs €14.50."))
    upgrade(monkeypatch, "reading")
    monkeypatch.setitem(OUTCOMES, "new_word", "observed")

    amend(study, rules="current")

    assert results(study) == ["correct", "incorrect"]
    command("verify", study)


def test_a_forged_copy_of_an_adjudication_shows(study, newer_rules):
    adjudicate(study, 2, "--claim", 1, "--verdict", "unverifiable")
    newer_rules()
    amend(study, rules="current")
    seq = payloads(archive_of(study), "adjudication")[1]["carried_from"]

    forge(archive_of(study), "adjudication", f'"carried_from":{seq}', '"carried_from":1')

    assert "damaged" in command("verify", study, status=1).stderr


def test_the_same_adjudication_twice_removes_one_claim(study):
    answer = table(study, "answers")[2]["id"]
    adjudicate(study, 2, "--claim", 1, "--verdict", "no_claim")

    adjudicate(study, 2, "--claim", 1, "--verdict", "no_claim", status=2)

    assert [row["kind"] for row in table(study, "claims") if row["id"] == answer] == ["phone"]
    trail = words(command("show", study, answer))
    assert '1 removed by an adjudication: "€9" 2 unverifiable' in trail
    adjudicate(study, 2, "--claim", 1, "--verdict", "incorrect")
    assert results(study)[2] == "incorrect"
    command("verify", study, "--strict")


def filled_sheet(study):
    command("review", study, "--draw", "sheet.csv")
    with study.with_name("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"verdict": "correct"} for row in csv.DictReader(file)]
    with study.with_name("sheet.csv").open("w", encoding="utf-8", newline="") as file:
        sheet = csv.DictWriter(file, rows[0])
        sheet.writeheader()
        sheet.writerows(rows)
    return ("review", study, "--read", "sheet.csv", *WHO)


@pytest.mark.parametrize("read_before", [True, False])
def test_a_review_outlives_a_change_of_rules_and_so_does_its_sheet(study, newer_rules, read_before):
    reading = filled_sheet(study)
    if read_before:
        command(*reading)
    newer_rules()
    amend(study, rules="current")

    command(*reading)

    (review,) = report(study)["reviews"]
    assert (review["agreement"]["hits"], review["agreement"]["total"]) == (2, 3)
    assert len(payloads(archive_of(study), "review")) == 3
    command("verify", study)


def test_a_review_lapses_with_its_fact(study):
    command(*filled_sheet(study))

    amend(study, replace={"facts": [fact(0, value="20 EUR")]})

    assert report(study)["reviews"][0]["outdated"] == 1


@pytest.mark.parametrize("changed", ["claims", "judge", "reading"])
def test_the_judges_paid_replies_outlive_a_change_of_rules(study, provider, monkeypatch, changed):
    provider.answer = chat(json.dumps({"claims": []}))
    adjudicate(study, 2, "--claim", 1, "--verdict", "correct")
    amend(study, judge={"model": "hosted_vllm/judge", "api_base": provider.url})
    command("score", study)
    upgrade(monkeypatch, changed)

    command("import", study, write_rows(study, LATE))

    assert len(provider.requests) == 4
    assert report(study)["assistants"][0]["unscored"] == 0
    assert results(study)[2] == "correct"
    command("verify", study)


@pytest.fixture
def newer_statistics(monkeypatch):
    def install():
        upgrade(monkeypatch, "statistics")
        monkeypatch.setattr(clusters, "rate", lambda *a, **k: replace(stats.rate(*a, **k), low=0.0))

    return install


def test_newer_statistics_give_the_figures_and_verify_says_how_far_they_moved(
    study, newer_statistics
):
    command("bundle", study, "-o", "b.zip")
    sealed = report(study)["assistants"][0]["asked"]["low"]
    newer_statistics()

    drift = Study.open("b.zip").verify().drift

    assert report("b.zip")["assistants"][0]["asked"]["low"] == 0
    assert (drift.moves[0].sealed.low, drift.moves[0].today.low) == (sealed, 0)
    assert drift.releases == [EARLIER]
    command("import", study, write_rows(study, LATE))
    assert report(study)["amendments"] == []


@pytest.mark.parametrize(
    ("old", "new"), [(b'"observed": 3', b'"observed": 4'), (b'"value": 0.333', b'"value": 0.933')]
)
def test_older_statistics_excuse_no_doctored_count_or_sealed_rate(
    study, newer_statistics, old, new
):
    command("bundle", study, "-o", "b.zip")
    files = files_of("b.zip")
    repack("b.zip", files | {"findings.json": files["findings.json"].replace(old, new)})
    newer_statistics()

    assert "does not match" in command("verify", "b.zip", status=1).stderr


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("registration", '"claims":"', '"claims":"0.'),
        ("registration", '"reading":"', '"scoring":"'),
        ("amendment", '"reading":"', '"reading":"0.'),
        ("findings", '"statistics":"', '"statistics":"0.'),
    ],
)
def test_a_version_that_was_never_released_fails(tmp_path, kind, old, new):
    study = tickets(tmp_path, 1, APP)
    command("register", study)
    amend(study, repeats=2)

    forge(archive_of(study), kind, old, new)

    assert "no release" in words(command("verify", archive_of(study), status=1))


def test_the_changelog_names_each_release_that_verify_does():
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")

    assert all(f"| {release.split()[1]} |" in changelog for release in RELEASES)


def test_an_earlier_release_does_not_move_a_study_back(study, monkeypatch):
    with monkeypatch.context() as later:
        upgrade(later, "claims")
        amend(study, rules="current")
    seal = report(study)["seal"]

    said = command("import", study, write_rows(study, LATE), status=2).stderr

    assert "later release" in said and report(study)["seal"] == seal
