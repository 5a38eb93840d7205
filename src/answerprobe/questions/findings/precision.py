"""How wide a plan's intervals will be, worked out before any call."""

from collections import Counter
from typing import NamedTuple

from answerprobe.questions.findings.clusters import Clusters
from answerprobe.questions.plan.model import Plan
from answerprobe.stats import expected_margin

_CORRELATIONS = (0.1, 0.6)


class Precision(NamedTuple):
    """Half the width of one assistant's leading interval, for a rate of 50%."""

    narrow: float
    wide: float
    clusters: int
    unit: str


def precision_of(plan: Plan) -> Precision:
    clusters = Clusters(plan)
    questions = [question for _, question in plan.questions()]
    sizes = Counter(clusters.of(each, fact) for each in questions for fact in each.facts)
    sizes = sizes or Counter(map(clusters.of, questions))
    counts = [size * plan.repeats for size in sizes.values()]
    narrow, wide = (expected_margin(counts, correlation) for correlation in _CORRELATIONS)
    return Precision(narrow, wide, len(counts), next(iter(sizes)).unit)
