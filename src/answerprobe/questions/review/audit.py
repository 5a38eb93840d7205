"""Check an archive on three levels: its chain, its figures, its verdicts."""

import re
from collections import Counter, deque
from functools import cached_property
from pathlib import Path

from answerprobe import providers
from answerprobe.archive import Entry, Reader, is_zip, payload_of
from answerprobe.errors import InputError
from answerprobe.lifecycle.contents import check_contents, reports_on
from answerprobe.lifecycle.mismatches import mismatches
from answerprobe.lifecycle.published import PublishedReport
from answerprobe.lifecycle.verification import Verification, checking_reports, verified_chain
from answerprobe.providers.body import Json, parse
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.questions.findings.archived import archived_form
from answerprobe.questions.findings.compute import findings_of
from answerprobe.questions.review.bundle import members, own_files
from answerprobe.questions.scorers.adjudication import adjudicated
from answerprobe.questions.scorers.rereading import read_again, unread_attempts
from answerprobe.questions.scorers.verdicts import verdicts_on
from answerprobe.questions.scorers.versions import library_versions, rule_versions
from answerprobe.questions.state.attempts import Attempt
from answerprobe.questions.state.entries import ReadingEntry, VerdictsEntry
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.state import SlotState
from answerprobe.questions.state.study import Ledger
from answerprobe.terminal import counted

_READING_AFTER = {"attempt": "reading", "judge_attempt": "judge_reading"}
_WITHHELD, _OTHER_VERSION = "withheld", "from another version of the rules"
_REQUIRED = ("study", "seal", "amendments", "assistants", "as_registered")
_WORDING = ("notes", "limits")
"""Later releases may word these otherwise. They repeat what the figures hold."""
_LOST_BY_WITHHOLDING = re.compile(
    r"\.(sources|overlaps|search_failed|withheld|note)\b|\.adjudications\[\d+\]\.reason"
)


def verify(archive: Reader, seal: str | None, report: Path | None) -> tuple[Verification, Ledger]:
    """Check an archive or a bundle, and a JSON report if one is given.

    Raise ArchiveError at the first thing that does not hold.
    """
    reports = reports_on(archive, report, _REQUIRED)
    done = verified_chain(archive, seal)
    ledger = Ledger.begin(archive)
    assert ledger is not None
    audit = _Audit(archive, ledger)

    def check(report: PublishedReport) -> None:
        # A report made before the withholding had the withheld sources and notes to go by.
        earlier = done.withheld and not ledger.withholdings
        lost = _LOST_BY_WITHHOLDING if earlier else None
        done.unchecked += report.check(findings_of(ledger).to_dict(), _WORDING, lost)
        done.reports += 1

    for entry in checking_reports(ledger.replay(archive), ledger.seal, reports, check):
        audit.check(entry)
    audit.require_complete()
    done.unchecked[:0] = audit.unchecked()
    done.findings, done.readings = audit.done["findings"], audit.done["readings"]
    done.verdicts = audit.done["verdicts"]
    if is_zip(archive.path):
        check_contents(archive, done, reports, members(archive, ledger), own_files(ledger))
    return done, ledger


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
