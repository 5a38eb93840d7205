"""Pack a bundle, of any method: a copy of the archive, and files that are made from the copy."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from answerprobe.archive import Reader
from answerprobe.archive.packed import MEMBER, is_bundle
from answerprobe.errors import InputError
from answerprobe.lifecycle.amend import Amendment
from answerprobe.lifecycle.freeze import RegisteredFile, Registration
from answerprobe.rendering.json import json_text

FINDINGS, PLAN = "findings.json", "plan.json"

Members = dict[str, Callable[[], Iterable[bytes]]]
"""By name, how to make each file of a bundle but the archive."""


@contextmanager
def packing(archive: Reader, target: Path) -> Iterator[tuple[Path, Path]]:
    """Yield where to put the copy and the zip file. That is then moved to `target`, whole."""
    if target.exists() and (not is_bundle(target) or target.samefile(archive.path)):
        raise InputError(f"{target} exists, and is no earlier bundle. Choose another name.")
    if not target.absolute().parent.is_dir():
        raise InputError(f"There is no folder {target.parent}.")
    with TemporaryDirectory(dir=target.parent) as scratch:
        packed = Path(scratch, "bundle.zip")
        yield Path(scratch, MEMBER), packed
        packed.replace(target)


def write_zip(packed: Path, copy: Path, members: Members) -> None:
    with ZipFile(packed, "w", ZIP_DEFLATED) as bundle:
        bundle.write(copy, MEMBER)
        write_members(bundle, members)


def write_members(packed: ZipFile, members: Members) -> None:
    for name, content in members.items():
        with packed.open(name, "w", force_zip64=True) as file:
            file.writelines(content())


def text(make: Callable[[], Iterable[str]]) -> Callable[[], Iterable[bytes]]:
    return lambda: (part.encode() for part in make())


def plan_members(
    archive: Reader, registration: Registration, amendments: Sequence[Amendment]
) -> Members:
    """Return what every bundle has: the plan, the author's files and the checker of the chain."""

    def blob(hash: str) -> list[bytes]:
        return [archive.blob(hash)]

    plan = (amendments[-1] if amendments else registration).plan
    own = archived_files(registration, amendments)
    return {
        "check_chain.py": text(lambda: [shipped("check_chain.py")]),
        PLAN: text(lambda: [json_text(plan)]),
        **{name: partial(blob, hash) for name, hash in own.items()},
    }


def archived_files(registration: Registration, amendments: Iterable[Amendment]) -> dict[str, str]:
    """Return the hash of each registered or amending file, by its name in a bundle."""
    named = _in_folder("registered", registration.files)
    for each in amendments:
        named |= _in_folder("amendments", [each.file])
        folder = "amendments/" + _plain(each.file.path).removesuffix(".toml")
        named |= _in_folder(folder, [f for f in each.files if f.blob not in named.values()])
    return named


def _in_folder(folder: str, listed: Iterable[RegisteredFile]) -> dict[str, str]:
    named: dict[str, str] = {}
    for number, file in enumerate(listed, 1):
        name = f"{folder}/{_plain(file.path)}"
        named[f"{name}.{number}" if name in named else name] = file.blob
    return named


def _plain(path: str) -> str:
    """Keep a path's last two steps, so that no name leads out of the folder it is unpacked in."""
    steps = [re.sub(r"[^\w.-]", "_", step) for step in re.split(r"[/\\]", path) if step.strip(". ")]
    return "/".join(steps[-2:]) or "file"


def shipped(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
