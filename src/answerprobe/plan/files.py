"""Read a study's files, or take the same content from code."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from answerprobe.errors import InputError
from answerprobe.plan import shipped
from answerprobe.plan.assemble import Document, Setup, archive_path, as_path, assemble
from answerprobe.plan.mistakes import Mistakes
from answerprobe.plan.sheets import COLUMNS, REQUIRED, entry_of
from answerprobe.records.base import listed
from answerprobe.registration import require_method
from answerprobe.tables import is_table, read_table
from answerprobe.tables.text import decode, read_bytes

_MEGABYTES = 50
Entries = Literal["questions", "facts"]
_SLIPS = {
    r"^\s*```": "; remove the line with ```",
    r"^[^\"']*[\xa0\u3000]": "; type a plain space in place of the no-break or wide one",
    r"^[^\"']*[“”„‘’«]": '; use straight quotes (") in place of the curly ones',
    r'"[^"]*\\[^"\\]': "; write / in a path, and \\\\ for any other backslash",
    r"^[^\"']*= *(True|False|TRUE|FALSE|[Yy]es|[Nn]o)\b": "; write true or false in small letters",
}


def setup_from_file(path: Path) -> Setup:
    """Return the study at `path`, or raise an InputError that lists all of its mistakes."""
    mistakes = Mistakes()
    content, data = read_study(path)
    require_method(path, method_in(data), "answers")
    files = {path.name: content}

    def documents(key: shipped.Folder, entries: Entries) -> Iterable[Document]:
        names = listed(data.get(key, []))
        for name in names if isinstance(names, list) else ():
            if not isinstance(name, str):  # reported with the study's other keys
                continue
            try:
                file = shipped.find(key, name)
            except InputError as error:
                mistakes.add(str(path), key, str(error))
                yield Document(name, None)
                continue
            kept_as = f"shipped/{key}/{file.name}" if file else name
            file = file or path.parent / as_path(name)
            document, read = read_document(file, entries, mistakes, kept_as)
            files.update(read)
            yield document

    questionsets = list(documents("questionsets", "questions"))
    references = list(documents("references", "facts"))
    setup = assemble(Document(str(path), data), questionsets, references, path.parent, mistakes)
    return replace(setup, files=files)


def read_document(
    path: Path, entries: Entries, mistakes: Mistakes, kept_as: str = ""
) -> tuple[Document, dict[str, bytes]]:
    """Read a question set or a reference, with the rows of its table as its entries.

    The file's bytes come back under the name `kept_as`, and its table's relative to that.
    """
    files: dict[str, bytes] = {}
    data: dict[str, Any] = {}
    table_path = path
    try:
        if not is_table(path):
            files[kept_as], data = read_toml(path)
            if "table" not in data:
                return Document(str(path), data), files
            name = _table_named(data, entries)
            table_path, kept_as = path.parent / name, (as_path(kept_as).parent / name).as_posix()
        elif entries == "questions":
            raise InputError(
                "a table cannot say who wrote it, and in which language. Give the TOML file that "
                f'does, with table = "{path.name}" in it; `answerprobe questionset new` writes one'
            )
    except InputError as error:
        mistakes.add(str(path), None, str(error))
        return Document(str(path), None), files
    try:
        table = read_table(table_path, COLUMNS[entries], REQUIRED[entries])
    except InputError as error:
        mistakes.add("", None, str(error))  # it names the table itself
        return Document(str(path), None), files
    data[entries] = [entry_of(row) for row in table.rows]
    document = Document(str(path), data, [row.place for row in table.rows], table.notes)
    return document, files | {kept_as: table.content}


def _table_named(data: dict[str, Any], entries: Entries) -> Path:
    name = data.pop("table")
    if not isinstance(name, str) or not name.strip():
        raise InputError('table: must be the name of one file in quotes, as "museums.xlsx"')
    if entries in data:
        raise InputError(f"table: cannot stand beside [[{entries}]] entries; keep one or the other")
    return as_path(name)


def setup_from_code(
    study: dict[str, Any],
    questionsets: Iterable[BaseModel | Mapping[str, Any]],
    facts: Iterable[BaseModel | Mapping[str, Any]],
) -> Setup:
    """Hold a study that was built in code to the same rules as one from files."""
    sets = [Document(f"question set {n}", _plain(each)) for n, each in enumerate(questionsets, 1)]
    head = _plain(study) | {"questionsets": [each.name for each in sets]}
    rows = _plain(list(facts))
    references = [Document("facts", {"facts": rows})] if rows else []
    return assemble(Document("the study", head), sets, references, Path(), Mistakes())


def archive_of(path: Path) -> Path:
    """Return where the study at `path` keeps its archive, whatever else is wrong with it."""
    _, data = read_study(path)
    if "name" not in data:
        raise InputError(f"{path}: name: is missing; is this a study file?")
    return archive_path(path.parent, str(data["name"]), str(data.get("archive", "")))


def method_in(study: Mapping[str, Any]) -> str:
    """A file with tasks that names no method has none, since two methods have tasks."""
    return str(study.get("method", "" if "tasks" in study else "answers")).strip().lower()


def read_study(path: Path) -> tuple[bytes, dict[str, Any]]:
    try:
        return read_toml(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_toml(path: Path) -> tuple[bytes, dict[str, Any]]:
    content = read_bytes(path, _MEGABYTES)
    text = decode(content, path)
    try:
        return content, tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        # The line itself is not shown, because a misplaced key may be in it.
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else text.rpartition("\n")[2]
        cause = next((cause for slip, cause in _SLIPS.items() if re.search(slip, line)), "")
        raise InputError(f"is not valid TOML: {error}{cause}") from None


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        value = value.model_dump(exclude_unset=True)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
