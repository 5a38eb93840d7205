"""Keep the dated files under amendments/ in step with the archive, which has the last word."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from answerprobe.archive import Reader
from answerprobe.errors import InputError, PlanChangedError
from answerprobe.lifecycle.freeze import RegisteredFile


def require_files(archive: Reader, folder: Path, files: Iterable[RegisteredFile]) -> None:
    if faults := list(_faults(archive, folder, files)):
        raise PlanChangedError("\n".join(faults))


def _faults(archive: Reader, folder: Path, files: Iterable[RegisteredFile]) -> Iterator[str]:
    """Yield a sentence for each file that is gone or says something else than was archived."""
    for file in files:
        path = _path(archive, folder, file)
        if not path.is_file():
            yield f"{path} is missing. `answerprobe amend STUDY --restore` writes it again."
        elif _content(path.read_bytes()) != _content(archive.blob(file.blob)):
            yield (
                f"{path} was edited after it was archived. Move it away, and "
                "`answerprobe amend STUDY --restore` writes it again."
            )


def dated_file(folder: Path, number: int, now: datetime) -> Path:
    """Return where an amendment is to be written."""
    dated = folder / f"{number:03}-{now:%Y-%m-%d}.toml"
    if dated.exists():
        raise InputError(f"The amendment is to be written as {dated}. Move that file away.")
    return dated


def restore_files(archive: Reader, folder: Path, files: Iterable[RegisteredFile]) -> list[Path]:
    """Write the files that are missing, each whole or not at all, and return their paths."""
    written = []
    for file in files:
        path = _path(archive, folder, file)
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            partial.write_bytes(archive.blob(file.blob))
            written.append(partial.replace(path))
    return written


def _path(archive: Reader, folder: Path, file: RegisteredFile) -> Path:
    if not re.fullmatch(r"[0-9-]+\.toml", file.path):
        raise archive.damaged("an amendment names a file outside its folder")
    return folder / file.path


def _content(data: bytes) -> object:
    """Line ends and comments do not count, since git and editors change them."""
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except ValueError:
        return data
