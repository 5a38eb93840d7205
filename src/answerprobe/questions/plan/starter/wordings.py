"""The templates and patterns of `wordings.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def wordings() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("wordings.toml").read_text("utf-8"))


@cache
def pattern(key: str) -> re.Pattern[str]:
    """Return one pattern for all languages, since a sheet may mix them."""
    return re.compile("|".join(language[key] for language in wordings().values()), re.IGNORECASE)
