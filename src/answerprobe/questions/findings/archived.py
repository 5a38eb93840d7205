"""The figures that a `findings` entry holds. `verify` adds them up again, in every release."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from answerprobe.questions.findings.agreement import agreements_of
from answerprobe.questions.findings.clusters import Clusters
from answerprobe.questions.findings.figures import ClaimCounts, SlotCounts
from answerprobe.questions.findings.rates import rates_of, scored
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.study import Ledger
from answerprobe.stats import Rate

# Named here, so that a rate that a later release adds does not join an archived form.
_RATES = ("asked", "accuracy", "invented", "unverifiable", "not_attempted")


def archived_form(ledger: Ledger) -> dict[str, Any]:
    figures = {"seal": ledger.seal, "assistants": list(_assistants(ledger.scope))}
    if ledger.amendments:
        figures["as_registered"] = list(_assistants(ledger.scopes[0]))
    if ledger.reviews:
        reviews = agreements_of(ledger.scope, ledger.reviews)
        figures["reviews"] = [
            each.model_dump(include={"reviewer", "confusion"}) for each in reviews
        ]
    return figures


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
            "claims": ClaimCounts(**verdicts).model_dump(),
            **{name: _exact(getattr(rates, name)) for name in _RATES},
        }


def _exact(rate: Rate) -> dict[str, Any]:
    counts = {name: getattr(rate, name) for name in ("hits", "total", "clusters", "excluded")}
    shares = {name: getattr(rate, name) for name in ("value", "low", "high")}
    return counts | {k: None if v is None else f"{v:.6f}" for k, v in shares.items()}
