"""The slots of one version of the plan: the registered one, or an amended one."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from answerprobe.archive import digest
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.slots import Slot, slots_of
from answerprobe.questions.scorers.judge import JUDGE, Judge
from answerprobe.questions.state.attempts import JudgeReading
from answerprobe.questions.state.slots import Score, SlotState
from answerprobe.questions.state.verdicts import Adjudicated, Unscored, VerdictsEntry


@dataclass(frozen=True, kw_only=True)
class Effect:
    """What an amendment does to the study."""

    changes: tuple[str, ...]
    new_slots: int
    rescored: int
    """Answers whose verdicts are given anew."""
    withdrawn: int
    """Answers that leave the figures and stay in the archive."""
    lapsed: int
    """Answers whose adjudications no longer apply."""


class Scope:
    def __init__(
        self,
        plan: Plan,
        rules: dict[str, str],
        at: datetime,
        earlier: Sequence["Scope"] = (),
        *,
        round: int = 1,
        amendments: int = 0,
        keeps_labels: bool = True,
        keeps_withheld: bool = False,
        start: str = "",
    ) -> None:
        """Slots that were in an `earlier` scope bring along as much as still holds.

        With `keeps_labels`, reviews and adjudications hold for as long as an answer's facts do.
        With `keeps_withheld`, withheld answers stay as they were, since nobody can score them.
        With `start`, it has only the slots whose ids begin so.
        """
        self.plan, self.rules = plan, rules
        self.amendments = amendments
        """How many the study had when this came into force."""
        self._earlier, self._keeps_withheld = tuple(earlier), keeps_withheld
        self._keeps_labels = keeps_labels
        self._bases: dict[tuple[str, str], str] = {}
        self.slots = {
            slot.id: self._carried(slot) or SlotState(slot, at)
            for slot in slots_of(plan, round, start)
        }

    def basis(self, slot: Slot) -> str:
        """Return a hash of all that a verdict on this slot's answer depends on, but the answer."""
        key = slot.language, slot.question.id
        if key not in self._bases:
            judge = self.plan.judge and self.plan.judge.payload()
            scoring: dict[str, Any] = {"rules": self.rules, "judge": judge}
            if self.plan.scorers:
                scoring["scorers"] = [each.payload() for each in self.plan.scorers]
            self._bases[key] = digest(self._grounds(slot) | scoring)
        return self._bases[key]

    def label_holds(self, slot: str, basis: str | None) -> bool:
        """Whether a review or an adjudication that was made on `basis` holds here."""
        if (state := self.slots.get(slot)) is None:
            return False
        return basis == self.basis(state.slot) or any(
            basis == scope.basis(old.slot) and self._has_same_facts(state.slot, scope, old.slot)
            for scope, old in (self._history(slot) if self._keeps_labels else ())
        )

    def by_assistant(self) -> dict[str, list[SlotState]]:
        states: dict[str, list[SlotState]] = {each.id: [] for each in self.plan.assistants}
        for state in self.slots.values():
            states[state.slot.assistant.id].append(state)
        return states

    def with_slots(self, states: Iterable[SlotState], plan: Plan | None = None) -> "Scope":
        """Return a view for figures, with other states in it."""
        view = copy(self)
        view.plan, view.slots = plan or self.plan, {each.slot.id: each for each in states}
        view._bases = {} if plan else self._bases
        return view

    def effect_on(self, before: "Scope", changes: tuple[str, ...]) -> Effect:
        kept = [(before.slots[id], self.slots[id]) for id in self.slots.keys() & before.slots]
        left = [before.slots[id] for id in before.slots.keys() - self.slots]
        rescored = [old for old, new in kept if old.score and new.score is not old.score]
        return Effect(
            changes=changes,
            new_slots=len(self.slots) - len(kept),
            rescored=len(rescored),
            withdrawn=sum(state.settled for state in left),
            lapsed=sum(
                not self.label_holds(old.slot.id, before.basis(old.slot))
                for old in rescored
                if old.adjudications
            ),
        )

    def take_verdicts(self, seq: int, entry: VerdictsEntry | Unscored | JudgeReading) -> None:
        """Take verdicts or a judge's reply, if they are about a slot and its facts as here."""
        state = self.slots.get(entry.slot)
        if state is None or entry.basis != self.basis(state.slot):
            return
        if isinstance(entry, JudgeReading):
            if entry.reading.outcome == "observed":
                judge = self.plan.chain.get(JUDGE)
                only = judge.request_name() if isinstance(judge, Judge) else None
                state.judge_replies += ((entry.about or only, seq),)
        elif state.collected is None or state.collected.attempt != entry.attempt:
            return  # nothing that follows the settling attempt counts
        elif isinstance(entry, Unscored):
            state.problem = entry.reason
        elif isinstance(entry, Adjudicated):
            if state.score:
                state.overruled = state.overruled or state.score
                state.score = Score.of(seq, entry)
                state.adjudications += ((entry.carried_from or seq, seq),)
        elif state.unscored:
            state.score = Score.of(seq, entry)

    def _grounds(self, slot: Slot) -> dict[str, Any]:
        facts = [fact.grounds() for fact in self.plan.facts_about(slot.question)]
        return {"language": slot.language, "question": slot.question.grounds(), "facts": facts}

    def _has_same_facts(self, slot: Slot, other: "Scope", old: Slot) -> bool:
        return self._grounds(slot) == other._grounds(old)

    def _history(self, slot: str) -> list[tuple["Scope", SlotState]]:
        return [(scope, scope.slots[slot]) for scope in self._earlier if slot in scope.slots]

    def _carried(self, slot: Slot) -> SlotState | None:
        if not self._earlier or not (had := self._history(slot.id)):
            return None
        newest, last = had[-1]
        state = replace(last, slot=slot, entries=copy(last.entries))
        if state.withheld and self._keeps_withheld:
            return state
        state.score, state.overruled, state.adjudications = None, None, ()
        state.judge_replies, state.problem = (), None
        for scope, old in had:
            # Neither newer rules nor amending back and forth buys a second opinion from the judge.
            if old.judge_replies and self._has_same_facts(slot, scope, old.slot):
                state.judge_replies = old.judge_replies
            if old.score and scope.basis(old.slot) == self.basis(slot):
                state.score, state.overruled = old.score, old.overruled
                state.adjudications = old.adjudications
        if newest.rules.get("reading") != self.rules.get("reading"):
            state.collected = None  # the amendment brings a new reading of each attempt
        return state
