"""What each rate counts in one answer, and the rates of many."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import comb
from typing import Self

from answerprobe.questions.findings.clusters import Clusters, clustered
from answerprobe.questions.findings.figures import Rates, SlotCounts, Span, Unknown
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.questionsets import Question
from answerprobe.questions.state.slots import Score, SlotState
from answerprobe.stats import Rate
from answerprobe.values.facts import asked_on

_MOST_UNDECIDED = Fraction(1, 10)
"""The share of the asked facts above which `accuracy` would say more of the scorer."""

Scored = tuple[Question, Score]
_Trials = Iterator[tuple[str | None, bool]]
"""For each thing in a denominator: the fact it is about, if any, and whether it is a hit."""


def _asked(score: Score) -> _Trials:
    for fact in score.asked:
        yield fact, fact in score.stated_rightly


def _accuracy(score: Score) -> _Trials:
    """A fact counts once, so that a list of seven days weighs no more than one sentence."""
    is_right: dict[str | None, bool] = {}
    for claim in score.claims:
        if claim.verdict in ("correct", "incorrect"):
            is_right[claim.fact] = is_right.get(claim.fact, True) and claim.verdict == "correct"
    yield from is_right.items()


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


def rates_of(
    answers: Sequence[Scored], slots: SlotCounts, clusters: Clusters, unscored: int | None = None
) -> Rates:
    """Give `unscored` unless the `answers` are just the scored ones among the `slots`."""

    def over(trials: Callable[[Score], _Trials]) -> Rate:
        counts = (
            (cluster_of(question, fact), hit, 1)
            for question, score in answers
            for fact, hit in trials(score)
        )
        return clustered(counts, slots.excluded)

    cluster_of = clusters.of
    rates = {name: over(trials) for name, trials in TRIALS.items()}
    accuracy, undecided = rates["accuracy"], sum(len(score.undecided) for _, score in answers)
    if undecided > _MOST_UNDECIDED * rates["asked"].total:
        rates["accuracy"] = replace(accuracy, value=None, low=None, high=None)
    span = span_of(accuracy.hits, undecided, accuracy.total + undecided)
    if unscored is None:
        unscored = slots.observed - len(answers)
    return Rates(slots=slots, unscored=unscored, undecided=undecided, accuracy_span=span, **rates)


@dataclass
class Tally:
    """What became of some asked facts."""

    right: int = 0
    scored: int = 0
    """Those in scored answers, the undecided included."""
    unknown: Counter[Unknown] = field(default_factory=Counter)

    @property
    def planned(self) -> int:
        return self.scored + self.unknown.total() - self.unknown["undecided"]

    @property
    def span(self) -> Span | None:
        return span_of(self.right, self.unknown.total(), self.planned)

    def share(self, fill: int | None) -> float | None:
        """Return the share that is right, with each unknown fact counting as `fill` if given."""
        if fill is None:
            return self.right / self.scored if self.scored else None
        planned = self.planned
        return (self.right + fill * self.unknown.total()) / planned if planned else None

    def add(self, state: SlotState, plan: Plan) -> None:
        if score := counted_score(state):
            self.right += len(score.stated_rightly)
            self.scored += len(score.asked)
            if score.undecided:
                self.unknown["undecided"] += len(score.undecided)
        elif (question := state.slot.question).facts:
            day = state.collected.day if state.collected else None
            why: Unknown = "unscored" if state.unscored else "excluded" if day else "not_run"
            self.unknown[why] += len(asked_on(plan.facts_about(question), question.facts, day))

    @classmethod
    def of(cls, states: Iterable[SlotState], plan: Plan) -> Self:
        tally = cls()
        for state in states:
            tally.add(state, plan)
        return tally


def span_of(right: int, unknown: int, total: int) -> Span | None:
    return Span(low=right / total, high=(right + unknown) / total) if total else None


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
