"""Look into an archive, and damage one, with nothing but SQLite."""

import hashlib
import json
import re
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing, contextmanager
from zipfile import ZIP_DEFLATED, ZipFile

from support.studies import ROOT

CHECKER = ROOT / "src/answerprobe/lifecycle/check_chain.py"


def query(archive, statement, *parameters):
    with closing(sqlite3.connect(archive, uri=True)) as db:
        return db.execute(statement, parameters).fetchall()


def payloads(archive, kind):
    rows = query(archive, "SELECT payload FROM entries WHERE kind = ? ORDER BY seq", kind)
    return [json.loads(payload) for (payload,) in rows]


def everything_in(archive):
    rows = query(archive, "SELECT data FROM blobs WHERE data IS NOT NULL")
    blobs = (zlib.decompress(data) for (data,) in rows)
    return archive.read_bytes() + b"".join(blobs)


@contextmanager
def unguarded(archive):
    with closing(sqlite3.connect(archive)) as db, db:
        for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='trigger'").fetchall():
            db.execute(f"DROP TRIGGER {name}")
        yield db


def forge(archive, kind, old, new):
    """Change the payloads of one kind, and then hash the whole chain anew, as a cheat would."""

    def digest(text):
        return "sha256:" + hashlib.sha256(text.encode()).hexdigest()

    with unguarded(archive) as db:
        change = "UPDATE entries SET payload = replace(payload, ?1, ?2) WHERE kind = ?3"
        assert db.execute(change + " AND instr(payload, ?1)", (old, new, kind)).rowcount
        previous = None
        rows = db.execute("SELECT seq, kind, time, salt, payload FROM entries").fetchall()
        for seq, entry_kind, time, salt, payload in rows:
            if payload is None:  # withheld, so its commitment stays
                (previous,) = db.execute(
                    "SELECT hash FROM entries WHERE seq = ?", (seq,)
                ).fetchone()
                continue
            if entry_kind == "findings":
                payload = re.sub(r'(?<="seal":")[^"]*', previous, payload)
            commitment = digest(salt + payload)
            header = {
                "commitment": commitment,
                "kind": entry_kind,
                "previous": previous,
                "time": time,
            }
            row = previous, commitment, digest(json.dumps(header, separators=(",", ":")))
            columns = "previous = ?, commitment = ?, hash = ?, payload = ?"
            db.execute(f"UPDATE entries SET {columns} WHERE seq = ?", (*row, payload, seq))
            previous = row[-1]


def standalone_check(archive, *seal):
    """Run the checker with no site packages, so that it can use the standard library alone."""
    arguments = [sys.executable, "-I", "-S", CHECKER, archive, *seal]
    return subprocess.run(arguments, capture_output=True, text=True)


def files_of(bundle):
    with ZipFile(bundle) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def repack(bundle, files):
    with ZipFile(bundle, "w", ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
