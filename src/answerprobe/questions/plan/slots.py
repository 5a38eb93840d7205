"""The slots of a plan, and the order in which they are asked."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from answerprobe.archive import digest
from answerprobe.providers.conditions import Conditions
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.questionsets import Question

_ID_DIGITS = 16
_NOT_A_CONDITION = ("name", "terms_accepted")


Outcome = Literal["observed", "refused", "truncated", "timed_out", "failed", "not_run"]


@dataclass(frozen=True, kw_only=True, slots=True)
class Slot:
    """One assistant, question, language and repeat in one round. Both count from 1."""

    id: str
    assistant: Conditions
    question: Question
    language: str
    repeat: int
    round: int = 1


def slots_of(plan: Plan, round: int = 1) -> Iterator[Slot]:
    """Yield every slot of a round, in the order of the study's files."""
    later = {"round": round} if round > 1 else {}
    for assistant in plan.assistants:
        conditions = {k: v for k, v in assistant.payload().items() if k not in _NOT_A_CONDITION}
        for language, question in plan.questions():
            asked = {"question": question.id, "text": question.text, "language": language}
            for repeat in range(1, plan.repeats + 1):
                identity = digest(asked | {"assistant": conditions, "repeat": repeat} | later)
                yield Slot(
                    id=identity.removeprefix("sha256:")[:_ID_DIGITS],
                    assistant=assistant,
                    question=question,
                    language=language,
                    repeat=repeat,
                    round=round,
                )


def in_asking_order(slots: Iterable[Slot], seed: str) -> list[Slot]:
    """Shuffle the questions anew for each repeat, with all assistants meeting each in turn."""

    # Sorting by a hash gives an order that a reviewer can work out in any language.
    def place(slot: Slot) -> tuple[int, str, str]:
        question = digest([seed, slot.repeat, slot.language, slot.question.id])
        return slot.repeat, question, slot.id

    return sorted(slots, key=place)
