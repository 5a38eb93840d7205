"""Fold a question study's entries, in order, into the state of each slot."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from answerprobe.archive import Entry, Reader
from answerprobe.calling.settings import RunSettings
from answerprobe.errors import InputError
from answerprobe.lifecycle.entries import (
    Amendment,
    Payload,
    Withholding,
    table_of_kinds,
)
from answerprobe.lifecycle.state import MisfitEntryError, StudyState, time_of
from answerprobe.lifecycle.versions import LANGUAGES
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.attempts import (
    AboutSlot,
    Attempt,
    ImportEntry,
    Intent,
    JudgeAttempt,
    JudgeIntent,
    JudgeReading,
    ReadingEntry,
    Rereading,
    RunEntry,
)
from answerprobe.questions.state.figures import SealedFigures
from answerprobe.questions.state.folding import SlotFolder
from answerprobe.questions.state.pages import PAGE_KINDS, omissible_blobs
from answerprobe.questions.state.reviews import Coding, Draw, Review, Sample
from answerprobe.questions.state.rounds import NewRound, Round
from answerprobe.questions.state.scope import Effect, Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.verdicts import Adjudicated, Unscored, VerdictsEntry
from answerprobe.terminal import counted


class QuestionState(StudyState[Plan]):
    """`plan`, `rules` and `slots` are those in force: the registered ones, as amended.

    All that is about answers is that of one round: the latest, unless another is selected.
    """

    METHOD = "answers"
    RESULT = "answer"
    KINDS = table_of_kinds(
        NewRound,
        RunEntry,
        ImportEntry,
        Intent,
        Attempt,
        ReadingEntry,
        Rereading,
        JudgeIntent,
        JudgeAttempt,
        JudgeReading,
        VerdictsEntry,
        Unscored,
        Draw,
        Review,
        Coding,
        Adjudicated,
        SealedFigures,
        *PAGE_KINDS,
    )
    plan_type = Plan
    _start = ""
    """It has only the slots whose ids begin so."""

    def __init__(self, archive: Reader, study_file: Path | None = None) -> None:
        super().__init__(archive, study_file)
        self.rounds = [
            Round(1, Scope(self.plans[0], self.rules, self.registered_at, start=self._start), 1)
        ]
        self._selected: Round | None = None
        self.effects: list[Effect] = []
        """That of each amendment."""
        self.withholdings: list[tuple[str, set[str]]] = []
        """Each reason for withholding, with the ids of its answers."""
        self.runs: list[tuple[datetime, RunSettings]] = []
        self._folder = SlotFolder()
        self.spending = self._folder.spending

    @property
    def round(self) -> Round:
        return self._selected or self.rounds[-1]

    @property
    def plan(self) -> Plan:
        return self.plans[-1] if self.round is self.rounds[-1] else self.scope.plan

    @property
    def scope(self) -> Scope:
        return self.round.scope

    @property
    def slots(self) -> dict[str, SlotState]:
        return self.round.scope.slots

    def select(self, round: int | None) -> None:
        if round is not None and not 0 < round <= len(self.rounds):
            raise InputError(f"There is no round {round}; the study has {len(self.rounds)}.")
        self._selected = self.rounds[round - 1] if round else None

    @contextmanager
    def in_round(self, number: int | None) -> Iterator[None]:
        before = self._selected
        self.select(number)
        try:
            yield
        finally:
            self._selected = before

    def catch_up(self) -> Self:
        with self.in_round(None):
            return super().catch_up()

    def select_for(self, sample: Sample) -> None:
        """Select the round that a sample is of, unless one was chosen."""
        begun = [each for each in self.rounds if each.scope_starts[0] <= sample.entry]
        drawn = [each for each in self.rounds if sample in each.draws]
        self._selected = self._selected or (drawn or begun or self.rounds)[-1]

    def each_round(self) -> Iterator[Round]:
        """Select each in turn."""
        for each in self.rounds:
            with self.in_round(each.number):
                yield each

    def round_of(self, payload: Payload) -> Round:
        """Return the round that an entry belongs to. One about no answer belongs to the latest."""
        if isinstance(payload, AboutSlot | Draw) and len(self.rounds) > 1:
            slot = (
                payload.slot if isinstance(payload, AboutSlot) else min(payload.answers, default="")
            )
            for each in reversed(self.rounds):
                if any(slot in scope.slots for scope in each.scopes):
                    return each
        return self.rounds[-1]

    def ever_planned(self) -> dict[str, tuple[Scope, SlotState]]:
        """Return every slot of every round, withdrawn ones too, with the last scope that had it."""
        return {id: found for each in self.rounds for id, found in each.ever_planned().items()}

    def withdrawn(self) -> list[tuple[Scope, SlotState]]:
        """Return the answers that amendments took out of the figures."""
        slots = self.round.ever_planned().values() if self.amendments else ()
        return [(scope, state) for scope, state in slots if scope != self.scope and state.settled]

    def find(self, start: str) -> tuple[Scope, SlotState]:
        """Return the one slot whose id starts with `start`."""
        typed = start.strip().lower()
        found = [each for id, each in self.ever_planned().items() if id.startswith(typed)]
        if len(found) != 1:
            many = f"{len(found)} answers have" if found else "No answer has"
            raise InputError(f'{many} an id that starts with "{start}". `export` lists the ids.')
        return found[0]

    def results_seen(self) -> int:
        return sum(state.settled for _, state in self.ever_planned().values())

    def results_before(self, at: datetime) -> int:
        states = (state for _, state in self.ever_planned().values() if state.settled)
        return sum(state.collected.at < at for state in states if state.collected)

    def effect(self, plan: Plan, rules: dict[str, str]) -> Effect:
        return self._effect(
            self._scopes_under(plan, rules, datetime.now(UTC)), self.changes_to(plan, rules)
        )

    def effect_of(self, plan: Plan, rules: dict[str, str]) -> Iterator[tuple[str, str]]:
        effect = self.effect(plan, rules)
        lapsed = f"; the adjudications of {effect.lapsed:,} lapse" if effect.lapsed else ""
        yield "new slots", f"{effect.new_slots:,}"
        yield "verdicts", f"to redo for {counted(effect.rescored, 'answer')}{lapsed}"
        yield "withdrawn", f"{counted(effect.withdrawn, 'answer')}, kept in the archive"
        old = self.plan.fact_by_id
        if voided := self._voided_by(plan, rules):
            lapse = f"lapse for {counted(voided, 'answer')}, and with them any corrected rate"
            if any(each.valid_from and each.id not in old for each in plan.facts):
                lapse += "; if the new values begin after this round, only until the next one does"
            yield "reviews", lapse
        if len(self.rounds) > 1 and any(
            old.get(f.id, f).value != f.value and not f.valid_from for f in plan.facts
        ):
            yield (
                "rounds",
                "a value is replaced in earlier rounds too; for a later change, use valid_from",
            )

    def page_blobs(self) -> set[str]:
        return omissible_blobs([each.pages for each in self.rounds], self.archive)

    def take(self, entry: Entry, payload: Payload) -> None:
        round = self.round_of(payload)
        round.pages.take(entry, payload)
        match payload:
            case AboutSlot():
                if type(payload) is Attempt and round is not self.rounds[-1]:
                    raise MisfitEntryError("adds an answer to a round that is over")
                self._folder.take(self.archive, round, entry, payload)
            case NewRound():
                self._begin_round(entry, payload)
            case RunEntry():
                self.runs.append((time_of(entry), payload))
                self._folder.commands.append(entry.seq)
            case ImportEntry():
                self._folder.commands.append(entry.seq)
            case Draw():
                if payload.sample.entry >= entry.seq or not payload.sample.even:
                    raise MisfitEntryError("is no draw from the answers before it")
                round.draws.setdefault(payload.sample, (time_of(entry), payload))
            case Amendment():
                # Release 0.1.0, which hashed no language file, let another judge end labels too.
                scopes = self._scopes_under(
                    self.plans[-1], self.rules, time_of(entry), LANGUAGES in self.rules
                )
                self.effects.append(self._effect(scopes, self.amendments[-1].changes))
                for each, scope in zip(self.rounds, scopes, strict=True):
                    each.add(scope, entry.seq)
            case Withholding():
                slots = {str(each.get("slot")) for each in payload.stand_ins if each}
                self.withholdings.append((payload.reason, slots))

    def _scopes_under(
        self, plan: Plan, rules: dict[str, str], at: datetime, keeps_labels: bool = True
    ) -> list[Scope]:
        """Return each round's scope after an amendment."""
        plans = [*(each.plan_amended_to(plan) for each in self.rounds[:-1]), plan]
        return [
            self._next_scope(each, own, rules, at, keeps_labels)
            for each, own in zip(self.rounds, plans, strict=True)
        ]

    def _next_scope(
        self,
        round: Round,
        plan: Plan,
        rules: dict[str, str],
        at: datetime,
        keeps_labels: bool = True,
    ) -> Scope:
        return Scope(
            plan,
            rules,
            at,
            round.scopes,
            round=round.number,
            amendments=len(self.amendments),
            keeps_labels=keeps_labels,
            keeps_withheld=self.is_scratch,
            start=self._start,
        )

    def _voided_by(self, plan: Plan, rules: dict[str, str]) -> int:
        if not any(each.reviews for each in self.rounds):
            return 0
        scopes = zip(self.rounds, self._scopes_under(plan, rules, datetime.now(UTC)), strict=True)
        return len(
            {
                each.slot
                for round, scope in scopes
                for each in round.reviews
                if round.scope.label_holds(each.slot, each.basis)
                and not scope.label_holds(each.slot, each.basis)
            }
        )

    def _effect(self, scopes: list[Scope], changes: tuple[str, ...]) -> Effect:
        each = [
            new.effect_on(old.scope, changes) for old, new in zip(self.rounds, scopes, strict=True)
        ]
        rescored, lapsed = sum(e.rescored for e in each), sum(e.lapsed for e in each)
        return replace(each[-1], rescored=rescored, lapsed=lapsed)

    def _begin_round(self, entry: Entry, begun: NewRound) -> None:
        last, plan, at = self.rounds[-1], self.plans[-1], time_of(entry)
        if begun.number != last.number + 1:
            raise MisfitEntryError("does not follow the round before it")
        amendments = len(self.amendments)
        scope = Scope(
            plan, self.rules, at, round=begun.number, amendments=amendments, start=self._start
        )
        if not self._start:
            for new, old in zip(scope.slots.values(), last.scope.slots.values(), strict=True):
                new.planned_at = old.planned_at
        if (closed := last.plan_when_closed(plan)).outline() != plan.outline():
            last.add(self._next_scope(last, closed, self.rules, at), entry.seq)
        self.rounds.append(Round(begun.number, scope, entry.seq))
