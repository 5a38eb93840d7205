"""Draw a sample of answers that shows neither their assistant nor our verdict."""

from dataclasses import dataclass

from answerprobe.archive import Reader, digest
from answerprobe.errors import InputError
from answerprobe.questions.scoring.cases import archived_case
from answerprobe.questions.state.reviews import Sample
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.values.facts import Fact


@dataclass(frozen=True, kw_only=True)
class Item:
    """An answer as a reviewer sees it. `slot` and `basis` are never shown."""

    code: str
    language: str
    question: str
    facts: str
    answer: str
    slot: str
    basis: str


def draw(scope: Scope, sample: Sample) -> list[SlotState]:
    """Answers with and without claims are drawn in proportion, and at least one of each."""

    def rank(purpose: str, state: SlotState) -> str:
        return digest([purpose, sample.seed, state.slot.id])

    strata: dict[bool, list[SlotState]] = {True: [], False: []}
    for state in sorted(scope.slots.values(), key=lambda state: rank("draw", state)):
        score = state.overruled or state.score
        reviewable = score and (score.result or score.refused) and state.slot.question.facts
        if score and reviewable and score.entry <= sample.entry:
            strata[bool(score.claims)].append(state)
    total = len(strata[True]) + len(strata[False])
    if not total:
        raise InputError("There is no scored answer to a question with facts to review.")
    size = min(sample.size, total)
    without = max(round(size * len(strata[False]) / total), bool(strata[False]))
    without = min(without, size - (size > 1 and bool(strata[True])))
    drawn = strata[False][:without] + strata[True][: size - without]
    return sorted(drawn, key=lambda state: rank("order", state))


def items_of(archive: Reader, scope: Scope, drawn: list[SlotState]) -> list[Item]:
    """Withheld answers are drawn and then skipped, so that every copy gives the same sample."""
    return [_item(archive, scope, state) for state in drawn if not state.withheld]


def _item(archive: Reader, scope: Scope, state: SlotState) -> Item:
    slot, basis = state.slot, scope.basis(state.slot)
    case = archived_case(archive, scope, state)
    facts = sorted(case.facts, key=lambda fact: fact.id not in case.asked)
    return Item(
        # The letter keeps a spreadsheet from taking the digits for a number.
        code="r" + digest([slot.id, basis])[-11:],
        language=slot.language,
        question=slot.question.text,
        facts="\n".join(_stated(fact, asked=fact.id in case.asked) for fact in facts),
        answer=case.answer,
        slot=slot.id,
        basis=basis,
    )


def _stated(fact: Fact, *, asked: bool) -> str:
    return f"{'Asked' if asked else 'Also known'}: {fact.subject}, {fact.label}: {fact.stated()}"
