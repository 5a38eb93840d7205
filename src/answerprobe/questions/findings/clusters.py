"""Which observations belong together, and the rates that allow for it."""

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
        self._of_fact: dict[str, Cluster] = {}

    def of(self, question: Question, fact: str | None = None) -> Cluster:
        """Return the cluster of a fact in an answer, or else of the answer as a whole."""
        if self._by_subject and (fact or question.facts):
            fact = fact or question.facts[0]
            return self._of_fact.get(fact) or self._subject_of(fact)
        # Two wordings that ask for the same facts are no more independent than two repeats.
        return Cluster("question", tuple(sorted(question.facts)) or question.id)

    def _subject_of(self, fact: str) -> Cluster:
        return self._of_fact.setdefault(fact, Cluster("subject", self._facts[fact].cluster))


def clustered(counts: Iterable[tuple[Cluster, int, int]], excluded: int) -> Rate:
    """Return the rate over `(cluster, hits, total)` triples."""
    sums: dict[Cluster, tuple[int, int]] = {}
    for cluster, hits, total in counts:
        if total:
            before = sums.get(cluster)
            sums[cluster] = (before[0] + hits, before[1] + total) if before else (hits, total)
    units = {cluster.unit for cluster in sums}
    return rate(
        sums.values(), unit=units.pop() if len(units) == 1 else "cluster", excluded=excluded
    )


def _several_subjects(plan: Plan) -> bool:
    asked = (plan.fact_by_id[fact] for _, question in plan.questions() for fact in question.facts)
    first = next(asked, None)
    return first is not None and any(fact.cluster != first.cluster for fact in asked)
