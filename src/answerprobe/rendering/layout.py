"""Plain-text layout."""

import textwrap
from collections.abc import Iterable
from datetime import datetime

from answerprobe.terminal import escaped

WIDTH = 96
_LABEL = 16


def field(label: str, text: str) -> str:
    """Return an indented line with its label in a column of its own."""
    return wrapped(text, f"  {label:<{_LABEL - 3}} ")


def field_lines(fields: Iterable[tuple[str, str]]) -> list[str]:
    """Return a line for each label that has a text."""
    return [field(label, text) for label, text in fields if text]


def bullet(text: str) -> str:
    return wrapped(text, "  - ")


def page(*blocks: list[str]) -> str:
    """Join blocks of lines. A block with nothing under its heading is left out."""
    return escaped("\n\n".join("\n".join(block) for block in blocks if len(block) > 1)) + "\n"


def moment(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} UTC"


def wrapped(text: str, first: str) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )
