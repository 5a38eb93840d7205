"""The three leading rates, clustered by the subject of each fact."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from answerprobe.ledger import Score
from answerprobe.records.facts import Fact
from answerprobe.stats import Rate, rate

_Trials = Iterator[tuple[str, bool]]
"""For each thing counted in a denominator: its fact's id, and whether it is a hit."""


def leading_rates(
    scores: Sequence[Score], facts: Mapping[str, Fact], excluded: int
) -> dict[str, Rate]:
    def clustered(trials: Iterable[tuple[str, bool]]) -> Rate:
        hits: Counter[str] = Counter()
        totals: Counter[str] = Counter()
        for fact, hit in trials:
            hits[facts[fact].cluster] += hit
            totals[facts[fact].cluster] += 1
        return rate(((hits[subject], totals[subject]) for subject in totals), excluded=excluded)

    return {
        name: clustered(trial for score in scores for trial in trials(score))
        for name, trials in {"asked": _asked, "accuracy": _accuracy, "invented": _invented}.items()
    }


def _asked(score: Score) -> _Trials:
    for fact in score.asked:
        yield fact, fact in score.stated_rightly


def _accuracy(score: Score) -> _Trials:
    for fact, verdict in score.claims:
        if fact and verdict in ("correct", "incorrect"):
            yield fact, verdict == "correct"


def _invented(score: Score) -> _Trials:
    if score.unpublished:
        yield min(score.unpublished), any(verdict == "invented" for _, verdict in score.claims)
