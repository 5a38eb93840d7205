"""Hold the files of a bundle to the archive that is in it."""

import csv
import hashlib
import io
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from answerprobe.archive import Reader
from answerprobe.archive.packed import MEMBER, is_zip, member, member_names
from answerprobe.errors import ArchiveError, InputError
from answerprobe.inputs.text import decode, read_bytes
from answerprobe.lifecycle.packing import FINDINGS, PLAN, Members
from answerprobe.lifecycle.published import MEGABYTES, PublishedReport
from answerprobe.lifecycle.verification import Verification


def reports_on(archive: Reader, given: Path | None, keys: Sequence[str]) -> list[PublishedReport]:
    """Return a bundle's own JSON report and then the given one. Each must have these `keys`."""
    reports = []
    if is_zip(archive.path) and FINDINGS in member_names(archive.path):
        with member(archive.path, FINDINGS) as file:
            text = file.read(MEGABYTES * 10**6).decode(errors="replace")
        reports.append(PublishedReport(f"{FINDINGS} in {archive.path}", text, keys))
    if given:
        try:
            text = decode(read_bytes(given, MEGABYTES), given)
        except InputError as error:
            raise InputError(f"{given}: {error}") from None
        reports.append(PublishedReport(str(given), text, keys))
    return reports


def check_contents(
    archive: Reader,
    done: Verification,
    reports: Sequence[PublishedReport],
    made: Members,
    fixed: Container[str],
) -> None:
    """Hold a bundle to the members that this release would make. The `fixed` ones cannot differ."""
    bundled = member_names(archive.path)
    if FINDINGS in bundled and reports[0].seal != done.seal:
        raise ArchiveError(f"{FINDINGS} in {archive.path} is older than the archive beside it.")
    if other := list(_unconfirmed(archive, bundled, made, fixed)):
        done.unchecked.append(
            f"This release would not make these files of the bundle as they are: "
            f"{', '.join(other[:20])}. Make your own with `report`, and run none of them."
        )
    if gone := sorted(made.keys() - set(bundled)):
        done.unchecked.append(f"The bundle lacks {', '.join(gone[:20])}.")


def _unconfirmed(
    archive: Reader, names: Iterable[str], made: Members, fixed: Container[str]
) -> Iterator[str]:
    """Raise for a file that contradicts the archive. Yield those that a release may word anew."""
    for name in (name for name in names if name not in (MEMBER, FINDINGS)):
        if name not in made:
            yield name
        elif _digest(_chunks(archive.path, name)) != _digest(made[name]()):
            if name.startswith("tables/") and _same_cells(archive.path, name, made[name]()):
                continue
            if name in fixed or name.startswith("tables/") or name == PLAN:
                raise ArchiveError(f"{name} in {archive.path} does not match the archive.")
            yield name


def _same_cells(bundle: Path, name: str, derived: Iterable[bytes]) -> bool:
    """A later release may have more columns than the one that made the bundle."""
    csv.field_size_limit(2**30)
    ours = csv.DictReader(line.decode("utf-8-sig") for line in derived)
    with member(bundle, name) as file:
        theirs = csv.DictReader(io.TextIOWrapper(file, "utf-8-sig", "replace", newline=""))
        try:
            names = theirs.fieldnames or []
            return len(set(names)) == len(names) and all(
                a and b and a.items() <= b.items() for a, b in zip_longest(theirs, ours)
            )
        except csv.Error:
            return False


def _chunks(bundle: Path, name: str) -> Iterator[bytes]:
    with member(bundle, name) as file:
        yield from iter(lambda: file.read(2**20), b"")


def _digest(chunks: Iterable[bytes]) -> bytes:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.digest()
