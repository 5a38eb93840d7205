"""A study that a script builds, read by the rules of a study file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from answerprobe.errors import InputError
from answerprobe.inputs.frames import AnyTable, is_frame, plain, source_of, table_of
from answerprobe.lifecycle.setup import StudyFile
from answerprobe.questions.plan.assemble import Document, Setup
from answerprobe.questions.plan.files import Entries, read_setup
from answerprobe.questions.plan.sheets import COLUMNS, REQUIRED, entry_of

_NAME = "the study"


@dataclass(frozen=True)
class Recipe:
    """What a study was read from."""

    data: dict[str, Any]
    """The keys of its study file."""
    documents: Mapping[str, Document]
    """The sets and references that are no files, by the names that stand for them in `data`."""

    def setup(self) -> Setup:
        setup = read_setup(StudyFile(Path(_NAME), b"", self.data, "answers"), self.documents)
        return replace(setup, files={k: v for k, v in setup.files.items() if k != _NAME})


def recipe_of(keys: Mapping[str, Any], facts: Any) -> Recipe:
    """`facts` are the entries of one more reference."""
    data, documents = _entry(keys), {}

    def named(given: Any, name: str, entries: Entries) -> str:
        if isinstance(given, str):
            return given
        documents[name] = _document(given, name, entries)
        return name

    sets = enumerate(_listed(data.get("questionsets", [])), 1)
    data["questionsets"] = [named(each, f"question set {n}", "questions") for n, each in sets]
    references = enumerate(_references(data.get("references", [])), 1)
    data["references"] = [named(each, f"reference {n}", "facts") for n, each in references]
    if is_frame(facts := _entry(facts)) or facts:
        own = {"facts": facts} if isinstance(facts, list) else facts
        data["references"].append(named(own, "facts", "facts"))
    if _is_table(entities := data.get("entities")):
        data |= _with_table({}, entities, "entities", "entities").data or {}
    return Recipe(data, documents)


def _entry(value: Any) -> Any:
    """An empty cell of a frame, like None, is a key that was not given."""
    value = plain(value)
    if isinstance(value, dict):
        return {key: _entry(item) for key, item in value.items() if item is not None}
    return [_entry(item) for item in value] if isinstance(value, list) else value


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


def _references(given: Any) -> Iterator[Any]:
    """Rows that stand directly in the list are one table."""
    rows = []
    for each in _listed(given):
        if isinstance(each, dict) and not (_is_table(each) or each.keys() & {"facts", "table"}):
            rows.append(each)
        else:
            yield each
    if rows:
        yield rows


def _is_table(given: Any) -> bool:
    """Whether it is a frame, or columns by name. A list may be either rows or entries."""
    return is_frame(given) or (isinstance(given, dict) and isinstance(given.get("id"), list))


def _document(given: Any, name: str, entries: Entries) -> Document:
    if _is_table(given) or not isinstance(given, dict):
        if entries == "questions":
            raise InputError(
                f"{name}: a table cannot say who wrote it, and in which language. Give it as "
                '{"language": ..., "written": ..., "checked": ..., "table": TABLE}.'
            )
        given = {"table": given}
    elif _is_table(given.get(entries)) and "table" not in given:
        given = {"table" if key == entries else key: value for key, value in given.items()}
    if "table" not in given:
        return Document(name, given)
    if entries in given:
        raise InputError(f"{name}: table: cannot stand beside {entries}; keep one or the other.")
    return _with_table(given, given.pop("table"), name, entries)


def _with_table(data: dict[str, Any], given: AnyTable, name: str, entries: Entries) -> Document:
    """Return `data` with the table's rows as its entries."""
    table = table_of(source := source_of(given, name), COLUMNS[entries], REQUIRED[entries])
    return Document(
        name,
        data | {entries: [entry_of(row) for row in table.rows]},
        [row.place for row in table.rows],
        hidden={str(source): table.hidden()},
    )
