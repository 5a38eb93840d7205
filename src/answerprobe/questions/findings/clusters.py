"""Which observations belong together, and the rates that allow for it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.questionsets import Question
from answerprobe.stats import Rate, rate


class Cluster(NamedTuple):
    unit: Literal["subject", "question"]
    name: str | tuple[str, ...]


class Clusters:
    """Cluster by subject, else by question.

    Figures about a single subject say nothing of others, so there each question is a cluster.
    """

    def __init__(self, plan: Plan, *, one_subject: bool = False) -> None:
        self._facts = plan.fact_by_id
        self._by_subject = not one_subject and _several_subjects(plan)

    def of(self, question: Question, fact: str | None = None) -> Cluster:
        """Return the cluster of a fact in an answer, or else of the answer as a whole."""
        if self._by_subject and (fact or question.facts):
            return Cluster("subject", self._facts[fact or question.facts[0]].cluster)
        # Two wordings that ask for the same facts are no more independent than two repeats.
        return Cluster("question", tuple(sorted(question.facts)) or question.id)


def clustered(counts: Iterable[tuple[Cluster, int, int]], excluded: int) -> Rate:
    """Return the rate over `(cluster, hits, total)` triples."""
    sums: dict[Cluster, list[int]] = defaultdict(lambda: [0, 0])
    for cluster, hits, total in counts:
        if total:
            pair = sums[cluster]
            pair[0] += hits
            pair[1] += total
    units = {cluster.unit for cluster in sums}
    unit = units.pop() if len(units) == 1 else "cluster"
    return rate(((hits, total) for hits, total in sums.values()), unit=unit, excluded=excluded)


def _several_subjects(plan: Plan) -> bool:
    asked = (plan.fact_by_id[fact] for _, question in plan.questions() for fact in question.facts)
    first = next(asked, None)
    return first is not None and any(fact.cluster != first.cluster for fact in asked)
