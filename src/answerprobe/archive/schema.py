"""The archive's tables, and the triggers that keep them append-only."""

import sqlite3
from collections.abc import Callable
from contextvars import ContextVar

from sqlalchemy import Connection, NullPool
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel, create_engine

FORMAT = 2
"""Format 1 has the same tables. It lacks some kinds of entry, and never leaves a blob out."""
APPLICATION_ID = int.from_bytes(b"anpr")
MAX_BLOB_BYTES = 256 * 2**20


# A registry of our own keeps these tables out of the databases of a script that uses sqlmodel.
class _Row(SQLModel, registry=registry()):
    pass


class _EntryRow(_Row, table=True):
    __tablename__ = "entries"

    seq: int = Field(primary_key=True)
    kind: str
    time: str
    previous: str | None
    commitment: str
    hash: str
    salt: str | None
    payload: str | None


class _BlobRow(_Row, table=True):
    __tablename__ = "blobs"

    hash: str = Field(primary_key=True)
    data: bytes | None
    """None where a published copy leaves the blob out."""


TABLES = _Row.metadata.tables
ENTRIES = TABLES["entries"]
BLOBS = TABLES["blobs"]
LAYOUT = {
    ("sqlite_autoindex_blobs_1", "index", None, None, None),
    *((t.name, "table", c.name, c.primary_key, 0) for t in TABLES.values() for c in t.columns),
}
"""Each index, and each column with whether it is the key and whether it is hidden."""


_opener: ContextVar[Callable[[], sqlite3.Connection]] = ContextVar("opener")
# One engine serves every file, since each new one would compile every statement again.
_ENGINE = create_engine(
    "sqlite://", creator=lambda: _opener.get()(), poolclass=NullPool, isolation_level="AUTOCOMMIT"
)


def connect(opener: Callable[[], sqlite3.Connection]) -> Connection:
    """Connect without implicit transactions: writers say when theirs begin."""
    token = _opener.set(opener)
    try:
        return _ENGINE.connect()
    finally:
        _opener.reset(token)


def create(db: Connection) -> None:
    _Row.metadata.create_all(db)
    refuse = "BEGIN SELECT RAISE(ABORT, 'the archive is append-only'); END"
    for name, table in TABLES.items():
        (key,) = table.primary_key.columns.keys()
        # REPLACE deletes without firing delete triggers, so it is stopped at its insert.
        taken = f"EXISTS (SELECT 1 FROM {name} WHERE {key} = NEW.{key} OR rowid = NEW.rowid)"
        for label, event in {
            "update": f"UPDATE ON {name}",
            "delete": f"DELETE ON {name}",
            "replace": f"INSERT ON {name} WHEN {taken}",
        }.items():
            db.exec_driver_sql(f"CREATE TRIGGER {name}_no_{label} BEFORE {event} {refuse}")
    db.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
    db.exec_driver_sql(f"PRAGMA user_version = {FORMAT}")
