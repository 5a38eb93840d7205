"""Keep other people's text from acting on a terminal."""

import re

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Escape codes, line separators, direction overrides, and halves of characters."""


def escaped(text: str) -> str:
    """Spell control characters out. The spelling is JSON's, so JSON stays valid."""
    return CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def one_line(text: str, width: int) -> str:
    line = " ".join(text.split())
    return escaped(line if len(line) <= width else line[: width - 3] + "...")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
