"""Archive what reviewers think of answers, and what adjudicators decide."""

from collections.abc import Iterable

from answerprobe.errors import InputError
from answerprobe.questions.findings.sealing import seal_figures
from answerprobe.questions.scoring.adjudication import adjudicated, aimed
from answerprobe.questions.scoring.cases import text_of
from answerprobe.questions.state.numbering import numbered_claims
from answerprobe.questions.state.reviews import Review
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import Adjudicated, Adjudication


def record_reviews(study: QuestionState, reviews: Iterable[Review]) -> int:
    """Append the reviews that the archive does not hold yet, and return how many those are."""
    held = {
        (each.reviewer, each.slot): each
        for each in reversed(study.reviews)
        if study.scope.label_holds(each.slot, each.basis)
    }
    new = []
    for review in reviews:
        first = held.setdefault((review.reviewer, review.slot), review)
        if first is review:
            new.append(review.draft())
        elif first.opinion != review.opinion:
            raise InputError(
                f"{review.reviewer.name} called one of these answers {first.opinion} before, "
                f"and calls it {review.opinion} now. Only a first opinion is blind, so it "
                "stands. Nothing was recorded."
            )
    study.append(new)
    seal_figures(study)
    return len(new)


def adjudicate(study: QuestionState, answer_id: str, decision: Adjudication) -> Adjudicated:
    scope, state = study.find(answer_id)
    if scope is not study.scope:
        raise InputError(f"Answer {state.slot.id} was withdrawn by an amendment.")
    if state.score:
        claims = [claim for claim, _ in numbered_claims(study.archive, state)]
        decision = aimed(decision, claims, text_of(study.archive, state))
    verdicts = adjudicated(study, state, decision)
    study.append([verdicts.draft()])
    seal_figures(study)
    return verdicts
