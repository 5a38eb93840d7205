"""The data files that hold each language's words."""

import hashlib
import json
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import TypeAdapter, ValidationError

from answerprobe.errors import InputError

_FOLDER = files("answerprobe.values") / "languages"
NEUTRAL = "und"
"""The tag for no language. Its file holds the signs that all languages share."""

# In these tables the key is the value of the phrases, as in `3 = "three"`.
NUMBERED = (
    "months",
    "short_months",
    "numbers",
    "halves",
    "ordinals",
    "clock_offsets",
    "clock_endings",
    "clock_times",
    "eras",
)
_SHAPES: dict[str, Any] = {
    "common": str,
    "abbreviations": str,
    "settings": dict[str, Any],
    "topics": dict[str, dict[str, str]],
    **dict.fromkeys(NUMBERED, dict[int, str]),
}
_adapter = cache(TypeAdapter)


@cache
def covered_codes() -> tuple[str, ...]:
    names = (entry.name for entry in _FOLDER.iterdir())
    codes = {name.removesuffix(".toml") for name in names if name.endswith(".toml")}
    return tuple(sorted(codes - {NEUTRAL}))


@cache
def language_data(code: str) -> dict[str, Any]:
    """Return a file's tables, or raise an InputError that names its mistake."""
    file = _FOLDER / f"{code}.toml"
    try:
        data = tomllib.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"The language file {file} is not valid TOML: {error}.") from None
    for name, table in data.items():
        try:
            _adapter(_SHAPES.get(name, dict[str, str])).validate_python(table)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            place = ".".join(map(str, (name, *first["loc"])))
            raise InputError(f"The language file {file}: {place}: {first['msg']}.") from None
    return data


@cache
def language_hashes() -> dict[str, str]:
    """Return a short hash of what each file says, by its name. Comments do not count."""
    said = {code: json.dumps(language_data(code)) for code in (NEUTRAL, *covered_codes())}
    return {f"{code}.toml": hashlib.sha256(said[code].encode()).hexdigest()[:12] for code in said}
