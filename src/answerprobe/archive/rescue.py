"""Save a writer's work in a new file, when its archive cannot take it."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir, mkstemp

from answerprobe.archive.chain import Draft, sha256
from answerprobe.archive.reader import Reader
from answerprobe.errors import ArchiveError


def save_near(archive: Path, suffix: str, write: Callable[[Path], None]) -> Path | None:
    """Write a new file in the first folder that takes it, and return its path."""
    for folder in (lambda: archive.parent, Path.cwd, Path.home, gettempdir):
        with suppress(OSError, ArchiveError, RuntimeError):
            handle, name = mkstemp(suffix, f"{archive.stem}.rescued-", folder())
            os.close(handle)
            try:
                write(Path(name))
            except BaseException:
                for ending in ("", "-wal", "-shm"):
                    Path(name + ending).unlink(missing_ok=True)
                raise
            return Path(name)
    return None


def readable(archive: Reader, entries: range) -> Iterator[Draft]:
    for seq in entries:
        with suppress(ArchiveError):
            entry = archive.entry(seq)
            yield Draft(entry.kind, entry.payload or {}, tuple(map(archive.blob, entry.blobs)))


def write_lines(drafts: Iterable[Draft], target: Path) -> None:
    with target.open("w", encoding="ascii") as file:
        for draft in drafts:
            blobs = {sha256(blob): blob.decode(errors="surrogateescape") for blob in draft.blobs}
            print(json.dumps(vars(draft) | {"blobs": blobs}), file=file)
        file.flush()
        os.fsync(file.fileno())
