"""Hold an author's files to the plan in force: the registered one, as amended."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from answerprobe.archive import sha256
from answerprobe.errors import PlanChangedError
from answerprobe.inputs.toml import as_path
from answerprobe.lifecycle.plans import AnyPlan, Outline, differences, with_edits
from answerprobe.lifecycle.setup import BaseSetup
from answerprobe.lifecycle.state import StudyState
from answerprobe.terminal import at_most

_MOST_DIFFERENCES = 50


def require_in_force(setup: BaseSetup[AnyPlan], state: StudyState[AnyPlan]) -> None:
    require_dated_files(state, setup.amendments)
    require_unedited(setup, state, state.plan)


def has_registered_files(study_file: Path, state: StudyState[Any]) -> bool:
    """Whether an unamended study's files are as registered, byte for byte, and need no parsing."""
    named = {each.path: each.blob for each in state.registration.files}
    if state.amendments or study_file.name not in named:
        return False
    paths = {study_file.parent / as_path(name): blob for name, blob in named.items()}
    return all(path.is_file() and sha256(path.read_bytes()) == blob for path, blob in paths.items())


def edited_outline(setup: BaseSetup[AnyPlan], state: StudyState[AnyPlan]) -> Outline:
    """Return the plan in force with what its author has edited since it came into force."""
    written = state.amendments[-1].amendment.written if state.amendments else None
    before = state.plan_of(written) if written else state.plan
    return with_edits(state.plan.outline(), before.outline(), setup.plan.outline())


def require_unedited(setup: BaseSetup[AnyPlan], state: StudyState[AnyPlan], plan: AnyPlan) -> None:
    """Edits may only be those that `plan`, the one in force or a proposed one, has too."""
    if setup.plan == plan:
        return
    edited = with_edits(plan.outline(), state.plan.outline(), edited_outline(setup, state))
    if changes := list(differences(plan.outline(), edited)):
        amended = " and amended since" if state.amendments else ""
        raise PlanChangedError(
            f"{setup.name} differs from the plan registered on {state.registered_at:%Y-%m-%d}"
            f"{amended}:\n"
            + "".join(f"  {change}\n" for change in at_most(_MOST_DIFFERENCES, changes))
            + "Restore it, or record the change: answerprobe amend STUDY --from-edits --reason TEXT"
        )


def require_dated_files(state: StudyState[Any], folder: Path) -> None:
    """The files under amendments/ must match the archive."""
    faults = []
    for path, archived in _dated_files(state, folder):
        if path.is_file() and _content(path.read_bytes()) != _content(archived):
            faults.append(
                f"{path} was edited after it was archived. Move it away, and "
                "`answerprobe amend STUDY --restore` writes it again."
            )
        elif not path.is_file() and not partial_file(path).is_file():
            faults.append(
                f"{path} is missing. `answerprobe amend STUDY --restore` writes it again."
            )
    if faults:
        raise PlanChangedError("\n".join(faults))


def restore_dated_files(state: StudyState[Any], folder: Path) -> list[Path]:
    """Write the files that are missing, each whole or not at all, and return their paths."""
    missing = [
        (path, content) for path, content in _dated_files(state, folder) if not path.exists()
    ]
    return [write_partial(path, content).replace(path) for path, content in missing]


def partial_file(dated: Path) -> Path:
    """It is written before its amendment is archived, and so marks one that was interrupted."""
    return dated.with_suffix(".partial")


def write_partial(dated: Path, content: bytes) -> Path:
    dated.parent.mkdir(parents=True, exist_ok=True)
    partial_file(dated).write_bytes(content)
    return partial_file(dated)


def _dated_files(state: StudyState[Any], folder: Path) -> Iterator[tuple[Path, bytes]]:
    for file in (each.amendment.file for each in state.amendments):
        if not re.fullmatch(r"[0-9-]+\.toml", file.path):
            raise state.archive.damaged("an amendment names a file outside its folder")
        yield folder / file.path, state.archive.blob(file.blob)


def _content(data: bytes) -> object:
    """Line ends and comments do not count, since git and editors change them."""
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except ValueError:
        return data
