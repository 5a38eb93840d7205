"""The slots of a plan, and the order in which they are asked."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Literal, NamedTuple

from answerprobe.archive import canonical, digest
from answerprobe.providers.conditions import Conditions
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.questionsets import Question

_ID_DIGITS = 16
_NOT_A_CONDITION = ("name", "terms_accepted")


Outcome = Literal["observed", "refused", "truncated", "timed_out", "failed", "not_run"]


class Slot(NamedTuple):
    """One assistant, question, language and repeat in one round. Both count from 1."""

    id: str
    assistant: Conditions
    question: Question
    language: str
    repeat: int
    round: int = 1


def slots_of(plan: Plan, round: int = 1, start: str = "") -> Iterator[Slot]:
    """Yield a round's slots, or those whose ids begin with `start`, in the order of the files.

    An id is the start of the `digest` of the assistant, language, question, repeat, round (from
    the second on) and text. That JSON is joined from parts here, as a plan can have a million.
    """
    later = f',"round":{round}' if round > 1 else ""
    questions = [
        (
            language,
            question,
            f',"language":{canonical(language)},"question":{canonical(question.id)},"repeat":',
            f'{later},"text":{canonical(question.text)}}}',
        )
        for language, question in plan.questions()
    ]
    repeats, most = range(1, plan.repeats + 1), plan.pilot.calls if plan.pilot else None
    for assistant in plan.assistants:
        conditions = {k: v for k, v in assistant.payload().items() if k not in _NOT_A_CONDITION}
        first = f'{{"assistant":{canonical(conditions)}'
        for number, (language, question, second, last) in enumerate(questions):
            for repeat in repeats:
                if most is not None and (repeat - 1) * len(questions) + number >= most:
                    break
                id = sha256(f"{first}{second}{repeat}{last}".encode()).hexdigest()[:_ID_DIGITS]
                if id.startswith(start):
                    yield Slot(id, assistant, question, language, repeat, round)


def in_asking_order(slots: Iterable[Slot], seed: str) -> list[Slot]:
    """Shuffle the questions anew for each repeat, with all assistants meeting each in turn."""

    # Sorting by a hash gives an order that a reviewer can work out in any language.
    def place(slot: Slot) -> tuple[int, str, str]:
        question = digest([seed, slot.repeat, slot.language, slot.question.id])
        return slot.repeat, question, slot.id

    return sorted(slots, key=place)
