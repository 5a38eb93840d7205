"""Copy an archive: for publishing, without chosen payloads and blobs, or to try a change on."""

from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from answerprobe.archive.chain import WITHHOLDING, Draft
from answerprobe.archive.reader import Reader
from answerprobe.archive.writer import Writer


def copy_archive(
    source: Reader,
    last: int,
    target: Path,
    stand_ins: Mapping[int, dict[str, Any]],
    reason: str,
    omitted: Set[str] = frozenset(),
) -> None:
    """Copy entries up to `last` into a new file, so that no free page can hold what is left out.

    `stand_ins` has, for each entry to withhold, what readers are to take in its place. A `reason`
    marks the copy as one even if it withholds no entry. `omitted` blobs keep only their hash.
    """
    with Writer(target) as copy:
        copy.adopt(source, last, stand_ins.keys(), omitted | source.omitted)
        if stand_ins or reason:
            entries = sorted(stand_ins)
            listed = {"entries": entries, "stand_ins": [stand_ins[seq] for seq in entries]}
            copy.append([Draft(WITHHOLDING, listed | {"reason": reason})])
        if not omitted:
            copy.mark_format(source.format)  # the release that wrote it can then check the copy


@contextmanager
def scratch_copy(source: Reader) -> Iterator[Writer]:
    with TemporaryDirectory() as folder:
        source.save_as(path := Path(folder, "scratch.sqlite"))
        with Writer(path) as copy:
            yield copy
