"""Write a study as the files that the command reads."""

import os
from decimal import Decimal
from pathlib import Path
from typing import Any

import tomli_w

from answerprobe.errors import InputError
from answerprobe.inputs.toml import as_path
from answerprobe.lifecycle.plans import differences
from answerprobe.lifecycle.setup import StudyFile, amendments_path, archive_path
from answerprobe.questions.plan import shipped
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.files import read_setup
from answerprobe.questions.plan.from_code import Recipe
from answerprobe.records import listed


def save_study(recipe: Recipe, setup: Setup, path: Path, *, overwrite: bool) -> None:
    """Write all files or none. Those that the study already names stay where they are."""
    if path.suffix.lower() != ".toml":
        raise InputError(f"{path}: a study file's name ends in .toml.")
    files = _files(recipe, setup, path)
    for source in set(files) & {_resolved(setup.folder, name) for name in setup.files}:
        if source != path.resolve() and source.read_bytes() != files[source]:
            raise InputError(f"Nothing was written, because the study reads {source}.")
    before = {file: file.read_bytes() for file in files if file.exists()}
    if not overwrite and (taken := [str(file) for file in before if before[file] != files[file]]):
        raise InputError(
            f"Nothing was written, because there is already {' and '.join(taken)}. "
            "Choose another name, or give overwrite=True."
        )
    try:
        for file, content in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        saved = read_setup(StudyFile.read(path))
        for change in differences(setup.plan.outline(), saved.plan.outline()):
            raise InputError(f"The study's files have changed since it was read: {change}.")
    except BaseException:
        for file in filter(Path.is_file, files):
            file.write_bytes(before[file]) if file in before else file.unlink()
        raise


def _files(recipe: Recipe, setup: Setup, path: Path) -> dict[Path, bytes]:
    folder, data = path.resolve().parent, dict(recipe.data)
    files: dict[Path, bytes] = {}

    def moved(name: str) -> str:
        if name.strip().lower().startswith(shipped.PREFIX):
            return name
        return _relative(_resolved(setup.folder, name), folder)

    def written(key: str, name: str) -> str:
        if name not in recipe.documents:
            return moved(name)
        content = recipe.documents[name].data or {}
        stem = ".".join(filter(None, (path.stem, content.get("language"))))
        names = (f"{key}/{stem}{f'.{n}' if n > 1 else ''}.toml" for n in range(1, len(files) + 2))
        name = next(each for each in names if folder / each not in files)
        if words := content.get("language_file"):
            target = _resolved(setup.folder, words)
            content = content | {"language_file": _relative(target, folder / key)}
        files[folder / name] = _toml(content)
        return name

    for key in ("questionsets", "references"):
        data[key] = [written(key, name) for name in _names(data.get(key, []))]
    if entities := _names(data.get("entities", [])):
        data["entities"] = moved(entities[0])
    if languages := data.get("language_files"):
        data["language_files"] = {code: moved(name) for code, name in languages.items()}
    places = {
        "archive": (setup.archive, archive_path(folder, setup.plan.name, None)),
        "amendments": (setup.amendments, amendments_path(folder, setup.plan.name, None)),
    }
    for key, (place, default) in places.items():
        data[key] = [] if place == default else _relative(place, folder)
    # The names of these are registered, so the files must follow the study.
    for name in filter(None, (each.file() for each in setup.plan.chain.values())):
        if (target := _resolved(folder, name)) != _resolved(setup.folder, name):
            if not target.is_relative_to(folder):
                raise InputError(f"The plan names {name}, so save it in {setup.folder}.")
            files[target] = setup.files[name]
    return files | {path.resolve(): _toml({k: v for k, v in data.items() if v != []})}


def _names(given: Any) -> list[str]:
    items: Any = listed(given)
    return [each for each in items if isinstance(each, str)]


def _resolved(folder: Path, name: str) -> Path:
    return (folder / as_path(name)).resolve()


def _relative(target: Path, folder: Path) -> str:
    on_one_drive = target.anchor == folder.anchor
    return (Path(os.path.relpath(target, folder)) if on_one_drive else target).as_posix()


def _toml(data: dict[str, Any]) -> bytes:
    def exact(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: exact(item) for key, item in value.items()}
        if isinstance(value, list):
            return [exact(item) for item in value]
        # It would be written as 1665.0, which is another value for a fact.
        return int(value) if isinstance(value, Decimal) and "." not in f"{value:f}" else value

    return tomli_w.dumps(exact(data)).encode()
