"""Add up the ledger."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from fractions import Fraction
from itertools import pairwise

from answerprobe.findings.agreement import agreements_of
from answerprobe.findings.breakdowns import Parts
from answerprobe.findings.changes import adjudications_of, amendments_of
from answerprobe.findings.clusters import Clusters
from answerprobe.findings.comparisons import comparisons_of
from answerprobe.findings.figures import ClaimCounts, ResultCounts, SlotCounts
from answerprobe.findings.model import (
    AssistantFindings,
    Cost,
    Findings,
    QuestionSetCredits,
    ReturnedModel,
    SettingChange,
)
from answerprobe.findings.notes import limits_of, notes_on
from answerprobe.findings.own_source import OwnSources
from answerprobe.findings.questions import hardest_questions
from answerprobe.findings.rates import rates_of, repeatability, scored, span_of
from answerprobe.findings.sources import overlaps_of, sources_of
from answerprobe.ledger import Collected, Ledger, Scope
from answerprobe.plan import RunSettings
from answerprobe.records.conditions import Conditions

_UNEVEN = Fraction(1, 10)


def findings_of(ledger: Ledger) -> Findings:
    plan = ledger.plan
    figures = _Figures(ledger.scope)
    states = figures.states
    times = [state.collected.at for state in ledger.slots.values() if state.collected]
    excluded = {assistant: slots.excluded for assistant, slots in figures.slots.items()}
    uncovered = tuple(ledger.rules.get("uncovered", "").split())
    findings = Findings(
        study=plan.name,
        seal=ledger.seal,
        registration_seal=ledger.registration_seal,
        registered_at=ledger.registered_at,
        first_collected=min(times, default=None),
        last_collected=max(times, default=None),
        contact=plan.contact,
        rules=ledger.rules,
        judge=plan.judge,
        repeats=plan.repeats,
        subjects=len(figures.parts.asked_subjects),
        facts=len(plan.facts),
        unchecked_facts=sum(fact.checked is None for fact in plan.facts),
        questionsets=tuple(
            QuestionSetCredits(**dict(each) | {"questions": len(each.questions)})
            for each in plan.questionsets
        ),
        uncovered_languages=uncovered,
        amendments=tuple(amendments_of(ledger)),
        assistants=figures.of_all(),
        as_registered=(_Figures(ledger.scopes[0]).of_all() if ledger.amendments else None),
        withdrawn=len(ledger.withdrawn()),
        reviews=tuple(agreements_of(ledger.scope, ledger.reviews)),
        adjudications=tuple(adjudications_of(ledger)),
        withholding=tuple(reason for reason, _ in ledger.withholdings),
        comparisons=comparisons_of(plan, states, uncovered),
        overlaps=tuple(overlaps_of(plan, states, excluded)),
        questions=hardest_questions(plan, ledger.slots.values()),
        setting_changes=tuple(_setting_changes(ledger.runs)),
        cost=_cost(ledger),
    )
    words = {"notes": tuple(notes_on(findings)), "limits": tuple(limits_of(findings))}
    return findings.model_copy(update=words)


class _Figures:
    """The assistants' figures under one plan, as amended or as registered."""

    def __init__(self, scope: Scope) -> None:
        plan, states = scope.plan, scope.by_assistant()
        self._plan, self.states = plan, states
        self._clusters, self._own_sources = Clusters(plan), OwnSources(plan)
        self.parts = Parts(plan)
        self.slots = {assistant: SlotCounts.of(own) for assistant, own in states.items()}

    def of_all(self) -> dict[str, AssistantFindings]:
        return {each.id: self._of(each) for each in self._plan.assistants}

    def _of(self, conditions: Conditions) -> AssistantFindings:
        states, slots = self.states[conditions.id], self.slots[conditions.id]
        collected = [state.collected for state in states if state.collected]
        observed = [s.collected for s in states if s.collected and s.outcome == "observed"]
        searches = [each.searched for each in observed if each.searched is not None]
        answers = scored(states)
        claims = [claim for _, score in answers for claim in score.claims]
        rates = rates_of(answers, slots, self._clusters)
        return AssistantFindings(
            id=conditions.id,
            name=conditions.name or conditions.id,
            **dict(rates),
            conditions=conditions,
            sent=tuple({id(each.sent): each.sent for each in collected if each.sent}.values()),
            models=_models([s.collected for s in states if s.collected and s.settled]),
            unscored=len(observed) - len(answers),
            imported=sum(each.imported for each in collected),
            withheld=sum(state.withheld for state in states),
            before_registration=sum(
                s.collected.at < s.planned_at
                for s in states
                if s.collected and s.collected.imported
            ),
            searched=sum(searches) if searches else None,
            search_failed=sum(each.search_failed for each in observed),
            other_language=sum(score.other_language for _, score in answers),
            results=ResultCounts(**Counter[str](s.result for _, s in answers if s.result)),
            claims=ClaimCounts(**Counter[str](claim.verdict for claim in claims)),
            judged_claims=sum(claim.by == "judge" for claim in claims),
            adjudicated_claims=sum(claim.by == "adjudication" for claim in claims),
            asked_span=span_of(rates.asked, states, self._plan),
            uneven_exclusions=self._is_uneven(slots),
            repeatability=repeatability(states, self._clusters, slots.excluded),
            by=self.parts.breakdowns(states),
            sources=sources_of(states, self._clusters, self._own_sources, slots.excluded),
        )

    def _is_uneven(self, slots: SlotCounts) -> bool:
        def share(counts: SlotCounts) -> Fraction:
            return Fraction(counts.excluded, counts.observed + counts.excluded)

        tried = [each for each in self.slots.values() if each.observed + each.excluded]
        return slots.excluded > 0 and share(slots) - min(map(share, tried)) >= _UNEVEN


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
