"""Save tables as people and spreadsheets do, and load them as a study would."""

import csv
import io
from typing import NamedTuple

import openpyxl
import pytest
import tomli_w

from answerprobe import InputError
from support.studies import APP, CREDITS, setup_of


class Formatted(NamedTuple):
    value: object
    code: str


def csv_text(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                if isinstance(value, Formatted):
                    sheet.cell(number, column, value.value).number_format = value.code
                elif value != "":
                    sheet.cell(number, column, value)
    return book


def save(path, content):
    """Save rows in the format of the file's name, or else a workbook, text or bytes as they are."""
    if isinstance(content, list):
        content = workbook(Sheet1=content) if path.suffix == ".xlsx" else csv_text(content)
    if isinstance(content, openpyxl.Workbook):
        content.save(path)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def study_of(questions, facts=None, **head):
    """Write a German study beside its tables."""
    folder = questions.parent
    head = {"language": "de-DE", **CREDITS, "table": questions.name} | head
    study = {"name": "s", "questionsets": ["set.toml"], "assistants": [APP]}
    save(folder / "set.toml", tomli_w.dumps(head))
    references = {"references": [facts.name]} if facts else {}
    return save(folder / "s.toml", tomli_w.dumps(study | references))


def facts_in(path):
    questions = save(path.with_name("any.csv"), "id,text\nq,Was gibt es?")
    return setup_of(study_of(questions, path)).plan.facts


def refusal(function, *arguments):
    with pytest.raises(InputError) as raised:
        function(*arguments)
    return str(raised.value)
