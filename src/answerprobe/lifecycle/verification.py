"""What `verify` does for every method: check the chain, and hold JSON reports to it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from answerprobe.archive import Entry, Reader, check_chain
from answerprobe.errors import InputError
from answerprobe.lifecycle.published import PublishedReport


@dataclass(kw_only=True)
class Verification:
    """What was checked, and what could not be."""

    seal: str
    entries: int
    blobs: int
    withheld: int
    after_seal: dict[str, int]
    """The entries, by kind, that came after the seal that was given."""
    findings: int = 0
    """Archived sets of figures that were added up again from the verdicts."""
    readings: int = 0
    """Readings that were derived again from the raw bytes."""
    verdicts: int = 0
    """Sets of verdicts on an answer or a run that were derived again from its record."""
    evidence: int = 0
    """Evidence files of a shopping study that were hashed again."""
    reports: int = 0
    """JSON reports that match the archive."""
    unchecked: list[str] = field(default_factory=list)
    """A sentence for each thing that could not be derived again."""


def verified_chain(archive: Reader, seal: str | None) -> Verification:
    chain = check_chain(archive, None if seal is None else _seal(seal))
    return Verification(
        seal=chain.seal,
        entries=chain.entries,
        blobs=chain.blobs,
        withheld=chain.withheld,
        after_seal=dict(chain.later),
    )


def checking_reports(
    replay: Iterable[Entry],
    seal: str,
    reports: list[PublishedReport],
    check: Callable[[PublishedReport], None],
) -> Iterator[Entry]:
    """Pass on a replay that starts after `seal`, and `check` each report at its own seal."""
    due = list(reports)

    def check_at(seal: str) -> None:
        for report in [each for each in due if each.seal == seal]:
            check(report)
            due.remove(report)

    for entry in replay:
        check_at(seal)
        yield entry
        seal = entry.hash
    check_at(seal)
    for report in due:
        raise report.unknown_seal()


def _seal(typed: str) -> str:
    digits = typed.strip().lower().removeprefix("sha256:")
    if not re.fullmatch("[0-9a-f]{64}", digits):
        raise InputError('A seal is "sha256:" and 64 hexadecimal digits. Give the whole of it.')
    return f"sha256:{digits}"
