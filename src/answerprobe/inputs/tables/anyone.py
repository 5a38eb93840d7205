"""A table that was not made for answerprobe, so that none of its columns is known beforehand."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from itertools import dropwhile, islice
from pathlib import Path

from answerprobe.errors import InputError
from answerprobe.inputs.tables.cells import (
    MEGABYTES,
    MOST_COLUMNS,
    MOST_ROWS,
    TOO_MANY_COLUMNS,
    TOO_MANY_ROWS,
    Cell,
    Grid,
    Line,
)
from answerprobe.inputs.tables.header import column_name, find_header
from answerprobe.inputs.tables.table import Row, grids_of, is_table, rows_below
from answerprobe.inputs.text import decode, read_bytes
from answerprobe.terminal import one_line


@dataclass(frozen=True, kw_only=True)
class Sheet:
    columns: Mapping[str, str]
    """Each heading as it was typed, by its `column_name`. A third column without one is `#3`."""
    rows: Sequence[Row]
    """Their places leave out the file. A cell may hold a spreadsheet's error."""
    hidden: Sequence[str] = ()
    """The columns and filled rows that a workbook hides, which are not among the above."""


def read_sheet(path: Path, required: Sequence[str]) -> Sheet:
    """Read every visible column of a table or a JSON Lines file that has the `required` ones."""
    names = list(map(column_name, required))
    try:
        content = read_bytes(path, MEGABYTES)
        if is_table(path):
            sheet = _table(grids_of(content, path), names)
        else:
            sheet = _json_lines(decode(content, path))
        if not sheet.rows:
            raise InputError("has no visible rows" if sheet.hidden else "has no rows")
        if missing := [each for each in required if column_name(each) not in sheet.columns]:
            known = one_line(", ".join(sheet.columns.values()), 300)
            raise InputError(f'has no column "{missing[0]}". It has: {known}')
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return sheet


def _table(grids: Sequence[Grid], required: Sequence[str]) -> Sheet:
    grids = [replace(grid, lines=partial(_below_titles, grid)) for grid in grids]
    try:
        header = find_header(grids, required, required)
    except InputError as error:
        likely = max(map(_first_row, grids), key=len, default=[])
        if len(likely) < 2 or set(required) <= set(map(column_name, likely)):
            raise
        raise InputError(
            f"{error}. Its first row has: {one_line(', '.join(likely), 300)}"
        ) from None
    hidden_rows, hidden_columns = header.grid.hidden()
    columns: dict[str, str] = {}
    names, hidden = {}, []
    for at, (name, cell) in enumerate(zip(header.names, header.cells, strict=False), 1):
        if at in hidden_columns and name not in required:
            hidden.append(f'column "{one_line(cell.text, 60)}"' if name else f"column {at}")
            continue
        if name in columns:
            twice = one_line(cell.text, 60)
            raise InputError(f'row {header.number}: the column "{twice}" is there twice; keep one')
        columns[name or f"#{at}"] = " ".join(cell.text.split()) if name else f"#{at}"
        names[at - 1] = name or f"#{at}"
    places = {f"row {number}" for number in hidden_rows}
    rows = list(rows_below(header, names))
    hidden += [row.place for row in rows if row.place in places]
    return Sheet(columns=columns, rows=[r for r in rows if r.place not in places], hidden=hidden)


def _below_titles(grid: Grid) -> Iterator[Line]:
    """A title may be the very word that names the one required column."""
    return dropwhile(lambda line: sum(bool(cell.text) for cell in line[1]) < 2, grid.lines())


def _first_row(grid: Grid) -> list[str]:
    try:
        return [cell.text for _, cells in islice(grid.lines(), 1) for cell in cells if cell.text]
    except InputError:  # under the wrong separator
        return []


def _json_lines(text: str) -> Sheet:
    columns: dict[str, str] = {}
    rows: list[Row] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            data = json.loads(line, parse_float=Decimal, parse_int=Decimal)
            cells = {key: _cell(value) for key, value in data.items()}
        except (ValueError, RecursionError, AttributeError):
            raise InputError(
                f"line {number}: is not one JSON object. JSON Lines has one on each line, and a "
                "table's name ends in .csv, .tsv or .xlsx"
            ) from None
        names = {key: column_name(key) for key in cells}
        columns |= {name: key for key, name in names.items()}
        rows.append(Row(f"line {number}", {names[k]: c for k, c in cells.items() if c.text}))
        if len(rows) > MOST_ROWS or len(columns) > MOST_COLUMNS:
            raise InputError(TOO_MANY_ROWS if len(rows) > MOST_ROWS else TOO_MANY_COLUMNS)
    return Sheet(columns=columns, rows=rows)


def _cell(value: object) -> Cell:
    if isinstance(value, Decimal):
        return Cell(str(value), "number")
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False, default=str)
    value.encode()  # half a character raises a ValueError
    return Cell(value.strip())
