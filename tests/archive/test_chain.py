import hashlib
import json
import shutil
import sqlite3

import pytest
import rfc8785
from support.archives import forge, query, standalone_check, unguarded
from support.provider import RIGHT, WRONG, Provider, chat
from support.studies import KEY, archive_of, assistant, command, report, table, tickets, words

from answerprobe import Study
from answerprobe.archive import Draft, Writer


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    odd = chat('Das "Museum" 🎟\u2028\x7f\x1b 入場料: €14.50.')
    with Provider([RIGHT, WRONG, odd]) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEST_KEY", KEY)
        patch.setenv("no_proxy", "*")
        study = tickets(tmp_path_factory.mktemp("finished"), 3, assistant(server))
        command("run", study)
    return archive_of(study)


@pytest.fixture
def archive(finished, tmp_path):
    return shutil.copy(finished, tmp_path / "copy.sqlite")


def test_a_finished_command_leaves_one_file(finished):
    assert list(finished.parent.iterdir()) == [finished]


def test_verify_says_which_levels_it_checked(archive):
    done = Study.open(archive).verify(report(archive)["seal"])

    assert (done.readings, done.verdicts, done.findings, done.unchecked) == (3, 3, 1, [])


def test_hashes_follow_the_published_format(archive):
    def digest(data):
        return "sha256:" + hashlib.sha256(data).hexdigest()

    previous = None
    for kind, time, hash, salt, payload in query(
        archive, "SELECT kind, time, hash, salt, payload FROM entries ORDER BY seq"
    ):
        canonical = rfc8785.dumps(json.loads(payload, parse_float=pytest.fail))
        header = {"kind": kind, "time": time, "previous": previous}
        header["commitment"] = digest(salt.encode() + canonical)
        assert digest(rfc8785.dumps(header)) == hash
        previous = hash
    assert previous == report(archive)["seal"]


@pytest.mark.parametrize("name", ["entries", "blobs"])
@pytest.mark.parametrize(
    "statement",
    ["UPDATE {0} SET hash = 'x'", "DELETE FROM {0}", "REPLACE INTO {0} SELECT * FROM {0} LIMIT 1"],
)
def test_triggers_refuse_every_change(archive, name, statement):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        query(archive, statement.format(name))


def test_reading_never_writes(archive):
    before = archive.read_bytes()
    archive.chmod(0o444)

    for verb, *rest in (["report"], ["verify"], ["export", "attempts"]):
        command(verb, archive, *rest)

    assert archive.read_bytes() == before
    assert list(archive.parent.iterdir()) == [archive]


def test_the_standalone_checker_accepts_a_real_archive(archive):
    seal = report(archive)["seal"]

    done = standalone_check(archive, seal)

    assert (done.returncode, done.stderr) == (0, "")
    assert f"Newest hash: {seal}" in done.stdout


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        ("UPDATE entries SET payload = payload || ' ' WHERE seq = 4", "entry 4"),
        ("UPDATE entries SET time = '2020-01-01T00:00:00.000000Z' WHERE seq = 1", "entry 1"),
        ("UPDATE entries SET salt = NULL, payload = NULL WHERE seq = 3", "3"),
        ("UPDATE entries SET seq = 99 WHERE seq = 5", "entry 5"),
        ("DELETE FROM entries WHERE seq = 6", "entry 6"),
        ("DELETE FROM entries WHERE seq = (SELECT max(seq) FROM entries)", "seal"),
        ("DELETE FROM blobs WHERE rowid = 4", "missing"),
        ("UPDATE blobs SET data = (SELECT data FROM blobs) WHERE rowid = 5", "was changed"),
        ("INSERT INTO blobs SELECT 'sha256:0', data FROM blobs LIMIT 1", "blob"),
        ("CREATE TABLE notes (text)", "table"),
        ("CREATE INDEX shortcut ON entries (seq, payload)", "index"),
    ],
)
def test_both_checkers_name_the_damage(archive, damage, named):
    seal = report(archive)["seal"]
    with unguarded(archive) as db:
        db.execute(damage)

    assert named in command("verify", archive, "--seal", seal, status=1).stderr
    done = standalone_check(archive, seal)
    assert done.returncode == 1
    assert named in done.stderr


@pytest.mark.parametrize(
    ("kind", "old", "new", "named"),
    [
        ("findings", '"hits":1', '"hits":3', "does not follow from the verdicts"),
        ("verdicts", '"incorrect"', '"correct"', "does not follow from the answer"),
        ("reading", "€9", "€14.50", "does not follow from the raw bytes"),
    ],
)
def test_a_forged_figure_shows_even_in_a_whole_chain(archive, kind, old, new, named):
    forge(archive, kind, old, new)

    assert standalone_check(archive).returncode == 0
    assert named in command("verify", archive, status=1).stderr


def test_a_rebuilt_chain_fails_against_the_published_seal(archive):
    seal = report(archive)["seal"]
    forge(archive, "run", '"attempts":5', '"attempts":4')

    command("verify", archive)
    assert "No entry" in command("verify", archive, "--seal", seal, status=1).stderr


def test_an_earlier_seal_holds_and_what_came_after_is_said(archive):
    said = command("verify", archive, "--seal", report(archive)["registration_seal"]).stdout

    assert "earlier seal" in said
    assert "3 attempt," in " ".join(said.split())


def test_a_newer_foreign_or_cut_file_gets_a_message(archive, tmp_path):
    foreign, cut = tmp_path / "foreign.sqlite", tmp_path / "cut.sqlite"
    query(foreign, "CREATE TABLE people (name)")
    cut.write_bytes(archive.read_bytes()[:9000])
    query(archive, "PRAGMA user_version = 99")

    assert "Install a newer release" in command("verify", archive, status=2).stderr
    assert "not an answerprobe archive" in command("verify", foreign, status=2).stderr
    assert "cut.sqlite could not be read" in command("verify", cut, status=1).stderr


def test_looking_up_an_answer_or_resuming_reads_no_other_body(finished, tmp_path):
    study = shutil.copytree(finished.parents[1], tmp_path / "copy") / "s.toml"
    wanted, *others = table(study, "attempts")
    with unguarded(archive_of(study)) as db:
        for other in others:
            db.execute("UPDATE blobs SET data = x'00' WHERE hash = ?", other["responses"])

    command("show", study, wanted["id"])
    command("run", study)

    assert "was changed" in command("verify", study, status=1).stderr


def test_a_copy_without_its_log_is_said_to_be_one(archive, tmp_path, caplog):
    with Writer(archive) as writer:
        writer.append([Draft("import", {"rows": 0})])
        alone = shutil.copy(archive, tmp_path / "alone.sqlite")

    for _ in range(2):  # reading leaves an empty log
        said = words(command("verify", alone, "--strict", status=1))
        assert "may lack its newest entries" in said.partition("NOT CHECKED")[2]
    assert caplog.text.count("may lack its newest entries") == 1
    assert "may be missing" in standalone_check(alone).stdout
    assert "may be missing" not in standalone_check(archive).stdout
