"""Read a user's cell as a fact's value, and write entries as TOML."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from answerprobe.errors import InputError
from answerprobe.inputs.tables import Cell, Row
from answerprobe.inputs.tables.anyone import Sheet
from answerprobe.inputs.tables.cells import MEGABYTES
from answerprobe.inputs.tables.table import is_error
from answerprobe.questions.plan.readings import ambiguity
from answerprobe.questions.plan.sheets import entry_of
from answerprobe.questions.plan.typed import as_meant
from answerprobe.terminal import at_most, escaped, one_line
from answerprobe.values.facts import Fact, Kind
from answerprobe.values.references import fact_problems

MOST_FACTS = 100_000
_MOST_NAMED = 20
_NOTHING = re.compile(r"[-–—]+|n/a", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Start:
    questions: str
    facts: str
    lines: Sequence[str] = ()
    """What to tell the user."""

    def __post_init__(self) -> None:
        if max(len(text.encode()) for text in (self.questions, self.facts)) > MEGABYTES * 10**6:
            raise InputError(f"The study's files would pass the limit of {MEGABYTES} MB.")


def filled(row: Row, column: str | None) -> Cell | None:
    cell = row.cells.get(column or "")
    return None if cell is None or _NOTHING.fullmatch(cell.text) else cell


def value_of(cell: Cell, kind: Kind, language: str) -> str | ValueError:
    """Return the value as a reference file should have it, or why `check` would refuse it."""
    if is_error(cell):
        return ValueError(f"holds {cell.text}, which is no value")
    if kind == "date" and re.fullmatch(r"\d{4}\.0", cell.text):
        cell = Cell(cell.text[:4])  # as pandas saves years in a column with a gap
    entry = entry_of(Row("", {"kind": Cell(kind), "value": cell}))
    value = as_meant(entry, fact=True, language=language).get("value", ValueError("is no value"))
    if not isinstance(value, str):
        return ValueError(value)
    fact = Fact(id="typed", subject="-", label="-", kind=kind, value=value)
    for _, message in fact_problems(fact, language):
        return ValueError(message)
    return value


def plain_value_of(cell: Cell, kind: Kind, language: str) -> str | ValueError:
    """Do as `value_of`, for a value that will be registered and so must have one meaning."""
    value = value_of(cell, kind, language)
    doubt = isinstance(value, str) and ambiguity(kind, value, language)
    return ValueError(doubt) if doubt else value


def check_size(path: Path, facts: int) -> None:
    if facts > MOST_FACTS:
        raise InputError(f"{path}: would give {facts:,} facts; the limit is {MOST_FACTS:,}.")


def listing(heading: str, problems: Sequence[str]) -> list[str]:
    shown = at_most(_MOST_NAMED, problems)
    return [heading, *(f"  {one_line(line, 300)}" for line in shown)] if problems else []


def hidden_lines(sheet: Sheet) -> list[str]:
    named = ", ".join(at_most(_MOST_NAMED, sheet.hidden))
    return [f"Left out, as hidden in the workbook: {named}."] if named else []


def literal(value: object) -> str:
    """Spell a value for TOML, on one line."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(pairs(value))} }}"
    return escaped(json.dumps(value, ensure_ascii=False))


def pairs(fields: Mapping[str, object]) -> Iterable[str]:
    for key, value in fields.items():
        if value not in (None, [], {}):
            name = key if re.fullmatch("[A-Za-z0-9_-]+", key) else literal(key)
            yield f"{name} = {literal(value)}"


def entry(heading: str, fields: Mapping[str, object], note: str = "", *, off: bool = False) -> str:
    """Return a TOML table with a comment above it. One that is `off` is itself a comment."""
    lines = [f"# {line}" if off else line for line in (heading, *pairs(fields))]
    return "\n".join(["", *comments([note] if note else []), *lines, ""])


def comments(lines: Iterable[str]) -> list[str]:
    return [f"# {one_line(line, 400)}" for line in lines]
