"""The checkout study, as the lifecycle sees it."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from answerprobe.lifecycle.checker import Checker
from answerprobe.lifecycle.entries import Payload
from answerprobe.lifecycle.outputs import Outputs
from answerprobe.lifecycle.state import Replay
from answerprobe.lifecycle.versions import Figure
from answerprobe.shopping import rulings
from answerprobe.shopping.checkout import checks, scoring, tables
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan, Settings
from answerprobe.shopping.checkout.findings import compute
from answerprobe.shopping.checkout.records import Inspection, Rescoring, Result
from answerprobe.shopping.checkout.report.document import document_of
from answerprobe.shopping.checkout.report.exhibits import evidence_of
from answerprobe.shopping.checkout.scoring.outcome import result_of
from answerprobe.shopping.checkout.state import CheckoutState
from answerprobe.shopping.method import VALUE_READERS, ShoppingMethod

_RESULTS = ("cart", "outcome", *VALUE_READERS)
_CHECKS = ("checks", *VALUE_READERS)
_BUNDLE_PAGE = """\
`archive.evidence/` holds each step's screenshot, DOM, accessibility tree and fetched responses, and
each call to a model. Playwright traces and the output of outside agents can hold cookies, so only a
private bundle has them, or any of these files for a shopper who was signed in."""


class CheckoutMethod(ShoppingMethod[CheckoutState]):
    state = CheckoutState
    settings = Settings
    WORDING = frozenset({"notes", "limits", "method", "changes", "reason", "detail", "when"})
    BUNDLE_PAGE = _BUNDLE_PAGE

    def rules(self, plan: CheckoutPlan) -> dict[str, str]:
        return {"cart": rulings.VERSION, "outcome": scoring.VERSION, "checks": checks.VERSION}

    def rescore(self, state: CheckoutState, setup: object) -> None:
        if state.scored_by != state.rules:
            state.append([_rescoring(state).draft()])

    def outputs(self, state: CheckoutState, private: bool) -> Outputs:
        findings = cache(partial(compute, state, private))
        attempts = (each for round in state.rounds for each in round.attempts)
        runs = (each.run for each in attempts if private or not each.is_signed_in)
        return Outputs(
            findings=findings,
            document=lambda: document_of(state, findings()),
            exhibits=partial(evidence_of, state, private),
            bundled_exhibits=partial(evidence_of, state, private, in_bundle=True),
            columns=tables.COLUMNS,
            rows=partial(tables.rows, state),
            evidence=state.evidence.members(file for run in runs for file in run.files(private)),
        )

    def headline(self, findings: Mapping[str, Any]) -> dict[str, Figure]:
        return {
            f"{each['agent']}, pass rate in round {round['number']}": Figure.of_rate(
                each["pass_rate"]
            )
            for round in findings["rounds"]
            for each in round["agents"]
        }

    def derive_again(self, state: CheckoutState, replay: Replay, checker: Checker) -> None:
        for entry, payload in replay:
            derived: Payload
            rests_on: tuple[str, ...]
            match payload:
                case Result() if state.unscored:
                    derived, rests_on = result_of(*state.unscored), _RESULTS
                case Inspection():
                    derived = payload.model_copy(update={"results": _judged(payload)})
                    rests_on = _CHECKS
                case Rescoring():
                    derived, rests_on = _rescoring(state), _RESULTS + _CHECKS
                case _:
                    continue
            stated, again = payload.payload(), derived.payload()
            checker.compare(
                entry, stated, again, "its record", count_as="verdicts", rests_on=rests_on
            )
        if state.scored_by != state.rules:
            raise state.archive.damaged("its runs were not scored again by the amended rules")
        compute(state, False)
        checker.done["figures"] += 1


def _judged(inspection: Inspection) -> tuple[checks.Result, ...]:
    return checks.judge(inspection.seen) if inspection.seen else ()


def _rescoring(state: CheckoutState) -> Rescoring:
    rounds = state.rounds
    return Rescoring(
        results=tuple(result_of(e.contract, e.run) for round in rounds for e in round.attempts),
        inspections=tuple(_judged(each) for round in rounds for _, each in round.inspections),
    )


METHOD = CheckoutMethod()
