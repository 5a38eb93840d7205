"""XLSX files."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from functools import partial
from itertools import repeat
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from answerprobe.errors import InputError
from answerprobe.inputs.tables.cells import (
    EMPTY,
    MOST_COLUMNS,
    MOST_ROWS,
    SHEET_HEIGHT,
    TOO_MANY_ROWS,
    UNPACKED_MEGABYTES,
    Cell,
    Grid,
    Line,
)
from answerprobe.inputs.tables.formats import date_cell, number_cell

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NO_RESULT = re.compile(rb"(?:</f>|<f\b[^<>]*/>)(?:<v ?/>|<v></v>)?</c>")
_ROW_OR_COLUMN = re.compile(rb"<(?:\w+:)?(row|col)(\s[^<>]*)?>")
_ATTRIBUTE = re.compile(rb"""(\w+)\s*=\s*["']([^"']*)""")
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")


def grids(content: bytes) -> list[Grid]:
    """Offer each visible sheet."""
    with _reading():
        size = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if size > UNPACKED_MEGABYTES * 10**6:
            raise InputError(f"unpacks to more than the limit of {UNPACKED_MEGABYTES} MB")
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return [
        Grid(
            lines=partial(_lines, content, sheet), sheet=sheet.title, hidden=partial(_hidden, sheet)
        )
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    ]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and other decoration
            yield
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its ZIP and XML parsers raise
        raise InputError("is damaged or is no XLSX workbook; save it as XLSX or CSV") from None


def _hidden(sheet: Any) -> tuple[set[int], set[int]]:
    """openpyxl's fast mode does not tell of these. A size of zero hides too."""
    rows: set[int] = set()
    columns: set[int] = set()
    number = 0
    with _reading(), sheet._get_source() as source:
        for tag in _ROW_OR_COLUMN.finditer(source.read()):
            has = dict(_ATTRIBUTE.findall(tag[2] or b""))
            size = float(has.get(b"ht") or has.get(b"width") or 1)
            is_hidden = has.get(b"hidden") in (b"1", b"true") or not size
            if tag[1] == b"row":
                number = int(has.get(b"r", number + 1))
                if is_hidden:
                    rows.add(number)
            elif is_hidden:
                columns.update(range(int(has[b"min"]), min(int(has[b"max"]), MOST_COLUMNS) + 1))
    return rows, columns


def _lines(content: bytes, sheet: Any) -> Iterator[Line]:
    with _reading():
        with sheet._get_source() as source:  # openpyxl's fast mode does not tell of merged cells
            xml = source.read()
        if sum(b"</v>" in row or b"</is>" in row for row in xml.split(b"</row>")) > MOST_ROWS:
            raise InputError(TOO_MANY_ROWS)
        merged: dict[int, list[tuple[int, int]]] = {}
        for area in _MERGED.findall(xml):
            left, top, _, bottom = (edge or 0 for edge in range_boundaries(area.decode()))
            merged.setdefault(top, []).append((left - 1, bottom))
        formulas: Iterator[Any] = repeat(())
        if _NO_RESULT.search(xml):
            formulas = _rows(load_workbook(io.BytesIO(content), read_only=True)[sheet.title])
        rows = zip(_rows(sheet), formulas, strict=False)
    spanning: dict[int, tuple[Cell, int]] = {}
    for number in range(1, SHEET_HEIGHT + 1):
        with _reading():
            if (pair := next(rows, None)) is None:
                return
            cells = dict(_filled(*pair))
        # A cell that is merged down several rows is meant for each of them.
        if cells:
            cells |= {at: cell for at, (cell, last) in spanning.items() if number <= last}
            spanning |= {
                at: (cells[at], last) for at, last in merged.get(number, ()) if at in cells
            }
            width = min(max(cells), MOST_COLUMNS) + 1
            yield number, [cells.get(at, EMPTY) for at in range(width)]


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs record too small a size, which would hide rows
    yield from sheet.iter_rows()


def _filled(row: Any, formulas: Any) -> Iterator[tuple[int, Cell]]:
    for at, stored in enumerate(row):
        if stored.value is not None:
            if (cell := _cell(stored)).text:
                yield at, cell
        elif at < len(formulas) and formulas[at].data_type == "f" and stored.data_type != "str":
            yield at, Cell("a formula with no saved result", "error")


def _cell(stored: Any) -> Cell:
    value, code = stored.value, stored.number_format
    if stored.data_type == "e":
        return Cell(f"the error {value}", "error")
    if isinstance(value, bool):
        return Cell(str(value).lower(), "boolean")
    if isinstance(value, int | float):
        return number_cell(value, code)
    if isinstance(value, time | timedelta):
        return Cell(str(value), "time")
    if isinstance(value, date):
        return date_cell(value, code)
    text = _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), value)
    return Cell(re.sub(r"\r\n?", "\n", text).strip())
