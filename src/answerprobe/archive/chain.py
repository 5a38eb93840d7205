"""How entries are hashed, as docs/reference/archive.md specifies. No release may change it."""

import hashlib
import json
from dataclasses import dataclass
from json.encoder import encode_basestring as _quoted
from typing import Any, NamedTuple

WITHHOLDING = "withholding"
"""The kind of entry that declares which payloads a published copy leaves out."""

_ENCODER = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":")
)


@dataclass(frozen=True)
class Draft:
    """An entry yet to be appended, with the blobs that its payload refers to by hash."""

    kind: str
    payload: dict[str, Any]
    blobs: tuple[bytes, ...] = ()


class Entry(NamedTuple):
    seq: int
    kind: str
    time: str
    hash: str
    payload: dict[str, Any] | None
    """When it is withheld, its stand-in. None when it was removed and has none."""
    blobs: tuple[str, ...]
    withheld: bool = False


def canonical(value: object) -> str:
    """Return RFC 8785 JSON for a value with ASCII keys and no floats, as all payloads are."""
    return _ENCODER.encode(value)


def sha256(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def digest(value: object) -> str:
    """Return the hash of a value's canonical JSON."""
    return sha256(canonical(value).encode())


def commitment(salt: str, payload: str) -> str:
    """Bind a payload without revealing it: a short one could be guessed from a plain hash."""
    return sha256((salt + payload).encode())


def entry_hash(*, kind: str, time: str, previous: str | None, commitment: str) -> str:
    """Return the `digest` of these four fields. Spelt out, since every entry read needs it."""
    before = "null" if previous is None else _quoted(previous)
    return sha256(
        f'{{"commitment":{_quoted(commitment)},"kind":{_quoted(kind)},'
        f'"previous":{before},"time":{_quoted(time)}}}'.encode()
    )
