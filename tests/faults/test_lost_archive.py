"""The archive is taken away, or written to by another, while paid calls are in flight."""

import json
import re
import shutil
import sys
import threading
from pathlib import Path

import pytest
from support.archives import query
from support.provider import RIGHT
from support.studies import (
    APP,
    amend,
    archive_of,
    assistant,
    command,
    outcomes,
    tickets,
    write_rows,
)

from answerprobe import ArchiveError
from answerprobe.archive import Draft, Reader, Writer

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="open files cannot be moved there")


@pytest.fixture
def study(tmp_path, provider, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = tickets(tmp_path / "study", 10, assistant(provider), concurrency=2)
    command("register", study)
    shutil.copy(archive_of(study), "backup")
    return study


def run_with(mishap, study, provider):
    """Let `mishap` happen with two answers archived and two in flight. Return the saved file."""
    both = threading.Barrier(2, lambda: mishap(archive_of(study)), timeout=60)

    def answer(request):
        if request in provider.requests[2:4]:
            both.wait()
        return RIGHT

    provider.answer = answer
    said = command("run", study, status=1).stderr
    assert len(provider.requests) == 4
    return Path(re.search(r"saved as (\S+)\.\s", said)[1])


def to_another_disk(archive):
    shutil.copytree(archive.parent, "elsewhere")
    shutil.rmtree(archive.parent)


def foreign_entry(archive):
    """Append as a writer would that no lock keeps out, such as one on another machine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fcntl.flock", lambda *_: None)
        archive.with_suffix(".sqlite.lock").unlink()
        with Writer(archive) as other:
            other.append([Draft("import", {"rows": 0})])


@pytest.mark.parametrize(
    "mishap",
    [
        pytest.param(lambda archive: Path("backup").replace(archive), id="replaced"),
        pytest.param(lambda archive: shutil.copy("backup", archive), id="copied over"),
        pytest.param(Path.unlink, id="deleted"),
        pytest.param(lambda archive: Path(f"{archive}-wal").unlink(), id="log deleted"),
        pytest.param(lambda archive: archive.parent.rename("elsewhere"), id="moved"),
        to_another_disk,
        foreign_entry,
    ],
)
def test_calls_stop_and_the_study_goes_on_from_the_rescued_archive(study, provider, mishap):
    rescued = run_with(mishap, study, provider)

    for again in ("run", "check"):
        assert f"{rescued} was rescued" in command(again, study, status=1).stderr
    for left in Path().glob("**/s.sqlite"):
        command("verify", left)
    archive_of(study).parent.mkdir(exist_ok=True)
    rescued.replace(archive_of(study))
    assert outcomes(study) == {"observed": 4, "not_run": 6}
    command("run", study)
    assert len(provider.requests) == 10
    command("verify", study)


def test_nothing_is_written_until_a_rescued_archive_is_taken_in_or_set_aside(study, provider):
    rescued = run_with(lambda archive: Path("backup").replace(archive), study, provider)
    before = archive_of(study).read_bytes()

    for words in (["register"], ["score"], ["import", write_rows(study)]):
        said = command(words[0], study, *words[1:], status=1).stderr
        assert "put it in the archive's place" in said
    amend(study, 1, repeats=2)
    assert archive_of(study).read_bytes() == before and outcomes(study) == {"not_run": 10}

    aside = rescued.rename("aside")
    command("run", study)
    aside.rename(rescued)
    assert "Each has entries that the other lacks" in command("run", study, status=1).stderr
    shutil.copy(rescued, archive_of(study))
    command("run", study)
    command("check", study)


def test_a_rescue_in_another_folder_stops_its_own_study_alone(study, provider, tmp_path):
    run_with(to_another_disk, study, provider)

    assert "was rescued" in command("run", study, "--pilot", 1, status=1).stderr
    assert not archive_of(study).parent.exists()
    command("register", tickets(tmp_path / "namesake", 1, APP))


def test_when_entries_are_overwritten_the_rest_is_saved_and_the_backup_is_left_whole(study):
    archive, backup = archive_of(study), Path("backup").read_bytes()
    command("run", study)

    with pytest.raises(ArchiveError, match="saved as text"), Writer(archive) as writer:
        archive.write_bytes(backup)
        writer.keep([Draft("attempt", {"slot": "s"}, ("€14.50".encode(),))])

    assert archive.read_bytes() == backup
    command("verify", study)
    (saved,) = archive.parent.glob("s.rescued-*")
    assert list(json.loads(saved.read_text())["blobs"].values()) == ["€14.50"]


def test_an_archive_that_goes_after_the_last_entry_is_missed(study):
    with (
        pytest.raises(ArchiveError, match="moved or deleted"),
        Writer(archive_of(study)) as archive,
    ):
        archive.append([Draft("import", {"rows": 0})])
        archive.path.unlink()

    (rescued,) = archive.path.parent.iterdir()
    assert query(rescued, "SELECT kind FROM entries") == [("registration",), ("import",)]


def test_an_archive_that_is_replaced_between_reading_and_writing_is_noticed(study):
    with Writer(archive_of(study)) as archive:
        archive.append([Draft("import", {"rows": 0})])
        last = archive.entry(2)

    with pytest.raises(ArchiveError, match="was replaced"), Reader(Path("backup")) as older:
        older.entries(after=last)


@pytest.mark.parametrize("backup", ["finished", "in mid-run", "none"])
def test_a_log_that_is_not_the_archives_is_named_and_nothing_is_changed(tmp_path, backup):
    study = tickets(tmp_path, 40, APP)
    archive, log = archive_of(study), Path(f"{archive_of(study)}-wal")
    command("register", study)
    if backup == "in mid-run":
        query(archive, "PRAGMA journal_mode = WAL")
    older = archive.read_bytes()
    command("import", study, write_rows(study, *["It costs €14.50."] * 40))
    with Writer(archive) as killed:
        killed.append([Draft("import", {"rows": 0})] * 30)
        left = log.read_bytes()
    archive.unlink() if backup == "none" else archive.write_bytes(older)
    log.write_bytes(left)

    assert "s.sqlite-wal" in command("run", study, status=1).stderr
    with pytest.raises(ArchiveError, match=r"s\.sqlite-wal"):
        Writer(archive)

    assert log.read_bytes() == left
    assert not archive.exists() if backup == "none" else archive.read_bytes() == older
    log.unlink()
    command("run", study)
