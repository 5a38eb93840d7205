"""Fold an archive's entries, in order, into the state of the study."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Self

from answerprobe.archive import Entry, Reader, canonical, sha256
from answerprobe.errors import InputError
from answerprobe.ledger.entries import payload_of
from answerprobe.ledger.spending import Spending
from answerprobe.ledger.state import Collected, Score, SlotState
from answerprobe.plan import Plan, RunSettings, slots_of
from answerprobe.records.conditions import JUDGE, Sent
from answerprobe.records.slots import Slot
from answerprobe.registration import Registration

METHOD = "answers"


class Ledger:
    def __init__(self, archive: Reader, first: Entry) -> None:
        """Start from the registration. `catch_up` takes in the rest."""
        self.registration = payload_of(archive, first, Registration)
        if self.registration.method != METHOD:
            raise InputError(f"{archive.path} holds a kind of study that needs a newer release.")
        try:
            self.plan = Plan.model_validate(self.registration.plan)
        except ValueError:
            raise InputError(f"{archive.path} holds a plan that needs a newer release.") from None
        self.registered_at = datetime.fromisoformat(first.time)
        self.registration_seal = first.hash
        self.last = first
        self.slots = {slot.id: SlotState(slot) for slot in slots_of(self.plan)}
        self.runs: list[tuple[datetime, RunSettings]] = []
        self.spending = Spending()
        self._bases: dict[tuple[str, str], str] = {}
        self._sent: dict[str, Sent] = {}

    @classmethod
    def begin(cls, archive: Reader) -> Self | None:
        """Return the ledger as of the registration, or None if there is none yet."""
        first = next(archive.entries(), None)
        return cls(archive, first) if first else None

    @property
    def seal(self) -> str:
        return self.last.hash

    def catch_up(self, archive: Reader) -> Self:
        for _ in self.replay(archive):
            pass
        return self

    def replay(self, archive: Reader) -> Iterator[Entry]:
        """Take in new entries, yielding each while the ledger still stands just before it."""
        for entry in archive.entries(after=self.last):
            if entry.payload is None:
                raise InputError(f"{archive.path} withholds entry {entry.seq}, which figures need.")
            yield entry
            try:
                self._take(entry, entry.payload)
            except (LookupError, TypeError, ValueError, ArithmeticError):
                fault = f"entry {entry.seq} ({entry.kind}) does not fit the plan"
                raise archive.damaged(fault) from None
            self.last = entry

    def find(self, start: str) -> SlotState:
        """Return the one slot whose id starts with `start`."""
        found = [state for id, state in self.slots.items() if id.startswith(start.strip().lower())]
        if len(found) != 1:
            many = f"{len(found)} answers have" if found else "No answer has"
            raise InputError(f'{many} an id that starts with "{start}". `export` lists the ids.')
        return found[0]

    def basis(self, slot: Slot) -> str:
        """Return a hash of all that a verdict on this slot's answer depends on, but the answer."""
        key = slot.language, slot.question.id
        if key not in self._bases:
            basis = {
                "language": slot.language,
                "question": slot.question.payload(),
                "facts": [fact.payload() for fact in self.plan.facts_about(slot.question)],
                "rules": self.registration.rules,
                "judge": self.plan.judge and self.plan.judge.payload(),
            }
            self._bases[key] = sha256(canonical(basis).encode())
        return self._bases[key]

    def _take(self, entry: Entry, payload: dict[str, Any]) -> None:
        if entry.kind == "run":
            self.runs.append((datetime.fromisoformat(entry.time), RunSettings(**payload)))
        elif entry.kind.startswith("judge_"):
            self._take_judging(entry, payload)
        elif entry.kind in ("intent", "attempt", "reading", "verdicts"):
            state, number = self.slots[payload["slot"]], payload["attempt"]
            state.entries.append(entry.seq)
            state.attempts = max(state.attempts, number)
            call, collected = (state.slot.id, number), state.collected
            if entry.kind == "intent":
                self.spending.begin(call, state.slot.assistant.id, payload.get("reserved"))
            elif entry.kind == "attempt":
                self.spending.finish(call, payload.get("cost"))
                if not state.settled:
                    state.collected = self._collected(payload)
            elif collected is None or collected.attempt != number:
                return  # nothing that follows the settling attempt counts
            elif entry.kind == "reading" and not collected.reading_entry:
                collected.take_reading(entry.seq, payload["reading"])
            elif state.unscored and payload.get("basis") == self.basis(state.slot):
                state.score = Score.of(entry.seq, payload["assessment"])

    def _take_judging(self, entry: Entry, payload: dict[str, Any]) -> None:
        state, number = self.slots[payload["slot"]], payload["attempt"]
        state.entries.append(entry.seq)
        state.judge_attempts = max(state.judge_attempts, number)
        call = f"{JUDGE} {state.slot.id}", number
        if entry.kind == "judge_intent":
            self.spending.begin(call, JUDGE, payload.get("reserved"))
        elif entry.kind == "judge_attempt":
            self.spending.finish(call, payload.get("cost"))
        elif payload["reading"]["outcome"] == "observed":
            state.judge_reading = entry.seq

    def _collected(self, attempt: dict[str, Any]) -> Collected:
        sent = None
        if "sent" in attempt:
            # One shared record for each distinct value, not one for each of a million answers.
            key = canonical(attempt["sent"])
            sent = self._sent.get(key) or self._sent.setdefault(key, Sent(**attempt["sent"]))
        return Collected(
            attempt=attempt["attempt"],
            at=datetime.fromisoformat(attempt["collected_at"]),
            imported=attempt["origin"] == "import",
            sent=sent,
            retry_due=attempt["retry_due"],
        )
