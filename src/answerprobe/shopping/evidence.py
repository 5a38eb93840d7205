"""Large files, kept beside the archive under their own hashes. Entries name them."""

import hashlib
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Annotated

from pydantic import StringConstraints

from answerprobe.archive import is_zip
from answerprobe.archive.packed import MEMBER, member, member_names
from answerprobe.errors import ArchiveError, InputError
from answerprobe.lifecycle.outputs import Members
from answerprobe.records import Record

_CHUNK = 2**20
_SUFFIX = r"(\.[a-z0-9]{1,8})?"


class Stored(Record):
    """A file in the evidence folder."""

    hash: Annotated[str, StringConstraints(pattern=r"^sha256:[0-9a-f]{64}$")]
    size: int
    suffix: Annotated[str, StringConstraints(pattern=f"^{_SUFFIX}$")] = ""
    """Kept so that a viewer opens the file."""

    @property
    def name(self) -> str:
        return self.hash.removeprefix("sha256:") + self.suffix


def bundled_name(file: Stored) -> str:
    """An unpacked bundle then has its evidence where its archive looks for it."""
    return f"{Path(MEMBER).stem}.evidence/{file.name}"


class EvidenceFolder:
    """The evidence of the archive, or the bundle, at `archive`. Every file is streamed."""

    def __init__(self, archive: Path) -> None:
        self._bundle = archive if is_zip(archive) else None
        self.folder = archive.with_suffix(".evidence")

    def add(self, source: Path) -> Stored:
        """Copy a file in, hashing the very bytes that are written."""
        try:
            file = source.open("rb")
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(f"{source} cannot be read: {reason}.") from None
        with file:
            suffix = source.suffix.lower()
            return self._keep(file, suffix if re.fullmatch(_SUFFIX, suffix) else "")

    def add_bytes(self, content: bytes, suffix: str) -> Stored:
        return self._keep(io.BytesIO(content), suffix)

    def path(self, file: Stored) -> Path:
        """Return where a file lies. That of a bundle lies nowhere until it is unpacked."""
        return self.folder / file.name

    def chunks(self, file: Stored) -> Iterator[bytes]:
        """Yield a file's bytes. An ArchiveError ends them if it is missing or was changed."""
        digest = hashlib.sha256()
        try:
            with self._open(file) as opened:
                while chunk := opened.read(_CHUNK):
                    digest.update(chunk)
                    yield chunk
        except (FileNotFoundError, KeyError):
            raise ArchiveError(f"The evidence file {self._place(file)} is missing.") from None
        if f"sha256:{digest.hexdigest()}" != file.hash:
            raise ArchiveError(f"The evidence file {self._place(file)} was changed.")

    def read(self, file: Stored) -> bytes:
        return b"".join(self.chunks(file))

    def has(self, file: Stored) -> bool:
        if self._bundle:
            return bundled_name(file) in member_names(self._bundle)
        return self.path(file).is_file()

    def members(self, files: Iterable[Stored]) -> Members:
        return {bundled_name(file): partial(self.chunks, file) for file in files}

    def _open(self, file: Stored) -> AbstractContextManager[IO[bytes]]:
        if self._bundle:
            return member(self._bundle, bundled_name(file))
        return self.path(file).open("rb")

    def _place(self, file: Stored) -> str:
        return f"{bundled_name(file)} in {self._bundle}" if self._bundle else str(self.path(file))

    def _keep(self, source: IO[bytes], suffix: str) -> Stored:
        digest = hashlib.sha256()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.folder) as scratch:
                with Path(scratch, "partial").open("wb") as copy:
                    while chunk := source.read(_CHUNK):
                        digest.update(chunk)
                        copy.write(chunk)
                    copy.flush()
                    os.fsync(copy.fileno())  # the entry that names it is flushed too
                    hash, size = f"sha256:{digest.hexdigest()}", copy.tell()
                stored = Stored(hash=hash, size=size, suffix=suffix)
                Path(copy.name).replace(self.path(stored))
        except OSError as error:
            raise ArchiveError(f"{self.folder} could not be written: {error.strerror}.") from None
        return stored
