"""An answer as a reviewer sees it: without its assistant, and without our verdict."""

from dataclasses import dataclass

from answerprobe.archive import Reader, digest
from answerprobe.questions.findings.answers import answer_of
from answerprobe.questions.review.trail import source_text
from answerprobe.questions.scoring.cases import archived_case
from answerprobe.questions.state.draws import reviewable
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.values.facts import Fact

_LONGEST_CELL = 30_000


@dataclass(frozen=True, kw_only=True)
class Item:
    """A row of a sheet, about one asked fact. `slot` and `basis` are never shown."""

    code: str
    language: str
    question: str
    facts: str
    answer: str
    sources: str
    fact: Fact | None
    needs_verdict: bool
    """False where the question asks for no fact, so that only rubrics apply."""
    slot: str
    basis: str

    @property
    def key(self) -> tuple[str, str | None]:
        return self.slot, self.fact.id if self.fact else None


def items_of(archive: Reader, scope: Scope, state: SlotState, *, by_fact: bool) -> list[Item]:
    slot, basis = state.slot, scope.basis(state.slot)
    case = archived_case(archive, scope, state)
    facts = sorted(case.facts, key=lambda fact: fact.id not in case.asked)
    asked = [fact for fact in facts if by_fact and fact.id in case.asked]
    listed = (f"{'Asked' if f.id in case.asked else 'Also known'}: {stated(f)}" for f in facts)
    shown = "\n".join(listed)
    sources = _sources(archive, state) if scope.plan.rubrics else ""
    # The letter keeps a spreadsheet from taking the digits for a number.
    code = "r" + digest([slot.id, basis])[-11:]
    return [
        Item(
            code=f"{code}-{number}" if len(asked) > 1 else code,
            language=slot.language,
            question=slot.question.text,
            facts=shown,
            answer=case.answer,
            sources=sources,
            fact=fact,
            needs_verdict=reviewable(state),
            slot=slot.id,
            basis=basis,
        )
        for number, fact in enumerate(asked or [None], 1)
    ]


def stated(fact: Fact) -> str:
    return f"{fact.subject}, {fact.label}: {fact.stated()}"


def fitted(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + " [cut to fit the cell]"


def _sources(archive: Reader, state: SlotState) -> str:
    answer = answer_of(archive, state)
    lines = []
    for role, sources in (("Cited", answer.cited_sources), ("Retrieved", answer.retrieved_sources)):
        for source in sources or ():
            lines.append(f"{role}: {source_text(source, answer.text)}")
    return "\n".join(dict.fromkeys(lines)) or "None shown"
