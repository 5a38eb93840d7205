"""Fold an audit's entries into the state of its runs."""

from collections import Counter
from datetime import datetime
from pathlib import Path

from answerprobe.archive import Entry, Reader, canonical
from answerprobe.lifecycle.entries import Amendment, Labelled, Payload, table_of_kinds
from answerprobe.lifecycle.state import MisfitEntryError, time_of
from answerprobe.shopping.audit.entries import (
    Addendum,
    Decision,
    Listed,
    Logged,
    OfAttempt,
    Opinion,
    Original,
    Private,
    Recorded,
    Result,
    RunRecord,
    Sample,
    Seed,
    SeedHash,
)
from answerprobe.shopping.audit.plan import AuditPlan, Level
from answerprobe.shopping.audit.publishing.state import (
    Approval,
    PrivateStrings,
    PublishingState,
    Redaction,
    Reply,
    Sent,
    Struck,
    Withdrawal,
)
from answerprobe.shopping.audit.runs import Attempt, Correction, Run
from answerprobe.shopping.audit.slots import Slot, id_in, slot_named, slots_of
from answerprobe.shopping.state import ShoppingState
from answerprobe.terminal import counted


class AuditState(ShoppingState[AuditPlan]):
    METHOD = "audit"
    KINDS = table_of_kinds(
        *(Seed, SeedHash, Recorded, Logged, Decision, Addendum, Original, Listed, Result),
        *(Sample, Opinion),
        *(PrivateStrings, Struck, Redaction, Approval, Withdrawal, Sent, Reply),
    )
    plan_type = AuditPlan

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
        self.publishing = PublishingState()
        self.is_being_verified = False
        """Then a report is held to all that was ever public, whatever has become private since."""
        # A published copy has none of the rest.
        self.seed: str | None = None
        self.originals: dict[str, Original] = {}
        self.records: list[RunRecord] = []
        """Also those that were corrected."""
        self.just_recorded: Recorded | None = None

    def runs(self, version: int = -1) -> list[Run]:
        """Return the runs of the plan in force, or with 0 of the registered one, in order."""
        rules = self.rules if version else self.registration.rules
        return [self.run_in(slot, rules) for slot in self.slots[version].values()]

    def run_in(self, slot: Slot, rules: dict[str, str] | None = None) -> Run:
        attempts = tuple(self.attempts.get(slot.key, ()))
        return Run(
            slot.plan, slot.agent, slot.task, slot.number, attempts, canonical(rules or self.rules)
        )

    def run(self, id: str) -> Run:
        return self.run_in(slot_named(list(self.slots[-1].values()), id))

    def results_seen(self) -> int:
        return len(self.attempts)

    def results_before(self, at: datetime) -> int:
        days = (run.result.day for run in self.runs() if run.result)
        return sum(day < self.plan.window.day_of(at) for day in days if day)

    def planned(self, key: str) -> Run:
        if key not in self.slots[-1]:
            raise MisfitEntryError("does not fit the plan")
        return self.run_in(self.slots[-1][key])

    def attempt(self, named: OfAttempt) -> Attempt:
        attempts = self.attempts.get(named.slot, [])
        if named.attempt > len(attempts):
            raise MisfitEntryError("is about an attempt that was not recorded")
        return attempts[named.attempt - 1]

    def withholds(self, entry: Entry) -> bool:
        replaced = (
            self.KINDS.get(entry.kind, Payload).MAY_BE_BLANK
            and entry.seq in self.publishing.replaced
        )
        return replaced or is_private(entry.kind)

    def effect_of(self, plan: AuditPlan, rules: dict[str, str]) -> Labelled:
        old, new = self.slots[-1], {slot.key: slot for slot in slots_of(plan)}
        made = [run for run in self.runs() if run.attempts]
        kept = [run for run in made if run.key in new]
        again = [run for run in kept if rules != self.rules or run.basis != new[run.key].basis]
        days = [run.result.day for run in kept if run.result and run.result.day]
        moves = Counter((self.plan.window.holds(day), plan.window.holds(day)) for day in days)
        counts = {
            "to do": (len(new.keys() - old.keys() - self.attempts.keys()), "new"),
            "set aside": (len(made) - len(kept), "recorded"),
            "scored again": (len(again), "recorded"),
            "now counted": (moves[False, True], "recorded"),
            "now outside": (moves[True, False], "recorded"),
        }
        return [(label, counted(n, f"{sort} run")) for label, (n, sort) in counts.items() if n]

    def take(self, entry: Entry, payload: Payload) -> None:
        super().take(entry, payload)
        self.publishing.take(entry, payload)
        match payload:
            case Amendment():
                self.slots.append({slot.key: slot for slot in slots_of(self.plan)})
            case Seed(seed=seed):
                self.seed = self.seed or seed
            case SeedHash(hash=hash):
                if self.seed_hash:
                    raise MisfitEntryError("commits to a second seed")
                # The seal that is published before the runs must cover the seed too.
                self.seed_hash, self.registration_seal = hash, entry.hash
            case Recorded():
                self.just_recorded = payload
                self.records.append(payload.record)
            case Logged():
                self._log(entry, payload)
            case Decision():
                attempt = self._reopened(payload)
                attempt.decision, attempt.confirmed_at = payload, time_of(entry)
                self.last_scorer = payload.scorer
            case Addendum():
                self._reopened(payload).addenda.append((time_of(entry), payload))
            case Original():
                self.originals[payload.id] = payload
            case Listed():
                self._list(payload)
            case Result():
                self.attempt(payload).results[canonical(self.rules), payload.basis] = payload
            case Sample():
                self.sample = payload
            case Opinion():
                if not (level := self.planned(payload.slot).level):
                    raise MisfitEntryError("is about a run without a level")
                self.opinions.append((payload, level))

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
        run = self.planned(logged.slot)
        record = self.just_recorded.record if self.just_recorded else None
        self.just_recorded = None
        if logged.attempt != len(run.attempts) + (logged.correction is None):
            raise MisfitEntryError("is not the attempt that is due")
        ordered_at = record.started if record and _shows_order(run, record) else None
        rules, at = run.task.rules, time_of(entry)
        if logged.correction is None:
            if run.standing != "to_do":
                raise MisfitEntryError("is about a run that is settled")
            attempt = Attempt(
                logged=logged, record=record, rules=rules, confirmed_at=at, ordered_at=ordered_at
            )
            self.attempts.setdefault(logged.slot, []).append(attempt)
            return
        attempt = self.attempt(logged)
        was = (run.result and run.result.level) or attempt.logged.outcome
        self._reopened(logged)
        attempt.corrections.append(Correction(at=at, reason=logged.correction, was=was))
        attempt.logged, attempt.record, attempt.rules = logged, record, rules
        attempt.decision, attempt.confirmed_at = None, at  # the scorer judged other facts
        # To exclude a run takes no order back.
        if ordered_at or logged.outcome == "completed":
            attempt.ordered_at = ordered_at


def is_private(kind: str) -> bool:
    return issubclass(AuditState.KINDS.get(kind, Payload), Private)


def _shows_order(slot: Slot, record: RunRecord) -> bool:
    approved = slot.mode == "real" and record.cart and record.cart.lines
    return bool(approved or record.charged or record.unapproved or record.order_number)
