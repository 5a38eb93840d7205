"""What reviewers said of an answer, for its card and its trail."""

from collections.abc import Iterable, Iterator

from answerprobe.questions.state.reviews import Coding, Review
from answerprobe.questions.state.rounds import Round
from answerprobe.questions.state.scope import Scope
from answerprobe.rendering.wording import spaced
from answerprobe.terminal import one_line

_LONGEST_NOTE = 2_000


def labels_in(round: Round) -> list[Review | Coding]:
    return [*round.reviews, *round.codings]


def review_remarks(scope: Scope, given: Iterable[Review | Coding]) -> Iterator[tuple[str, str]]:
    """Yield who gave each label, and what it says."""
    wordings = {each.wording for each in scope.plan.rubrics or ()}
    for each in given:
        holds = scope.label_holds(each.slot, each.basis)
        if isinstance(each, Review):
            who, words = f"Reviewed by {each.reviewer}", _label(scope, each)
        else:
            who, words = f"Coded by {each.reviewer}", f"{each.rubric}: {each.choice}"
            holds = holds and each.wording in wordings
        if not holds:
            words += " (lapsed, so not counted)"
        if each.note and not scope.slots[each.slot].withheld:
            words += f". Note: {one_line(each.note, _LONGEST_NOTE)}"
        yield who, words


def _label(scope: Scope, review: Review) -> str:
    words = spaced(review.opinion)
    if review.fact:
        fact = scope.plan.fact_by_id.get(review.fact)
        words += f" on {fact.subject}, {fact.label} ({fact.id})" if fact else f" on {review.fact}"
    if review.other_claim:
        words += f", with an {review.other_claim} claim that was not asked for"
    return words
