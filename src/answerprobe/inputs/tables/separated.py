"""CSV and TSV files."""

import csv
import re
from collections.abc import Iterator
from functools import partial

from answerprobe.errors import InputError
from answerprobe.inputs.tables.cells import (
    EMPTY,
    MEGABYTES,
    SHEET_HEIGHT,
    SHEET_WIDTH,
    TOO_MANY_COLUMNS,
    TOO_MANY_ROWS,
    Cell,
    Grid,
    Line,
)


def grids(text: str) -> list[Grid]:
    """Offer the text under each separator. The header's names tell which one is meant."""
    return [Grid(lines=partial(_lines, text, each), separator=each) for each in ",;\t"]


def _lines(text: str, separator: str) -> Iterator[Line]:
    # The module's own limit is shared by the whole process, so it is never lowered.
    csv.field_size_limit(max(csv.field_size_limit(), MEGABYTES * 10**6))
    # Unless strict, a quote that is never closed would swallow the rows below it.
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, row in enumerate(rows, 1):
            if len(row) > SHEET_WIDTH or number > SHEET_HEIGHT:
                raise InputError(TOO_MANY_ROWS if number > SHEET_HEIGHT else TOO_MANY_COLUMNS)
            if "".join(row).strip():
                yield number, [Cell(kept) if (kept := each.strip()) else EMPTY for each in row]
    except csv.Error:
        raise InputError(
            f"row {number + 1}: a cell starts with a quotation mark and does not end with one. "
            'Put the whole cell in quotes and double those inside it: "Who wrote ""Emma""?"'
        ) from None
