"""A row of a table of questions, facts or entities, as the entry that TOML would give."""

import re

from answerprobe.inputs.tables import Cell, Row
from answerprobe.inputs.tables.cells import RETYPE
from answerprobe.questions.plan.typed import QuestionEntry, kind_of, truth_of
from answerprobe.values.entities import Entity
from answerprobe.values.facts import Fact
from answerprobe.values.typed import IS_SERIAL, SERIAL_DATE

_TAG = re.compile(r"tags?_?:_?(.+)")


class _QuestionColumns(tuple[str, ...]):
    """A question's fields, and any number of `tag:NAME` columns."""

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or bool(_TAG.fullmatch(str(name)))


COLUMNS: dict[str, tuple[str, ...]] = {
    "questions": _QuestionColumns(name for name in QuestionEntry.model_fields if name != "tags"),
    "facts": tuple(Fact.model_fields),
    "entities": tuple(Entity.model_fields),
}
REQUIRED = {
    "questions": ("id", "text"),
    "facts": ("id", "subject", "label", "kind"),
    "entities": ("id", "name"),
}

_NOTHING = re.compile(r"[-–—]+|n/a", re.IGNORECASE)
_DAYS = ("checked", "valid_from", "valid_until")
_AMOUNTS = ("number", "money", "quantity")
_LOST_LETTERS = re.compile(r"^\?\?|\ufffd")
# Longer than any short code, and with neither of the signs that a spreadsheet drops.
_PHONE_AS_NUMBER = re.compile(r"-\d+|[1-9]\d{6,}|\d+[.,]\d+(?:E\+\d+)?", re.IGNORECASE)
_SHORTENED = re.compile(r"-?\d([.,]\d+)?E[+-]\d+")
_LIKE_THOUSANDS = re.compile(r"(?<!\d)([1-9]\d{0,2}\.\d{3})(?!\d)")


def entry_of(row: Row) -> dict[str, object]:
    kind = kind_of(row.text("kind"))
    filled = {name: cell for name, cell in row.cells.items() if not _NOTHING.fullmatch(cell.text)}
    entry = {column: _field(column, cell, kind) for column, cell in filled.items()}
    tags = {tag[1]: entry.pop(name) for name in filled if (tag := _TAG.fullmatch(name))}
    return entry | {"tags": tags} if tags else entry


def as_typed(cell: Cell) -> str | ValueError:
    """Return the text of a cell that is meant as text."""
    if cell.type in ("date", "time"):
        return ValueError(f"the spreadsheet turned this into the {cell.type} {cell.text}. {RETYPE}")
    return cell.text


def _field(column: str, cell: Cell, kind: str) -> object:
    if _LOST_LETTERS.search(cell.text):
        return ValueError("lost its letters when it was saved. Save it as XLSX or as CSV UTF-8")
    if column in _DAYS or _TAG.fullmatch(column):
        return cell.text.partition("T")[0] if cell.type == "date" else cell.text
    if column == "value":
        return _value(cell, kind)
    if column == "accept" and cell.items:
        return [_value(each, kind) for each in cell.items if each.text]
    if column == "accept":
        return [_value(cell, kind)] if cell.type != "text" else _accepted(cell.text, kind)
    if column == "tolerance":
        return _value(cell, "number")
    if isinstance(text := as_typed(cell), ValueError):
        return text
    if column == "aliases":
        return _aliases(text)
    if column == "ordinary":
        try:
            return truth_of(text)
        except ValueError:
            return ValueError("must be yes, no or empty")
    if column == "facts":
        return _split(text, r"[\s,;|、，]")
    return _split(text, r"[\n,;|、，]") if column == "cues" else text


def _value(cell: Cell, kind: str) -> str | ValueError:
    if cell.text.lower() in ("not published", "unpublished"):
        return ValueError('is no value; leave it empty, and put "no" under published')
    if kind == "date" and cell.type == "date":
        return cell.text.partition("T")[0]
    if kind == "date" and SERIAL_DATE.fullmatch(cell.text):
        return ValueError(f"{cell.text} {IS_SERIAL}")
    if kind == "phone" and _PHONE_AS_NUMBER.fullmatch(cell.text):
        return ValueError(
            f"{cell.text} looks like a phone number that a spreadsheet turned into a number, which "
            "drops a leading + or 0. Format the column as text, and write it as +49 40 1234567"
        )
    if _SHORTENED.fullmatch(cell.text):
        return ValueError(f"{cell.text} is a number that a spreadsheet may have rounded. {RETYPE}")
    if kind in _AMOUNTS and cell.type == "number":
        # In a number cell the point is a decimal one. A fourth decimal tells the reader so.
        return _LIKE_THOUSANDS.sub(r"\g<1>0", cell.text)
    return as_typed(cell)


def _accepted(text: str, kind: str) -> list[str | ValueError] | ValueError:
    if "|" in text or kind in ("hours", "address"):
        values = _split(text, r"\|")
    elif kind in ("text", "url", "email") and re.search("[,、，]", text):
        return ValueError(
            "may be one value or several. Put | between values, or after a single one"
        )
    else:
        values = _split(text, r"[\n;]")
    return [_value(Cell(value), kind) for value in values]


def _aliases(text: str) -> list[str] | ValueError:
    if re.search("[,、，]", text) and not re.search(r"[|;；\n]", text):
        return ValueError("may be one name or several. Put | between names, or after a single one")
    return _split(text, r"[|;；\n]")


def _split(text: str, separator: str) -> list[str]:
    return [part.strip() for part in re.split(separator, text) if part.strip()]
