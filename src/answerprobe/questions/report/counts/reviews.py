"""What each answer adds to the figures that rest on reviewers' labels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import permutations

from answerprobe.questions.findings.agreement import by_reviewer, expected_of, our_opinion
from answerprobe.questions.findings.draws import drawn_samples
from answerprobe.questions.findings.labels import (
    checked_samples,
    choices_of,
    opinions_of,
    random_samples,
)
from answerprobe.questions.findings.rubrics import votes_of
from answerprobe.questions.report.counts.view import Added, View, added, among
from answerprobe.questions.state.draws import asked_facts, reviewable
from answerprobe.questions.state.reviews import ByReviewer, Reviewer
from answerprobe.questions.state.slots import SlotState


def corrections(view: View) -> Iterator[Added]:
    if not view.wants("reviewed", "corrected_asked", "corrected_wrong"):
        return
    checked = checked_samples(view.study, view.scope).values()
    labels = {id: label for each in checked for id, label in each.labels.items()}
    for state in filter(reviewable, view.listed):
        id = state.slot.id
        yield from added(state, "reviewed", id in labels, 1)
        if label := labels.get(id):
            facts, answered = asked_facts(view.scope, state), 1 - label.refused
            right = sum(label.right.get(fact, 0) for fact in facts)
            yield Added(id, "corrected_asked", (), (right, len(facts) * answered))
            yield Added(id, "corrected_wrong", (), (label.wrong, answered))


def draws(view: View) -> Iterator[Added]:
    for number, states in enumerate(
        drawn_samples(view.study).values() if view.wants("draw") else (), 1
    ):
        for state in states:
            yield from among(state, "draw", 1, str(number))


def agreement(view: View) -> Iterator[Added]:
    if not view.wants("agreement", "mutual"):
        return
    study, reviews = view.study, view.study.round.reviews
    results = {
        who: {id: each.opinion for id, each in own.items()}
        for who, own in opinions_of(view.scope, reviews).items()
    }
    for who, given in by_reviewer(reviews).items():
        theirs = results.get(who, {})
        for id, state in expected_of(study, given, theirs.keys(), reviewable).answers.items():
            ours = our_opinion(state)
            yield from added(state, "agreement_at_worst", ours == theirs.get(id), 1, str(who))
            if id in theirs:
                yield from added(state, "agreement", ours == theirs[id], 1, str(who))
                yield from among(state, "confusion", 1, str(who), ours, theirs[id])
    yield from _mutual(view, reviews, results, reviewable)


def rubrics(view: View) -> Iterator[Added]:
    study, codings = view.study, view.study.round.codings
    if not view.wants("coded"):
        return
    samples = random_samples(study, view.scope)
    for rubric in view.scope.plan.rubrics or ():
        choices = choices_of(view.scope, codings, rubric)
        for own in samples.values():
            for id, votes in votes_of(choices, own)[0].items():
                state = view.scope.slots[id]
                yield from among(state, "coded", 1, rubric.id)
                for choice in rubric.choices:
                    share = votes.count(choice) / len(votes)
                    yield from added(state, "choice", share, 1, rubric.id, choice)
        given = [each for each in codings if each.wording == rubric.wording]
        yield from _mutual(view, given, choices, lambda state: bool(state.score), rubric.id)


def _mutual(
    view: View,
    given: Sequence[ByReviewer],
    results: Mapping[Reviewer, Mapping[str, str]],
    applies: Callable[[SlotState], bool],
    *rubric: str,
) -> Iterator[Added]:
    expected = {
        who: expected_of(view.study, [e for e in given if e.reviewer == who], own.keys(), applies)
        for who, own in (results.items() if len(results) > 1 else ())
    }
    for one, other in permutations(results, 2):
        if (about := (str(one), str(other), *rubric)) not in view.wanted("mutual"):
            continue
        first, second = results[one], results[other]
        agree = {id: int(first[id] == second[id]) for id in first if id in second}
        yield from (Added(id, "mutual", about, (hit, 1)) for id, hit in agree.items())
        for id in agree.keys() | expected[one].answers.keys() & expected[other].answers.keys():
            yield Added(id, "mutual_at_worst", about, (agree.get(id, 0), 1))
