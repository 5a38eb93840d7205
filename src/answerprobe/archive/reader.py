"""Read an archive. Nothing here writes, and nothing is returned unless its hash holds."""

import logging
import re
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from pydantic_core import from_json
from sqlalchemy import ColumnElement, Executable, bindparam
from sqlalchemy.exc import DBAPIError
from sqlmodel import func, select, text

from answerprobe.archive import schema
from answerprobe.archive.chain import WITHHOLDING, Entry, canonical, commitment, entry_hash, sha256
from answerprobe.archive.files import (
    LOG_ADVICE,
    beside,
    has_log,
    lacks_log,
    lost_log_notice,
    require_own_log,
)
from answerprobe.archive.packed import is_zip, unpack
from answerprobe.archive.schema import BLOBS, ENTRIES
from answerprobe.errors import ArchiveError, InputError
from answerprobe.progress import tracked
from answerprobe.terminal import escaped

_PAGE = 500
_ENTRY = ENTRIES.select().where(ENTRIES.c.seq == bindparam("seq"))
_LAST = select(func.max(ENTRIES.c.seq))
_ENTRY_SQL = str(_ENTRY)
_BLOB_SQL = str(select(BLOBS.c.data).where(BLOBS.c.hash == bindparam("hash")))
_OMITTED = select(BLOBS.c.hash).where(BLOBS.c.data.is_(None))
_WITHHOLDINGS = ENTRIES.select().where(ENTRIES.c.kind == WITHHOLDING, ENTRIES.c.salt.is_not(None))
_LAYOUT = text(
    "SELECT m.name, m.type, c.name, c.pk, c.hidden FROM sqlite_master m "
    "LEFT JOIN pragma_table_xinfo(m.name) c WHERE m.type != 'trigger'"
)


@cache
def _warn_of_lost_log(path: Path) -> str:
    """Once is enough, though a command may open the archive several times."""
    notice = lost_log_notice(path)
    logging.getLogger("answerprobe").warning("%s", escaped(notice))
    return notice


class Reader:
    """An open archive, alone or in a bundle. Use it as a context manager."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.notice = _warn_of_lost_log(path) if lacks_log(path) else None
        """Says that the file may not be the whole archive."""
        with ExitStack() as self._resources:
            with self._translating("opened"):
                self._db = self._resources.enter_context(schema.connect(self._open))
            self._prepare()
            self._resources = self._resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    @property
    def format(self) -> int:
        return int(self._pragma("user_version"))

    @cached_property
    def omitted(self) -> frozenset[str]:
        """The hashes of the blobs that this copy leaves out."""
        return frozenset(row.hash for row in self.rows(_OMITTED))

    def length(self) -> int:
        """Return the number of the newest entry."""
        return int(self.rows(_LAST)[0][0] or 0)

    def withholds(self) -> bool:
        return bool(self.rows(_WITHHOLDINGS))

    def is_empty(self) -> bool:
        return self.rows(_LAST)[0][0] is None

    def newest(self) -> Entry | None:
        return None if (seq := self.rows(_LAST)[0][0]) is None else self.entry(seq)

    def entries(
        self, after: Entry | None = None, label: str = "Reading entries", exact: bool = False
    ) -> Iterator[Entry]:
        """Yield entries in order, checking that each follows the one before.

        With `exact`, each payload must also be in canonical form.
        """
        if after and [row.hash for row in self.rows(_ENTRY, seq=after.seq)] != [after.hash]:
            raise ArchiveError(f"{self.path} was replaced since this command read it. Try again.")
        total = self.length() - (after.seq if after else 0)
        return iter(tracked(label, self._entries(after, exact), total))

    def entries_naming(self, key: str, start: str, kinds: Collection[str]) -> Iterator[Entry]:
        """Yield each entry of `kinds`, and each whose text under `key` may begin with `start`."""
        # SQLite's GLOB searches twice as fast as its `instr`. A `?` stands for any character.
        pattern = f'*{key}":"{re.sub(r"[^0-9a-z]", "?", start)}*'
        wanted = ENTRIES.c.kind.in_(kinds) | ENTRIES.c.payload.op("GLOB", is_comparison=True)(
            pattern
        )
        return self._entries_where(wanted)

    def entries_of(self, kinds: Collection[str]) -> Iterator[Entry]:
        return self._entries_where(ENTRIES.c.kind.in_(kinds))

    def _entries_where(self, wanted: ColumnElement[bool]) -> Iterator[Entry]:
        """It checks each and its link to the next. The other entries are only counted."""
        found = self.rows(select(ENTRIES.c.seq).where(wanted).order_by(ENTRIES.c.seq))
        ((count, last),) = self.rows(select(func.count(), func.max(ENTRIES.c.seq)))
        if count != last:
            raise self.damaged("entries are missing")
        for (seq,) in found:
            entry = self.entry(seq)
            if any(row.previous != entry.hash for row in self.rows(_ENTRY, seq=seq + 1)):
                raise self.damaged(f"entry {seq + 1} does not follow the entry before it")
            yield entry

    def _entries(self, after: Entry | None, exact: bool) -> Iterator[Entry]:
        seq, previous = (after.seq, after.hash) if after else (0, None)
        page = ENTRIES.select().order_by(ENTRIES.c.seq).limit(_PAGE)
        # Short reads leave a writer free to checkpoint and to close.
        while rows := self.rows(page.where(ENTRIES.c.seq > seq) if seq else page):
            for row in rows:
                number, _, _, follows, _, hash, _, _ = row
                if number != seq + 1:
                    raise self.damaged(f"entry {seq + 1} is missing; entry {number} is next")
                if follows != previous:
                    raise self.damaged(f"entry {number} does not follow the entry before it")
                seq, previous = number, hash
                yield self._checked(row, exact)

    def entry(self, seq: int) -> Entry:
        if row := self._row_by_key(_ENTRY_SQL, seq=seq):
            return self._checked(row)
        raise self.damaged(f"entry {seq} is missing")

    def blob(self, hash: str) -> bytes:
        (packed,) = self._row_by_key(_BLOB_SQL, hash=hash) or (None,)
        if packed is None:
            raise self.damaged(f"blob {hash} is missing")
        unpacker = zlib.decompressobj()
        try:
            data = unpacker.decompress(packed, schema.MAX_BLOB_BYTES)
        except (zlib.error, TypeError):
            data = b""
        if not unpacker.eof or unpacker.unused_data or sha256(data) != hash:
            raise self.damaged(f"blob {hash} was changed")
        return data

    def rows(self, query: Executable, **parameters: object) -> list[Any]:
        with self._translating("read"):
            return list(self._db.execute(query, parameters).all())

    def _row_by_key(self, sql: str, **key: object) -> Any:
        """Scoring looks up each answer, and SQLAlchemy would take most of that time."""
        with self._translating("read"):
            return next(iter(self._db.connection.cursor().execute(sql, key).fetchall()), None)

    def save_as(self, target: Path) -> None:
        with self._translating("copied"):
            self._db.exec_driver_sql("VACUUM INTO ?", (str(target),))

    def damaged(self, fault: str) -> ArchiveError:
        return ArchiveError(f"{self.path} is damaged: {fault}.{self._about_the_log()}")

    def require_sound(self) -> None:
        if (found := self._pragma("integrity_check(1)")) != "ok":
            raise self.damaged(f"SQLite finds a fault in it ({' '.join(found.split())})")

    def _about_the_log(self) -> str:
        if not has_log(self.path):
            return ""
        log = beside(self.path, "-wal")
        return f" If it was restored from a backup, {log} does not belong to it. {LOG_ADVICE}"

    def _open(self) -> sqlite3.Connection:
        if not self.path.is_file():
            raise InputError(f"There is no archive at {self.path}.")
        require_own_log(file := self.path)
        if is_zip(file):
            file = unpack(file, Path(self._resources.enter_context(TemporaryDirectory())))
        uri = file.resolve().as_uri() + "?mode=ro"
        return sqlite3.connect(uri, uri=True, timeout=30, check_same_thread=False)

    def _prepare(self) -> None:
        if self._pragma("application_id") != schema.APPLICATION_ID:
            raise InputError(f"{self.path} is not an answerprobe archive.")
        if not 1 <= self.format <= schema.FORMAT:
            raise InputError(
                f"{self.path} has archive format {self.format}, and this answerprobe reads up to "
                f"format {schema.FORMAT}. Install a newer release."
            )
        # In a stranger's file, a view or a computed column would be a program of theirs, and an
        # index of their own could show one row to a scan and another to a look-up.
        if odd := {tuple(row) for row in self.rows(_LAYOUT)} ^ schema.LAYOUT:
            raise self.damaged(
                f"its {min(f'{t} {n}' for n, t, *_ in odd)} is not as the format defines it"
            )

    @cached_property
    def _stand_ins(self) -> dict[int, dict[str, Any]]:
        stand_ins: dict[int, dict[str, Any]] = {}
        for row in self.rows(_WITHHOLDINGS):
            listed = self._checked(row).payload or {}
            try:
                pairs = zip(listed["entries"], listed["stand_ins"], strict=True)
                stand_ins |= {seq: dict(each) for seq, each in pairs}
            except (LookupError, TypeError, ValueError):
                raise self.damaged(f"entry {row.seq} is malformed") from None
        return stand_ins

    def _pragma(self, statement: str) -> Any:
        with self._translating("read"):
            result = self._db.exec_driver_sql(f"PRAGMA {statement}")
            return result.scalar() if result.returns_rows else None

    def _checked(self, row: Any, exact: bool = False) -> Entry:
        seq, kind, time, previous, committed, hash, salt, written = row
        try:
            datetime.fromisoformat(time)
            if entry_hash(kind=kind, time=time, previous=previous, commitment=committed) != hash:
                raise self.damaged(f"the kind, time or hash of entry {seq} was changed")
            if salt is None and written is None:
                stand_in = self._stand_ins.get(seq)
                return Entry(
                    seq=seq,
                    kind=kind,
                    time=time,
                    hash=hash,
                    payload=stand_in,
                    blobs=(),
                    withheld=True,
                )
            if commitment(salt, written) != committed:
                raise self.damaged(f"the payload of entry {seq} ({kind}) was changed")
            payload = from_json(written)
            # Spelt otherwise, an entry could hide from `entries_naming`.
            if exact and canonical(payload) != written:
                raise self.damaged(f"the payload of entry {seq} ({kind}) is not in canonical form")
            blobs = tuple(map(str, payload.pop("blobs", ())))
        except (TypeError, ValueError, AttributeError, RecursionError):
            raise self.damaged(f"entry {seq} is malformed") from None
        return Entry(seq, kind, time, hash, payload, blobs)

    @contextmanager
    def _translating(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            if (code := getattr(cause, "sqlite_errorcode", None)) == sqlite3.SQLITE_NOTADB:
                raise InputError(f"{self.path} is not an answerprobe archive.") from None
            hint = self._about_the_log() if code == sqlite3.SQLITE_CORRUPT else ""
            raise ArchiveError(f"{self.path} could not be {verb}: {cause}.{hint}") from None
        except (UnicodeError, OverflowError):
            raise self.damaged("it holds a name or a number that no archive has") from None
