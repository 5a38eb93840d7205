"""Cells, the grids that they come in, and how large those may be."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

MEGABYTES = 50
UNPACKED_MEGABYTES = 250
MOST_ROWS = 200_000
MOST_COLUMNS = 500
LONGEST_CELL = 1_000_000
# Empty cells may go on to a sheet's edge, since formatting alone makes a program save them.
SHEET_HEIGHT, SHEET_WIDTH = 1_048_576, 16_384
TOO_MANY_ROWS = f"has more than the limit of {MOST_ROWS:,} rows"
TOO_MANY_COLUMNS = f"has more than the limit of {MOST_COLUMNS} columns"
RETYPE = "Format the column as text, and enter the value again"


@dataclass(frozen=True, slots=True)
class Cell:
    """What a cell holds. Every cell of a CSV or TSV file is text."""

    text: str
    """A number is spelled as 1234.5 with the unit that it shows, and a date as in ISO 8601."""
    type: Literal["text", "number", "date", "time", "boolean", "error"] = "text"
    items: tuple["Cell", ...] = ()
    """Those of a list in a data frame, which keep their types."""


EMPTY = Cell("")
Line = tuple[int, Sequence[Cell]]
"""A row's number and its cells."""


@dataclass(frozen=True, kw_only=True)
class Grid:
    """One place where a table may be: a sheet, or a text as split by one separator."""

    lines: Callable[[], Iterator[Line]]
    sheet: str | None = None
    separator: str | None = None
    hidden: Callable[[], tuple[set[int], set[int]]] = lambda: (set(), set())
    """The numbers of the hidden rows and columns, from 1."""
