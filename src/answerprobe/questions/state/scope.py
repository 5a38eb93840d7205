"""The slots of one version of the plan: the registered one, or an amended one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from answerprobe.archive import canonical, sha256
from answerprobe.lifecycle.compare import differences
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.slots import Slot, slots_of
from answerprobe.questions.state.state import Score, SlotState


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
        self, plan: Plan, rules: dict[str, str], at: datetime, earlier: Sequence["Scope"] = ()
    ) -> None:
        """Slots that were in an `earlier` scope bring along as much as still holds."""
        self.plan, self.rules = plan, rules
        self._bases: dict[tuple[str, str], str] = {}
        self.slots = {
            slot.id: self._carried(slot, earlier) or SlotState(slot, at) for slot in slots_of(plan)
        }

    def basis(self, slot: Slot) -> str:
        """Return a hash of all that a verdict on this slot's answer depends on, but the answer."""
        key = slot.language, slot.question.id
        if key not in self._bases:
            basis = {
                "language": slot.language,
                "question": slot.question.payload(),
                "facts": [fact.grounds() for fact in self.plan.facts_about(slot.question)],
                "rules": self.rules,
                "judge": self.plan.judge and self.plan.judge.payload(),
            }
            self._bases[key] = sha256(canonical(basis).encode())
        return self._bases[key]

    def by_assistant(self) -> dict[str, list[SlotState]]:
        states: dict[str, list[SlotState]] = {each.id: [] for each in self.plan.assistants}
        for state in self.slots.values():
            states[state.slot.assistant.id].append(state)
        return states

    def effect_on(self, before: "Scope") -> Effect:
        def outline(scope: Scope) -> dict[str, Any]:
            return {**scope.plan.outline(), "the rule versions": scope.rules}

        kept = [(before.slots[id], self.slots[id]) for id in self.slots.keys() & before.slots]
        left = [before.slots[id] for id in before.slots.keys() - self.slots]
        rescored = [old for old, new in kept if old.score and new.score is not old.score]
        return Effect(
            changes=tuple(differences(outline(before), outline(self))),
            new_slots=len(self.slots) - len(kept),
            rescored=len(rescored),
            withdrawn=sum(state.settled for state in left),
            lapsed=sum(state.overruled is not None for state in rescored),
        )

    def take_opinion(self, kind: str, seq: int, payload: dict[str, Any]) -> None:
        """Take verdicts or a judge's reply, if they are about a slot and its facts as here."""
        state = self.slots.get(payload["slot"])
        if state is None or payload["basis"] != self.basis(state.slot):
            return
        if kind == "judge_reading":
            if payload["reading"]["outcome"] == "observed":
                state.judge_reading = seq
        elif state.collected is None or state.collected.attempt != payload["attempt"]:
            return  # nothing that follows the settling attempt counts
        elif kind == "verdicts" and state.unscored:
            state.score = Score.of(seq, payload["assessment"])
        elif kind == "adjudication" and state.score:
            state.overruled = state.overruled or state.score
            state.score = Score.of(seq, payload["assessment"])

    def _carried(self, slot: Slot, earlier: Sequence["Scope"]) -> SlotState | None:
        had = [(scope, scope.slots[slot.id]) for scope in earlier if slot.id in scope.slots]
        if not had:
            return None
        scope, last = had[-1]
        state = replace(last, slot=slot, entries=list(last.entries))
        state.score, state.overruled, state.judge_reading = None, None, 0
        if scope.rules["reading"] != self.rules["reading"]:
            state.collected = None  # the amendment brings a new reading of each attempt
            return state
        # Amending back and forth must not buy a second opinion from the judge.
        for scope, old in had:
            if scope.basis(old.slot) == self.basis(slot) and (old.score or old.judge_reading):
                state.score, state.overruled = old.score, old.overruled
                state.judge_reading = old.judge_reading
        return state
