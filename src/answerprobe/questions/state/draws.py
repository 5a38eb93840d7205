"""Which answers a sample holds. It follows from the archive and the seed alone."""

from collections.abc import Iterable
from typing import Literal

from answerprobe.archive import digest
from answerprobe.questions.state.reviews import Draw, Sample
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.values.facts import asked_on


def reviewable(state: SlotState) -> bool:
    """Whether it is a scored answer to a question with facts, though it be scored as a refusal."""
    return bool(state.score and state.slot.question.facts)


def asked_facts(scope: Scope, state: SlotState) -> tuple[str, ...]:
    """A score that says "refused" names none, and a reviewer may disagree with it."""
    assert state.collected is not None
    question = state.slot.question
    return asked_on(scope.plan.facts_about(question), question.facts, state.collected.day)


def population(scope: Scope, entry: int | None = None) -> dict[str, list[SlotState]]:
    """Return each assistant's answers that can be drawn, now or as of an entry.

    Rubrics also apply where no fact is asked for.
    """
    return {
        assistant: [
            state
            for state in states
            if state.score
            and (scope.plan.rubrics or reviewable(state))
            and (entry is None or scored_at(state) <= entry)
        ]
        for assistant, states in scope.by_assistant().items()
    }


def sample_now(study: QuestionState, size: int, seed: str) -> Sample:
    """Its entry is the last that changed the population, so that drawing twice gives one draw."""
    states = [state for own in population(study.scope).values() for state in own]
    entry = max([study.round.scope_starts[-1], *map(scored_at, states)])
    return Sample(size=min(size, len(states)), seed=seed, entry=entry, even=True)


def draw_of(study: QuestionState, sample: Sample, with_labels: Literal[True] | None = None) -> Draw:
    """Take the assistants' answers in turns, each one's in an order that the seed fixes."""
    turns = [
        (turn, place, id)
        for states in population(study.round.scope_at(sample.entry), sample.entry).values()
        for turn, (place, id) in enumerate(_ordered("draw", sample, (s.slot.id for s in states)))
    ]
    answers = _shuffled(sample, (id for _, _, id in sorted(turns)[: sample.size]))
    taken = sample.model_copy(update={"size": len(answers)})
    return Draw(sample=taken, answers=answers, with_labels=with_labels)


def answers_in(study: QuestionState, scope: Scope, sample: Sample) -> tuple[str, ...]:
    """Return the answers of a sample that was drawn under `scope`, whether archived or not."""
    if sample in study.round.draws:
        return study.round.draws[sample][1].answers
    return draw_of(study, sample).answers if sample.even else _stratified(scope, sample)


def _stratified(scope: Scope, sample: Sample) -> tuple[str, ...]:
    """Release 0.1.0 drew answers with and without claims in proportion, and one of each or more."""
    strata: dict[bool, list[str]] = {True: [], False: []}
    for _, id in _ordered("draw", sample, scope.slots):
        state = scope.slots[id]
        score = state.overruled or state.score
        has_result = score and (score.result or score.refused) and reviewable(state)
        if score and has_result and score.entry <= sample.entry:
            strata[bool(score.claims)].append(id)
    if not (total := len(strata[True]) + len(strata[False])):
        return ()
    size = min(sample.size, total)
    without = max(round(size * len(strata[False]) / total), bool(strata[False]))
    without = min(without, size - (size > 1 and bool(strata[True])))
    return _shuffled(sample, strata[False][:without] + strata[True][: size - without])


def scored_at(state: SlotState) -> int:
    """Return the entry of the scorers' verdicts, which no adjudication moves."""
    score = state.overruled or state.score
    return score.entry if score else 0


def _ordered(purpose: str, sample: Sample, ids: Iterable[str]) -> list[tuple[str, str]]:
    return sorted((digest([purpose, sample.seed, id]), id) for id in ids)


def _shuffled(sample: Sample, ids: Iterable[str]) -> tuple[str, ...]:
    """In the order of the draw, a row's place would give its assistant away."""
    return tuple(id for _, id in _ordered("order", sample, ids))
