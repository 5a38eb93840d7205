"""Rates as the reviewers would have scored them, from their labels of a random sample."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from answerprobe.questions.findings.clusters import Clusters, clustered
from answerprobe.questions.findings.figures import Corrected
from answerprobe.questions.findings.labels import Checked
from answerprobe.questions.findings.rates import counted_score
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.draws import reviewable
from answerprobe.questions.state.slots import Score, SlotState
from answerprobe.stats.corrected import Counts, Estimate, Trial, corrected_rate
from answerprobe.values.facts import asked_on

Fill = Literal[0, 1] | None
"""What a fact counts as when its slot has no answer: wrong, right, or not at all."""

_SCORED = {
    "hit": Counts(1, 1),
    "miss": Counts(0, 1),
    "undecided": Counts(0.5, 1),
    "refused": Counts(0, 0),
}


def corrected_of(
    states: Sequence[SlotState], checked: Checked, plan: Plan, clusters: Clusters, excluded: int
) -> Corrected:
    answers = [each for each in states if reviewable(each)]
    wrong = (
        (clusters.of(state.slot.question), has_error(score), 1)
        for state in answers
        if (score := counted_score(state))
    )
    return Corrected(
        by=checked.by,
        reviewers=tuple(each.name for each in checked.reviewers),
        reviewed=len(checked.labels),
        answers=len(answers),
        blind=checked.blind,
        refusals=len(refused_by_reviewers(answers, checked)),
        asked=corrected_rate(asked_estimate(answers, checked, plan, clusters)),
        wrong=corrected_rate(Estimate(_wrong_trials(answers, checked, clusters))),
        wrong_as_scored=clustered(wrong, excluded),
    )


def refused_by_reviewers(states: Iterable[SlotState], checked: Checked) -> list[Score]:
    """Return the scores of the answers that only reviewers call refusals."""
    return [
        score
        for state in states
        if (label := checked.labels.get(state.slot.id))
        and label.refused
        and (score := counted_score(state))
    ]


def asked_estimate(
    states: Iterable[SlotState], checked: Checked, plan: Plan, clusters: Clusters
) -> Estimate:
    return Estimate(
        trial._replace(part=clusters.of(state.slot.question, str(trial.part)))
        for state in states
        for trial in _asked(state, checked, plan, None)
    )


def question_estimate(
    questions: Iterable[Sequence[SlotState]], checked: Checked, plan: Plan, fill: Fill
) -> Estimate:
    """Estimate `asked` with each question counting once. Its parts are the questions' places."""
    trials = []
    for place, states in enumerate(questions):
        own = [trial for state in states for trial in _asked(state, checked, plan, fill)]
        trials += [each._replace(part=place, weight=1 / len(own)) for each in own]
    return Estimate(trials)


def _asked(state: SlotState, checked: Checked, plan: Plan, fill: Fill) -> Iterator[Trial]:
    """Yield a trial for each asked fact, with the fact as its part."""

    def filled(counts: Counts) -> Counts:
        return counts if fill is None else Counts(counts.hits + fill * (1 - counts.total), 1)

    score, label = _as_drawn(state), checked.labels.get(state.slot.id)
    question, day = state.slot.question, state.collected.day if state.collected else None
    asked = score.asked if score else ()
    for fact in asked or asked_on(plan.facts_about(question), question.facts, day):
        if score:
            stratum = _stratum(score, fact in score.stated_rightly, fact in score.undecided)
            seen = filled(Counts(label.right.get(fact, 0), 1 - label.refused)) if label else None
            yield Trial(fact, state.slot.id, stratum, filled(_SCORED[stratum]), seen)
        elif fill is not None:
            yield Trial(fact, state.slot.id, "no answer", Counts(fill, 1), Counts(fill, 1))


def _wrong_trials(
    answers: Iterable[SlotState], checked: Checked, clusters: Clusters
) -> Iterator[Trial]:
    for state in answers:
        if score := _as_drawn(state):
            slot, label = state.slot, checked.labels.get(state.slot.id)
            stratum = _stratum(score, has_error(score), bool(score.undecided))
            seen = Counts(label.wrong, 1 - label.refused) if label else None
            yield Trial(clusters.of(slot.question), slot.id, stratum, _SCORED[stratum], seen)


def _as_drawn(state: SlotState) -> Score | None:
    """Adjudications often follow the labels, and strata that did so would bias the estimate."""
    return state.overruled or state.score


def _stratum(score: Score, is_hit: bool, is_undecided: bool) -> str:
    if score.refused:
        return "refused"
    return "hit" if is_hit else "undecided" if is_undecided else "miss"


def has_error(score: Score) -> bool:
    return any(claim.verdict in ("incorrect", "invented") for claim in score.claims)
