"""Put the findings of a whole study together from its ledger."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from answerprobe.calling.settings import RunSettings
from answerprobe.questions.findings.agreement import agreements_of
from answerprobe.questions.findings.assistants import AssistantFigures
from answerprobe.questions.findings.changes import adjudications_of, amendments_of
from answerprobe.questions.findings.comparisons import comparisons_of
from answerprobe.questions.findings.model import Cost, Findings, QuestionSetCredits, SettingChange
from answerprobe.questions.findings.notes import limits_of, notes_on
from answerprobe.questions.findings.questions import hardest_questions
from answerprobe.questions.findings.sources import overlaps_of
from answerprobe.questions.state.study import Ledger


def findings_of(ledger: Ledger) -> Findings:
    plan = ledger.plan
    figures = AssistantFigures(ledger.scope)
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
        as_registered=AssistantFigures(ledger.scopes[0]).of_all() if ledger.amendments else None,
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
