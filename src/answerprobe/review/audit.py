"""Check an archive on three levels: its chain, its figures, its verdicts."""

import re
from collections import Counter, deque
from dataclasses import dataclass, field
from functools import cached_property

from answerprobe import providers
from answerprobe.archive import Entry, Reader, check_chain
from answerprobe.errors import InputError
from answerprobe.findings import archived_form
from answerprobe.ledger import Ledger, ReadingEntry, Scope, SlotState, VerdictsEntry, payload_of
from answerprobe.providers.body import Json, parse
from answerprobe.records.attempts import Attempt
from answerprobe.records.conditions import Conditions, Sent
from answerprobe.review.mismatches import mismatches
from answerprobe.review.published import PublishedReport
from answerprobe.scoring import (
    adjudicated,
    library_versions,
    read_again,
    rule_versions,
    unread_attempts,
    verdicts_on,
)
from answerprobe.terminal import counted

_READING_AFTER = {"attempt": "reading", "judge_attempt": "judge_reading"}
_WITHHELD, _OTHER_VERSION = "withheld", "from another version of the rules"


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
    """Sets of verdicts on an answer that were derived again from its reading."""
    reports: int = 0
    """JSON reports that match the archive."""
    unchecked: list[str] = field(default_factory=list)
    """A sentence for each thing that could not be derived again."""


def verify_archive(
    archive: Reader, seal: str | None, reports: list[PublishedReport]
) -> tuple[Verification, Ledger]:
    """Raise ArchiveError at the first thing that does not hold."""
    chain = check_chain(archive, None if seal is None else _seal(seal))
    ledger = Ledger.begin(archive)
    assert ledger is not None
    audit, due = _Audit(archive, ledger), list(reports)
    unchecked: list[str] = []

    def check_reports() -> None:
        for report in [each for each in due if each.seal == ledger.seal]:
            unchecked.extend(report.check(ledger, withheld=chain.withheld > 0))
            due.remove(report)

    for entry in ledger.replay(archive):
        check_reports()
        audit.check(entry)
    audit.require_complete()
    check_reports()
    for report in due:
        raise report.unknown_seal()
    done = Verification(
        seal=chain.seal,
        entries=chain.entries,
        blobs=chain.blobs,
        withheld=chain.withheld,
        after_seal=dict(chain.later),
        reports=len(reports),
        unchecked=audit.unchecked() + unchecked,
        findings=audit.done["findings"],
        readings=audit.done["readings"],
        verdicts=audit.done["verdicts"],
    )
    return done, ledger


def _seal(typed: str) -> str:
    digits = typed.strip().lower().removeprefix("sha256:")
    if not re.fullmatch("[0-9a-f]{64}", digits):
        raise InputError('A seal is "sha256:" and 64 hexadecimal digits. Give the whole of it.')
    return f"sha256:{digits}"


def _has_conditions(body: Json, assistant: Conditions, stated: Sent | None) -> bool:
    route = providers.route_for(assistant.model)
    if route is None or stated is None or any(providers.departures(route, assistant, stated)):
        return False
    try:
        return route.sent(body) == stated
    except (LookupError, TypeError, ValueError, AttributeError, StopIteration):
        return False


class _Audit:
    """Derives each entry again from those before it."""

    def __init__(self, archive: Reader, ledger: Ledger) -> None:
        self._archive, self._ledger = archive, ledger
        self.done: Counter[str] = Counter()
        self._skipped: Counter[tuple[str, str]] = Counter()
        self._unread: deque[Entry] = deque()

    def check(self, entry: Entry) -> None:
        if attempt := self._awaiting_reading():
            due = _READING_AFTER[attempt.kind] if attempt is self._ledger.last else "rereading"
            if entry.kind != due:
                raise self._fault(entry, f"stands where a reading of entry {attempt.seq} must")
            self._check_reading(attempt, entry)
        elif entry.kind.endswith("reading"):
            raise self._fault(entry, "follows no attempt")
        elif entry.kind == "findings":
            derived = archived_form(self._ledger)
            self._require_same(entry, entry.payload, derived, "the verdicts")
            self.done["findings"] += 1
        elif entry.kind in ("verdicts", "adjudication"):
            self._check_verdicts(entry)

    def require_complete(self) -> None:
        if attempt := self._awaiting_reading():
            raise self._fault(attempt, "has no reading")

    def unchecked(self) -> list[str]:
        sentences = [
            f"{what.capitalize()} that are {why} were not checked: {count:,} of the entries."
            for (what, why), count in self._skipped.items()
        ]
        for reason, answers in self._ledger.withholdings:
            sentences.append(
                f"For {counted(len(answers), 'withheld answer')}, the outcomes, verdicts and "
                f"reviewers' opinions are as the author states them. The reason: {reason}"
            )
        return sentences

    def _awaiting_reading(self) -> Entry | None:
        last = self._ledger.last
        if last.kind == "amendment":
            self._unread.extend(unread_attempts(self._archive, self._ledger.scope))
        if last.kind in _READING_AFTER:
            return last
        return self._unread.popleft() if self._unread else None

    def _check_reading(self, attempt: Entry, entry: Entry) -> None:
        scope, archived = self._ledger.scope, payload_of(self._archive, entry, ReadingEntry)
        about = payload_of(self._archive, attempt, Attempt)
        if about.slot not in scope.slots:
            raise self._fault(attempt, "does not fit the plan")
        derived = archived.model_copy(update={"slot": about.slot, "attempt": about.attempt})
        if self._can_derive("readings", entry, scope.rules["reading"] == providers.VERSION):
            derived = read_again(self._archive, scope, attempt)
            if attempt.kind == "attempt" and about.origin == "api":
                self._check_request(attempt, about, scope.slots[about.slot])
        place = attempt.seq if entry.kind == "rereading" else None
        expected = {"version": scope.rules["reading"], "attempt_entry": place}
        derived = derived.model_copy(update=expected)
        self._require_same(entry, archived.payload(), derived.payload(), "the raw bytes")

    def _check_request(self, entry: Entry, attempt: Attempt, state: SlotState) -> None:
        first = attempt.exchanges[0]
        if first.request is None and first.response is None:
            return  # nothing left the machine
        body, assistant = parse(self._archive.blob(first.request or "")) or {}, state.slot.assistant
        asked = providers.asks_only(body, assistant.system, state.slot.question.text)
        if not asked and first.scrubbed:
            self._skipped["requests", "scrubbed of a key"] += 1
        if not (_has_conditions(body, assistant, attempt.sent) and (asked or first.scrubbed)):
            raise self._fault(entry, "did not send its slot's question and conditions")

    def _check_verdicts(self, entry: Entry) -> None:
        archived = payload_of(self._archive, entry, VerdictsEntry)
        scope, state = self._scored_by(entry, archived)
        assert state.collected is not None
        derived: VerdictsEntry | None = archived
        if entry.kind == "adjudication":
            if self._can_derive("verdicts", entry, True):
                derived = self._adjudicated(scope, state, archived)
        elif self._can_derive("verdicts", entry, scope.rules == rule_versions(scope.plan)):
            derived = verdicts_on(self._archive, scope, state)
        if derived is None:
            raise self._fault(entry, "rests on no readable reply of the judge, or no decision")
        about = {"attempt": state.collected.attempt, "version": scope.rules["claims"]}
        derived = derived.model_copy(update=about)
        self._require_same(entry, archived.payload(), derived.payload(), self._the_answer)

    @cached_property
    def _the_answer(self) -> str:
        """An honest study can fail here through a library's newer data, so that is pointed out."""
        then, now = self._ledger.registration.libraries, library_versions()
        other = ", ".join(f"{name}=={each}" for name, each in then.items() if now.get(name) != each)
        return "the answer" + f", unless that is for want of the study's {other}" * bool(other)

    def _scored_by(self, entry: Entry, verdicts: VerdictsEntry) -> tuple[Scope, SlotState]:
        for scope in self._ledger.reported:
            state = scope.slots.get(verdicts.slot)
            awaits = state and (state.unscored if entry.kind == "verdicts" else state.score)
            if state and awaits and verdicts.basis == scope.basis(state.slot):
                return scope, state
        raise self._fault(entry, "scores no answer that awaited verdicts")

    def _adjudicated(
        self, scope: Scope, state: SlotState, archived: VerdictsEntry
    ) -> VerdictsEntry | None:
        decision = archived.adjudication
        try:
            return adjudicated(self._archive, scope, state, decision) if decision else None
        except InputError:
            return None

    def _can_derive(self, what: str, entry: Entry, same_version: bool) -> bool:
        if entry.withheld or not same_version:
            self._skipped[what, _WITHHELD if entry.withheld else _OTHER_VERSION] += 1
            return False
        self.done[what] += 1
        return True

    def _require_same(self, entry: Entry, archived: object, derived: object, source: str) -> None:
        for place in mismatches(archived, derived, entry.kind):
            raise self._archive.damaged(
                f"{place} in entry {entry.seq} does not follow from {source}"
            )

    def _fault(self, entry: Entry, fault: str) -> Exception:
        return self._archive.damaged(f"entry {entry.seq} ({entry.kind}) {fault}")
