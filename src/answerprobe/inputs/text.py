"""Turn a user's file into text."""

import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path

import chardet

from answerprobe.errors import InputError
from answerprobe.terminal import one_line

_FOREIGN_WORD = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")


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


def decode(data: bytes, path: Path) -> str:
    """Return text with \\n for every line end, whichever editor saved it."""
    return "".join(decoded_lines(data, path))


def decoded_lines(data: bytes, path: Path) -> Iterator[str]:
    """Yield the same line by line, since a large file's text takes several times its size."""
    era, size = chardet.EncodingEra.MODERN_WEB, len(data) + 1
    found = chardet.detect(data, encoding_era=era, max_bytes=size, prefer_superset=True)
    encoding = found["encoding"] or "utf-8"
    try:
        yield from io.TextIOWrapper(io.BytesIO(data), encoding)
    except UnicodeError:
        raise InputError("is not a text file; save it as UTF-8") from None
    if not (data.isascii() or encoding.lower().startswith("utf")):
        # No file states its code page, and a few letters fit several, so the guess is shown.
        words = dict.fromkeys(_FOREIGN_WORD.findall(data[:100_000].decode(encoding, "ignore")))
        logging.getLogger("answerprobe").warning(
            "%s is not Unicode, and was read as %s: %s\n  If that is garbled, save it as UTF-8.",
            *(one_line(str(path), 300), encoding, one_line(", ".join(words), 60)),
        )
