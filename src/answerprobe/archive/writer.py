"""Append to an archive, as its only writer."""

import secrets
import sqlite3
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy.exc import DBAPIError
from sqlmodel import select, text

from answerprobe.archive import schema
from answerprobe.archive.chain import Draft, canonical, commitment, entry_hash, sha256
from answerprobe.archive.reader import Reader
from answerprobe.archive.schema import ENTRIES
from answerprobe.errors import ArchiveError

_HEAD = select(ENTRIES.c.seq, ENTRIES.c.hash).order_by(ENTRIES.c.seq.desc()).limit(1)
_STORE = text(
    "INSERT INTO blobs (hash, data) SELECT :key, :packed "
    "WHERE NOT EXISTS (SELECT 1 FROM blobs WHERE hash = :key)"
)
_ROWS_AT_ONCE = 100


class Writer(Reader):
    """Creates the archive if need be, and holds its lock until the context ends."""

    def __init__(self, path: Path) -> None:
        self._in_transaction = False
        self._lock = FileLock(f"{path.resolve()}.lock", blocking=False, thread_local=False)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise ArchiveError(
                f"Another command is writing to {path}. Try again when it has finished."
            ) from None
        except OSError as error:
            raise ArchiveError(f"{path} could not be written: {error.strerror}.") from None
        try:
            super().__init__(path)
        except BaseException:
            self._unlock()
            raise

    def __exit__(self, *exception: object) -> None:
        # Leaving WAL mode folds the log into the file. If a reader stands in the way, the
        # checkpoint has already done so, and the next writer tidies up.
        with suppress(ArchiveError):
            self._pragma("wal_checkpoint(TRUNCATE)")
            self._pragma("journal_mode = DELETE")
        super().__exit__()
        self._unlock()

    def append(self, drafts: Iterable[Draft]) -> None:
        """Append all of `drafts` or none of them, and return once they are on disk."""
        with self.transaction():
            seq, previous = self._db.execute(_HEAD).first() or (0, None)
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
        with self._translating("written"):
            self._db.exec_driver_sql("BEGIN IMMEDIATE")
            self._in_transaction = True
            try:
                yield
                self._db.exec_driver_sql("COMMIT")
            except BaseException:
                with suppress(DBAPIError):  # after some faults SQLite has rolled back already
                    self._db.exec_driver_sql("ROLLBACK")
                raise
            finally:
                self._in_transaction = False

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
            with self.transaction():
                schema.create(self._db)
        super()._prepare()
        with self._translating("written"):
            # With a log, a reader neither blocks a run nor has to repair a killed one's file.
            self._db.exec_driver_sql("PRAGMA journal_mode = WAL")
            self._db.exec_driver_sql("PRAGMA synchronous = FULL")

    def _unlock(self) -> None:
        # Windows refuses to remove an open file; there, releasing the lock removes it.
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()
        self._lock.release()
