"""Find the row that names the columns."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from answerprobe.errors import InputError
from answerprobe.inputs.tables.cells import MOST_COLUMNS, Cell, Grid, Line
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
        near = (f'"{each}"' for each in known if _is_near_miss(name, each, names))
        if name not in known and (meant := " or ".join(near)):
            raise InputError(
                f"{place} is unknown; did you mean {meant}? "
                "If it holds your own notes, start its name with #"
            )


def _is_near_miss(name: str, known: str, present: Collection[str]) -> bool:
    if re.fullmatch(rf"{re.escape(known)}(s|_?\d+)", name):
        return True
    if known in present or _NOTES.search(name):
        return False
    if len(known) > 3 and OSA.distance(name, known) == 1:
        return True
    # `subject_en` beside `subject` is a note on it, and no try at `subject_id`.
    beside = name.rpartition("_")[0] in present
    return not beside and (fuzz.ratio(name, known) >= 80 or name[:6] == known[:6])
