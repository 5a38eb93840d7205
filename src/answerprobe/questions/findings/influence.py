"""The rates and comparisons before and after what the author changed with answers in view."""

from collections import Counter
from collections.abc import Iterator, Sequence

from answerprobe.questions.findings.assistants import AssistantFigures
from answerprobe.questions.findings.comparisons import comparisons_of
from answerprobe.questions.findings.earlier import before_changes, late_amendments
from answerprobe.questions.findings.figures import Comparison, Side
from answerprobe.questions.findings.model import (
    AssistantChange,
    AuthorChanges,
    ComparisonChange,
)
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState


def author_changes(
    study: QuestionState,
    after: AssistantFigures,
    comparisons: Sequence[Comparison],
) -> AuthorChanges | None:
    if (scope := before_changes(study)) is None:
        return None
    before = AssistantFigures(scope, study.archive)
    replaced = Counter(s.slot.assistant.id for s in study.slots.values() if s.is_replaced)
    gone = [state for _, state in study.withdrawn()]
    answered = {_asking(each) for each in study.slots.values() if each.settled} if gone else set()
    withdrawn = Counter(each.slot.assistant.id for each in gone)
    again = Counter(each.slot.assistant.id for each in gone if _asking(each) in answered)
    adjudicated = Counter(s.slot.assistant.id for s in study.slots.values() if s.adjudications)
    changed = [
        AssistantChange(
            id=id,
            name=each.name or id,
            before=before.leading(id) if id in before.states else None,
            after=after.leading(id) if id in after.states else None,
            adjudicated=adjudicated[id],
            replaced=replaced[id],
            withdrawn=withdrawn[id],
            asked_again=again[id],
        )
        for id, each in {e.id: e for e in (*scope.plan.assistants, *study.plan.assistants)}.items()
    ]
    return AuthorChanges(
        amendments=late_amendments(study),
        assistants=tuple(changed),
        comparisons=tuple(_comparisons(study, scope, comparisons, changed)),
    )


def _asking(state: SlotState) -> tuple[object, ...]:
    slot = state.slot
    return slot.assistant.id, slot.language, slot.question.id, slot.repeat


def _comparisons(
    study: QuestionState,
    earlier: Scope,
    now: Sequence[Comparison],
    changed: Sequence[AssistantChange],
) -> Iterator[ComparisonChange]:
    old = {_sides(each): each for each in comparisons_of(earlier)}
    new = {_sides(each): each for each in now}
    other_answers = _with_other_answers(earlier, study.scope)
    first_plan = study.round.since_first_answer[0].plan
    added = {each.id for each in changed} - {each.id for each in first_plan.assistants}
    thinned = {each.id for each in changed if each.withdrawn}
    for sides, either in (old | new).items():
        before, after = old.get(sides), new.get(sides)
        ids = {side.assistant for side in sides}
        depends = (before and before.ahead) != (after and after.ahead)
        if after and after.corrected and not ids & other_answers:
            depends = False  # reviewers decide it, whatever the verdicts were
        elif after and after.clear and ids & added and ids & thinned:
            depends = True  # the added assistant never met the withdrawn questions
        yield ComparisonChange(
            first=either.first, second=either.second, before=before, after=after, depends=depends
        )


def _sides(comparison: Comparison) -> frozenset[Side]:
    return frozenset((comparison.first, comparison.second))


def _with_other_answers(earlier: Scope, now: Scope) -> set[str]:
    """Return the assistants of which more has changed than the verdicts."""
    slots = earlier.slots | now.slots
    if earlier.plan.fact_by_id != now.plan.fact_by_id:
        return {each.slot.assistant.id for each in slots.values()}
    moved = earlier.slots.keys() ^ now.slots
    return {each.slot.assistant.id for id, each in slots.items() if id in moved or each.is_replaced}
