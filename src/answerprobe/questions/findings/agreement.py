"""How far reviewers agree with each other, and with the verdicts before any adjudication."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import combinations
from typing import Literal, NamedTuple

from answerprobe.questions.findings.clusters import Clusters, clustered
from answerprobe.questions.findings.draws import drawn_for
from answerprobe.questions.findings.labels import opinions_of
from answerprobe.questions.state.draws import reviewable
from answerprobe.questions.state.reviews import ByReviewer, Opinion, Review, Reviewer, Sample
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.records import Record
from answerprobe.stats import Kappa, Rate, kappa
from answerprobe.stats.agreement import worst_kappa

Selection = Literal["every_answer", "whole_draw", "part_of_a_draw", "self_chosen"]


class Disagreement(Record):
    id: str
    assistant: str
    question: str
    ours: Opinion
    theirs: Opinion
    note: str | None


class Worst(Record):
    """What the figures would be if every answer that lacks a label were a disagreement."""

    unlabelled: int
    agreement: float
    kappa: float | None


class Concord(Record):
    agreement: Rate
    kappa: Kappa
    worst: Worst | None
    """None when the labels are of a whole draw, or of every answer."""


class Agreement(Concord):
    reviewer: Reviewer
    samples: tuple[Sample, ...]
    selection: Selection
    other_seed: bool
    outdated: int
    """Answers that are left out, since an amendment withdrew them or changed their facts."""
    assistants: dict[str, Concord]
    confusion: dict[Opinion, dict[Opinion, int]]
    """By our result, then by the reviewer's."""
    disagreements: tuple[Disagreement, ...]


class MutualAgreement(Concord):
    reviewers: tuple[Reviewer, Reviewer]


class Expected(NamedTuple):
    """The answers that a reviewer's labels stand for."""

    selection: Selection
    answers: dict[str, SlotState]


def agreements_of(study: QuestionState, reviews: Sequence[Review]) -> Iterator[Agreement]:
    opinions, clusters = opinions_of(study.scope, reviews), Clusters(study.plan)
    for reviewer, own in by_reviewer(reviews).items():
        yield _agreement(study, clusters, own, opinions.get(reviewer, {}))


def between_reviewers(study: QuestionState, reviews: Sequence[Review]) -> Iterator[MutualAgreement]:
    opinions = opinions_of(study.scope, reviews)
    results = {who: {id: each.opinion for id, each in own.items()} for who, own in opinions.items()}
    return mutual_agreements(study, reviews, results, reviewable)


def mutual_agreements(
    study: QuestionState,
    given: Sequence[ByReviewer],
    results: Mapping[Reviewer, Mapping[str, str]],
    applies: Callable[[SlotState], bool],
) -> Iterator[MutualAgreement]:
    """Compare each two reviewers on the answers that both have labelled."""
    if len(results) < 2:
        return
    expected = {
        who: expected_of(
            study, [e for e in given if e.reviewer == who], own.keys(), applies
        ).answers
        for who, own in results.items()
    }
    clusters = Clusters(study.plan)
    for one, other in combinations(results, 2):
        first, second = results[one], results[other]
        if pairs := {id: (first[id], second[id]) for id in first if id in second}:
            missing = expected[one].keys() & expected[other].keys() - pairs.keys()
            found = _concord(study, clusters, pairs, [None] * len(missing))
            yield MutualAgreement(reviewers=(one, other), **dict(found))


def by_reviewer(reviews: Iterable[Review]) -> dict[Reviewer, list[Review]]:
    found = defaultdict(list)
    for review in reviews:
        found[review.reviewer].append(review)
    return found


def expected_of(
    study: QuestionState,
    given: Sequence[ByReviewer],
    labelled: Set[str],
    applies: Callable[[SlotState], bool],
) -> Expected:
    every = {id: state for id, state in study.slots.items() if applies(state)}
    samples = drawn_for(study, given).values()
    drawn = {state.slot.id: state for own in samples for state in own if applies(state)}
    # Labels from a file may make up an archived draw, which they do not name.
    for _, draw in study.round.draws.values():
        if draw.sample.seed == study.registration.seed:
            own = {id: every[id] for id in draw.answers if id in every}
            drawn |= own if own.keys() <= labelled else {}
    if labelled >= every.keys() | drawn.keys():
        return Expected("every_answer", every)
    if not drawn or labelled - drawn.keys():
        return Expected("self_chosen", drawn | every)
    return Expected("whole_draw" if labelled == drawn.keys() else "part_of_a_draw", drawn)


def _agreement(
    study: QuestionState, clusters: Clusters, given: list[Review], theirs: Mapping[str, Review]
) -> Agreement:
    selection, expected = expected_of(study, given, theirs.keys(), reviewable)
    pairs = {id: (our_opinion(study.slots[id]), each.opinion) for id, each in theirs.items()}
    confusion: dict[Opinion, dict[Opinion, int]] = defaultdict(dict)
    for (ours, opinion), count in sorted(Counter(pairs.values()).items()):
        confusion[ours][opinion] = count

    def concord(answers: Mapping[str, SlotState]) -> Concord:
        missing = [our_opinion(state) for id, state in answers.items() if id not in pairs]
        return _concord(study, clusters, {id: pairs[id] for id in answers if id in pairs}, missing)

    by_assistant: dict[str, dict[str, SlotState]] = {each.id: {} for each in study.plan.assistants}
    for id, state in expected.items():
        by_assistant.get(state.slot.assistant.id, {})[id] = state
    samples = tuple(dict.fromkeys(each.sample for each in given if each.sample))
    outdated = {each.slot for each in given if not study.scope.label_holds(each.slot, each.basis)}
    return Agreement(
        **dict(concord(expected)),
        reviewer=given[0].reviewer,
        samples=samples,
        selection=selection,
        other_seed=selection != "every_answer"
        and any(each.seed != study.registration.seed for each in samples),
        outdated=len(outdated - pairs.keys()),
        assistants={name: concord(own) for name, own in by_assistant.items() if own},
        confusion=confusion,
        disagreements=tuple(
            Disagreement(
                id=id,
                assistant=study.slots[id].slot.assistant.id,
                question=study.slots[id].slot.question.id,
                ours=ours,
                theirs=opinion,
                note=theirs[id].note,
            )
            for id, (ours, opinion) in pairs.items()
            if ours != opinion
        ),
    )


def _concord(
    study: QuestionState,
    clusters: Clusters,
    pairs: Mapping[str, tuple[str, str]],
    missing: Sequence[str | None],
) -> Concord:
    """`missing` has the first side's result, if it is known, for each answer without a pair."""
    counts = (
        (clusters.of(study.slots[id].slot.question), one == other, 1)
        for id, (one, other) in pairs.items()
    )
    agreement, both, worst = clustered(counts, 0), list(pairs.values()), None
    if missing:
        worst = Worst(
            unlabelled=len(missing),
            agreement=agreement.hits / (len(pairs) + len(missing)),
            kappa=None if None in missing else worst_kappa(both, missing),
        )
    return Concord(agreement=agreement, kappa=kappa(both, agreement), worst=worst)


def our_opinion(state: SlotState) -> Opinion:
    score = state.overruled or state.score
    assert score is not None
    return "refused" if score.refused else score.result or "unverifiable"
