"""Reviewers' labels, and which of them may correct an assistant's figures."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

from answerprobe.archive import digest
from answerprobe.questions.plan.rubrics import Rubric
from answerprobe.questions.state.draws import asked_facts, population, reviewable
from answerprobe.questions.state.reviews import WRONG, Coding, Draw, Review, Reviewer
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.study import QuestionState

__all__ = ["Checked", "Label", "checked_samples", "reviewable"]

FEWEST = 30
"""How many of an assistant's answers a draw must hold to correct its figures."""
_GRAVEST_FIRST = (*WRONG, "correct", "unverifiable", "not_attempted", "refused")

Labels = dict[Reviewer, dict[str, list[Review]]]
"""Each reviewer's labels of each answer, one for each asked fact."""
Lapse = Literal["added", "withdrawn", "amended"]


class Label(NamedTuple):
    right: Mapping[str, float]
    """For each asked fact, the share of the reviewers who call it stated rightly."""
    wrong: float
    """The share who find an incorrect or invented claim anywhere in the answer."""
    refused: float
    """The share who call the answer a refusal. They call no fact right, and nothing wrong."""


@dataclass(frozen=True, kw_only=True)
class Checked:
    by: Literal["person", "model"]
    reviewers: tuple[Reviewer, ...]
    labels: Mapping[str, Label]
    """By slot id: a simple random sample of the assistant's reviewable answers, or all of them."""


def checked_samples(study: QuestionState, scope: Scope) -> dict[str, Checked]:
    """Return the labels that may correct each assistant's figures, for those that have such."""
    if not (labels := labels_of(scope, study.round.reviews)):
        return {}
    found = {}
    for assistant, samples in random_samples(study, scope).items():
        samples = [{id for id in each if reviewable(scope.slots[id])} for each in samples]
        if chosen := usable(labels, samples):
            found[assistant] = _checked(labels, chosen)
    return found


def labels_of(scope: Scope, reviews: Iterable[Review]) -> Labels:
    """Return the first labels that still hold, of the answers that have one for each fact."""
    rows: dict[tuple[Reviewer, str], dict[str | None, Review]] = defaultdict(dict)
    for review in reviews:
        if not review.is_of_whole_answer and scope.label_holds(review.slot, review.basis):
            rows[review.reviewer, review.slot].setdefault(review.fact, review)
    labels: Labels = {}
    for (reviewer, id), own in rows.items():
        state = scope.slots[id]
        if reviewable(state) and own.keys() >= set(asked_facts(scope, state)):
            labels.setdefault(reviewer, {})[id] = list(own.values())
    return labels


def opinions_of(scope: Scope, reviews: Sequence[Review]) -> dict[Reviewer, dict[str, Review]]:
    """Return what each reviewer makes of each whole answer: the gravest of their labels for it."""
    opinions: dict[Reviewer, dict[str, Review]] = {}
    for review in reviews:
        holds = review.is_of_whole_answer and scope.label_holds(review.slot, review.basis)
        if holds and reviewable(scope.slots[review.slot]):
            opinions.setdefault(review.reviewer, {}).setdefault(review.slot, _gravest([review]))
    for reviewer, own in labels_of(scope, reviews).items():
        for id, rows in own.items():
            opinions.setdefault(reviewer, {}).setdefault(id, _gravest(rows))
    return opinions


def choices_of(
    scope: Scope, codings: Iterable[Coding], rubric: Rubric
) -> dict[Reviewer, dict[str, str]]:
    """Return each coder's first choice for each answer, of those that still hold."""
    choices: dict[Reviewer, dict[str, str]] = {}
    for each in codings:
        holds = each.wording == rubric.wording and scope.label_holds(each.slot, each.basis)
        if holds and each.choice in rubric.choices and scope.slots[each.slot].score:
            choices.setdefault(each.reviewer, {}).setdefault(each.slot, each.choice)
    return choices


def labels_hash(study: QuestionState) -> str | None:
    """It is sealed with the figures, since no other seal covers a withheld answer's labels."""
    given = [
        *(each for each in study.round.reviews if not each.is_of_whole_answer),
        *study.round.codings,
    ]
    return digest([each.stand_in() for each in given]) if given else None


def random_samples(study: QuestionState, scope: Scope) -> dict[str, list[set[str]]]:
    """Return all of each assistant's answers, then the draws that stand for them, largest first."""
    samples = {name: [{s.slot.id for s in own}] for name, own in population(scope).items()}
    for draw in (each for _, each in study.round.draws.values()):
        if draw.sample.seed == study.registration.seed:
            lapsed, drawn = lapses(study, scope, draw), set(draw.answers)
            for assistant in samples.keys() - lapsed:
                samples[assistant].append(samples[assistant][0] & drawn)
    return {name: sorted(own, key=len, reverse=True) for name, own in samples.items()}


def lapses(study: QuestionState, scope: Scope, draw: Draw) -> dict[str, Lapse]:
    """Say for which assistants the draw is no random sample of the scope's answers, and why."""
    then, drawn = study.round.scope_at(draw.sample.entry), set(draw.answers)
    earlier = population(then, draw.sample.entry)
    found: dict[str, Lapse] = {}
    for assistant, states in population(scope).items():
        old, new = ({s.slot.id for s in own} for own in (earlier.get(assistant, ()), states))
        if old != new:
            found[assistant] = "added" if new - old else "withdrawn"
        elif not all(scope.label_holds(id, then.basis(then.slots[id].slot)) for id in old & drawn):
            found[assistant] = "amended"
    return found


def usable(
    labels: Mapping[Reviewer, Mapping[str, object]],
    samples: Sequence[Set[str]],
    fewest: int = FEWEST,
) -> dict[Reviewer, Set[str]]:
    """Return whose labels of which answers count, from the largest sample that is wholly labelled.

    `samples` is as in `random_samples`. Models count only if people have labelled none of them.
    """
    for by in ("person", "model"):
        labelled = {who: own.keys() for who, own in labels.items() if who.by == by}
        for sample in samples:
            is_enough = len(sample) >= fewest or sample == samples[0]
            if sample and is_enough and _cover(labelled.values(), sample):
                return _counted(labelled, sample, samples)
    return {}


def _gravest(rows: Sequence[Review]) -> Review:
    said = {word for row in rows for word in row.meaning}
    opinion = next(each for each in _GRAVEST_FIRST if each in said)
    note = " ".join(dict.fromkeys(row.note for row in rows if row.note))
    return rows[0].model_copy(update={"opinion": opinion, "note": note or None})


def _counted(
    labelled: Mapping[Reviewer, Set[str]], sample: Set[str], samples: Sequence[Set[str]]
) -> dict[Reviewer, Set[str]]:
    """Reviewers may share a sample out, but nobody may add labels for answers of their choice."""
    shares = {who: own & sample for who, own in labelled.items()}
    whole = {who: next((s for s in samples if s <= own), set()) for who, own in shares.items()}
    rest = [shares[who] - whole[who] for who in shares]
    is_shared = _cover(rest, sample) or not _cover(whole.values(), sample)
    return {who: own for who, own in (shares if is_shared else whole).items() if own}


def _cover(parts: Iterable[Set[str]], sample: Set[str]) -> bool:
    return sample <= set[str]().union(*parts)


def _checked(labels: Labels, chosen: Mapping[Reviewer, Set[str]]) -> Checked:
    answers = defaultdict(list)
    for reviewer, ids in chosen.items():
        for id in ids:
            answers[id].append(labels[reviewer][id])
    return Checked(
        by=next(iter(chosen)).by,
        reviewers=tuple(chosen),
        labels={id: _mean(answers[id]) for id in sorted(answers)},
    )


def _mean(reviews: Sequence[Sequence[Review]]) -> Label:
    right = defaultdict(list)
    for row in (row for own in reviews for row in own):
        if row.fact:
            right[row.fact].append(row.opinion == "correct")
    return Label(
        right={fact: fmean(votes) for fact, votes in right.items()},
        wrong=fmean(any(r.opinion in WRONG or r.other_claim for r in own) for own in reviews),
        refused=fmean(own[0].opinion == "refused" for own in reviews),
    )
