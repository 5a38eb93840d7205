"""The shortcuts that large archives need give what the long way gives."""

import json
import pickle
import shutil

import pytest
from support.archives import files_of, forge, unguarded
from support.studies import (
    APP,
    amend,
    archive_of,
    command,
    edit,
    fact,
    report,
    table,
    tickets,
    write_rows,
)

from answerprobe import Study, progress
from answerprobe.archive import Reader, integrity
from answerprobe.archive.chain import commitment, digest
from answerprobe.questions.collect import importing
from answerprobe.questions.findings import cache
from answerprobe.questions.review.trail import trail_text
from answerprobe.questions.scoring import workers
from answerprobe.questions.state.study import QuestionState

ANSWERS = [f"An adult ticket costs €{number}.50." for number in range(10, 17)]


@pytest.fixture
def study(tmp_path):
    study = tickets(tmp_path, len(ANSWERS), APP)
    command("import", study, write_rows(study, *ANSWERS))
    return study


def adjudicate(study):
    by = ["--name", "A. Reader", "--by", "person", "--reason", "It is the summer price."]
    first = table(study, "answers")[0]["id"]
    command("adjudicate", study, first, "--claim", 1, "--verdict", "correct", *by)
    return first


def change_the_plan(study):
    adjudicate(study)
    amend(study, replace={"facts": [fact(1, value="11.50 EUR")]}, withdraw={"questions": ["q2"]})


def add_a_round(study):
    later = [{"text": text, "collected_at": "2026-02-02T10:00:00Z"} for text in ANSWERS[::-1]]
    command("import", study, write_rows(study, *later), "--new-round")


@pytest.mark.parametrize(
    "steps", [[change_the_plan], [adjudicate, add_a_round], [add_a_round, change_the_plan]]
)
def test_show_gives_the_trail_that_a_whole_replay_gives(study, steps):
    for step in steps:
        step(study)

    with Reader(archive_of(study)) as archive:
        whole = QuestionState(archive).catch_up()
        trails = {id: trail_text(whole, id) for id in whole.ever_planned()}

    assert len(trails) >= len(ANSWERS)
    assert {id: command("show", study, id[:8].upper()).stdout for id in trails} == trails


def test_show_notices_a_removed_adjudication(study):
    first = adjudicate(study)
    with unguarded(archive_of(study)) as db:
        db.execute("DELETE FROM entries WHERE kind = 'adjudication'")

    assert "damaged" in command("show", study, first, status=1).stderr


def test_an_entry_that_is_spelt_to_hide_from_show_fails_verify(study):
    adjudicate(study)
    with unguarded(archive_of(study)) as db:
        db.execute("DELETE FROM entries WHERE seq = (SELECT max(seq) FROM entries)")
        newest = "SELECT seq, kind, time, previous, salt, payload FROM entries ORDER BY seq DESC"
        seq, kind, time, previous, salt, payload = db.execute(newest).fetchone()
        spaced = json.dumps(json.loads(payload))
        bound = commitment(salt, spaced)
        hash = digest({"commitment": bound, "kind": kind, "previous": previous, "time": time})
        change = "UPDATE entries SET payload = ?, commitment = ?, hash = ? WHERE seq = ?"
        db.execute(change, (spaced, bound, hash, seq))

    assert kind == "adjudication"
    assert "not in canonical form" in command("verify", study, status=1).stderr


def test_verify_on_several_cores_finds_a_forged_verdict_wherever_it_stands(study, monkeypatch):
    monkeypatch.setattr(workers, "_LEAST_SHARED", 1)
    monkeypatch.setattr(workers, "_MOST_WORKERS", 1)
    monkeypatch.setattr(workers, "_BATCH", 2)

    for price in ("10.50", "16.50"):  # one in a worker's batch, and one that is left over
        copy = shutil.copy(archive_of(study), study.with_name(f"{price}.sqlite"))
        forge(copy, "verdicts", f'"value":"{price} EUR"', '"value":"1 EUR"')
        assert "does not follow from the answer" in command("verify", copy, status=1).stderr


def test_a_chain_that_is_checked_on_another_core_holds_or_fails_verify(study, monkeypatch):
    seal = report(study)["seal"]
    monkeypatch.setattr(integrity, "_LEAST_APART", 1)

    assert "24 entries" in command("verify", study, "--seal", seal).stdout
    with unguarded(archive_of(study)) as db:
        db.execute("INSERT INTO blobs VALUES ('sha256:0', x'00')")
    assert "belongs to no entry" in command("verify", study, status=1).stderr


def test_rows_that_wait_on_disk_are_archived_as_they_came(tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_BYTES_IN_MEMORY", 60)
    study = tickets(tmp_path, len(ANSWERS), APP)

    command("import", study, write_rows(study, *ANSWERS))

    assert [row["text"] for row in table(study, "answers")] == ANSWERS


def test_verify_tells_its_progress_outside_a_terminal(study, monkeypatch):
    monkeypatch.setattr(progress, "_LEAST_SHOWN", 1)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)

    said = command("verify", study).stderr

    assert "Deriving each entry again: 0 of 23" in said


def test_a_report_warns_of_an_edit_to_any_file_and_of_nothing_else(study):
    assert command("report", study).stderr == ""
    edit(study.with_name("facts.toml"), "14.50 EUR", "15 EUR")
    assert "not the files as they are" in command("report", study).stderr


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_LEAST_ENTRIES", 1)
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache/findings"


def test_cached_findings_are_those_of_the_seal_and_can_be_deleted(cache_folder, study):
    def reports():
        options = [["--format", "json"], ["--format", "markdown"], ["--round", 1]]
        return [command("report", study, *each).output for each in options]

    for step in (add_a_round, change_the_plan):
        step(study)
        reports()
        cached = reports()
        shutil.rmtree(cache_folder)
        with pytest.MonkeyPatch.context() as without:
            without.setattr(cache, "_LEAST_ENTRIES", 10**6)
            assert reports() == cached


def test_a_report_reads_the_cache_and_verify_and_bundle_never_do(cache_folder, study):
    (file,) = cache_folder.iterdir()
    file.write_bytes(pickle.dumps(pickle.loads(file.read_bytes()).model_copy(update={"facts": 99})))
    forged = study.with_name("forged.json")

    command("report", study, "-o", forged)
    command("bundle", study, "-o", bundle := study.with_name("s.zip"))

    assert json.loads(forged.read_bytes())["facts"] == 99
    assert json.loads(files_of(bundle)["findings.json"])["facts"] == len(ANSWERS)
    command("verify", study, "--report", forged, status=1)
    file.write_bytes(file.read_bytes()[:100])
    assert Study.load(study).findings().facts == len(ANSWERS)
