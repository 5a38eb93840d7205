"""Take evidence in, and work out the hash that may be published for it."""

import hashlib
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

from answerprobe.errors import InputError
from answerprobe.lifecycle.entries import Payload
from answerprobe.shopping.audit.entries import Listed, OfAttempt, Original
from answerprobe.shopping.audit.plan import EvidenceKind, keyword
from answerprobe.shopping.audit.state import AuditState

Given = tuple[EvidenceKind, Path | str]
"""A file, or text that was typed into the record."""

_VIDEOS = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi")
_STILLS = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".heic", ".tif", ".tiff", ".bmp")
_NOTES = (".txt", ".md")


def kind_of(path: Path) -> EvidenceKind | None:
    """A PDF may be either mail, so its suffix says nothing."""
    suffix = path.suffix.lower()
    if suffix in _VIDEOS + _STILLS:
        return "video" if suffix in _VIDEOS else "still"
    return "note" if suffix in _NOTES else None


def with_kinds(paths: Iterable[Path], kind: str | None) -> list[Given]:
    given: list[Given] = []
    for path in paths:
        own: Any = keyword(kind) or kind_of(path)
        if own not in get_args(EvidenceKind):
            kinds = ", ".join(get_args(EvidenceKind))
            raise InputError(f"{path}: its kind of evidence must be given, as one of {kinds}.")
        given.append((own, path))
    return given


def file_fault(path: Path, kind: EvidenceKind) -> str | None:
    try:
        if not path.is_file():
            return f"{path} is {'not a file' if path.exists() else 'not there'}"
        if not path.stat().st_size:
            return f"{path} is empty"
    except OSError as error:
        return f"{path} cannot be read: {error.strerror}"
    other = path.suffix.lower() in (*_STILLS, *_NOTES, ".pdf")
    return f"{path} is no video" if kind == "video" and other else None


def evidence_entries(state: AuditState, to: OfAttempt, given: Iterable[Given]) -> Iterator[Payload]:
    """Keep each file, and yield its entries unless the attempt has it already."""
    held = {
        (listed.kind, state.originals[id].file.hash)
        for id, listed in state.exhibits.items()
        if (listed.slot, listed.attempt) == (to.slot, to.attempt)
    }
    number = len(state.exhibits)
    for kind, source in given:
        if isinstance(source, str):
            file, name = state.evidence.add_bytes(f"{source}\n".encode(), ".txt"), None
        elif fault := file_fault(source, kind):
            raise InputError(f"{fault}.")
        else:
            file, name = state.evidence.add(source), source.name.encode(errors="replace").decode()
        if (kind, file.hash) in held:
            continue
        held.add((kind, file.hash))
        number += 1
        # Whatever is not known to be a picture, a video or a PDF may be short enough to guess.
        plain = file.suffix in (*_VIDEOS, *_STILLS, ".pdf")
        salt = None if plain else secrets.token_hex(16)
        yield (original := Original(id=f"e{number}", file=file, name=name, salt=salt))
        about = {"id": original.id, "kind": kind, "hash": published_hash(state, original)}
        yield Listed(slot=to.slot, attempt=to.attempt, salted=not plain, **about)


def published_hash(state: AuditState, original: Original) -> str:
    if original.salt is None:
        return original.file.hash
    digest = hashlib.sha256(original.salt.encode())
    for chunk in state.evidence.chunks(original.file):
        digest.update(chunk)
    return f"sha256:{digest.hexdigest()}"
