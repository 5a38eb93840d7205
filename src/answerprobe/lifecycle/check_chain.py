"""Check the chain of an answerprobe archive with Python's standard library alone.

Usage: python check_chain.py ARCHIVE [SEAL]

It shares no code with answerprobe, so that you can trust it after reading this one page.
"""

import hashlib
import json
import sqlite3
import sys
import zlib
from pathlib import Path


def sha256(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"DOES NOT HOLD: {fault}")


def check(path: str, seal: str | None = None) -> None:
    log = Path(f"{Path(path).resolve()}-wal")
    has_log = log.is_file() and log.stat().st_size > 0
    db = sqlite3.connect(Path(path).resolve().as_uri() + "?mode=ro", uri=True)
    require(db.execute("PRAGMA user_version").fetchone() in [(1,), (2,)], "the format is unknown")
    parts = db.execute("SELECT name, type FROM sqlite_master WHERE type != 'trigger'")
    known = [("blobs", "table"), ("entries", "table"), ("sqlite_autoindex_blobs_1", "index")]
    require(sorted(parts) == known, "it has other tables or indexes than the format defines")
    require(db.execute("PRAGMA integrity_check").fetchone() == ("ok",), "SQLite finds a fault")

    hashes: list[str] = []
    named_blobs, omissible, withheld, declared = set[str](), set[str](), set[int](), set[int]()
    columns = "seq, kind, time, previous, commitment, hash, salt, payload"
    for row in db.execute(f"SELECT {columns} FROM entries ORDER BY seq"):
        seq, kind, time, previous, commitment, hash, salt, payload = row
        require(seq == len(hashes) + 1, f"entry {len(hashes) + 1} is missing")
        require(previous == (hashes[-1] if hashes else None), f"entry {seq} is out of place")
        header = {"commitment": commitment, "kind": kind, "previous": previous, "time": time}
        canonical = json.dumps(header, ensure_ascii=False, separators=(",", ":"))
        require(sha256(canonical.encode()) == hash, f"the header of entry {seq} was changed")
        hashes.append(hash)
        if salt is None and payload is None:
            withheld.add(seq)
            continue
        require(sha256((salt + payload).encode()) == commitment, f"entry {seq} was changed")
        content = json.loads(payload)
        named_blobs.update(content.get("blobs", []))
        if kind in ("registration", "amendment"):
            omissible.update(file["blob"] for file in content["files"])
        elif kind in ("page", "page_reading"):
            omissible.update(content.get("blobs", []))
        elif kind == "judge_attempt" and content.get("about", "").startswith("page "):
            omissible.update(each.get("request") for each in content["exchanges"])
        declared.update(content["entries"] if kind == "withholding" else [])
    require(hashes, "there are no entries")
    require(withheld <= declared, f"payloads were removed: entries {sorted(withheld - declared)}")

    for hash, data in db.execute("SELECT hash, data FROM blobs"):
        if data is None:
            require(hash in omissible, f"blob {hash} was removed")
        else:
            unpacker = zlib.decompressobj()
            whole = sha256(unpacker.decompress(data, 2**28)) == hash and unpacker.eof
            require(whole and not unpacker.unused_data, f"blob {hash!r} was changed")
        require(hash in named_blobs, f"blob {hash} belongs to no entry")
        named_blobs.remove(hash)
    require(not named_blobs, f"{len(named_blobs)} blobs are missing")

    require(seal is None or seal in hashes, f"no entry has the seal {seal}")
    print(f"The chain holds: {len(hashes)} entries, {len(withheld)} of them withheld.")
    (left_out,) = db.execute("SELECT count(*) FROM blobs WHERE data IS NULL").fetchone()
    print(f"The author's files and fetched pages that are left out: {left_out}")
    print(f"Newest hash: {hashes[-1]}")
    if db.execute("PRAGMA journal_mode").fetchone() == ("wal",) and not has_log:
        print("Newer entries may be missing: a writer had not finished, and no -wal file has them.")
    if seal:
        print(f"The given seal is that of entry {hashes.index(seal) + 1}.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        check(*sys.argv[1:])
    except (sqlite3.Error, zlib.error, TypeError, ValueError, LookupError, AttributeError) as error:
        require(False, f"the file is damaged or is no archive ({error})")
