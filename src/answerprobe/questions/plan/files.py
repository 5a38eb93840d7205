"""Read a study's files."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.tables import is_table, read_table
from answerprobe.inputs.toml import as_path, read_toml
from answerprobe.lifecycle.setup import StudyFile
from answerprobe.questions.plan import shipped
from answerprobe.questions.plan.assemble import Document, Setup, assemble
from answerprobe.questions.plan.sheets import COLUMNS, REQUIRED, entry_of
from answerprobe.records import listed

Entries = Literal["questions", "facts", "entities"]


def read_setup(study: StudyFile, given: Mapping[str, Document] | None = None) -> Setup:
    """`given` has the sets and references that a script holds, in place of files."""
    path, data, mistakes = study.path, study.data, Mistakes()
    files = {path.name: study.content}

    def documents(key: shipped.Folder, entries: Entries) -> Iterable[Document]:
        names = listed(data.get(key, []))
        for name in names if isinstance(names, list) else ():
            if not isinstance(name, str):  # reported with the study's other keys
                continue
            if given and name in given:
                yield given[name]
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
    head = Document(str(path), data)
    entities, table = _read_entities(head, path.parent, mistakes)
    setup = assemble(head, questionsets, references, entities, path.parent, mistakes)
    return replace(setup, files=files | table | setup.files)


def _read_entities(
    study: Document, folder: Path, mistakes: Mistakes
) -> tuple[Document | None, dict[str, bytes]]:
    """They stand in the study itself, or in the file that it names."""
    given = (study.data or {}).get("entities")
    if isinstance(given, list) and len(given) == 1 and isinstance(given[0], str):
        given = given[0]  # in brackets, as the other files are named
    if not isinstance(given, str):
        return None if given in (None, []) else study, {}
    if not is_table(as_path(given)):
        wanted = "must be [[entities]] entries, or the name of a CSV or XLSX file"
        mistakes.add(study.name, "entities", wanted)
        return None, {}
    path = as_path(given)
    return read_document(folder / path, "entities", mistakes, path.name if path.anchor else given)


def read_document(
    path: Path, entries: Entries, mistakes: Mistakes, kept_as: str = ""
) -> tuple[Document, dict[str, bytes]]:
    """Read a question set, a reference or entities, with the rows of its table as its entries.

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
    places, hidden = [row.place for row in table.rows], {str(table_path): table.hidden()}
    document = Document(str(path), data, places, table.notes, hidden)
    return document, files | {kept_as: table.content}


def _table_named(data: dict[str, Any], entries: Entries) -> Path:
    name = data.pop("table")
    if not isinstance(name, str) or not name.strip():
        raise InputError('table: must be the name of one file in quotes, as "museums.xlsx"')
    if entries in data:
        raise InputError(f"table: cannot stand beside [[{entries}]] entries; keep one or the other")
    return as_path(name)
