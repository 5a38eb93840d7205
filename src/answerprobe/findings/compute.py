"""Add up the ledger."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from itertools import pairwise
from typing import Any

from answerprobe.findings.model import (
    AssistantFindings,
    ClaimCounts,
    Cost,
    Findings,
    QuestionSetCredits,
    ReturnedModel,
    SettingChange,
    SlotCounts,
)
from answerprobe.findings.notes import LIMITS, notes_on
from answerprobe.findings.rates import leading_rates
from answerprobe.ledger import Collected, Ledger, SlotState
from answerprobe.plan import RunSettings
from answerprobe.records.conditions import Conditions


def findings_of(ledger: Ledger) -> Findings:
    plan = ledger.plan
    states: dict[str, list[SlotState]] = defaultdict(list)
    for state in ledger.slots.values():
        states[state.slot.assistant.id].append(state)
    findings = Findings(
        study=plan.name,
        seal=ledger.seal,
        registration_seal=ledger.registration_seal,
        registered_at=ledger.registered_at,
        rules=ledger.registration.rules,
        repeats=plan.repeats,
        facts=len(plan.facts),
        unchecked_facts=sum(fact.checked is None for fact in plan.facts),
        questionsets=tuple(
            QuestionSetCredits(**dict(each) | {"questions": len(each.questions)})
            for each in plan.questionsets
        ),
        assistants={each.id: _assistant(ledger, each, states[each.id]) for each in plan.assistants},
        setting_changes=tuple(_setting_changes(ledger.runs)),
        cost=_cost(ledger),
        limits=LIMITS,
    )
    return findings.model_copy(update={"notes": tuple(notes_on(findings))})


def archived_form(findings: Findings) -> dict[str, Any]:
    """Return the figures as a `findings` entry holds them, with decimals as strings."""

    def figures(each: AssistantFindings) -> dict[str, Any]:
        counts = each.model_dump(include={"id", "slots", "unscored", "claims"})
        return counts | {
            name: {
                key: f"{value:.6f}" if isinstance(value, float) else value
                for key, value in asdict(getattr(each, name)).items()
            }
            for name in ("asked", "accuracy", "invented")
        }

    return {"seal": findings.seal, "assistants": [figures(a) for a in findings.assistants.values()]}


def _assistant(
    ledger: Ledger, conditions: Conditions, states: Sequence[SlotState]
) -> AssistantFindings:
    slots = SlotCounts(planned=len(states), **Counter(state.outcome for state in states))
    collected = [state.collected for state in states if state.collected]
    observations = [state for state in states if state.outcome == "observed"]
    observed = [state.collected for state in observations if state.collected]
    scores = [state.score for state in observations if state.score]
    searches = [each.searched for each in observed if each.searched is not None]
    return AssistantFindings(
        id=conditions.id,
        name=conditions.name or conditions.id,
        conditions=conditions,
        sent=tuple({id(each.sent): each.sent for each in collected if each.sent}.values()),
        models=_models([state.collected for state in states if state.collected and state.settled]),
        slots=slots,
        unscored=len(observations) - len(scores),
        imported=sum(each.imported for each in collected),
        before_registration=sum(
            each.at < ledger.registered_at for each in collected if each.imported
        ),
        searched=sum(searches) if searches else None,
        search_failed=sum(each.search_failed for each in observed),
        other_language=sum(score.other_language for score in scores),
        claims=ClaimCounts(**Counter(verdict for score in scores for _, verdict in score.claims)),
        **leading_rates(scores, ledger.plan.fact_by_id, slots.excluded),
    )


def _models(settled: Sequence[Collected]) -> tuple[ReturnedModel, ...]:
    times: dict[str | None, list[datetime]] = defaultdict(list)
    for each in sorted(settled, key=lambda each: each.at):
        times[each.model].append(each.at)
    return tuple(
        ReturnedModel(model=model, answers=len(at), first=at[0], last=at[-1])
        for model, at in times.items()
    )


def _setting_changes(runs: Sequence[tuple[datetime, RunSettings]]) -> Iterator[SettingChange]:
    def listed(run: RunSettings) -> dict[tuple[str | None, str], str | None]:
        limits = {"timeout": f"{run.timeout.normalize():f}", "attempts": str(run.attempts)}
        return {
            **{(None, name): value for name, value in limits.items()},
            **{(each.assistant, "api_base"): each.api_base for each in run.connections},
        }

    for (_, earlier), (at, later) in pairwise(runs):
        before = listed(earlier)
        for key, after in listed(later).items():
            if before.get(key, after) != after:
                yield SettingChange(
                    at=at, assistant=key[0], setting=key[1], before=before[key], after=after
                )


def _cost(ledger: Ledger) -> Cost:
    dollars = ledger.spending.dollars
    budget = ledger.runs[-1][1].budget if ledger.runs else None
    return Cost(
        dollars=dollars,
        unpriced_calls=ledger.spending.unpriced.total(),
        budget=budget,
        overshoot=dollars - budget if budget is not None and dollars > budget else None,
    )
