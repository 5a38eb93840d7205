"""Reach the archive inside a bundle. No name from the zip file is ever used as a path."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from answerprobe.errors import ArchiveError, InputError

MEMBER = "archive.sqlite"
MAX_GIGABYTES = 8

_UNREADABLE = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


def is_zip(path: Path) -> bool:
    return starts_with(path, b"PK\x03\x04")


def is_bundle(path: Path) -> bool:
    with suppress(OSError, *_UNREADABLE), ZipFile(path) as packed:
        return MEMBER in packed.namelist()
    return False


def starts_with(path: Path, mark: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(mark)) == mark
    except OSError:
        return False


def member_names(bundle: Path) -> list[str]:
    with _opened(bundle) as packed:
        return [name for name in packed.namelist() if not name.endswith("/")]


@contextmanager
def member(bundle: Path, name: str) -> Iterator[IO[bytes]]:
    with _opened(bundle) as packed, packed.open(name) as file:
        yield file


def unpack(bundle: Path, folder: Path) -> Path:
    with member(bundle, MEMBER) as source, (folder / MEMBER).open("wb") as target:
        shutil.copyfileobj(source, target)
    return folder / MEMBER


@contextmanager
def _opened(bundle: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(bundle) as packed:
            names = packed.namelist()
            if MEMBER not in names:
                raise InputError(f"{bundle} is not an answerprobe bundle: it has no {MEMBER}.")
            # Reading stops at the declared size, so a false one cannot get past this limit.
            # An audit's videos are large, but do not grow when they are unpacked.
            growth = sum(each.file_size for each in packed.infolist()) - bundle.stat().st_size
            if growth > MAX_GIGABYTES * 10**9:
                raise InputError(
                    f"{bundle} unpacks to more than the limit of {MAX_GIGABYTES} GB "
                    "beyond its own size."
                )
            if len(set(names)) < len(names):
                raise ArchiveError(f"{bundle} is damaged: two of its files have one name.")
            yield packed
    except _UNREADABLE as error:
        raise ArchiveError(f"{bundle} is damaged: {error}.") from None
