"""Rows as CSV and XLSX, in which no cell becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Any

from answerprobe.terminal import escaped

_Rows = Iterable[Mapping[str, Any]]

# Where Excel expects semicolons, it starts a cell after each of them and after each line break.
_FORMULA = re.compile(r"^(?=\s*[-=+@－＝＋＠])|(?<=[;\t\n])(?=[ \"]*(?:=|[-+@][\w.]+[(|]))")
_XML_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\ufffe\uffff]")
_EXCEL_CHARACTERS, _EXCEL_ROWS = 32_767, 1_048_576
_CUT = " [cut to fit the cell]"
_WIDE = {"text", "question_text", "reason", "quote", "statement", "url", "cited", "retrieved"}


def csv_lines(columns: Sequence[str], rows: _Rows) -> Iterator[str]:
    line = io.StringIO("\ufeff")  # without this mark, Excel guesses a local encoding
    line.seek(1)
    writer = csv.writer(line)
    for cells in chain([columns], ([_csv_cell(row[name]) for name in columns] for row in rows)):
        writer.writerow(cells)
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def xlsx_bytes(title: str, columns: Sequence[str], rows: _Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(sheet: Any, name: str, value: Any) -> Any:
        if name.endswith("_at") and name.isidentifier() and value:
            return datetime.fromisoformat(value).astimezone(UTC).replace(tzinfo=None)
        if not isinstance(value, str | list):
            return value
        made = WriteOnlyCell(sheet, _xlsx_text(_text(value)))
        made.data_type = "s"  # else "=1+1" is a formula and "#N/A" an error
        return made

    book, rest = Workbook(write_only=True), iter(rows)
    first = list(islice(rest, 1))
    while first or not book.worksheets:
        sheet = book.create_sheet(title + f" {len(book.worksheets) + 1}" * bool(book.worksheets))
        sheet.freeze_panes = "A2"
        head = [WriteOnlyCell(sheet, name) for name in columns]
        for number, (name, each) in enumerate(zip(columns, head, strict=True), 1):
            each.font = Font(bold=True)
            sheet.column_dimensions[get_column_letter(number)].width = 50 if name in _WIDE else 19
        sheet.append(head)
        for row in chain(first, islice(rest, _EXCEL_ROWS - 2)):
            sheet.append([cell(sheet, name, row[name]) for name in columns])
        first = list(islice(rest, 1))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _text(value: str | list[str]) -> str:
    text = value if isinstance(value, str) else "\n".join(value)
    return escaped(text.replace("\r\n", "\n"))


def _csv_cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).upper()
    return _FORMULA.sub("'", _text(value)) if isinstance(value, str | list) else value


def _xlsx_text(text: str) -> str:
    text = _XML_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    units = text.encode("utf-16-le")  # Excel counts these, not code points
    if len(units) <= 2 * _EXCEL_CHARACTERS:
        return text
    return units[: 2 * (_EXCEL_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
