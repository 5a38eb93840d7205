"""What each rate counts in one answer, and the rates of many."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import comb

from answerprobe.questions.findings.clusters import Clusters, clustered
from answerprobe.questions.findings.figures import Rates, SlotCounts, Span
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.questionsets import Question
from answerprobe.questions.state.slots import Score, SlotState
from answerprobe.stats import Rate

Scored = tuple[Question, Score]
_Trials = Iterator[tuple[str | None, bool]]
"""For each thing in a denominator: the fact it is about, if any, and whether it is a hit."""


def _asked(score: Score) -> _Trials:
    for fact in score.asked:
        yield fact, fact in score.stated_rightly


def _accuracy(score: Score) -> _Trials:
    for claim in score.claims:
        if claim.verdict in ("correct", "incorrect"):
            yield claim.fact, claim.verdict == "correct"


def _invented(score: Score) -> _Trials:
    if score.unpublished:
        yield min(score.unpublished), any(claim.verdict == "invented" for claim in score.claims)


def _unverifiable(score: Score) -> _Trials:
    for claim in score.claims:
        if claim.verdict != "invented":
            yield claim.fact, claim.verdict == "unverifiable"


def _not_attempted(score: Score) -> _Trials:
    if score.asked:
        yield score.asked[0], score.result == "not_attempted"


TRIALS: dict[str, Callable[[Score], _Trials]] = {
    "asked": _asked,
    "accuracy": _accuracy,
    "invented": _invented,
    "unverifiable": _unverifiable,
    "not_attempted": _not_attempted,
}


def counted_score(state: SlotState) -> Score | None:
    """Return a slot's score if it is a scored observation. No other slot is in any rate."""
    return state.score if state.score and not state.score.refused else None


def scored(states: Iterable[SlotState]) -> list[Scored]:
    return [(state.slot.question, score) for state in states if (score := counted_score(state))]


def rates_of(answers: Sequence[Scored], slots: SlotCounts, clusters: Clusters) -> Rates:
    def over(trials: Callable[[Score], _Trials]) -> Rate:
        counts = (
            (clusters.of(question, fact), hit, 1)
            for question, score in answers
            for fact, hit in trials(score)
        )
        return clustered(counts, slots.excluded)

    return Rates(slots=slots, **{name: over(trials) for name, trials in TRIALS.items()})


def span_of(asked: Rate, states: Iterable[SlotState], plan: Plan) -> Span | None:
    missing = sum(
        plan.fact_by_id[fact].holds_on(state.collected.day)
        for state in states
        if state.collected and state.outcome != "observed"
        for fact in state.slot.question.facts
    )
    if not (total := asked.total + missing):
        return None
    return Span(low=asked.hits / total, high=(asked.hits + missing) / total)


def repeatability(states: Iterable[SlotState], clusters: Clusters, excluded: int) -> Rate:
    results: dict[tuple[str, str], list[str]] = defaultdict(list)
    questions: dict[tuple[str, str], Question] = {}
    for state in states:
        if (score := counted_score(state)) and score.result:
            key = state.slot.language, state.slot.question.id
            results[key].append(score.result)
            questions[key] = state.slot.question
    pairs = (
        (
            clusters.of(questions[key]),
            sum(comb(alike, 2) for alike in Counter(repeats).values()),
            comb(len(repeats), 2),
        )
        for key, repeats in results.items()
        if len(repeats) > 1
    )
    return clustered(pairs, excluded)
