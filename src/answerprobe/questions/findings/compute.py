"""Put the findings of a whole study together from its state."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from answerprobe import stats
from answerprobe.calling.settings import RunSettings
from answerprobe.lifecycle.about import about_study
from answerprobe.questions.findings.agreement import agreements_of, between_reviewers
from answerprobe.questions.findings.assistants import AssistantFigures
from answerprobe.questions.findings.changes import adjudications_of, amendments_of
from answerprobe.questions.findings.citations import citation_findings
from answerprobe.questions.findings.comparisons import comparisons_of
from answerprobe.questions.findings.draws import draws_of
from answerprobe.questions.findings.earlier import as_registered
from answerprobe.questions.findings.influence import author_changes, by_other_verdicts
from answerprobe.questions.findings.labels import checked_samples
from answerprobe.questions.findings.model import (
    Cost,
    QuestionSetCredits,
    ScorerSummary,
    SettingChange,
    StudyFindings,
)
from answerprobe.questions.findings.notes import limits_of, notes_on
from answerprobe.questions.findings.pilot import pilot_of
from answerprobe.questions.findings.questions import hardest_questions
from answerprobe.questions.findings.rounds import rounds_of
from answerprobe.questions.findings.rubrics import rubrics_of
from answerprobe.questions.findings.sources import overlaps_of
from answerprobe.questions.scorers.judge import Judge
from answerprobe.questions.state.study import QuestionState


def findings_of(study: QuestionState, *, all_rounds: bool = True) -> StudyFindings:
    plan = study.plan
    checked, registered = checked_samples(study, study.scope), as_registered(study)
    figures = AssistantFigures(study.scope, study.archive, checked)
    assistants, comparisons = figures.of_all(), comparisons_of(study.scope, checked)
    states = figures.states
    times = [state.collected.at for state in study.slots.values() if state.collected]
    excluded = {assistant: slots.excluded for assistant, slots in figures.slots.items()}
    uncovered = tuple(study.rules.get("uncovered", "").split())
    findings = StudyFindings(
        **about_study(study),
        registration_seal=study.registration_seal,
        registered_at=study.registered_at,
        pilot=pilot_of(study),
        pilots=study.registration.pilots or (),
        first_collected=min(times, default=None),
        last_collected=max(times, default=None),
        contact=plan.contact,
        rules=study.rules,
        statistics=stats.VERSION,
        judge=next((e.conditions() for e in plan.chain.values() if isinstance(e, Judge)), None),
        scorers=tuple(_scorers(study)),
        repeats=plan.repeats,
        subjects=len(figures.parts.asked_subjects),
        facts=len(plan.facts),
        unchecked_facts=sum(fact.checked is None for fact in plan.facts),
        questionsets=tuple(
            QuestionSetCredits(**dict(each) | {"questions": len(each.questions)})
            for each in plan.questionsets
        ),
        uncovered_languages=uncovered,
        amendments=tuple(amendments_of(study)),
        round=study.round.number,
        rounds=tuple(rounds_of(study)) if all_rounds and len(study.rounds) > 1 else (),
        assistants=assistants,
        as_registered=AssistantFigures(registered, study.archive).of_all() if registered else None,
        comparisons_as_registered=comparisons_of(registered) if registered else None,
        by_other_verdicts=tuple(by_other_verdicts(study, comparisons)),
        author_changes=author_changes(study, figures, comparisons),
        withdrawn=len(study.withdrawn()),
        withdrawn_unanswered=_withdrawn_unanswered(study),
        reviews=tuple(agreements_of(study, study.round.reviews)),
        between_reviewers=tuple(between_reviewers(study, study.round.reviews)),
        draws=tuple(draws_of(study)),
        rubrics=tuple(rubrics_of(study, study.round.codings)),
        adjudications=tuple(adjudications_of(study)),
        withholding=tuple(reason for reason, _ in study.withholdings),
        comparisons=comparisons,
        overlaps=tuple(overlaps_of(plan, states, excluded)),
        citations=tuple(citation_findings(study)),
        questions=hardest_questions(plan, study.slots.values()),
        setting_changes=tuple(_setting_changes(study.runs)),
        cost=_cost(study),
    )
    words = {"notes": tuple(notes_on(findings)), "limits": tuple(limits_of(findings))}
    return findings.model_copy(update=words)


def _scorers(study: QuestionState) -> Iterator[ScorerSummary]:
    for name, each in study.plan.chain.items():
        # Under its first rules, a judge could not overrule.
        only_open = each.decides or (isinstance(each, Judge) and study.rules.get("judge") == "1")
        yield ScorerSummary(
            name=name, description=each.describe(), decides="open" if only_open else "all"
        )


def _setting_changes(runs: Sequence[tuple[datetime, RunSettings]]) -> Iterator[SettingChange]:
    def listed(run: RunSettings) -> dict[tuple[str | None, str], str | None]:
        limits = {"timeout": f"{run.timeout.normalize():f}", "attempts": str(run.attempts)}
        return {
            **{(None, name): value for name, value in limits.items()},
            **{(c.assistant, "api_base"): c.payload().get("api_base") for c in run.connections},
        }

    for (_, earlier), (at, later) in pairwise(runs):
        before = listed(earlier)
        for key, after in listed(later).items():
            if before.get(key, after) != after:
                yield SettingChange(
                    at=at, assistant=key[0], setting=key[1], before=before[key], after=after
                )


def _cost(study: QuestionState) -> Cost:
    dollars = study.spending.dollars
    budget = study.runs[-1][1].budget if study.runs else None
    # A study that 0.1.0 ran keeps the figure that it published, which counted reservations.
    spent = dollars if study.rules.get("reading") == "1" else dollars - study.spending.reserved
    return Cost(
        dollars=dollars,
        unpriced_calls=study.spending.unpriced.total(),
        unknown_calls=study.spending.unknown_calls,
        reserved=study.spending.reserved,
        budget=budget,
        overshoot=spent - budget if budget is not None and spent > budget else None,
    )


def _withdrawn_unanswered(study: QuestionState) -> int:
    ever = study.round.ever_planned() if study.amendments else {}
    return sum(id not in study.slots and not state.settled for id, (_, state) in ever.items())
