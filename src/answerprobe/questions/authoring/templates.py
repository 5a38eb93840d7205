"""The files that `questionset new` writes."""

import io
import json
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, get_args

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_decimal_symbol

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.questions.authoring.hints import language_name
from answerprobe.questions.plan.questionsets import Provenance, QuestionSet
from answerprobe.questions.plan.rules import language_mistakes
from answerprobe.values.facts import Kind
from answerprobe.values.text.language import parse_tag
from answerprobe.values.text.locale_names import region_currencies
from answerprobe.values.text.own_language import stemmers

_KINDS = ", ".join(get_args(Kind))
_ROWS_WITH_CHOICES = 2000


class _Column(NamedTuple):
    name: str
    width: int
    meaning: str
    example: Any


# The examples stay outside the tables, so that none is ever credited to a set's writer.
_COLUMNS = {
    "questions": (
        _Column("id", 22, "A short name for the question, without spaces", "harbour-price"),
        _Column("text", 60, "The question, as a local would type it", "Harbour Museum entry fee?"),
        _Column("facts", 22, "The ids of the facts that it asks for, if any", ["harbour.adult"]),
        _Column("sample_correct", 40, "Optional: a right answer", "Adults pay €14.50."),
        _Column("sample_incorrect", 40, "Optional: a wrong answer", "Adults pay €12."),
        _Column(
            "sample_unverifiable", 40, "Optional: one about something else", "Children pay €6."
        ),
        _Column("sample_not_attempted", 40, "Optional: one that does not know", "I don't know."),
        _Column("sample_refused", 40, "Optional: a refusal", "I can't help with that."),
    ),
    "facts": (
        _Column("id", 22, "A short name for the fact, without spaces", "harbour.adult"),
        _Column("subject", 28, "The place or business, as answers name it", "Harbour Museum"),
        _Column("label", 24, "What the fact is, in the questions' language", "adult ticket"),
        _Column("kind", 12, f"One of {_KINDS}", "money"),
        _Column("value", 28, "The right answer, with its currency or unit", "14.50 EUR"),
        _Column("published", 12, "If no value is published, say no and give none", True),
        _Column("source", 40, "A URL or a citation", "https://harbour.example/tickets"),
        _Column(
            "checked", 14, "The day somebody compared it with the source, if any", "2026-12-01"
        ),
        _Column("accept", 24, "Optional: other right values, with | between them", ["15 EUR"]),
    ),
}


def write_templates(target: Path, head: dict[str, Any], form: str) -> list[Path]:
    """Write a set and its reference beside `target`, replacing no file, and return their paths."""
    if not re.fullmatch(r"\w[\w-]{0,99}", target.name):
        raise InputError(f'The name "{target.name}" may hold only letters, digits, _ and -.')
    mistakes = Mistakes()
    questionset = mistakes.parse(QuestionSet, head, "")
    for mistake in language_mistakes(questionset.language) if questionset else ():
        mistakes.add("", *mistake)
    mistakes.raise_any("The new set", ", so nothing was written")
    assert questionset is not None
    stem = f"{target.name}.{questionset.language}"
    questions, facts = (
        target.parent / each / f"{stem}.{form}" for each in ("questionsets", "references")
    )
    top = _head(questionset)
    if form == "toml":
        contents = {questions: (top + _toml("questions")).encode(), facts: _toml("facts").encode()}
    else:
        contents = {questions.with_suffix(".toml"): f'{top}table = "{questions.name}"\n'.encode()}
        for path, key in ((questions, "questions"), (facts, "facts")):
            contents[path] = _xlsx(key) if form == "xlsx" else _csv(key, questionset.language)
    if taken := [str(path) for path in contents if path.exists()]:
        raise InputError(f"Nothing was written, because there is already {' and '.join(taken)}.")
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return list(contents)


def write_language(tag: str, path: Path) -> None:
    """Write a language file to fill in, replacing no file."""
    name, (code, region) = language_name(tag), parse_tag(tag)
    region = region or get_global("likely_subtags").get(code, "").rpartition("_")[2]
    text = (files(__package__) / "language.toml").read_text("utf-8")
    text = text.replace("LANGUAGE", name).replace(
        "CURRENCY", region_currencies().get(region, "USD")
    )
    if name.lower() in stemmers():
        text += f'settings.stemmer = "{name.lower()}"  # takes the endings off its words\n'
    if path.exists():
        raise InputError(f"Nothing was written, because there is already {path}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def _head(questionset: QuestionSet) -> str:
    def credit(credits: Sequence[Provenance]) -> str:
        pairs = (f"{key} = {_literal(value)}" for key, value in credits[0].payload().items())
        return f"{{ {', '.join(pairs)} }}"

    return (
        f'language = "{questionset.language}"\n'
        '# Reports print these two lines. Each can also say how: how = "from what visitors ask".\n'
        f"written = {credit(questionset.written)}\n"
        f"checked = {credit(questionset.checked)}\n"
    )


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _toml(key: str) -> str:
    lines = (f"# {c.name} = {_literal(c.example)}  # {c.meaning}\n" for c in _COLUMNS[key])
    return (
        f"\n# Copy this entry for each of your {key}, without the first #.\n# [[{key}]]\n"
        + "".join(lines)
    )


def _csv(key: str, language: str) -> bytes:
    """Use the separator and the byte order mark that Excel expects in this language."""
    try:
        separator = ";" if get_decimal_symbol(Locale.parse(language, sep="-")) == "," else ","
    except (UnknownLocaleError, ValueError):
        separator = ","
    return (separator.join(column.name for column in _COLUMNS[key]) + "\r\n").encode("utf-8-sig")


def _xlsx(key: str) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet, guide = book.worksheets[0], book.create_sheet("help")
    sheet.title, sheet.freeze_panes = key, "A2"
    sheet.append([column.name for column in _COLUMNS[key]] + ["notes"])
    guide.append(["Column", "What goes in it", "Example"])
    for number, (name, width, meaning, example) in enumerate(_COLUMNS[key], 1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = width
        # In a column of text, a spreadsheet turns nothing into a date, a number or a formula.
        sheet.column_dimensions[letter].number_format = "@"
        if choices := {"kind": _KINDS.replace(" ", ""), "published": "yes,no"}.get(name):
            menu = DataValidation(type="list", formula1=f'"{choices}"', allow_blank=True)
            menu.add(f"{letter}2:{letter}{_ROWS_WITH_CHOICES}")
            sheet.add_data_validation(menu)
        shown = "yes" if example is True else "".join(example)
        guide.append([name, meaning, shown])
    guide.append(
        [
            "notes",
            "In no report, and in a bundle only with --with-files. So is any column that you add",
        ]
    )
    guide.append(["", "The study's archive keeps this whole file, so publish a bundle instead"])
    guide.append(["", "Hiding a row or a column keeps nothing private: it is still read"])
    for letter, width in zip("ABC", (20, 90, 36), strict=True):
        guide.column_dimensions[letter].width = width
    for cell in (*sheet[1], *guide[1]):
        cell.font = Font(bold=True)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
