"""From a file to its rows."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from answerprobe.errors import InputError
from answerprobe.inputs.tables import separated
from answerprobe.inputs.tables.cells import (
    EMPTY,
    LONGEST_CELL,
    MEGABYTES,
    MOST_COLUMNS,
    MOST_ROWS,
    RETYPE,
    TOO_MANY_COLUMNS,
    TOO_MANY_ROWS,
    Cell,
    Grid,
    Line,
)
from answerprobe.inputs.tables.header import Header, check_names, column_name, find_header
from answerprobe.inputs.text import decode, read_bytes

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
# Saved as CSV, a failed formula leaves its error as text, in the spreadsheet's language.
_ERROR = re.compile(r"#(N/?[ADV]|[¿¡]?[A-ZÄÖÉ/0]{3,12}[!?]|#{4,})|Err:\d{3}")


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    cells: Mapping[str, Cell]
    """The filled cells of the known columns."""

    def text(self, column: str) -> str:
        return self.cells.get(column, EMPTY).text


@dataclass(frozen=True, kw_only=True)
class Table:
    rows: Sequence[Row]
    notes: Sequence[str]
    """The names of the columns that were not read."""
    content: bytes
    """The file, byte for byte."""
    hidden: Callable[[], list[str]] = list
    """Names the rows and columns that were read although the workbook hides them."""


def is_table(path: Path) -> bool:
    """Whether the file is named like a table, where another format could stand too."""
    return path.suffix.lower() in _SUFFIXES


def read_table(path: Path, known: Collection[str], required: Collection[str]) -> Table:
    """Return the table at `path`, which has at least one row. `known` includes `required`."""
    try:
        content = read_bytes(path, MEGABYTES)
        header = find_header(grids_of(content, path), known, required)
        check_names(header, known)
        rows = list(_rows(path, header, known))
        if not rows:
            raise InputError(f"has no rows below its header in row {header.number}")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    notes = [c.text for c in header.cells if c.text and column_name(c.text) not in known]
    return Table(rows=rows, notes=notes, content=content, hidden=partial(_hidden, header, rows))


def _hidden(header: Header, rows: Sequence[Row]) -> list[str]:
    numbers, columns = header.grid.hidden()
    filled = {name for row in rows for name in row.cells}
    named = [name for at, name in enumerate(header.names, 1) if at in columns and name in filled]
    places = {f"row {number}" for number in numbers}
    own = (row.place.rpartition(": ")[2] for row in rows)
    return [*(f'column "{name}"' for name in named), *(each for each in own if each in places)]


def grids_of(content: bytes, path: Path) -> list[Grid]:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("is an old XLS workbook or has a password; save it as plain XLSX or CSV")
    if content.startswith(b"PK\x03\x04"):
        from answerprobe.inputs.tables import workbook

        return workbook.grids(content)
    return separated.grids(decode(content, path))


def _rows(path: Path, header: Header, known: Collection[str]) -> Iterator[Row]:
    columns = {at: name for at, name in enumerate(header.names) if name in known}
    for row in rows_below(header, columns):
        for name, cell in row.cells.items():
            if is_error(cell):
                raise InputError(f"{row.place}: {name}: holds {cell.text}. {RETYPE}")
        yield Row(f"{path}: {row.place}", row.cells)


def is_error(cell: Cell) -> bool:
    return cell.type == "error" or bool(_ERROR.fullmatch(cell.text))


def rows_below(header: Header, columns: Mapping[int, str]) -> Iterator[Row]:
    """Yield the filled cells at these positions, under these names."""
    if any(cell.text for cell in header.cells[MOST_COLUMNS:]):
        raise InputError(TOO_MANY_COLUMNS)
    lines = list(islice(header.below, MOST_ROWS + 1))
    if len(lines) > MOST_ROWS:
        raise InputError(TOO_MANY_ROWS)
    if header.grid.separator:
        _check_widths(header, columns, lines)
    for number, line in lines:
        cells = {name: line[at] for at, name in columns.items() if at < len(line) and line[at].text}
        for name, cell in cells.items():
            if len(cell.text) > LONGEST_CELL:
                limit = f"the limit of {LONGEST_CELL:,} characters"
                raise InputError(f"row {number}: {name}: is longer than {limit}")
        # Tables that were pasted together repeat their header.
        if any(column_name(cell.text) != name for name, cell in cells.items()):
            yield Row(f"row {number}", cells)


def _check_widths(header: Header, columns: Collection[int], lines: Sequence[Line]) -> None:
    """Refuse a row in which a separator outside quotes may have cut a cell in two."""
    width, widths = len(header.cells), {len(line) for _, line in lines}
    narrowest = min(widths, default=width)
    for number, line in lines:
        filled = [at for at, cell in enumerate(line) if cell.text]
        if filled[-1] >= width or len(line) > max(width, narrowest):
            raise InputError(
                f"row {number}: has {len(line)} cells, and the header has {width}. "
                f"Put quotes around a cell that holds {header.grid.separator!r}"
            )
        spilled = any(at not in columns and at - 1 in columns for at in filled)
        if spilled and narrowest < len(line) and header.grid.separator == ",":
            short = next(number for number, line in lines if len(line) == narrowest)
            raise InputError(
                f"row {number}: has {len(line)} cells and row {short} has {narrowest}, so a comma "
                "may have cut a cell in two. Put quotes around a cell that holds a comma, "
                f"and give every row {width} cells"
            )
