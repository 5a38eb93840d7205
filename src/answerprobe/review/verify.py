"""Check an archive on three levels: its chain, its figures, its verdicts."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from answerprobe import providers
from answerprobe.archive import Entry, Reader, check_chain
from answerprobe.errors import InputError
from answerprobe.findings import archived_form, findings_of
from answerprobe.ledger import (
    Ledger,
    ReadingEntry,
    VerdictsEntry,
    payload_of,
    reading_entry,
    replies_of,
)
from answerprobe.records.attempts import Attempt
from answerprobe.scoring import rule_versions, verdicts_on

_READING_AFTER = {"attempt": "reading", "judge_attempt": "judge_reading"}


@dataclass(kw_only=True)
class Verification:
    """What was checked. A level that could not be done is None."""

    seal: str
    entries: int
    blobs: int
    withheld: int
    after_seal: dict[str, int]
    """The entries, by kind, that came after the seal that was given."""
    findings: int | None = None
    """Archived sets of figures that were added up again from the verdicts."""
    readings: int | None = None
    """Attempts that were read again from their raw bytes."""
    verdicts: int | None = None
    """Answers that were scored again."""


def verify(archive: Reader, seal: str | None = None) -> Verification:
    """Raise ArchiveError at the first thing that does not hold."""
    chain = check_chain(archive, None if seal is None else _seal(seal))
    done = Verification(
        seal=chain.seal,
        entries=chain.entries,
        blobs=chain.blobs,
        withheld=chain.withheld,
        after_seal=dict(chain.later),
    )
    ledger = None if chain.withheld else Ledger.begin(archive)
    if ledger is None:
        return done
    rules = ledger.registration.rules
    reads, scores = rules["reading"] == providers.VERSION, rules == rule_versions(ledger.plan)
    counts: Counter[str] = Counter()
    for entry in ledger.replay(archive):
        due = _READING_AFTER.get(ledger.last.kind)
        if due != (entry.kind if entry.kind in _READING_AFTER.values() else None):
            raise archive.damaged(f"entry {entry.seq} parts an attempt from its reading")
        if entry.kind == "findings":
            _check_findings(archive, ledger, entry)
        elif due:
            _check_reading(archive, ledger, entry, again=reads)
        elif entry.kind == "verdicts":
            _check_verdicts(archive, ledger, entry, again=scores)
        counts["reading" if due else entry.kind] += 1
    done.findings = counts["findings"]
    done.readings = counts["reading"] if reads else None
    done.verdicts = counts["verdicts"] if scores else None
    return done


def _seal(typed: str) -> str:
    digits = typed.strip().lower().removeprefix("sha256:")
    if not re.fullmatch("[0-9a-f]{64}", digits):
        raise InputError('A seal is "sha256:" and 64 hexadecimal digits. Give the whole of it.')
    return f"sha256:{digits}"


def _check_findings(archive: Reader, ledger: Ledger, entry: Entry) -> None:
    for place in _mismatches(entry.payload, archived_form(findings_of(ledger)), "findings"):
        raise archive.damaged(f"{place} in entry {entry.seq} does not follow from the verdicts")


def _check_reading(archive: Reader, ledger: Ledger, entry: Entry, *, again: bool) -> None:
    attempt = payload_of(archive, ledger.last, Attempt)
    archived = payload_of(archive, entry, ReadingEntry)
    reading = archived.reading
    if again:
        offered = ledger.slots[attempt.slot].slot.assistant.search and not attempt.basis
        replies = replies_of(archive, attempt)
        reading = providers.read(attempt.provider, replies, search_offered=offered)
    version = ledger.registration.rules["reading"]
    derived = reading_entry(attempt, reading).model_copy(update={"version": version})
    for place in _mismatches(archived.payload(), derived.payload(), "reading"):
        raise archive.damaged(f"{place} in entry {entry.seq} does not follow from the raw bytes")


def _check_verdicts(archive: Reader, ledger: Ledger, entry: Entry, *, again: bool) -> None:
    archived = payload_of(archive, entry, VerdictsEntry)
    state = ledger.slots.get(archived.slot)
    if not (state and state.collected and state.unscored):
        raise archive.damaged(f"entry {entry.seq} scores no answer that awaited verdicts")
    about = {
        "attempt": state.collected.attempt,
        "version": ledger.registration.rules["claims"],
        "basis": ledger.basis(state.slot),
    }
    derived = verdicts_on(archive, ledger, state) if again else archived.model_copy(update=about)
    if derived is None:
        raise archive.damaged(f"entry {entry.seq} has verdicts with no readable reply of the judge")
    for place in _mismatches(archived.payload(), derived.payload(), "verdicts"):
        raise archive.damaged(f"{place} in entry {entry.seq} does not follow from the answer")


def _mismatches(archived: Any, derived: Any, place: str) -> Iterator[str]:
    """Yield the path of each value that differs."""
    if archived == derived:
        return
    if isinstance(archived, dict) and isinstance(derived, dict):
        for key in archived | derived:
            yield from _mismatches(archived.get(key), derived.get(key), f"{place}.{key}")
    elif isinstance(archived, list) and isinstance(derived, list) and len(archived) == len(derived):
        for index, pair in enumerate(zip(archived, derived, strict=True)):
            yield from _mismatches(*pair, f"{place}[{index}]")
    else:
        yield place
