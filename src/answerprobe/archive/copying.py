"""Make a copy of an archive for publishing, in which chosen payloads are withheld."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from answerprobe.archive.chain import WITHHOLDING, Draft
from answerprobe.archive.reader import Reader
from answerprobe.archive.writer import Writer


def copy_archive(
    source: Reader, last: int, target: Path, stand_ins: Mapping[int, dict[str, Any]], reason: str
) -> None:
    """Copy entries up to `last` into a new file, so that no free page can hold what is left out.

    `stand_ins` has, for each entry to withhold, what readers are to take in its place. A `reason`
    marks the copy as one even if it withholds no entry.
    """
    with Writer(target) as copy:
        copy.adopt(source, last, stand_ins.keys())
        if stand_ins or reason:
            entries = sorted(stand_ins)
            listed = {"entries": entries, "stand_ins": [stand_ins[seq] for seq in entries]}
            copy.append([Draft(WITHHOLDING, listed | {"reason": reason})])
