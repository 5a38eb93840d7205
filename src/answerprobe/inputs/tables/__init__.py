"""The one reader for tables that people save: CSV, TSV and XLSX.

    table = read_table(path, known=["id", "verdict", "note"], required=["id", "verdict"])
    for row in table.rows:
        row.place              # "sheet.csv: row 7", numbered as a spreadsheet shows it
        row.text("verdict")    # stripped text; "" for an empty cell or an absent column
        row.cells.get("note")  # a Cell, which also says what a spreadsheet took the text for

The header is the first row that names every required column, in any order and letter case.
Other columns are their author's notes, unless one looks like a misspelling of a known name.
Empty rows are skipped, and a required column may still have empty cells. A file that cannot be
read without guessing raises an InputError that names the file and the place.
"""

from answerprobe.inputs.tables.cells import Cell
from answerprobe.inputs.tables.table import Row, Table, is_table, read_table

__all__ = ["Cell", "Row", "Table", "is_table", "read_table"]
