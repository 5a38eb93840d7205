"""The files behind an open archive: whether its path still leads to them, and whose its log is."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from answerprobe.archive.packed import starts_with
from answerprobe.errors import ArchiveError

LOG_ADVICE = (
    "The -wal file holds the newest entries of the earlier file: put that file back to keep them, "
    "or move the -wal file away to go on without them."
)

_written: set[Path] = set()
"""The archives that this process has open for writing."""


def beside(archive: Path, ending: str) -> Path:
    return Path(f"{archive.resolve()}{ending}")


def has_log(archive: Path) -> bool:
    with suppress(OSError):
        return beside(archive, "-wal").stat().st_size > 0
    return False


def require_own_log(archive: Path) -> None:
    """SQLite would lay any log over the file, also that of the file which a backup replaced."""
    # Closing a file drops every lock that the process has on it, so a writer's is not opened.
    if archive.resolve() in _written:
        return
    # The second look is for a writer that has just finished.
    if has_log(archive) and not _expects_log(archive) and has_log(archive):
        raise ArchiveError(
            f"{beside(archive, '-wal')} does not belong to {archive}, which was replaced or "
            f"removed after a command had begun to write. Nothing was changed. {LOG_ADVICE}"
        )


def is_archive(path: Path) -> bool:
    """Tell an SQLite file from a study file."""
    return starts_with(path, b"SQLite format 3\0")


def lacks_log(archive: Path) -> bool:
    """Whether a writer had not finished with the file, and neither its log nor its lock is here."""
    if archive.resolve() in _written or has_log(archive) or beside(archive, ".lock").exists():
        return False
    return is_archive(archive) and _expects_log(archive)


def lost_log_notice(archive: Path) -> str:
    return (
        f"{archive} may lack its newest entries: a command had not finished writing to it, and "
        "its -wal file is not beside it. If it is a copy, copy it again together with that file."
    )


def another_writer(archive: Path) -> ArchiveError:
    return ArchiveError(f"Another command is writing to {archive}. Try again when it has finished.")


class OpenFiles:
    """An archive and its log, as a writer has opened them.

    The log is locked too, so that deleting the lock file lets no second writer in.
    """

    def __init__(self, archive: Path) -> None:
        self.path, self._real = archive.absolute(), archive.resolve()
        self._file = self.path.stat()
        self._paths = {name: beside(archive, name) for name in ("-wal", "-shm")}
        self._shared = {name: _stat(path) for name, path in self._paths.items()}
        self._log = self._paths["-wal"].open("r+b", buffering=0)
        if sys.platform != "win32":  # there, nobody can delete a lock file that is in use
            import fcntl

            try:
                fcntl.flock(self._log, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._log.close()
                raise another_writer(archive) from None
        _written.add(self._real)

    @property
    def log_bytes(self) -> int:
        return os.fstat(self._log.fileno()).st_size

    def change(self) -> str | None:
        """Say what has happened to the files, if the next command would miss new entries."""
        if (now := _stat(self.path)) is None:
            return "was moved or deleted"
        if not os.path.samestat(now, self._file):
            return "was replaced"
        if self.is_overwritten():
            return "was changed by another program"
        return None if self._is_own("-wal") else "lost its -wal file"

    def is_overwritten(self) -> bool:
        now, then = _stat(self.path), self._file
        if now is None or not os.path.samestat(now, then):
            return False
        # A new time alone may be the doing of a network drive or a backup program.
        is_touched = now.st_mtime_ns != then.st_mtime_ns
        return now.st_size != then.st_size or (is_touched and not _expects_log(self.path))

    def note_checkpoint(self) -> None:
        if (now := _stat(self.path)) and os.path.samestat(now, self._file):
            self._file = now

    def discard_log(self) -> None:
        """Keep the log from being laid over the file that now has the archive's name."""
        if self.is_overwritten():  # SQLite takes it for the same file, and would do so on closing
            self._log.truncate(0)
        for name in filter(self._is_own, self._shared):
            with suppress(OSError):
                self._paths[name].unlink()

    def close(self) -> None:
        _written.discard(self._real)
        self._log.close()

    def _is_own(self, name: str) -> bool:
        now, then = _stat(self._paths[name]), self._shared[name]
        return bool(now and then and os.path.samestat(now, then))


def _stat(path: Path) -> os.stat_result | None:
    with suppress(OSError):
        return path.stat()
    return None


def _expects_log(archive: Path) -> bool:
    """SQLite's header says so from a writer's start until it has finished."""
    with suppress(FileNotFoundError), archive.open("rb") as file:
        return file.read(20)[18:] == b"\2\2"
    return False
