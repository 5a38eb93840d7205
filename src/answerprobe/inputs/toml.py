"""Read a TOML file, and name the usual slips of those who type one."""

import re
import tomllib
import unicodedata
from decimal import Decimal
from pathlib import Path
from typing import Any

from answerprobe.errors import InputError
from answerprobe.inputs.text import decode, read_bytes

_MEGABYTES = 50
_SLIPS = {
    r"^\s*```": "; remove the line with ```",
    r"^[^\"']*[\xa0\u3000]": "; type a plain space in place of the no-break or wide one",
    r"^[^\"']*[“”„‘’«]": '; use straight quotes (") in place of the curly ones',
    r'"[^"]*\\[^"\\]': "; write / in a path, and \\\\ for any other backslash",
    r"^[^\"']*= *(True|False|TRUE|FALSE|[Yy]es|[Nn]o)\b": "; write true or false in small letters",
}


def read_named(path: Path) -> tuple[bytes, dict[str, Any]]:
    """Do as `read_toml`, and name the file in an error."""
    try:
        return read_toml(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_toml(path: Path, megabytes: int = _MEGABYTES) -> tuple[bytes, dict[str, Any]]:
    content = read_bytes(path, megabytes)
    text = decode(content, path)
    try:
        return content, tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        # The line itself is not shown, because a misplaced key may be in it.
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else text.rpartition("\n")[2]
        cause = next((cause for slip, cause in _SLIPS.items() if re.search(slip, line)), "")
        raise InputError(f"is not valid TOML: {error}{cause}") from None


def composed(value: Any) -> Any:
    """Return a copy without the loose accents of macOS and the no-break spaces of web pages."""
    if isinstance(value, dict):
        return {key: composed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [composed(item) for item in value]
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).replace("\xa0", " ")
    return value


def as_path(written: str) -> Path:
    """Let a study that was written on Windows open anywhere."""
    return Path(written.strip().replace("\\", "/").replace("\0", ""))
