"""A study from a sheet with a row for each subject."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import cast

from answerprobe.errors import InputError
from answerprobe.inputs.tables import Cell, Row
from answerprobe.inputs.tables.anyone import read_sheet
from answerprobe.inputs.tables.header import column_name
from answerprobe.inputs.toml import composed
from answerprobe.questions.plan.sheets import entry_of
from answerprobe.questions.plan.starter.doubts import (
    holds_addresses,
    is_address,
    is_placeholder,
    own_column,
    split_unit,
    unread_heading,
)
from answerprobe.questions.plan.starter.entries import (
    Start,
    check_size,
    comments,
    entry,
    filled,
    hidden_lines,
    listing,
    literal,
    plain_value_of,
    value_of,
)
from answerprobe.questions.plan.starter.kinds import (
    is_bare,
    kind_of_column,
    may_be_millions,
    reads_most,
)
from answerprobe.questions.plan.starter.wordings import wordings
from answerprobe.questions.plan.typed import as_meant
from answerprobe.terminal import counted, one_line
from answerprobe.values.facts import Kind

_TOTAL = re.compile(r"(?i:(grand )?total[es]?|sum(me|ma)?|gesamt|totaal|toplam|合[計计]|합계):?")
# These also head a column of regions or conditions, so only the cells can tell.
_STATE = re.compile(r"(?i)state|estado|stato|état|状態|状況|상태|状态|狀態")
_SINCE = re.compile(r"(?i)^(est(d|ablished)?|founded|since|seit|gegr|depuis|desde|dal|sinds)\.? +")
_KINDS = {"price": "money", "founded": "date"}
_KINDS_NOTE = "The kind of each column. A fact can also have a kind of its own."
_PUBLISHED = "These columns will be published with the study. Check that none is private:"
_ROLES = ("source", "checked", "id")


@dataclass(kw_only=True)
class _Column:
    name: str
    label: str
    kind: Kind
    form: Kind
    """What most cells look like, even where the kind is only text."""
    meaning: str | None
    """Its key among the headings that have a template."""
    unit: str = ""
    """From the heading, for the cells that hold a bare number."""
    entries: list[str] = field(default_factory=list)
    count: int = 0


@cache
def _headings() -> dict[str, dict[str, str]]:
    """For each known heading, what it means in each language that has it."""
    known: dict[str, dict[str, str]] = defaultdict(dict)
    for code, language in wordings().items():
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
    columns, told, left_out = {}, {}, {}
    for name, heading in sheet.columns.items():
        cells = [cell for row in rows.values() if (cell := filled(row, name))]
        meaning = _meaning(heading, code)
        if name == subject or not cells:
            continue
        if meaning in ("source", "checked") and roles.setdefault(meaning, name) == name:
            told[name] = f"each fact's `{meaning}`"
            continue
        if isinstance(column := _column(name, heading, cells, language, code), str):
            left_out[name] = f"left out, {column}"
        else:
            columns[name] = column
            if not declared and column.kind in ("number", "money", "quantity"):
                _require_no_thousands_point(path, heading, cells)
    problems += _add_facts(list(columns.values()), rows, roles, path.name, language)
    if not any(each.count for each in columns.values()):
        reasons = [f"{sheet.columns[name]}: {why}" for name, why in left_out.items()]
        said = [*listing("Not read:", reasons + problems), *hidden_lines(sheet)]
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
    return Start(
        questions=_credits(language, code, path.name) + "".join(templates),
        facts="\n".join([*comments(problems), f"language = {literal(language)}", kinds])
        + "".join(text for column in columns.values() for text in column.entries),
        lines=[
            f"{path}: {counted(len(rows), 'subject')}, read as {language}.",
            *_table(_PUBLISHED, {subject: "the subjects' names"} | told, sheet.columns),
            *_table("These will not:", left_out, sheet.columns),
            *hidden_lines(sheet),
            *listing("Not read, and listed at the top of the file of facts:", problems),
        ],
    )


def _table(title: str, told: Mapping[str, str], headings: Mapping[str, str]) -> list[str]:
    width = min(30, max(map(len, headings.values())))
    lines = [f"  {one_line(headings[name], 30):{width}}  {what}" for name, what in told.items()]
    return [title, *lines] if lines else []


def _named(rows: Sequence[Row], subject: str, language: str) -> tuple[dict[str, Row], list[str]]:
    """Return the rows by their subjects' names, and why any is left out."""
    alike: dict[str, list[tuple[str, Row]]] = defaultdict(list)
    problems = []
    for row in rows:
        cell = filled(row, subject)
        if cell and row is rows[-1] and _TOTAL.fullmatch(cell.text):
            problems.append(f"{row.place}: looks like a total")
        elif cell and is_placeholder(cell):
            problems.append(f"{row.place}: {cell.text!r} is no name")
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


def _column(name: str, heading: str, cells: list[Cell], language: str, code: str) -> _Column | str:
    """Return the column, or why it is left out."""
    whole = composed(heading).strip(" *:\ufeff")
    label, unit = split_unit(whole, language)
    meaning = _meaning(label, code)
    if meaning in _ROLES:
        return "as your own notes"
    if not meaning and (reason := own_column(heading, cells)):
        return reason
    if _STATE.fullmatch(label) and reads_most("status", cells, language):
        meaning = "status"
    # `Status` may well be the author's own, with `done` and `to do` under it.
    if meaning == "status" and not reads_most("status", cells, language):
        return "as most of its cells do not say open or closed"
    if meaning:
        kind = cast(Kind, _KINDS.get(meaning, meaning))
    else:
        kind = kind_of_column(label, [_with_unit(cell, unit) for cell in cells], language)
    if reason := unread_heading(label, kind, cells, language):
        return reason
    form = kind
    if kind == "text" and holds_addresses(cells):
        form = "address"
    elif kind == "text" and 2 * sum(map(is_bare, cells)) > len(cells):
        form = "number"
    return _Column(name=name, label=whole, kind=kind, form=form, meaning=meaning, unit=unit)


def _value(cell: Cell, column: _Column, language: str) -> str | ValueError:
    if is_placeholder(cell):
        return ValueError(f"{cell.text!r} is no value")
    if column.kind == "text" and column.form == "number" and not re.search(r"\d", cell.text):
        return ValueError(f"{cell.text!r} is no number, as most in its column are")
    if not column.unit and may_be_millions(cell.text, column.label, language):
        return ValueError(f"{cell.text!r} may be metres or millions")
    if column.meaning == "founded":
        cell = replace(cell, text=_SINCE.sub("", cell.text))
    value = plain_value_of(_with_unit(cell, column.unit), column.kind, language)
    if column.form == "address" and isinstance(value, str) and not is_address(value):
        return ValueError(f"{cell.text!r} does not look like an address with a street and a town")
    return value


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
            value = _value(cell, column, language)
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
    if is_placeholder(cell):
        return ValueError(f"{cell.text!r} is no value")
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
    questions = wordings().get(code, {}).get("questions", {})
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
    written = model | {"how": how} if code in wordings() else {"by": "person", "name": ""}
    return (
        f"language = {literal(language)}\n"
        "# Reports print these two lines. If you write or reword a question, credit yourself:\n"
        '# { by = "person", name = "YOUR NAME", native = true }\n'
        f"written = [{literal(written)}]\n"
        'checked = { by = "nobody" }\n'
    )
