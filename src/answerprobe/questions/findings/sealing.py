"""Seal the leading figures in the archive, so that no later change can pass unseen."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from answerprobe import stats
from answerprobe.lifecycle.entries import Registration
from answerprobe.questions.findings.agreement import agreements_of
from answerprobe.questions.findings.clusters import Clusters
from answerprobe.questions.findings.corrected import corrected_of
from answerprobe.questions.findings.earlier import as_registered
from answerprobe.questions.findings.figures import ClaimCounts, SlotCounts
from answerprobe.questions.findings.labels import Checked, checked_samples, labels_hash
from answerprobe.questions.findings.rates import rates_of, scored
from answerprobe.questions.state.figures import SealedFigures
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.study import QuestionState
from answerprobe.stats import Rate
from answerprobe.stats.corrected import CorrectedRate

RATES = ("asked", "accuracy", "invented", "unverifiable", "not_attempted")
CORRECTED = ("asked", "wrong")


def seal_figures(study: QuestionState) -> None:
    """Archive the figures, unless nothing has happened since they were."""
    if study.last.kind not in (SealedFigures.KIND, Registration.KIND):
        with study.in_round(None):
            study.append([sealed_figures(study).draft()])


def sealed_figures(study: QuestionState) -> SealedFigures:
    agreements, registered = agreements_of(study, study.round.reviews), as_registered(study)
    return SealedFigures(
        seal=study.seal,
        statistics=stats.VERSION,
        assistants=tuple(_assistants(study.scope, checked_samples(study, study.scope))),
        as_registered=tuple(_assistants(registered, {})) if registered else None,
        earlier_rounds=tuple(
            figures | {"round": each.number}
            for each in study.each_round()
            if each is not study.rounds[-1]
            for figures in _assistants(each.scope, checked_samples(study, each.scope))
        )
        or None,
        reviews=tuple(each.model_dump(include={"reviewer", "confusion"}) for each in agreements)
        or None,
        labels=labels_hash(study),
    )


def _assistants(scope: Scope, checked: Mapping[str, Checked]) -> Iterator[dict[str, Any]]:
    clusters = Clusters(scope.plan)
    for assistant, states in scope.by_assistant().items():
        slots, answers = SlotCounts.of(states), scored(states)
        rates = rates_of(answers, slots, clusters)
        verdicts = Counter[str](claim.verdict for _, score in answers for claim in score.claims)
        own = checked.get(assistant)
        fixed = corrected_of(states, own, scope.plan, clusters, slots.excluded) if own else None
        yield {
            "id": assistant,
            "replaced": sum(state.is_replaced for state in states),
            "corrected": fixed and {name: _shares(getattr(fixed, name)) for name in CORRECTED},
            "slots": slots.model_dump(),
            "unscored": slots.observed - len(answers),
            "undecided": rates.undecided,
            "claims": ClaimCounts(**verdicts).model_dump(),
            **{name: _exact(getattr(rates, name)) for name in RATES},
        }


def _exact(rate: Rate) -> dict[str, Any]:
    counts = {name: getattr(rate, name) for name in ("hits", "total", "clusters", "excluded")}
    return counts | _shares(rate)


def _shares(rate: Rate | CorrectedRate | None) -> dict[str, str | None]:
    shares = {name: getattr(rate, name, None) for name in ("value", "low", "high")}
    return {name: None if share is None else f"{share:.6f}" for name, share in shares.items()}
