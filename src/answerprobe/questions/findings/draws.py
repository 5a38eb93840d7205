"""Every sample that was drawn, how much of it was labelled, and what it does for the figures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from datetime import datetime
from typing import Literal

from answerprobe.questions.findings.labels import (
    FEWEST,
    Lapse,
    checked_samples,
    choices_of,
    labels_of,
    lapses,
    opinions_of,
)
from answerprobe.questions.state.draws import answers_in, reviewable
from answerprobe.questions.state.reviews import ByReviewer, Reviewer, Sample
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.records import Record

Use = Literal["corrects", "superseded", "other_seed", "too_few", "incomplete", Lapse]


class Share(Record):
    """How many answers of a draw a reviewer has labelled, and coded under every rubric."""

    reviewer: Reviewer
    labelled: int
    coded: int


class DrawSummary(Record):
    size: int
    seed: str
    registered_seed: bool
    at: datetime | None
    """None for a sample of release 0.1.0, which gives agreement alone."""
    with_labels: bool
    """It was drawn from a copy of the archive, and is on record only since its labels came in."""
    reviewers: tuple[Share, ...]
    unlabelled: int
    """Its answers for which nobody has a label that holds."""
    use: dict[str, Use]
    """For each assistant: that the draw corrects its figures, or why it does not."""


def drawn_for(study: QuestionState, given: Iterable[ByReviewer]) -> dict[Sample, list[SlotState]]:
    """Return the answers of each sample that some labels came from."""
    labelled = defaultdict(set)
    for each in given:
        if each.sample:
            labelled[each.sample].add(each.slot)
    return {sample: _answers(study, sample, ids) for sample, ids in labelled.items()}


def drawn_samples(study: QuestionState) -> dict[Sample, list[SlotState]]:
    samples = drawn_for(study, (each for each in study.round.reviews if each.is_of_whole_answer))
    return samples | {sample: _answers(study, sample, set()) for sample in study.round.draws}


def draws_of(study: QuestionState) -> Iterator[DrawSummary]:
    if not (study.round.draws or study.round.reviews):
        return
    samples = drawn_samples(study)
    labelled = {who: own.keys() for who, own in labels_of(study.scope, study.round.reviews).items()}
    opinions = {
        who: own.keys() for who, own in opinions_of(study.scope, study.round.reviews).items()
    }
    checked = {name: own.labels.keys() for name, own in checked_samples(study, study.scope).items()}
    coded = _coded(study)
    for sample, states in samples.items():
        at, draw = study.round.draws.get(sample, (None, None))
        ids = {state.slot.id for state in states}
        verdicts = labelled if draw else opinions
        shares = [
            Share(
                reviewer=who,
                labelled=len(ids.intersection(verdicts.get(who, ()))),
                coded=len(ids.intersection(coded.get(who, ()))),
            )
            for who in dict.fromkeys([*verdicts, *coded])
        ]
        # Coders may fill in the rubrics alone.
        is_coded = not any(each.labelled for each in shares)
        needed = ids if is_coded else {state.slot.id for state in states if reviewable(state)}
        yield DrawSummary(
            size=len(ids),
            seed=sample.seed,
            registered_seed=sample.seed == study.registration.seed,
            at=at,
            with_labels=bool(draw and draw.with_labels),
            reviewers=tuple(each for each in shares if each.labelled or each.coded),
            unlabelled=len(needed.difference(*(coded if is_coded else verdicts).values())),
            use=dict(_uses(study, sample, ids, labelled, checked)) if draw else {},
        )


def _answers(study: QuestionState, sample: Sample, labelled: Set[str]) -> list[SlotState]:
    """A sample of release 0.1.0 does not tell under which version of the plan it was drawn."""
    scopes = [study.round.scope_at(sample.entry)] if sample.even else study.round.scopes
    drawn = (
        [scope.slots[id] for id in answers_in(study, scope, sample) if id in scope.slots]
        for scope in scopes
    )
    return max(drawn, key=lambda states: sum(state.slot.id in labelled for state in states))


def _coded(study: QuestionState) -> dict[Reviewer, set[str]]:
    rubrics = [
        choices_of(study.scope, study.round.codings, each) for each in study.plan.rubrics or ()
    ]
    return {
        who: set.intersection(*(set(choices.get(who, ())) for choices in rubrics))
        for who in (rubrics[0] if rubrics else ())
    }


def _uses(
    study: QuestionState,
    sample: Sample,
    drawn: Set[str],
    labelled: Mapping[Reviewer, Set[str]],
    checked: Mapping[str, Set[str]],
) -> Iterator[tuple[str, Use]]:
    lapsed = lapses(study, study.scope, study.round.draws[sample][1])
    kinds: Sequence[set[str]] = [
        {id for who, own in labelled.items() if who.by == by for id in own}
        for by in ("person", "model")
    ]
    for assistant, states in study.scope.by_assistant().items():
        if not (every := {state.slot.id for state in states if reviewable(state)}):
            continue
        own = every & drawn
        if own != every and sample.seed != study.registration.seed:
            yield assistant, "other_seed"
        elif assistant in lapsed:
            yield assistant, lapsed[assistant]
        elif own != every and len(own) < FEWEST:
            yield assistant, "too_few"
        elif not any(own <= each for each in kinds):
            yield assistant, "incomplete"
        else:
            yield assistant, "corrects" if own == checked.get(assistant) else "superseded"
