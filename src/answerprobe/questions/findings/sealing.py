"""Seal the leading figures in the archive, so that no later change can pass unseen."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from answerprobe import stats
from answerprobe.lifecycle.entries import Registration
from answerprobe.questions.findings.agreement import agreements_of
from answerprobe.questions.findings.clusters import Clusters
from answerprobe.questions.findings.figures import ClaimCounts, SlotCounts
from answerprobe.questions.findings.rates import rates_of, scored
from answerprobe.questions.state.figures import SealedFigures
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.study import QuestionState
from answerprobe.stats import Rate

RATES = ("asked", "accuracy", "invented", "unverifiable", "not_attempted")


def seal_figures(study: QuestionState) -> None:
    """Archive the figures, unless nothing has happened since they were."""
    if study.last.kind not in (SealedFigures.KIND, Registration.KIND):
        study.append([sealed_figures(study).draft()])


def sealed_figures(study: QuestionState) -> SealedFigures:
    agreements = agreements_of(study.scope, study.reviews)
    return SealedFigures(
        seal=study.seal,
        statistics=stats.VERSION,
        assistants=tuple(_assistants(study.scope)),
        as_registered=tuple(_assistants(study.scopes[0])) if study.amendments else None,
        reviews=tuple(each.model_dump(include={"reviewer", "confusion"}) for each in agreements)
        or None,
    )


def _assistants(scope: Scope) -> Iterator[dict[str, Any]]:
    clusters = Clusters(scope.plan)
    for assistant, states in scope.by_assistant().items():
        slots, answers = SlotCounts.of(states), scored(states)
        rates = rates_of(answers, slots, clusters)
        verdicts = Counter[str](claim.verdict for _, score in answers for claim in score.claims)
        yield {
            "id": assistant,
            "slots": slots.model_dump(),
            "unscored": slots.observed - len(answers),
            "undecided": rates.undecided,
            "claims": ClaimCounts(**verdicts).model_dump(),
            **{name: _exact(getattr(rates, name)) for name in RATES},
        }


def _exact(rate: Rate) -> dict[str, Any]:
    counts = {name: getattr(rate, name) for name in ("hits", "total", "clusters", "excluded")}
    shares = {name: getattr(rate, name) for name in ("value", "low", "high")}
    return counts | {k: None if v is None else f"{v:.6f}" for k, v in shares.items()}
