"""Each choice's share under a rubric, and how far its coders agree."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, Literal

from answerprobe.questions.findings.agreement import MutualAgreement, mutual_agreements
from answerprobe.questions.findings.clusters import Clusters, clustered
from answerprobe.questions.findings.labels import FEWEST, choices_of, random_samples, usable
from answerprobe.questions.plan.rubrics import Rubric
from answerprobe.questions.state.reviews import Coding, Reviewer
from answerprobe.questions.state.study import QuestionState
from answerprobe.records import Record


class ChoiceShare(Record):
    choice: str
    value: float
    low: float
    high: float


class Coded(Record):
    by: Literal["person", "model"]
    reviewers: tuple[Reviewer, ...]
    answers: int
    random: bool
    """They are all of its answers, or a whole draw from them under the registered seed."""
    clusters: int
    unit: str
    shares: tuple[ChoiceShare, ...]


class RubricFindings(Record):
    id: str
    question: str
    choices: tuple[str, ...]
    assistants: dict[str, Coded]
    """Those with a coded answer."""
    between_reviewers: tuple[MutualAgreement, ...]


def rubrics_of(study: QuestionState, codings: Sequence[Coding]) -> Iterator[RubricFindings]:
    samples = random_samples(study, study.scope) if codings else {}
    for rubric in study.plan.rubrics or ():
        choices = choices_of(study.scope, codings, rubric)
        given = [each for each in codings if each.wording == rubric.wording]
        found = {name: _coded(study, rubric, choices, own) for name, own in samples.items()}
        yield RubricFindings(
            **dict(rubric),
            assistants={name: coded for name, coded in found.items() if coded},
            between_reviewers=tuple(
                mutual_agreements(study, given, choices, lambda state: bool(state.score))
            ),
        )


def votes_of(
    choices: Mapping[Reviewer, Mapping[str, str]], samples: Sequence[Set[str]]
) -> tuple[dict[str, list[str]], tuple[Reviewer, ...], bool]:
    """Return the choices that count for each answer, whose they are, and if of a whole draw."""
    # A small draw counts too, unless a larger one was begun.
    random = usable(choices, samples, min(FEWEST, max(map(len, samples[1:]), default=0)))
    chosen = random or _any(choices, samples[0])
    votes = defaultdict(list)
    for reviewer, ids in chosen.items():
        for id in ids:
            votes[id].append(choices[reviewer][id])
    return votes, tuple(chosen), bool(random)


def _coded(
    study: QuestionState,
    rubric: Rubric,
    choices: Mapping[Reviewer, Mapping[str, str]],
    samples: Sequence[Set[str]],
) -> Coded | None:
    votes, chosen, random = votes_of(choices, samples)
    if not chosen:
        return None
    clusters, rates = Clusters(study.plan), {}
    for choice in rubric.choices:
        # An answer counts once, shared out between its coders' choices.
        counts: list[Any] = [
            (clusters.of(study.slots[id].slot.question), own.count(choice) / len(own), 1)
            for id, own in sorted(votes.items())
        ]
        rates[choice] = rate = clustered(counts, 0)
    return Coded(
        by=chosen[0].by,
        reviewers=chosen,
        answers=len(votes),
        random=random,
        clusters=rate.clusters,
        unit=rate.unit,
        shares=tuple(
            ChoiceShare(choice=choice, value=r.value or 0, low=r.low or 0, high=r.high or 0)
            for choice, r in rates.items()
        ),
    )


def _any(
    choices: Mapping[Reviewer, Mapping[str, str]], every: Set[str]
) -> dict[Reviewer, Set[str]]:
    coded: dict[Reviewer, Set[str]] = {
        who: ids for who, own in choices.items() if (ids := own.keys() & every)
    }
    return {who: ids for who, ids in coded.items() if who.by == "person"} or coded
