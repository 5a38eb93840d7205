"""Fetch the pages that answers cite, and judge whether they support their statements."""

from dataclasses import dataclass
from importlib.util import find_spec

from answerprobe.errors import InputError

VERSION = "1"
"""Of the rules for links, of the rules for support and of the prompt. Each entry that rests on
them names it. It is no part of the plan, since many studies never fetch."""


@dataclass(frozen=True)
class FetchOptions:
    allow_private: bool
    retry_failed: bool
    delay: float
    """Seconds from one request to the next at one host."""
    timeout: float

    def __post_init__(self) -> None:
        if not (0 <= self.delay <= 3600 and 0 < self.timeout <= 3600):
            raise InputError(
                "The delay must be 0 to 3600 seconds, and the timeout above 0 up to 3600."
            )


def has_extra() -> bool:
    return all(map(find_spec, ("protego", "pypdfium2", "trafilatura")))
