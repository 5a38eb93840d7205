"""Fold a question study's entries, in order, into the state of each slot."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from answerprobe.archive import Entry, Reader
from answerprobe.calling.settings import RunSettings
from answerprobe.errors import InputError
from answerprobe.lifecycle.entries import (
    Amendment,
    Payload,
    Withholding,
    payload_of,
    table_of_kinds,
)
from answerprobe.lifecycle.state import MisfitEntryError, StudyState, time_of
from answerprobe.lifecycle.versions import LANGUAGES
from answerprobe.providers.conditions import Sent
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.scorers.judge import JUDGE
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
from answerprobe.questions.state.pages import PAGE_KINDS, FetchedPages
from answerprobe.questions.state.reviews import Coding, Draw, Review, Sample
from answerprobe.questions.state.scope import Effect, Scope
from answerprobe.questions.state.slots import Collected, SlotState
from answerprobe.questions.state.spending import Spending
from answerprobe.questions.state.verdicts import Adjudicated, Unscored, VerdictsEntry
from answerprobe.terminal import counted


class Decision(NamedTuple):
    """An adjudication, as it was first made."""

    entry: Entry
    made: Adjudicated
    before: int
    """The entry of the verdicts that it changed."""


class QuestionState(StudyState[Plan]):
    """`plan`, `rules` and `slots` are those in force: the registered ones, as amended."""

    METHOD = "answers"
    RESULT = "answer"
    KINDS = table_of_kinds(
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

    def __init__(self, archive: Reader, study_file: Path | None = None) -> None:
        super().__init__(archive, study_file)
        self.scopes = [Scope(self.plan, self.rules, self.registered_at)]
        """One for the registration, and one for each amendment."""
        self.scope_starts = [1]
        """The entry with which each began."""
        self.effects: list[Effect] = []
        """That of each amendment."""
        self.draws: dict[Sample, tuple[datetime, Draw]] = {}
        self.reviews: list[Review] = []
        self.codings: list[Coding] = []
        self.decisions: dict[int, Decision] = {}
        """By the number of their entry."""
        self.withholdings: list[tuple[str, set[str]]] = []
        """Each reason for withholding, with the ids of its answers."""
        self.runs: list[tuple[datetime, RunSettings]] = []
        self.spending = Spending()
        self._commands = [0]
        """The entry that began each run and import."""
        self.pages = FetchedPages()
        self._sent: dict[Sent | None, Sent | None] = {}

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    @property
    def slots(self) -> dict[str, SlotState]:
        return self.scope.slots

    @property
    def reported(self) -> list[Scope]:
        """The scopes that take in new entries: the one in force, and the registered one."""
        now, first = self.scope, self.scopes[0]
        # No figure mixes versions, so a newer reading ends the figures as registered.
        is_open = now is not first and now.rules.get("reading") == first.rules.get("reading")
        return [now, first] if is_open else [now]

    def scope_at(self, entry: int) -> Scope:
        return self.scopes[bisect_right(self.scope_starts, entry, lo=1) - 1]

    def ever_planned(self) -> dict[str, tuple[Scope, SlotState]]:
        """Return every slot, withdrawn ones too, with the last scope that had it."""
        return {id: (scope, state) for scope in self.scopes for id, state in scope.slots.items()}

    def withdrawn(self) -> list[tuple[Scope, SlotState]]:
        """Return the answers that amendments took out of the figures."""
        slots = self.ever_planned().values() if self.amendments else ()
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
        scope = Scope(plan, rules, datetime.now(UTC), self.scopes)
        return scope.effect_on(self.scope, self.changes_to(plan, rules))

    def effect_of(self, plan: Plan, rules: dict[str, str]) -> Iterator[tuple[str, str]]:
        effect = self.effect(plan, rules)
        lapsed = f"; the adjudications of {effect.lapsed:,} lapse" if effect.lapsed else ""
        yield "new slots", f"{effect.new_slots:,}"
        yield "verdicts", f"to redo for {counted(effect.rescored, 'answer')}{lapsed}"
        yield "withdrawn", f"{counted(effect.withdrawn, 'answer')}, kept in the archive"

    def page_blobs(self) -> set[str]:
        return self.pages.omissible_blobs(self.archive)

    def take(self, entry: Entry, payload: Payload) -> None:
        self.pages.take(entry, payload)
        match payload:
            case AboutSlot():
                self._take_about_slot(entry, payload)
            case RunEntry():
                self.runs.append((time_of(entry), payload))
                self._commands.append(entry.seq)
            case ImportEntry():
                self._commands.append(entry.seq)
            case Draw():
                if payload.sample.entry >= entry.seq or not payload.sample.even:
                    raise MisfitEntryError("is no draw from the answers before it")
                self.draws.setdefault(payload.sample, (time_of(entry), payload))
            case Amendment():
                self._add_scope(entry, payload)
            case Withholding():
                slots = {str(each.get("slot")) for each in payload.stand_ins if each}
                self.withholdings.append((payload.reason, slots))

    def _add_scope(self, entry: Entry, amendment: Amendment) -> None:
        scope = Scope(
            self.plan,
            self.rules,
            time_of(entry),
            self.scopes,
            # Release 0.1.0, which hashed no language file, let another judge end them too.
            keeps_labels=LANGUAGES in amendment.rules,
            keeps_withheld=self.is_scratch,
        )
        self.effects.append(scope.effect_on(self.scope, self.amendments[-1].changes))
        self.scopes.append(scope)
        self.scope_starts.append(entry.seq)

    def _take_about_slot(self, entry: Entry, payload: AboutSlot) -> None:
        scopes = self.reported
        if not (states := [s.slots[payload.slot] for s in scopes if payload.slot in s.slots]):
            raise MisfitEntryError("does not fit the plan")
        first = states[0]
        if type(payload) is Attempt and not first.collected:
            for state in states:
                state.withheld = entry.withheld
        if entry.withheld != first.withheld and not isinstance(payload, Intent):
            raise MisfitEntryError("is not withheld together with its answer")
        for state in states:
            state.entries.append(entry.seq)
        match payload:
            case JudgeIntent() | JudgeAttempt():
                self._count_cost(JUDGE, payload)
                first.judge_attempts = max(first.judge_attempts, payload.attempt)
            case Intent() | Attempt():
                self._count_cost(first.slot.assistant.id, payload)
                for state in states:
                    self._take_call(state, entry.seq, payload)
            case JudgeReading() | VerdictsEntry() | Unscored():
                if isinstance(payload, Adjudicated) and payload.carried_from is None:
                    before = first.score.entry if first.score else 0
                    self.decisions[entry.seq] = Decision(entry, payload, before)
                for scope in scopes:
                    scope.take_verdicts(entry.seq, payload)
            case Rereading():
                made = payload.attempt_entry
                self._take_call(first, made, payload_of(self.archive, made, Attempt))
                _take_reading(first, entry, payload)
            case ReadingEntry():
                for state in states:
                    _take_reading(state, entry, payload)
            case Review():
                self.reviews.append(payload)
            case Coding():
                self.codings.append(payload)

    def _take_call(self, state: SlotState, seq: int, call: Intent | Attempt) -> None:
        state.attempts = max(state.attempts, call.attempt)
        if isinstance(call, Attempt) and not state.settled:
            failed, command = state.collected, self._commands[bisect_right(self._commands, seq) - 1]
            is_over = failed and (
                failed.imported or not (failed.retry_due or failed.command == command)
            )
            state.collected = Collected(
                attempt=call.attempt,
                at=call.collected_at.astimezone(UTC),
                day=call.collected_at.date(),
                imported=call.origin == "import",
                # One shared record for each distinct value, not one for each of a million answers.
                sent=self._sent.setdefault(call.sent, call.sent),
                retry_due=call.retry_due,
                command=command,
                replaces=failed and (failed.replaces or (failed if is_over else None)),
            )

    def _count_cost(self, callee: str, call: Intent | Attempt) -> None:
        if isinstance(call, Intent):
            self.spending.begin((callee, call.slot, call.attempt), call.reserved)
        else:
            self.spending.finish((callee, call.slot, call.attempt), call.cost)


def _take_reading(state: SlotState, entry: Entry, payload: ReadingEntry) -> None:
    collected = state.collected
    if collected and collected.attempt == payload.attempt and not collected.reading_entry:
        collected.take_reading(entry.seq, payload.reading)
