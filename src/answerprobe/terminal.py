"""Words for a terminal, on which other people's text must not act."""

import re
from collections.abc import Sequence
from contextlib import suppress

import click

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Escape codes, line separators, direction overrides, and halves of characters."""


def escaped(text: str) -> str:
    """Spell control characters out. The spelling is JSON's, so JSON stays valid."""
    return CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def one_line(text: str, width: int) -> str:
    line = " ".join(text.split())
    return escaped(line if len(line) <= width else line[: width - 3] + "...")


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def at_most(limit: int, lines: Sequence[str]) -> list[str]:
    if len(lines) <= limit:
        return list(lines)
    return [*lines[:limit], f"and {len(lines) - limit:,} more"]


def say(message: str) -> None:
    with suppress(OSError):  # the pipe or the terminal may be gone
        click.echo(escaped(message), err=True)
