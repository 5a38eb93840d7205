"""Answers which rightly say that a fact is not published."""

from collections.abc import Container, Iterator, Sequence

from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.rules.attribution.fit import Target
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.layout import Span
from answerprobe.values.text.replies import said_unpublished

_MOST_CLAUSES = 24


def unpublished_claims(
    answer: Answer, targets: Sequence[Target], guessed: Container[str | None]
) -> Iterator[Claim]:
    """Yield the claims that a fact is not published, but not for those given a value anyway."""
    secret = [one for one in targets if not one.fact.published and one.fact.id not in guessed]
    if not secret:
        return
    lacking = (answer.layout.clause(mark.start, mark.end) for mark in answer.marks.all("lacks"))
    # `It has no phone` must name the fact. `It is not published` may mean the asked one.
    clauses = [(clause, True) for clause in said_unpublished(answer)]
    clauses += [(clause, False) for clause in lacking if _is_of_the_place(answer, clause)]
    done: set[Target] = set()
    for clause, plain in clauses[:_MOST_CLAUSES]:
        named = named_in(answer, clause, targets)
        for target in secret:
            if target not in done and (target in named or (plain and target.asked and not named)):
                done.add(target)
                yield Claim.quoting(
                    answer.source,
                    answer.offsets(*clause),
                    fact=target.fact.id,
                    kind=target.fact.kind,
                    value="not published",
                    verdict="correct",
                    reason="it is registered as not published",
                )


def _is_of_the_place(answer: Answer, clause: Span) -> bool:
    """Tell `it has no phone` from `I have no phone number for it`."""
    return not any(answer.marks.within(tag, *clause) for tag in ("not_found", "whether"))


def named_in(answer: Answer, clause: Span, targets: Sequence[Target]) -> set[Target]:
    """Return the facts that the clause names: by label, cue or topic, or else by their kind."""
    topics = {topic for mark in answer.marks.within("topics", *clause) for topic in mark.value}
    named = {
        target
        for target in targets
        if topics & target.label.topics
        or not target.label.places_in(answer).tokens.isdisjoint(range(*clause))
    }
    unnamed = {target.fact.kind for target in targets} - {target.fact.kind for target in named}
    kinds = {kind for kind in unnamed if answer.is_about(kind, *clause)}
    return named | {t for t in targets if t.fact.kind in kinds and (t.asked or not t.is_special)}
