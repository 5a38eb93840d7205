"""A study from a sheet with a row for each subject."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from statistics import median
from typing import Any, cast

from answerprobe.errors import InputError
from answerprobe.inputs.tables import Cell, Row
from answerprobe.inputs.tables.anyone import read_sheet
from answerprobe.inputs.tables.header import column_name
from answerprobe.inputs.toml import composed
from answerprobe.questions.plan.sheets import entry_of
from answerprobe.questions.plan.starter.entries import (
    Start,
    check_size,
    comments,
    entry,
    filled,
    is_placeholder,
    listing,
    literal,
    value_of,
)
from answerprobe.questions.plan.starter.kinds import is_bare, kind_of_column, reads_most
from answerprobe.questions.plan.typed import as_meant
from answerprobe.terminal import counted, one_line
from answerprobe.values.facts import Kind

_UNIT = re.compile(r"(.+?) *(?:[(\[](?:in )?([^()\[\]]+)[)\]]| in (\S+))")
_TOTAL = re.compile(r"(?i:(grand )?total[es]?|sum(me|ma)?|gesamt|totaal|toplam|合[計计]|합계):?")
_PROSE = 100
_KINDS = {"price": "money", "founded": "date"}
_KINDS_NOTE = "The kind of each column. A fact can also have a kind of its own."
_ROLES = ("source", "checked", "id")


@dataclass(kw_only=True)
class _Column:
    name: str
    label: str
    kind: Kind
    meaning: str | None
    """Its key among the headings that have a template."""
    unit: str = ""
    """From the heading, for the cells that hold a bare number."""
    entries: list[str] = field(default_factory=list)
    count: int = 0


@cache
def _wordings() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("wordings.toml").read_text("utf-8"))


@cache
def _headings() -> dict[str, dict[str, str]]:
    """For each known heading, what it means in each language that has it."""
    known: dict[str, dict[str, str]] = defaultdict(dict)
    for code, language in _wordings().items():
        for meaning, names in language["headings"].items():
            for name in names.split(","):
                known[column_name(name)][code] = meaning
    return dict(known)


def _code(language: str) -> str:
    """The Chinese templates are in simplified characters."""
    return language if re.match("zh-(Hant|TW|HK|MO)", language) else language.partition("-")[0]


def _meaning(heading: str, code: str) -> str | None:
    meanings = _headings().get(column_name(heading), {})
    return meanings.get(code) or next(iter(meanings.values()), None)


def from_subjects(path: Path, subject: str, language: str, *, declared: bool) -> Start:
    sheet, code, subject = read_sheet(path, [subject]), _code(language), column_name(subject)
    spoken = [set(_headings()[name]) for name in sheet.columns if name in _headings()]
    if not declared and any("en" not in each for each in spoken):
        raise InputError(f"{path}: its headings are not English. Give --language, such as de-DE.")
    rows, problems = _named(sheet.rows, subject, language)
    check_size(path, sum(len(row.cells) - 1 for row in rows.values()))
    roles: dict[str, str] = {}
    columns, told = {}, {}
    for name, heading in sheet.columns.items():
        cells = [cell for row in rows.values() if (cell := filled(row, name))]
        meaning = _meaning(heading, code)
        if name == subject or not cells:
            continue
        if meaning in ("source", "checked") and roles.setdefault(meaning, name) == name:
            told[name] = f"each fact's `{meaning}`"
            continue
        told[name] = "left out, as your own notes"
        is_own = meaning in _ROLES or _is_notes(heading, meaning, cells)
        if not is_own and (column := _column(name, heading, cells, language, code)):
            columns[name] = column
            if not declared and column.kind in ("number", "money", "quantity"):
                _require_no_thousands_point(path, heading, cells)
    problems += _add_facts(list(columns.values()), rows, roles, path.name, language)
    if not any(each.count for each in columns.values()):
        said = listing("Not read:", problems)
        raise InputError("\n".join([f"{path}: no cell gives a fact.", *said]))
    # A heading is quoted in a question only if it is plainly in the question's language.
    own_words = all(code in each for each in spoken) and (
        code == "en" or any("en" not in each for each in spoken)
    )
    templates = []
    for name, column in columns.items():
        text, advice = _wording(column, code, own_words=own_words)
        fields = {"label": column.label, "text": text}
        templates.append(entry("[[templates]]", fields, advice, off=not column.count))
        asked = f"  {text}" * bool(text) + f"  ({advice})" * bool(advice)
        told[name] = f"{column.kind}, {counted(column.count, 'fact')}{asked * bool(column.count)}"
    kinds = entry("[kinds]", {each.label: each.kind for each in columns.values()}, _KINDS_NOTE)
    width = min(30, max(len(sheet.columns[name]) for name in told))
    return Start(
        questions=_credits(language, code, path.name) + "".join(templates),
        facts="\n".join([*comments(problems), f"language = {literal(language)}", kinds])
        + "".join(text for column in columns.values() for text in column.entries),
        lines=[
            f"{path}: {counted(len(rows), 'subject')}, read as {language}.",
            *(f"  {one_line(sheet.columns[n], 30):{width}}  {what}" for n, what in told.items()),
            "Each fact will be published with the study.",
            *listing("Not read, and listed at the top of the file of facts:", problems),
        ],
    )


def _named(rows: Sequence[Row], subject: str, language: str) -> tuple[dict[str, Row], list[str]]:
    """Return the rows by their subjects' names, and why any is left out."""
    alike: dict[str, list[tuple[str, Row]]] = defaultdict(list)
    problems = []
    for row in rows:
        cell = filled(row, subject)
        if cell and row is rows[-1] and _TOTAL.fullmatch(cell.text):
            problems.append(f"{row.place}: looks like a total")
        elif cell and isinstance(name := value_of(cell, "text", language), str):
            alike[" ".join(name.casefold().split())].append((" ".join(name.split()), row))
        else:
            problems.append(f"{row.place}: has no name")
    named = {}
    for (name, row), *others in alike.values():
        if all(other.cells == row.cells for _, other in others):
            named[name] = row
        else:
            places = " and ".join([row.place, *(other.place for _, other in others)])
            problems.append(f"{places}: no question could tell which {name} it is about")
    return named, problems


def _require_no_thousands_point(path: Path, heading: str, cells: Sequence[Cell]) -> None:
    """People write English headings over the numbers of their own language."""
    for cell in cells:
        if cell.type == "text" and re.search(r"[1-9]\d*\.\d{3}(?!\d)", cell.text[:100]):
            raise InputError(
                f"{path}: {one_line(f'{heading}: {cell.text}', 80)} depends on the language. "
                "Give --language, such as en-GB or de-DE."
            )


def _is_notes(heading: str, meaning: str | None, cells: Sequence[Cell]) -> bool:
    if meaning:
        return False
    stems = "|".join(language["notes"] for language in _wordings().values())
    is_prose = median(len(cell.text) for cell in cells) > _PROSE
    named = re.search(rf"^#|^unnamed_?:|{stems}", column_name(heading).replace("_", " "))
    return bool(named) or (is_prose and not any(re.search(r"\d:\d\d", c.text) for c in cells))


def _column(name: str, heading: str, cells: list[Cell], language: str, code: str) -> _Column | None:
    label, unit = composed(heading).strip(" *:\ufeff"), ""
    if (split := _UNIT.fullmatch(label)) and any(
        isinstance(value_of(Cell(f"2 {split[2] or split[3]}"), kind, language), str)
        for kind in cast(list[Kind], ["money", "quantity"])
    ):
        label, unit = split[1], split[2] or split[3]
    meaning = _meaning(label, code)
    cells = [_with_unit(cell, unit) for cell in cells]
    kind = kind_of_column(label, cells, language)
    if meaning:
        known = cast(Kind, _KINDS.get(meaning, meaning))
        # `Status` may well be the author's own, with `done` and `to do` under it.
        if meaning != "status" or reads_most(known, cells, language):
            kind = known
        else:
            return None
    label = composed(heading) if unit else label
    return _Column(name=name, label=label, kind=kind, meaning=meaning, unit=unit)


def _with_unit(cell: Cell, unit: str) -> Cell:
    return Cell(f"{cell.text} {unit}", cell.type) if unit and is_bare(cell) else cell


def _add_facts(
    columns: Sequence[_Column],
    rows: Mapping[str, Row],
    roles: Mapping[str, str],
    file: str,
    language: str,
) -> Iterator[str]:
    """Give each column its entries, and yield what could not be read."""
    endings = _ids([column.name for column in columns])
    for (subject, row), id in zip(rows.items(), _ids(list(rows)), strict=True):
        origin: dict[str, object] = {"source": file}
        for role, name in roles.items():
            if cell := filled(row, name):
                read = _origin(role, cell, language)
                if isinstance(read, ValueError):
                    yield f"{row.place}, {role}: {read}"
                else:
                    origin[role] = read
        for column, ending in zip(columns, endings, strict=True):
            if not (cell := filled(row, column.name)):
                continue
            value = value_of(_with_unit(cell, column.unit), column.kind, language)
            value = ValueError(f"{cell.text!r} is no value") if is_placeholder(cell) else value
            about = {"id": f"{id}.{ending}", "subject": subject, "label": column.label}
            if isinstance(value, str):
                column.count += 1
                column.entries.append(entry("[[facts]]", about | {"value": value} | origin))
            else:
                yield f"{row.place}, {column.label}: {value}"
                fields = about | {"value": cell.text} | origin
                note = "Not read. To use it, mend the value and remove each #."
                column.entries.append(entry("[[facts]]", fields, note, off=True))


def _origin(role: str, cell: Cell, language: str) -> str | ValueError:
    if role == "source":
        return value_of(cell, "text", language)
    day = as_meant(entry_of(Row("", {role: cell})), fact=True, language=language)[role]
    return day if isinstance(day, ValueError) else str(day)


def _ids(names: Sequence[str]) -> list[str]:
    ids: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        id = re.sub(r"[\W_]+", "-", re.sub("['’]", "", name.lower()))[:60].strip("-")
        ids[id if id and id not in ids else f"{id}_{number}"] = None
    return list(ids)


def _wording(column: _Column, code: str, *, own_words: bool) -> tuple[str, str]:
    """Return a column's question, and what the user has to do about it."""
    questions = _wordings().get(code, {}).get("questions", {})
    if column.meaning in questions:
        return questions[column.meaning], ""
    if questions and own_words:
        text = questions["yesno" if column.kind == "yesno" else "other"]
        label = re.sub("[{}?？]", "", column.label).replace("_", " ")
        return text.replace("{label}", label), "CHECK: it only quotes the heading"
    return "", "FILL IN: there is no question for it in this language"


def _credits(language: str, code: str, file: str) -> str:
    how = f"templates that come with answerprobe, filled in with the names in {file}"
    model = {"by": "model", "name": "Claude (exact version not recorded)", "native": False}
    written = model | {"how": how} if code in _wordings() else {"by": "person", "name": ""}
    return (
        f"language = {literal(language)}\n"
        "# Reports print these two lines. If you write or reword a question, credit yourself:\n"
        '# { by = "person", name = "YOUR NAME", native = true }\n'
        f"written = [{literal(written)}]\n"
        'checked = { by = "nobody" }\n'
    )
