"""Save a writer's work in a new file, when its archive cannot take it, and find that file again."""

import glob
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir, mkstemp

from answerprobe.archive.chain import Draft, Entry, sha256
from answerprobe.archive.reader import Reader
from answerprobe.errors import ArchiveError, InputError


def save_near(archive: Path, suffix: str, write: Callable[[Path], None]) -> Path | None:
    """Write a new file in the first folder that takes it, and return its path."""
    for folder, prefix in _places(archive):
        with suppress(OSError, ArchiveError):
            handle, name = mkstemp(suffix, prefix, folder)
            os.close(handle)
            try:
                write(Path(name))
            except BaseException:
                for ending in ("", "-wal", "-shm"):
                    Path(name + ending).unlink(missing_ok=True)
                raise
            return Path(name)
    return None


def require_nothing_rescued(archive: Path) -> None:
    """Refuse to go on without a rescued archive's entries, which would be paid for again."""
    for folder, prefix in _places(archive):
        for rescued in sorted(folder.glob(f"{glob.escape(prefix)}*.sqlite")):
            if advice := _what_to_do(archive, rescued):
                raise ArchiveError(
                    f"{rescued} was rescued from a command that could not write to {archive}. "
                    f"{advice} To go on without it, give it a name without “rescued”."
                )


def _what_to_do(archive: Path, rescued: Path) -> str | None:
    try:
        newest = _newest(rescued)
    except (ArchiveError, InputError) as error:
        return f"It may have results that the archive lacks, but cannot be read: {error}"
    if newest is None or _holds(archive, newest):
        return None
    if (own := _newest(archive)) and not _holds(rescued, own):
        return (
            "Each has entries that the other lacks, and they cannot be merged. To go on from the "
            "rescued one, move the archive away and put this file in its place."
        )
    return "It has entries that the archive lacks. To go on, put it in the archive's place."


def _newest(path: Path) -> Entry | None:
    if not path.is_file() or not path.stat().st_size:
        return None
    with Reader(path) as archive:
        return archive.newest()


def _holds(path: Path, entry: Entry) -> bool:
    """An entry's hash covers all the entries before it."""
    if (newest := _newest(path)) is None or newest.seq < entry.seq:
        return False
    with Reader(path) as archive:
        return archive.entry(entry.seq).hash == entry.hash


def _places(archive: Path) -> Iterator[tuple[Path, str]]:
    """Yield each folder for a rescued file, and how its name begins there."""
    prefix = f"{archive.stem}.rescued-"
    yield archive.parent, prefix
    # Studies of the same name share the other folders.
    whose = sha256(os.fsencode(archive.resolve()))[-8:]
    for folder in (Path.cwd, Path.home, gettempdir):
        with suppress(OSError, RuntimeError):
            yield Path(folder()), f"{prefix}{whose}-"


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
