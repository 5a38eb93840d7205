"""The question sets and references that come with the package."""

from pathlib import Path
from typing import Literal

from answerprobe.errors import InputError
from answerprobe.inputs.shipped import shipped_root
from answerprobe.inputs.tables import is_table

PREFIX = "shipped:"
Folder = Literal["questionsets", "references"]


def files_in(folder: Folder) -> dict[str, Path]:
    """Return each file under the name by which a study asks for it."""
    paths = sorted((shipped_root() / folder).glob("*.*"))
    tables = [path for path in paths if is_table(path) and folder == "references"]
    # A TOML file comes last, and so stands for the table of its own name.
    paths = tables + [path for path in paths if path.suffix == ".toml"]
    return {PREFIX + path.stem: path for path in paths}


def find(folder: Folder, name: str) -> Path | None:
    """Return the file that `shipped:NAME` stands for, or None if `name` is an ordinary path."""
    wanted = name.strip().lower()
    if not wanted.startswith(PREFIX):
        return None
    known = files_in(folder)
    for each, path in known.items():
        if each.lower() == wanted.removesuffix(".toml"):
            return path
    raise InputError(f'"{name}" is none of the shipped {folder}, which are {", ".join(known)}')
