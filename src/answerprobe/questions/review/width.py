"""How many more answers must be reviewed for a corrected rate to be as precise as is wanted."""

from bisect import bisect_left
from collections.abc import Iterator

from answerprobe.questions.findings.clusters import Clusters
from answerprobe.questions.findings.corrected import asked_estimate
from answerprobe.questions.findings.labels import FEWEST, checked_samples
from answerprobe.questions.state.draws import reviewable
from answerprobe.questions.state.study import QuestionState
from answerprobe.stats.corrected import Estimate, corrected_rate


def width_advice(study: QuestionState, points: float) -> Iterator[str]:
    """Yield a line for each assistant. It takes the scorer to go on erring as it has so far."""
    checked, clusters, largest = checked_samples(study, study.scope), Clusters(study.plan), 0
    answers = {id: [*filter(reviewable, own)] for id, own in study.scope.by_assistant().items()}
    for id, own in answers.items():
        if id not in checked:
            yield f"{id}: first review a draw with {min(FEWEST, len(own)):,} of its answers."
            continue
        estimate, done = (
            asked_estimate(own, checked[id], study.plan, clusters),
            len(checked[id].labels),
        )
        more = _more_for(estimate, len(own) - done, points)
        now = f"{id}: {_width(estimate, 0):.1f} points wide with {done:,} reviewed"
        if more is None:
            yield (
                f"{now}. Reviewing all {len(own):,} would leave {_width(estimate, 1):.1f}, so only "
                "more subjects can narrow it that far."
            )
        else:
            yield f"{now}; about {more:,} more would reach {points:g}." if more else f"{now}."
            largest = max(largest, done + more if more else 0)
    if largest:
        size = sum(min(largest, len(own)) for own in answers.values())
        yield f"Draw again with --size {size}. The labels so far are kept."


def _more_for(estimate: Estimate, left: int, points: float) -> int | None:
    def is_enough(more: int) -> bool:
        return _width(estimate, more and more / left) <= points

    more = bisect_left(range(left + 1), True, key=is_enough)
    return more if more <= left else None


def _width(estimate: Estimate, share: float) -> float:
    rate = corrected_rate(estimate, share)
    return 100 * (rate.high - rate.low) if rate else 100
