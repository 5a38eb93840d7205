"""Tables that a script holds: rows, columns by name, or a pandas or polars data frame.

Neither library is imported. Their frames and values are told by their methods.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from answerprobe.errors import InputError
from answerprobe.inputs.tables import Cell, Row, Table, read_table
from answerprobe.inputs.tables.cells import Grid
from answerprobe.inputs.tables.formats import date_cell, number_cell
from answerprobe.inputs.tables.header import Header, check_names, column_name

AnyTable = Any
"""A path, rows, columns by name, or a data frame."""


@dataclass(frozen=True)
class Frame:
    """Rows of plain values. An empty cell is left out."""

    name: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, dict[str, Any]]]
    """Each with its place."""

    def __str__(self) -> str:
        return self.name

    def read(
        self, known: Collection[str], required: Collection[str]
    ) -> list[tuple[str, dict[str, Any]]]:
        """Return the rows' known columns, whose names are held to the rules of a file's header."""
        cells = [Cell(each) for each in self.columns]
        header = Header(Grid(lines=lambda: iter(())), 0, cells, iter(()))
        try:
            check_names(header, known)
        except InputError as error:
            raise InputError(f"{self}: {str(error).removeprefix('row 0: ')}") from None
        names = {each: column_name(each) for each in self.columns if column_name(each) in known}
        rows = [
            (place, {names[column]: value for column, value in row.items() if column in names})
            for place, row in self.rows
        ]
        missing = " or ".join(f'"{each}"' for each in required if each not in names.values())
        if missing and rows:
            raise InputError(f"{self}: has no column {missing}; it needs {', '.join(required)}")
        if not (filled := [(place, row) for place, row in rows if row]):
            raise InputError(f"{self}: has no rows")
        return filled


Source = Path | Frame


def is_frame(given: object) -> bool:
    return hasattr(given, "get_columns") or (hasattr(given, "iloc") and hasattr(given, "columns"))


def source_of(given: AnyTable, name: str) -> Source:
    """`name` is what messages call a table that is no file."""
    if isinstance(given, str | PathLike):
        return Path(given)
    labels: Iterable[object] | None = None
    if is_frame(given) or isinstance(given, Mapping):
        labels, named = _columns(given)
        columns = [(str(key), plain(values)) for key, values in named]
        lengths = {len(values) if isinstance(values, list) else None for _, values in columns}
        if len(lengths) > 1 or None in lengths:
            raise InputError(f"{name}: needs columns of one length. Put a single row in a list.")
        keys = [key for key, _ in columns]
        cells = zip(*(values for _, values in columns), strict=True)
        rows = [dict(zip(keys, each, strict=True)) for each in cells]
    elif isinstance(given, Iterable) and not isinstance(given, bytes):
        rows, keys = [plain(row) for row in given], []
    else:
        raise InputError(f"{name}: must be a path, rows or a data frame.")
    placed = []
    for at, (label, row) in enumerate(zip(labels or range(len(rows)), rows, strict=True), 1):
        place = f"{name}: row {at}, at index {label}"
        if not isinstance(row, dict):
            raise InputError(f"{place}: must be a mapping from columns to values.")
        if isinstance(row.get("tags"), dict):
            row |= {f"tag:{tag}": value for tag, value in row.pop("tags").items()}
        placed.append((place, row))
    more = dict.fromkeys(key for _, row in placed for key in row if key not in keys)
    filled = [(place, {k: v for k, v in row.items() if v is not None}) for place, row in placed]
    return Frame(name, [*keys, *more], filled)


def table_of(source: Source, known: Collection[str], required: Collection[str]) -> Table:
    """Do as `read_table`. A frame's values become the cells that a workbook would have."""
    if isinstance(source, Path):
        return read_table(source, known, required)
    rows = []
    for place, values in source.read(known, required):
        cells = {column: cell_of(value) for column, value in values.items()}
        for column, cell in cells.items():
            if cell.type == "error":
                raise InputError(f"{place}: {column}: holds {cell.text}")
        if filled := {column: cell for column, cell in cells.items() if cell.text}:
            rows.append(Row(place, filled))
    if not rows:
        raise InputError(f"{source}: has no rows")
    notes = [each for each in source.columns if column_name(each) not in known]
    return Table(rows=rows, notes=notes, content=b"")


def cell_of(value: Any) -> Cell:
    match value:
        case str():
            return Cell(value.strip())
        case bool():
            return Cell(str(value).lower(), "boolean")
        case float() if math.isfinite(value):
            return number_cell(value, "General")
        case int() | Decimal():
            return Cell(format(Decimal(value), "f"), "number")
        case date():
            return date_cell(value, "yyyy-mm-dd")
        case time() | timedelta():
            return Cell(str(value), "time")
        case list():
            cells = [cell_of(each) for each in value if each is not None]
            if any(each.type == "error" or "|" in each.text for each in cells):
                return Cell("a list with an item that is no plain value, or that has a |", "error")
            return Cell("".join(f"{each.text}|" for each in cells), items=tuple(cells))
    what = "an infinite number" if isinstance(value, float) else f"a {type(value).__name__}"
    return Cell(f"{what}, which no cell can", "error")


def plain(value: Any) -> Any:
    """Return a value in Python's own types, with None for NaN, NaT and NA."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__module__ == "numpy":
        if value.dtype.kind == "M":  # nanoseconds would come out as a whole number
            value = value.astype("datetime64[us]")
        elif value.dtype.kind == "f":  # by its digits, or a float32 would gain some
            value = value.astype(str).astype(float)
        value = value.tolist()
    elif type(value).__name__ == "Timestamp":
        value = value.to_pydatetime(warn=False)
    elif hasattr(value, "to_list") and not is_frame(value):
        value = _values(value)
    elif isinstance(value, BaseModel):
        value = value.model_dump(exclude_unset=True)
    elif isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not (isinstance(value, str | bytes) or is_frame(value)):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [plain(item) for item in items]
    return None if isinstance(value, float | Decimal) and math.isnan(value) else value


def _columns(given: Any) -> tuple[list[object] | None, Iterable[tuple[object, Any]]]:
    """Return the rows' labels, if they have any, and each column with its name."""
    if hasattr(given, "get_columns"):
        return None, [(each.name, each) for each in given.get_columns()]
    if isinstance(given, Mapping):
        return None, given.items()
    # A named index is a column that `set_index` or `groupby` has moved.
    moved = [name for name in given.index.names if name and name not in given.columns]
    return list(given.index), [
        *((n, given.index.get_level_values(n)) for n in moved),
        *given.items(),
    ]


def _values(column: Any) -> list[Any]:
    if hasattr(column, "array"):  # pandas, whose `to_list` would widen a float32
        return list(column.array)
    is_narrow = str(getattr(column, "dtype", "")) == "Float32"
    return list((column.cast(str).cast(float) if is_narrow else column).to_list())
