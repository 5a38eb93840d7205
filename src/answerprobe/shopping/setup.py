"""Read a shopping study's file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from answerprobe.archive import sha256
from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.text import read_bytes
from answerprobe.inputs.toml import as_path, composed
from answerprobe.lifecycle.entries import RegisteredFile
from answerprobe.lifecycle.setup import (
    AuthorityUrl,
    BaseSetup,
    StudyFile,
    amendments_path,
    archive_path,
)
from answerprobe.records import Record, Text
from answerprobe.shopping.plans import Plan

_MEGABYTES = 1


class _Places(Record):
    archive: Text | None = None
    amendments: Text | None = None
    timestamp_authority: AuthorityUrl | None = None


@dataclass(frozen=True, kw_only=True)
class ShoppingSetup(BaseSetup[Plan]):
    path: Path
    settings: Any
    """The `[settings]` table, as the method's own record. It may change without an amendment."""


def read_setup(file: StudyFile, model: type[Plan], settings: type[Record]) -> ShoppingSetup[Plan]:
    path, data, place, mistakes = file.path, composed(file.data), str(file.path), Mistakes()
    del data["method"]
    named = {key: data.pop(key) for key in _Places.model_fields if key in data}
    places = mistakes.parse(_Places, named, place)
    own = mistakes.parse(settings, data.pop("settings", {}), f"{place}: settings")
    plan, files = plan_with_files(model, data, path.parent, place, mistakes)
    assert places is not None
    return ShoppingSetup(
        name=place,
        path=path,
        plan=plan,
        settings=own,
        archive=archive_path(path.parent, plan.name, places.archive),
        amendments=amendments_path(path.parent, plan.name, places.amendments),
        files={path.name: file.content} | files,
        timestamp_authority=places.timestamp_authority,
    )


def plan_with_files(
    model: type[Plan], data: dict[str, Any], folder: Path, place: str, mistakes: Mistakes
) -> tuple[Plan, dict[str, bytes]]:
    """Return a plan and the files that it names, or raise an InputError with all `mistakes`."""
    if "files" in data:
        mistakes.add(place, "files", "is filled in when the plan is registered; leave it out")
    plan, files = model.parsed(data, place, mistakes), {}
    for name in plan.named_files() if plan else ():
        try:
            files[name] = read_bytes(folder / as_path(name), _MEGABYTES)
        except InputError as error:
            mistakes.add(place, name, str(error))
    mistakes.raise_any(place)
    assert plan is not None
    # git changes line ends, and that is no change of plan.
    hashes = {name: sha256(content.replace(b"\r\n", b"\n")) for name, content in files.items()}
    listed = tuple(RegisteredFile(path=name, blob=hashes[name]) for name in sorted(hashes))
    return plan.model_copy(update={"files": listed or None}), files
