"""Hold the files of a bundle to the archive that is in it, each by what it means."""

import csv
import hashlib
import io
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from itertools import zip_longest
from pathlib import Path
from typing import Any

from answerprobe.archive.packed import MEMBER, member, member_names
from answerprobe.errors import ArchiveError
from answerprobe.lifecycle import bundling
from answerprobe.lifecycle.checker import Checker
from answerprobe.lifecycle.entries import software
from answerprobe.lifecycle.meaning import is_wording, mismatches
from answerprobe.lifecycle.method import Method
from answerprobe.lifecycle.outputs import Outputs
from answerprobe.lifecycle.page_text import page_parts
from answerprobe.lifecycle.state import State
from answerprobe.providers.body import parse
from answerprobe.rendering.page import numbers_in, numbers_of
from answerprobe.terminal import at_most

_MOST_NAMED = 20
_MOST_BYTES = 500 * 10**6
_RELEASED_CHECKERS = {"df04ce52b0c414408dfbc597920d1d03157398549bcfc4755ab8884c03de9e5f"}
"""The SHA-256 of check_chain.py in each earlier release."""


def unconfirmed_contents(
    method: Method[State, Any], state: State, outputs: Outputs, private: bool, checker: Checker
) -> Iterator[str]:
    """Raise ArchiveError for a file that contradicts the archive. Yield what is not confirmed."""
    bundle, made = state.archive.path, bundling.members(method, state, outputs, private)
    bundled = member_names(bundle)
    exact = {*bundling.archived_files(state), *bundling.timestamp_files(state)}
    is_ours, reworded = _is_of_this_release(state, bundled), list[str]()
    for name in (name for name in bundled if name in made):
        if name.startswith("tables/"):
            yield from _check_table(bundle, name, made[name](), method.WORDING, checker, reworded)
        elif name == bundling.PLAN:
            if parse(_read(bundle, name)) != parse(b"".join(made[name]())):
                raise _contradiction(bundle, name)
        elif name in exact:
            if _read(bundle, name) != b"".join(made[name]()):
                raise _contradiction(bundle, name)
        elif name == bundling.PAGE:
            page = _read(bundle, name).decode(errors="replace")
            if numbers_in(page) != numbers_of(outputs.document()):
                yield f"{name} shows other numbers than this release would. Make your own report."
            elif is_ours and not _is_same_page(_read(bundle, name), b"".join(made[name]())):
                reworded.append(name)
        elif name == bundling.FINDINGS and is_ours:
            stated, derived = parse(_read(bundle, name)), parse(b"".join(made[name]()))
            if any(mismatches(stated, derived, name)):
                reworded.append(name)
        elif name in (bundling.README, bundling.PRIVATE):
            if _text_hash(_read(bundle, name)) != _text_hash(b"".join(made[name]())):
                reworded.append(name)
        elif name == bundling.CHECKER:
            known = _RELEASED_CHECKERS | {_text_hash(b"".join(made[name]()))}
            if _text_hash(_read(bundle, name)) not in known:
                yield f"{name} is not that of this or an earlier release. Do not run it."
    if is_ours and reworded:
        yield (
            f"The wording of {_listed(reworded)} is not what {software()} writes, although the "
            "study or its bundle was made with that release. Make your own report."
        )
    if strays := [name for name in bundled if name not in made and name != MEMBER]:
        yield f"The bundle has files that no release makes: {_listed(strays)}. Run none of them."
    if gone := sorted(made.keys() - set(bundled)):
        yield f"The bundle lacks {_listed(gone)}."


def _is_of_this_release(state: State, bundled: Collection[str]) -> bool:
    """Anyone can edit the README, so the version that the chain holds counts too."""
    newest = state.amendments[-1].amendment if state.amendments else state.registration
    readme = _read(state.archive.path, bundling.README) if bundling.README in bundled else b""
    return newest.software == software() or f"`{software()}`".encode() in readme


def _is_same_page(stated: bytes, derived: bytes) -> bool:
    return stated == derived or page_parts(stated) == page_parts(derived)


def _check_table(
    bundle: Path,
    name: str,
    derived: Iterable[bytes],
    wording: Set[str],
    checker: Checker,
    reworded: list[str],
) -> Iterator[str]:
    """The table is added to `reworded` if only its sentences differ."""

    def agree(column: str, one: Mapping[str, str], other: Mapping[str, str]) -> bool:
        if one[column] == other[column]:
            return True
        if (is_prose := _is_prose(column, other, wording)) and name not in reworded:
            reworded.append(name)
        return is_prose

    csv.field_size_limit(2**30)
    ours = csv.DictReader(line.decode("utf-8-sig") for line in derived)
    with member(bundle, name) as file:
        theirs = csv.DictReader(io.TextIOWrapper(file, "utf-8-sig", "replace", newline=""))
        try:
            stated, columns = theirs.fieldnames or [], ours.fieldnames or []
            compared = [each for each in stated if each in columns]
            holds = len(set(stated)) == len(stated) and all(
                one and other and (one == other or all(agree(c, one, other) for c in compared))
                for one, other in zip_longest(theirs, ours)
            )
        except csv.Error:
            holds = False
    if not holds and not checker.excuses(name):
        raise _contradiction(bundle, name)
    if gone := [each for each in columns if each not in stated]:
        yield f"{name} lacks columns that this release writes: {_listed(gone)}."
    if strays := [each for each in stated if each not in columns]:
        yield f"{name} has columns that this release does not write: {_listed(strays)}."


def _is_prose(column: str, row: Mapping[str, str], wording: Set[str]) -> bool:
    """One name can head a reason in one table and a count in another."""
    return is_wording(column, row, wording) and not row[column].isdecimal()


def _read(bundle: Path, name: str) -> bytes:
    with member(bundle, name) as file:
        return file.read(_MOST_BYTES)


def _text_hash(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _listed(names: list[str]) -> str:
    return ", ".join(at_most(_MOST_NAMED, names))


def _contradiction(bundle: Path, name: str) -> ArchiveError:
    return ArchiveError(f"{name} in {bundle} does not match the archive.")
