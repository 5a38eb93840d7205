"""Keep a large study's findings in the user's cache folder, under its seal.

A seal covers all that findings rest on, so they stay true for as long as the code is the same.
The cache never lies beside an archive, where a stranger could supply it. `verify` never reads it.
"""

import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from answerprobe.archive import Reader, digest
from answerprobe.questions.findings.compute import findings_of
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.state.study import QuestionState

_LEAST_ENTRIES = 15_000
_MOST_KEPT = 20


def cached_findings(archive: Reader, round: int | None) -> StudyFindings | None:
    """Return those of a round, or with None of the latest, if they are in the cache."""
    if archive.length() < _LEAST_ENTRIES or (newest := archive.newest()) is None:
        return None
    with suppress(Exception):  # a file that is gone or cut short is made again
        found: StudyFindings = pickle.loads(_path(newest.hash, round).read_bytes())
        return found
    return None


def findings_to_cache(study: QuestionState) -> StudyFindings:
    """Compute the selected round's findings, and keep them if the study is large."""
    findings = findings_of(study)
    if study.head.seq >= _LEAST_ENTRIES:
        path = _path(study.seal, None if study.round is study.rounds[-1] else study.round.number)
        with suppress(OSError):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(findings))
            by_age = sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)
            for old in by_age[:-_MOST_KEPT]:
                old.unlink()
    return findings


def _path(seal: str, round: int | None) -> Path:
    name = digest([seal, round, _installation()]).removeprefix("sha256:")
    return user_cache_path("answerprobe") / "findings" / name


@cache
def _installation() -> str:
    """Changes with any file of this package, any other package's version, and Python's."""
    own = (each for each in Path(__file__).parents[2].rglob("*.*") if each.suffix != ".pyc")
    files = sorted((str(each), str(each.stat().st_mtime_ns)) for each in own)
    installed = sorted(
        each.name for folder in sys.path for each in Path(folder).glob("*.dist-info")
    )
    return digest([sys.version, files, installed])
