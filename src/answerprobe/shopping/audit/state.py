"""Fold an audit's entries into the state of its runs."""

from collections.abc import Iterable
from pathlib import Path

from answerprobe.archive import Draft, Entry, Reader
from answerprobe.shopping.audit.entries import (
    Addendum,
    Decision,
    Listed,
    Logged,
    OfAttempt,
    Opinion,
    Original,
    Payload,
    Recorded,
    Result,
    RunRecord,
    Sample,
    Seed,
    SeedHash,
)
from answerprobe.shopping.audit.plan import AuditPlan, Level
from answerprobe.shopping.audit.publishing import guard
from answerprobe.shopping.audit.publishing import state as desk
from answerprobe.shopping.audit.runs import Attempt, Correction, Run
from answerprobe.shopping.audit.slots import Slot, id_in, slot_named, slots_of
from answerprobe.shopping.state import Books, time_of

_PRIVATE: tuple[type[Payload], ...] = (Seed, Recorded, Original)
_PUBLIC = (SeedHash, Logged, Decision, Addendum, Listed, Result, Sample, Opinion)
_MODELS = {model.KIND: model for model in _PRIVATE + _PUBLIC}


class AuditBooks(Books[AuditPlan]):
    METHOD = "audit"
    PRIVATE = frozenset(model.KIND for model in _PRIVATE) | desk.PRIVATE
    REPLACEABLE = desk.REPLACEABLE
    model = AuditPlan

    def __init__(self, archive: Reader, study_file: Path | None = None) -> None:
        super().__init__(archive, study_file)
        self.slots = [{slot.key: slot for slot in slots_of(self.plan)}]
        """Those of each of `plans`, by key."""
        self.attempts: dict[str, list[Attempt]] = {}
        self.exhibits: dict[str, Listed] = {}
        self._first_listed: dict[str, Listed] = {}
        self.last_scorer = ""
        self.seed_hash: str | None = None
        self.sample: Sample | None = None
        self.opinions: list[tuple[Opinion, Level]] = []
        """Each with our level when it came in, so that no later decision improves agreement."""
        self.desk = desk.PublishingState()
        # A published copy has none of the rest.
        self.seed: str | None = None
        self.originals: dict[str, Original] = {}
        self.records: list[RunRecord] = []
        """Also those that were corrected."""
        self.just_recorded: Recorded | None = None

    def runs(self, version: int = -1) -> list[Run]:
        """Return the runs of the plan in force, or with 0 of the registered one, in order."""
        return [self.run_in(slot) for slot in self.slots[version].values()]

    def run_in(self, slot: Slot) -> Run:
        attempts = tuple(self.attempts.get(slot.key, ()))
        return Run(slot.plan, slot.agent, slot.task, slot.number, attempts)

    def run(self, id: str) -> Run:
        return self.run_in(slot_named(list(self.slots[-1].values()), id))

    def attempt(self, named: OfAttempt) -> Attempt:
        return self.attempts[named.slot][named.attempt - 1]

    def read(self, entry: Entry) -> Payload | None:
        """Return None for an entry that is withheld, or not about the runs."""
        model = None if entry.withheld else _MODELS.get(entry.kind)
        return self.payload(entry, model) if model else None

    def results_seen(self) -> int:
        return len(self.attempts)

    def append(self, drafts: Iterable[Draft]) -> None:
        guard.require_public(self, drafts := list(drafts))
        super().append(drafts)

    def withholds(self, entry: Entry) -> bool:
        replaced = entry.kind in self.REPLACEABLE and entry.seq in self.desk.replaced
        return replaced or super().withholds(entry)

    def take(self, entry: Entry) -> None:
        self.desk.take(self, entry)
        if entry.kind == "amendment":
            self.slots.append({slot.key: slot for slot in slots_of(self.plan)})
        match self.read(entry):
            case None:
                pass
            case Seed(seed=seed):
                self.seed = self.seed or seed
            case SeedHash(hash=hash) if not self.seed_hash:
                # The seal that is published before the runs must cover the seed too.
                self.seed_hash, self.registration_seal = hash, entry.hash
            case Recorded() as recorded:
                self.just_recorded = recorded
                self.records.append(recorded.record)
            case Logged() as logged:
                self._log(entry, logged)
            case Decision() as decision:
                self._reopened(decision).decision = decision
                self.last_scorer = decision.scorer
            case Addendum() as addendum:
                self._reopened(addendum).addenda.append((time_of(entry), addendum))
            case Original() as original:
                self.originals[original.id] = original
            case Listed() as listed:
                self._list(listed)
            case Result() as result:
                self.attempt(result).results[result.basis] = result
            case Sample() as sample:
                self.sample = sample
            case Opinion() as opinion if level := self.run_in(self.slots[-1][opinion.slot]).level:
                self.opinions.append((opinion, level))
            case _:
                raise ValueError(entry.kind)

    def _list(self, listed: Listed) -> None:
        attempt = self.attempt(listed)
        first = self._first_listed.setdefault(listed.hash, listed)
        if listed.kind == "video" and self.attempt(first) is not attempt:
            attempt.video_of = id_in(first.slot) + f", attempt {first.attempt}" * (
                first.slot == listed.slot
            )
        if listed.kind == "confirmation" and attempt.record:
            attempt.ordered_at = attempt.ordered_at or attempt.record.started
        self.exhibits[listed.id] = listed
        attempt.evidence.append(listed)

    def _reopened(self, named: OfAttempt) -> Attempt:
        self.attempt(named).results.clear()
        return self.attempt(named)

    def _log(self, entry: Entry, logged: Logged) -> None:
        run = self.run_in(self.slots[-1][logged.slot])
        record = self.just_recorded.record if self.just_recorded else None
        self.just_recorded = None
        if logged.attempt != len(run.attempts) + (logged.correction is None):
            raise ValueError("it is not the attempt that is due")
        ordered_at = record.started if record and _shows_order(run, record) else None
        rules = run.task.rules
        if logged.correction is None:
            if run.standing != "to_do":
                raise ValueError("the slot is settled")
            attempt = Attempt(logged=logged, record=record, rules=rules, ordered_at=ordered_at)
            self.attempts.setdefault(logged.slot, []).append(attempt)
            return
        was = (run.result and run.result.level) or run.attempts[-1].logged.outcome
        attempt = self._reopened(logged)
        attempt.corrections.append(Correction(at=time_of(entry), reason=logged.correction, was=was))
        attempt.logged, attempt.record, attempt.rules = logged, record, rules
        attempt.decision = None  # the scorer judged other facts
        # To exclude a run takes no order back.
        if ordered_at or logged.outcome == "completed":
            attempt.ordered_at = ordered_at


def _shows_order(slot: Slot, record: RunRecord) -> bool:
    approved = slot.mode == "real" and record.cart and record.cart.lines
    return bool(approved or record.charged or record.unapproved)
