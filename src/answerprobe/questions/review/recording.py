"""Archive what reviewers think of answers, and what adjudicators decide."""

from pathlib import Path

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.questions.findings.sealing import seal_figures
from answerprobe.questions.review.disputes import read_disputes
from answerprobe.questions.review.entered import Entered
from answerprobe.questions.scoring.adjudication import adjudicated, aimed_now
from answerprobe.questions.sources.support import check_citations
from answerprobe.questions.state.draws import draw_of
from answerprobe.questions.state.reviews import Coding, Review, Reviewer, Sample
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import Adjudicated, Adjudication


def record_draw(study: QuestionState, sample: Sample) -> None:
    if sample.even and sample not in study.round.draws:
        study.append([draw_of(study, sample).draft()])
        seal_figures(study)


def new_entries(study: QuestionState, entered: Entered) -> list[Review | Coding]:
    """Return what the archive does not hold yet. A label that changes an earlier one is refused."""
    archived: list[Review | Coding] = [*study.round.reviews, *study.round.codings]
    held = {
        each.row: each
        for each in reversed(archived)
        if study.scope.label_holds(each.slot, each.basis)
    }
    mistakes = Mistakes()
    for each in entered.entries:
        if (first := held.get(each.row, each)).meaning != each.meaning:
            was = ", with another claim ".join(filter(None, first.meaning))
            why = f'your label was "{was}". Only a first label is blind, so it stands'
            mistakes.add(entered.places.get(each.slot, "An answer"), None, why)
    mistakes.raise_any("The review", ", so nothing was recorded")
    return [each for each in entered.entries if each.row not in held]


def record_labels(study: QuestionState, entered: Entered) -> int:
    """Archive the new labels, with their draw if it was made elsewhere, and count them."""
    new, sample = new_entries(study, entered), entered.sample
    is_new_draw = sample and sample.even and sample not in study.round.draws
    draws = [draw_of(study, sample, with_labels=True).draft()] if sample and is_new_draw else []
    study.append([*draws, *(each.draft() for each in new)])
    seal_figures(study)
    return len(new)


def adjudicate(study: QuestionState, answer_id: str, decision: Adjudication) -> Adjudicated:
    scope, state = study.find(answer_id)
    with study.in_round(state.slot.round):
        if scope is not study.scope:
            raise InputError(f"Answer {state.slot.id} was withdrawn by an amendment.")
        verdicts = adjudicated(study, state, aimed_now(study, state, decision))
    study.append([verdicts.draft()])
    check_citations(study)
    seal_figures(study)
    return verdicts


def adjudicate_sheet(
    study: QuestionState, path: Path, adjudicator: Reviewer, reason: str | None
) -> tuple[int, int]:
    """Archive all rows or none. Return how many changed a verdict, and how many did not."""
    decided, unchanged = read_disputes(study, path, adjudicator, reason)
    study.append([each.draft() for each in decided])
    check_citations(study)
    seal_figures(study)
    return len(decided), unchanged
