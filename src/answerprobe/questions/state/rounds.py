"""One pass through the plan, with all that belongs to its answers. Rounds are never pooled."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from answerprobe.archive import Entry
from answerprobe.lifecycle.entries import Labelled, Payload
from answerprobe.questions.plan.closing import closed_plan, without_withdrawn_questions
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.pages import FetchedPages
from answerprobe.questions.state.reviews import Coding, Draw, Review, Sample
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.verdicts import Adjudicated


class NewRound(Payload):
    """The plan in force starts again. The round before it takes no more answers."""

    KIND = "new_round"

    number: int

    def describe(self) -> Labelled:
        yield "number", str(self.number)


class Decision(NamedTuple):
    """An adjudication, as it was first made."""

    entry: Entry
    made: Adjudicated
    before: int
    """The entry of the verdicts that it changed."""


class Round:
    def __init__(self, number: int, first: Scope, entry: int) -> None:
        self.number = number
        self.scopes, self.scope_starts = [first], [entry]
        """One for the round's start and one for each change of its plan, and their entries."""
        self.answered_under: list[int] = []
        """The places of the scopes that were in force at its first answer and at its last call."""
        self.draws: dict[Sample, tuple[datetime, Draw]] = {}
        self.reviews: list[Review] = []
        self.codings: list[Coding] = []
        self.decisions: dict[int, Decision] = {}
        """By the number of their entry."""
        self.pages = FetchedPages()

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    @property
    def reported(self) -> list[Scope]:
        """The scopes that take in new entries: the one in force, and the first."""
        now, first = self.scopes[-1], self.scopes[0]
        # No figure mixes versions, so a newer reading ends the figures as registered.
        is_open = now is not first and now.rules.get("reading") == first.rules.get("reading")
        return [now, first] if is_open else [now]

    @property
    def since_first_answer(self) -> list[Scope]:
        return self.scopes[self.answered_under[0] if self.answered_under else -1 :]

    def scope_at(self, entry: int) -> Scope:
        return self.scopes[bisect_right(self.scope_starts, entry, lo=1) - 1]

    def add(self, scope: Scope, entry: int) -> None:
        self.scopes.append(scope)
        self.scope_starts.append(entry)

    def note_answer(self) -> None:
        place = len(self.scopes) - 1
        self.answered_under = [self.answered_under[0] if self.answered_under else place, place]

    def ever_planned(self) -> dict[str, tuple[Scope, SlotState]]:
        """Return every slot, withdrawn ones too, with the last scope that had it."""
        return {id: (scope, state) for scope in self.scopes for id, state in scope.slots.items()}

    def plan_when_closed(self, now: Plan) -> Plan:
        """What was added or reworded after its last answer was meant for the next round."""
        asked = self.scopes[self.answered_under[-1] if self.answered_under else -1].plan
        return closed_plan(without_withdrawn_questions(asked, now), now, self._last_day())

    def plan_amended_to(self, now: Plan) -> Plan:
        """Return this closed round's plan after an amendment."""
        return closed_plan(self.scope.plan, now, self._last_day())

    def _last_day(self) -> date | None:
        states: Iterable[SlotState] = (state for _, state in self.ever_planned().values())
        return max((state.collected.day for state in states if state.collected), default=None)
