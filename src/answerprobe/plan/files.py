"""Read a study's TOML files, or take the same content from code."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from answerprobe.errors import InputError
from answerprobe.plan.assemble import Document, Setup, archive_path, as_path, assemble
from answerprobe.plan.mistakes import Mistakes
from answerprobe.records.base import listed
from answerprobe.tables.text import decode, read_bytes

_MEGABYTES = 50


def setup_from_file(path: Path) -> Setup:
    """Return the study at `path`, or raise an InputError that lists all of its mistakes."""
    mistakes = Mistakes()
    content, data = _study_file(path)
    files = {path.name: content}

    def documents(key: str) -> Iterable[Document]:
        names = listed(data.get(key, []))
        for name in names if isinstance(names, list) else ():
            if isinstance(name, str):  # anything else is reported with the study's other keys
                file = path.parent / as_path(name)
                try:
                    files[name], parsed = read_toml(file)
                    yield Document(str(file), parsed)
                except InputError as error:
                    mistakes.add(str(file), None, str(error))
                    yield Document(str(file), None)

    questionsets, references = list(documents("questionsets")), list(documents("references"))
    setup = assemble(Document(str(path), data), questionsets, references, path.parent, mistakes)
    return replace(setup, files=files)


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
    _, data = _study_file(path)
    if "name" not in data:
        raise InputError(f"{path}: name: is missing; is this a study file?")
    return archive_path(path.parent, str(data["name"]), str(data.get("archive", "")))


def _study_file(path: Path) -> tuple[bytes, dict[str, Any]]:
    try:
        return read_toml(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_toml(path: Path) -> tuple[bytes, dict[str, Any]]:
    content = read_bytes(path, _MEGABYTES)
    try:
        return content, tomllib.loads(decode(content), parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid TOML: {error}") from None


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        value = value.model_dump(exclude_unset=True)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
