"""Setup."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from answerprobe.errors import InputError
from answerprobe.inputs.toml import as_path, read_study
from answerprobe.records import Text


def archive_path(folder: Path, name: str, named: str | None) -> Path:
    return (folder / as_path(named or f"archive/{name.strip()}.sqlite")).resolve()


def amendments_path(folder: Path, name: str, named: str | None) -> Path:
    return (folder / as_path(named or f"amendments/{name}")).resolve()


def _file_name(name: str) -> str:
    if re.search(r'[\x00-\x1f/\\:*?"<>|]', name) or len(name.encode()) > 200:
        raise ValueError('names the archive, so it must be short and free of / \\ : * ? " < > |')
    return name


StudyName = Annotated[Text, AfterValidator(_file_name)]


def method_in(study: Mapping[str, Any]) -> str:
    """A file with tasks that names no method has none, since two methods have tasks."""
    return str(study.get("method", "" if "tasks" in study else "answers")).strip().lower()


def archive_of(path: Path) -> Path:
    """Return where the study at `path` keeps its archive, whatever else is wrong with it."""
    _, data = read_study(path)
    if "name" not in data:
        raise InputError(f"{path}: name: is missing; is this a study file?")
    return archive_path(path.parent, str(data["name"]), str(data.get("archive", "")))
