"""Fold an archive's entries, in order, into the state of the study."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from answerprobe.archive import WITHHOLDING, Entry, Reader, canonical, payload_of
from answerprobe.calling.settings import RunSettings
from answerprobe.errors import InputError
from answerprobe.lifecycle.amend import Amendment
from answerprobe.lifecycle.opening import registration_in
from answerprobe.providers.conditions import Sent
from answerprobe.questions.plan.judge import JUDGE
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.entries import VerdictsEntry
from answerprobe.questions.state.reviews import Review
from answerprobe.questions.state.scope import Effect, Scope
from answerprobe.questions.state.spending import Spending
from answerprobe.questions.state.stand_ins import stand_in
from answerprobe.questions.state.state import Collected, SlotState

METHOD = "answers"


@dataclass(frozen=True, kw_only=True)
class Amended:
    at: datetime
    seal: str
    amendment: Amendment
    effect: Effect


class Ledger:
    """`plan`, `rules` and `slots` are those in force: the registered ones, as amended."""

    def __init__(self, archive: Reader, first: Entry) -> None:
        """Start from the registration. `catch_up` takes in the rest."""
        self.registration = registration_in(archive, first, METHOD)
        self.registered_at = datetime.fromisoformat(first.time)
        plan = _plan(archive, self.registration.plan)
        self.scopes = [Scope(plan, self.registration.rules, self.registered_at)]
        """One for the registration, and one for each amendment."""
        self.registration_seal = first.hash
        self.last = first
        self.amendments: list[Amended] = []
        self.reviews: list[Review] = []
        self.adjudications: list[tuple[Entry, VerdictsEntry]] = []
        self.withholdings: list[tuple[str, set[str]]] = []
        """Each reason for withholding, with the ids of its answers."""
        self.runs: list[tuple[datetime, RunSettings]] = []
        self.spending = Spending()
        self._sent: dict[str, Sent] = {}

    @classmethod
    def begin(cls, archive: Reader) -> Self | None:
        """Return the ledger as of the registration, or None if there is none yet."""
        first = next(archive.entries(), None)
        return cls(archive, first) if first else None

    @property
    def seal(self) -> str:
        return self.last.hash

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    @property
    def plan(self) -> Plan:
        return self.scope.plan

    @property
    def rules(self) -> dict[str, str]:
        return self.scope.rules

    @property
    def slots(self) -> dict[str, SlotState]:
        return self.scope.slots

    @property
    def amendment_entries(self) -> list[Amendment]:
        return [each.amendment for each in self.amendments]

    @property
    def reported(self) -> list[Scope]:
        """The scopes that take in new entries: the one in force, and the registered one."""
        now, first = self.scope, self.scopes[0]
        # No figure mixes versions, so a newer reading ends the figures as registered.
        open = now is not first and now.rules["reading"] == first.rules["reading"]
        return [now, first] if open else [now]

    def ever_planned(self) -> dict[str, tuple[Scope, SlotState]]:
        """Return every slot, withdrawn ones too, with the last scope that had it."""
        return {id: (scope, state) for scope in self.scopes for id, state in scope.slots.items()}

    def withdrawn(self) -> list[tuple[Scope, SlotState]]:
        """Return the answers that amendments took out of the figures."""
        slots = self.ever_planned().values() if self.amendments else ()
        return [(scope, state) for scope, state in slots if scope != self.scope and state.settled]

    def answers_seen(self) -> int:
        return sum(state.settled for _, state in self.ever_planned().values())

    def find(self, start: str) -> tuple[Scope, SlotState]:
        """Return the one slot whose id starts with `start`."""
        typed = start.strip().lower()
        found = [each for id, each in self.ever_planned().items() if id.startswith(typed)]
        if len(found) != 1:
            many = f"{len(found)} answers have" if found else "No answer has"
            raise InputError(f'{many} an id that starts with "{start}". `export` lists the ids.')
        return found[0]

    def catch_up(self, archive: Reader) -> Self:
        for _ in self.replay(archive):
            pass
        return self

    def replay(self, archive: Reader) -> Iterator[Entry]:
        """Take in new entries, yielding each while the ledger still stands just before it."""
        for entry in archive.entries(after=self.last):
            if entry.payload is None:
                raise archive.damaged(f"the payload of entry {entry.seq} was removed")
            yield entry
            try:
                self._take(archive, entry, entry.payload)
            except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError):
                fault = f"entry {entry.seq} ({entry.kind}) does not fit the plan"
                raise archive.damaged(fault) from None
            self.last = entry

    def _take(self, archive: Reader, entry: Entry, payload: dict[str, Any]) -> None:
        if entry.withheld and stand_in(entry.kind, payload) != payload:
            raise archive.damaged(f"entry {entry.seq} ({entry.kind}) cannot be withheld like that")
        if entry.kind == "run":
            self.runs.append((datetime.fromisoformat(entry.time), RunSettings(**payload)))
        elif entry.kind == "amendment":
            self._amend(archive, entry)
        elif entry.kind == WITHHOLDING:
            slots = {each["slot"] for each in payload["stand_ins"]}
            self.withholdings.append((str(payload["reason"]), slots))
        elif entry.kind not in ("findings", "import"):
            self._take_about_slot(archive, entry, payload)

    def _amend(self, archive: Reader, entry: Entry) -> None:
        amendment = payload_of(archive, entry, Amendment)
        if amendment.seen != self.answers_seen():
            raise archive.damaged(f"entry {entry.seq} miscounts the answers that had been seen")
        at = datetime.fromisoformat(entry.time)
        scope = Scope(_plan(archive, amendment.plan), amendment.rules, at, self.scopes)
        effect = scope.effect_on(self.scope)
        self.amendments.append(Amended(at=at, seal=entry.hash, amendment=amendment, effect=effect))
        self.scopes.append(scope)

    def _take_about_slot(self, archive: Reader, entry: Entry, payload: dict[str, Any]) -> None:
        kind, slot, scopes = entry.kind, payload["slot"], self.reported
        states = [scope.slots[slot] for scope in scopes if slot in scope.slots]
        self._count_cost(kind, states[0], payload)
        if kind == "attempt" and not states[0].collected:
            for state in states:
                state.withheld = entry.withheld
        if entry.withheld != states[0].withheld and not kind.endswith("intent"):
            raise archive.damaged(f"entry {entry.seq} is not withheld together with its answer")
        for state in states:
            state.entries.append(entry.seq)
        if kind in ("intent", "attempt", "reading"):
            for state in states:
                self._take_call(state, entry, payload)
        elif kind == "rereading":
            attempt = archive.entry(payload["attempt_entry"])
            self._take_call(states[0], attempt, attempt.payload or {})
            self._take_call(states[0], entry, payload)
        elif kind in ("judge_intent", "judge_attempt"):
            states[0].judge_attempts = max(states[0].judge_attempts, payload["attempt"])
        elif kind == "review":
            self.reviews.append(Review(**payload))
        elif kind in ("judge_reading", "verdicts", "adjudication"):
            for scope in scopes:
                scope.take_opinion(kind, entry.seq, payload)
            if kind == "adjudication":
                self.adjudications.append((entry, VerdictsEntry(**payload)))
        else:
            raise InputError(f"{archive.path} holds entries that need a newer release.")

    def _take_call(self, state: SlotState, entry: Entry, payload: dict[str, Any]) -> None:
        number, collected = payload["attempt"], state.collected
        state.attempts = max(state.attempts, number)
        awaited = collected and collected.attempt == number and not collected.reading_entry
        if entry.kind == "attempt" and not state.settled:
            state.collected = self._collected(payload)
        elif "reading" in payload and collected and awaited:
            collected.take_reading(entry.seq, payload["reading"])

    def _count_cost(self, kind: str, state: SlotState, payload: dict[str, Any]) -> None:
        callee = JUDGE if kind.startswith("judge_") else state.slot.assistant.id
        if kind.endswith("intent"):
            self.spending.begin(
                (callee, state.slot.id, payload["attempt"]), payload.get("reserved")
            )
        elif kind.endswith("attempt"):
            self.spending.finish((callee, state.slot.id, payload["attempt"]), payload.get("cost"))

    def _collected(self, attempt: dict[str, Any]) -> Collected:
        sent = None
        if "sent" in attempt:
            # One shared record for each distinct value, not one for each of a million answers.
            key = canonical(attempt["sent"])
            sent = self._sent.get(key) or self._sent.setdefault(key, Sent(**attempt["sent"]))
        at = datetime.fromisoformat(attempt["collected_at"])
        return Collected(
            attempt=attempt["attempt"],
            at=at.astimezone(UTC),
            day=at.date(),
            imported=attempt["origin"] == "import",
            sent=sent,
            retry_due=attempt["retry_due"],
        )


def _plan(archive: Reader, payload: dict[str, Any]) -> Plan:
    try:
        return Plan.model_validate(payload)
    except ValueError:
        raise InputError(f"{archive.path} holds a plan that needs a newer release.") from None
