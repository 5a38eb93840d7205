"""Turn a user's file into text."""

import io
from pathlib import Path

import chardet

from answerprobe.errors import InputError


def read_bytes(path: Path, megabytes: int) -> bytes:
    """Return a file's bytes. The message of an InputError leaves it to the caller to name it."""
    try:
        if path.stat().st_size > megabytes * 10**6:
            raise InputError(f"is larger than the limit of {megabytes} MB")
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError("there is no such file") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}") from None


def decode(data: bytes) -> str:
    """Return text with \\n for every line end, whichever editor saved it."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"] or "utf-8"
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeError:
        raise InputError("is not a text file; save it as UTF-8") from None
