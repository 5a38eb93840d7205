"""Append to an archive, as its only writer."""

import secrets
import sqlite3
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy.exc import DBAPIError
from sqlmodel import select, text

from answerprobe.archive import schema
from answerprobe.archive.chain import Draft, canonical, commitment, entry_hash, sha256
from answerprobe.archive.files import OpenFiles, another_writer, beside, has_log, require_own_log
from answerprobe.archive.reader import Reader
from answerprobe.archive.rescue import readable, save_near, write_lines
from answerprobe.archive.schema import ENTRIES
from answerprobe.errors import ArchiveError
from answerprobe.signals import held_signals, stop_signals

_HEAD = select(ENTRIES.c.seq, ENTRIES.c.hash).order_by(ENTRIES.c.seq.desc()).limit(1)
_STORE = text(
    "INSERT INTO blobs (hash, data) SELECT :key, :packed "
    "WHERE NOT EXISTS (SELECT 1 FROM blobs WHERE hash = :key)"
)
_ROWS_AT_ONCE = 100
_LONGEST_LOG = 4 * 2**20


class Writer(Reader):
    """Creates the archive if need be, and holds its lock until the context ends.

    If the archive is taken away meanwhile, nothing more is appended. The context then ends with an
    ArchiveError that says where this writer's work was saved.
    """

    _files: OpenFiles
    _head: tuple[int, str | None]
    """The number and hash of the newest entry that this writer found or wrote."""

    def __init__(self, path: Path) -> None:
        self._in_transaction = False
        self._unsaved: list[Draft] = []
        self._fault: ArchiveError | None = None
        with ExitStack() as self._held:
            self._held.enter_context(stop_signals())
            try:
                self._held.enter_context(_locked(path))
                _require_fitting_log(path)
                super().__init__(path)
            except OSError as error:
                raise ArchiveError(f"{path} could not be written: {error.strerror}.") from None
            self._held = self._held.pop_all()

    def __exit__(self, *exception: object) -> None:
        with held_signals(), self._held, self._resources:
            if change := self._files.change():
                self._leave_changed(change)
                return
            try:
                if self._fault:
                    raise ArchiveError(f"{self._fault} {self._rescue()[1]}")
            finally:
                # Leaving WAL mode folds the log into the file. If a reader stands in the way,
                # the checkpoint has already done so, and the next writer tidies up.
                with suppress(ArchiveError):
                    self._pragma("wal_checkpoint(TRUNCATE)")
                    self._files.close()
                    self._pragma("journal_mode = DELETE")

    def keep(self, drafts: Sequence[Draft]) -> None:
        """Append what was paid for. If that fails, it is saved elsewhere when the context ends."""
        try:
            if self._fault:
                raise self._fault
            self.append(drafts)
        except ArchiveError as fault:
            self._fault = fault
            self._unsaved += drafts
            raise

    def append(self, drafts: Iterable[Draft]) -> None:
        """Append all of `drafts` or none of them, and return once they are on disk."""
        with self.transaction():
            seq, previous = self._newest()
            drafts = iter(drafts)
            while batch := list(islice(drafts, _ROWS_AT_ONCE)):
                rows, blobs = [], dict[str, bytes]()
                for draft in batch:
                    seq += 1
                    own = {sha256(blob): blob for blob in draft.blobs}
                    blobs |= own
                    rows.append(self._row(draft, sorted(own), seq, previous))
                    previous = rows[-1]["hash"]
                self._store(blobs)
                self._db.execute(ENTRIES.insert(), rows)
                # An earlier release then asks for a newer one, and does not misread these entries.
                if self.format != schema.FORMAT:
                    self.mark_format(schema.FORMAT)

    def adopt(
        self, source: Reader, last: int, withheld: Container[int], omitted: Container[str]
    ) -> None:
        """Fill an empty archive with another's entries, less some payloads and some blobs."""
        with self.transaction():
            for entry in islice(source.entries(), last):
                (row,) = source.rows(ENTRIES.select().where(ENTRIES.c.seq == entry.seq))
                gone = dict.fromkeys(("salt", "payload")) if entry.seq in withheld else {}
                self._db.execute(ENTRIES.insert(), row._asdict() | gone)
                blobs = () if gone else entry.blobs
                self._store(
                    {hash: None if hash in omitted else source.blob(hash) for hash in blobs}
                )

    def mark_format(self, format: int) -> None:
        self._pragma(f"user_version = {format}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all that is appended inside, or nothing. This writer can read it meanwhile."""
        if self._in_transaction:
            yield
            return
        if change := self._files.change():
            raise self._changed(change)
        with self._immediate():
            if self._newest() != self._head:
                raise ArchiveError(f"Another command has written to {self.path} meanwhile.")
            yield
            head = self._newest()
        self._head = head
        # SQLite's own checkpoints could not be told from another program's changes to the file.
        if self._files.log_bytes > _LONGEST_LOG and not self._files.change():
            with suppress(ArchiveError):  # the entries are safe in the log
                self._pragma("wal_checkpoint(PASSIVE)")
            self._files.note_checkpoint()

    @contextmanager
    def _immediate(self) -> Iterator[None]:
        with self._translating("written"):
            try:
                self._db.exec_driver_sql("BEGIN IMMEDIATE")
                self._in_transaction = True
                yield
                self._db.exec_driver_sql("COMMIT")
            except BaseException:
                with suppress(DBAPIError):  # after some faults SQLite has rolled back already
                    self._db.exec_driver_sql("ROLLBACK")
                raise
            finally:
                self._in_transaction = False

    def _newest(self) -> tuple[int, str | None]:
        return next(((seq, hash) for seq, hash in self.rows(_HEAD)), (0, None))

    def _changed(self, change: str) -> ArchiveError:
        return ArchiveError(f"{self.path} {change} while this command was writing to it.")

    def _leave_changed(self, change: str) -> None:
        has_work = bool(self._unsaved) or self._head != self._first_head
        saved, advice = self._rescue() if has_work else (None, "")
        if not self._files.is_overwritten():
            with suppress(ArchiveError):  # a file that was only moved is then whole
                self._pragma("wal_checkpoint(TRUNCATE)")
        if saved or not self._files.log_bytes:
            self._files.discard_log()
        if has_work:
            raise ArchiveError(f"{self._changed(change)} {advice}")

    def _rescue(self) -> tuple[Path | None, str]:
        """Save the entries as this writer knows them. Return the file, and words for the user."""
        first, last = self._first_head[0] + 1, self._head[0]

        def as_archive(target: Path) -> None:
            with Writer(target) as copy:
                copy.adopt(self, last, (), self.omitted)
                if copy._head != self._head:
                    raise self.damaged("its entries are not this writer's")
                copy.append(self._unsaved)

        def as_lines(target: Path) -> None:
            write_lines(chain(readable(self, range(first, last + 1)), self._unsaved), target)

        if saved := save_near(self._files.path, ".sqlite", as_archive):
            return saved, (
                f"The archive as this command had it, with all its results, is saved as {saved}. "
                "To go on from there, put that file in the archive's place."
            )
        if saved := save_near(self._files.path, ".jsonl", as_lines):
            return saved, (
                "No whole copy could be made. The results in hand, and those of this command that "
                f"could still be read, are saved as text in {saved}."
            )
        return None, "The results in hand could not be saved in any other folder either."

    def _row(
        self, draft: Draft, blobs: list[str], seq: int, previous: str | None
    ) -> dict[str, Any]:
        payload = canonical(draft.payload | {"blobs": blobs} if blobs else draft.payload)
        salt = secrets.token_hex(16)
        header: dict[str, Any] = {
            "kind": draft.kind,
            "time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
            "previous": previous,
            "commitment": commitment(salt, payload),
        }
        return header | {"seq": seq, "hash": entry_hash(**header), "salt": salt, "payload": payload}

    def _store(self, blobs: Mapping[str, bytes | None]) -> None:
        if rows := [
            {"key": key, "packed": None if blob is None else zlib.compress(blob)}
            for key, blob in blobs.items()
        ]:
            self._db.execute(_STORE, rows)

    def _open(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, timeout=30, check_same_thread=False)

    def _prepare(self) -> None:
        if self._pragma("page_count") == 0:
            with self._immediate():
                schema.create(self._db)
        super()._prepare()
        with self._translating("written"):
            # With a log, a reader neither blocks a run nor has to repair a killed one's file.
            self._db.exec_driver_sql("PRAGMA journal_mode = WAL")
            self._db.exec_driver_sql("PRAGMA synchronous = FULL")
            self._db.exec_driver_sql("PRAGMA wal_autocheckpoint = 0")
            self._db.exec_driver_sql(f"PRAGMA journal_size_limit = {_LONGEST_LOG}")
        self._head = self._first_head = self._newest()
        self._files = OpenFiles(self.path)
        self._resources.callback(self._files.close)


@contextmanager
def _locked(archive: Path) -> Iterator[None]:
    path = beside(archive, ".lock")
    lock = FileLock(path, blocking=False, thread_local=False)
    archive.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock.acquire()
    except Timeout:
        raise another_writer(archive) from None
    try:
        yield
    finally:
        # Windows refuses to remove an open file; there, releasing the lock removes it.
        with suppress(OSError):
            path.unlink()
        lock.release()


def _require_fitting_log(archive: Path) -> None:
    """A writer folds the log in for good, so one that was left is first tried read-only."""
    require_own_log(archive)
    if has_log(archive):
        with Reader(archive) as left:
            left.require_sound()
