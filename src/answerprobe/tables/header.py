"""Find the row that names the columns."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

from rapidfuzz.distance import OSA

from answerprobe.errors import InputError
from answerprobe.tables.cells import MOST_COLUMNS, Cell, Grid, Line
from answerprobe.terminal import one_line

_ROWS_SEARCHED = 50
_NOTES = re.compile(r"^#|note|comment")


@dataclass(frozen=True)
class Header:
    grid: Grid
    number: int
    cells: Sequence[Cell]
    below: Iterator[Line]

    @property
    def names(self) -> list[str]:
        return [column_name(cell.text) for cell in self.cells[:MOST_COLUMNS]]


def column_name(typed: str) -> str:
    """Make `Valid from`, `VALID-FROM` and `valid_from` one name."""
    plain = unicodedata.normalize("NFKC", typed[:100]).casefold().strip(" *:\ufeff\u200b")
    return re.sub(r"[\s_-]+", "_", plain)


def find_header(grids: Sequence[Grid], known: Collection[str], required: Collection[str]) -> Header:
    found, partial, faults = [], [], []
    for grid in grids:
        lines = grid.lines()
        try:
            for number, cells in islice(lines, _ROWS_SEARCHED):
                header = Header(grid, number, cells, lines)
                if set(required) <= set(header.names):
                    found.append(header)
                    break
                partial.append(header)
        except InputError as fault:  # under the wrong separator, any quoted cell is one
            faults.append(fault)
    if len(sheets := [f'"{each.grid.sheet}"' for each in found if each.grid.sheet]) > 1:
        raise InputError(
            f"the sheets {' and '.join(sheets)} each hold such a table. "
            "Keep one in this file, and hide or move the others"
        )
    if found:
        return max(found, key=lambda each: len(set(known) & set(each.names)))
    nearest = max(partial, key=lambda each: len(set(known) & set(each.names)), default=None)
    wanted = ", ".join(required)
    if nearest and set(known) & set(nearest.names):
        check_names(nearest, known)
        missing = " or ".join(f'"{name}"' for name in required if name not in nearest.names)
        raise InputError(f"row {nearest.number}: has no column {missing}; it needs {wanted}")
    if faults:
        raise faults[0]
    if nearest is None:
        raise InputError("is empty")
    raise InputError(
        f"has no header: none of its first {_ROWS_SEARCHED} rows names the columns {wanted}"
        + ", separated by commas, semicolons or tabs" * (nearest.grid.sheet is None)
    )


def check_names(header: Header, known: Collection[str]) -> None:
    """Refuse a header under which a value could be dropped unseen."""
    names = header.names
    for cell, name in zip(header.cells, names, strict=False):
        place = f'row {header.number}: the column "{one_line(cell.text, 60)}"'
        if name in known and names.count(name) > 1:
            raise InputError(f"{place} is there twice; keep one")
        if name not in known and (meant := _near_miss(name, known, names)):
            raise InputError(
                f'{place} is unknown; did you mean "{meant}"? '
                "If it holds your own notes, start its name with #"
            )


def _near_miss(name: str, known: Collection[str], present: Collection[str]) -> str | None:
    if _NOTES.search(name):
        return None

    def likeness(other: str) -> float:
        return SequenceMatcher(None, name, other).ratio()

    for other in sorted(known, key=likeness, reverse=True):
        if re.fullmatch(rf"{re.escape(other)}(s|_?\d+)", name):
            return other
        one_slip = len(other) > 3 and OSA.distance(name, other) == 1
        alike = one_slip or likeness(other) >= 0.8 or name[:6] == other[:6]
        # `subject_en` beside `subject` is a note on it, and no try at `subject_id`.
        beside = name.rpartition("_")[0] in present and not one_slip
        if alike and other not in present and not beside:
            return other
    return None
