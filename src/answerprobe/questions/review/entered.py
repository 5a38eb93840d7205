"""What one reviewer enters, in a sheet, a file of labels or the terminal."""

import re
from dataclasses import dataclass, field
from typing import Any

from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.tables import Row
from answerprobe.questions.plan.rubrics import Rubric
from answerprobe.questions.state.draws import asked_facts, reviewable
from answerprobe.questions.state.reviews import (
    OPINIONS,
    Coding,
    Opinion,
    Review,
    Reviewer,
    Sample,
    Wrong,
)
from answerprobe.questions.state.scope import Scope

OTHER_CLAIMS: dict[str, Wrong | None] = {
    **dict.fromkeys(("incorrect", "yes", "y", "x", "true"), "incorrect"),
    "invented": "invented",
    **dict.fromkeys(("", "no", "n", "none", "false", "correct")),
}


@dataclass
class Entered:
    scope: Scope
    """The plan as the reviewer saw it."""
    reviewer: Reviewer
    sample: Sample | None
    reviews: dict[tuple[str, str | None], Review] = field(default_factory=dict)
    """By slot and asked fact."""
    codings: dict[tuple[str, str], Coding] = field(default_factory=dict)
    """By slot and rubric."""
    places: dict[str, str] = field(default_factory=dict)
    """Where each answer first stands in the reviewer's file."""

    @property
    def entries(self) -> list[Review | Coding]:
        return [*self.reviews.values(), *self.codings.values()]

    def label(
        self, slot: str, fact: str | None, opinion: Opinion, other: Wrong | None, note: str | None
    ) -> bool:
        """Return False if that contradicts an earlier row. A refusal stands for every fact."""
        is_whole = opinion == "refused" and (self.sample is None or self.sample.even)
        facts = asked_facts(self.scope, self.scope.slots[slot]) if is_whole else ()
        about = self._about(slot, note) | {"opinion": opinion, "other_claim": other}
        new = {(slot, each): Review(fact=each, **about) for each in facts or [fact]}
        if any(self.reviews.get(key, each).meaning != each.meaning for key, each in new.items()):
            return False
        for key, each in new.items():
            self.reviews.setdefault(key, each)
        return True

    def code(self, slot: str, rubric: Rubric, choice: str, note: str | None) -> bool:
        about = self._about(slot, note)
        new = Coding(rubric=rubric.id, wording=rubric.wording, choice=choice, **about)
        return self.codings.setdefault((slot, rubric.id), new).choice == choice

    def take(self, row: Row, slot: str, fact: str | None, mistakes: Mistakes) -> None:
        self.places.setdefault(slot, row.place)
        note, typed = row.text("note") or None, row.text("verdict")
        opinion, other = opinion_of(typed), row.text("other_claim").lower()
        if typed and not reviewable(self.scope.slots[slot]):
            mistakes.add(row.place, "verdict", "must be empty, as the question asks for no fact")
        elif typed and not opinion:
            mistakes.add(row.place, "verdict", f"must be one of {', '.join(OPINIONS)}")
        elif other not in OTHER_CLAIMS:
            mistakes.add(row.place, "other_claim", "must be incorrect, invented or empty")
        elif OTHER_CLAIMS[other] and opinion in (None, "refused"):
            mistakes.add(row.place, "other_claim", "needs a verdict beside it, other than refused")
        elif opinion and not self.label(slot, fact, opinion, OTHER_CLAIMS[other], note):
            why = "contradicts another row of this answer. A refusal is about all of its facts"
            mistakes.add(row.place, "verdict", why)
        for rubric in self.scope.plan.rubrics or ():
            if not (typed := row.text(rubric.column)):
                continue
            if not (choice := rubric.choice(typed)):
                mistakes.add(row.place, rubric.id, f"must be one of {', '.join(rubric.choices)}")
            elif not self.code(slot, rubric, choice, note):
                mistakes.add(row.place, rubric.id, "contradicts another row of this answer")

    def _about(self, slot: str, note: str | None) -> dict[str, Any]:
        basis = self.scope.basis(self.scope.slots[slot].slot)
        return {
            "slot": slot,
            "basis": basis,
            "sample": self.sample,
            "reviewer": self.reviewer,
            "note": note,
        }


def word_of(typed: str) -> str:
    return re.sub(r"[\s_-]+", "_", typed.strip().lower())


def opinion_of(typed: str) -> Opinion | None:
    return next((opinion for opinion in OPINIONS if opinion == word_of(typed)), None)
