"""From all the values tied to one fact to the claims about it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from answerprobe.questions.scorers.rules.attribution.doubts import OTHER_THING
from answerprobe.questions.scorers.rules.attribution.fit import Level
from answerprobe.questions.scorers.rules.attribution.incidental_mentions import without_incidental
from answerprobe.questions.scorers.rules.attribution.qualifiers import word_count
from answerprobe.questions.scorers.rules.attribution.ties import Tie
from answerprobe.values.kinds.base import Judgment
from answerprobe.values.text.replies import opening_reply

EXPIRED = Judgment("unverifiable", "the fact did not hold on the answer's date")
_UNREAD = "the rules have no words for this language, so they cannot tell what it belongs to"


def rule_on(ties: Sequence[Tie]) -> Iterator[tuple[Tie, Judgment]]:
    """Yield the ties that are claims about their fact. The others belong to something else."""
    ties = without_incidental(ties)
    if not ties:
        return
    if ties[0].target.reference.kind.piecemeal:
        yield from ((one, _ruling(one)) for one in _parts(ties))
        return
    sure = [one for one in ties if not one.doubt and one.fit.level > Level.ASIDE]
    answers = [one for one in ties if one.right and _may_count(one, sure)]
    answers = answers or [max(ties, key=_standing)]
    yield from ((one, _ruling(one)) for one in answers)
    others = [one for one in ties if not one.right and one is not answers[0]]
    if others:
        plainest = min(answers, key=lambda one: len(one.qualifiers.all))
        yield from ((one, _ruling(one)) for one in others if _contradicts(one, plainest))


def _parts(ties: Sequence[Tie]) -> Iterator[Tie]:
    """Yield the parts of a week. Beside right ones, a wrong part must be said of the same thing."""
    ties = [one for one in ties if not one.other_entity] or ties
    best = min(Level.PLAIN, max(one.fit.level for one in ties))
    ties = [one for one in ties if one.fit.level >= best]
    if all(one.right for one in ties):
        yield from ties
        return
    reply = opening_reply(ties[0].context.answer)
    anchors = [one for one in ties if one.right] or ties[:1]
    shared = frozenset().union(*(one.qualifiers.all for one in anchors))
    for one in ties:
        # After `No,` the first statement need not be the answer.
        answers = one is ties[0] and one.target.asked and (reply is None or reply.value)
        strange = one.qualifiers.leading
        if one is not anchors[0]:
            strange = strange.union(one.qualifiers.heading) - shared
        doubtful = not (one.right or one.doubt or answers) and word_count(strange) >= 1
        yield replace(one, doubt=OTHER_THING) if doubtful else one


def _standing(one: Tie) -> tuple[bool, bool, bool, bool]:
    """Rank the values that may be the answer. Of equals, the first is."""
    fit = one.fit
    return not one.doubt, fit.level > Level.ASIDE, fit.specific, not one.qualifiers.own


def _may_count(right: Tie, sure: Sequence[Tie]) -> bool:
    """A matching value under another name is no answer when the fact has its own value."""
    if right.context.kind == "address" and right.context.mention.faint:
        # `At 26 Mill Lane, just off High Street` does not give High Street as the address.
        return all(one.right or one.context.mention.faint for one in sure)
    first = all(right.context.mention.start < one.context.mention.start for one in sure)
    if first and right.target.reference.kind.several and not right.other_entity:
        return True  # `The shop is on ...` may be said of the place itself.
    return not sure or not (right.other_entity or right.fit.level == Level.ASIDE)


def _contradicts(one: Tie, other: Tie) -> bool:
    """Whether a differing value is offered for the same thing as another, with nothing between."""
    if one.doubt or one.fit.level == Level.ASIDE or one.context.bracketed:
        return False
    answer = one.context.answer
    sentence = one.context.sentence
    same_sentence = sentence is other.context.sentence
    spans = ((sentence.start, sentence.end), *sentence.headings)
    guessing = any(
        answer.marks.within(t, *s) for t in ("hedges", "choices", "disagreement") for s in spans
    )
    alternative = same_sentence and bool(answer.marks.within("or", sentence.start, sentence.end))
    if one.target.reference.kind.several and other.right:
        return guessing and (alternative or sentence.listed) and not one.qualifiers.own
    if one.qualifiers.all - other.qualifiers.all:
        return False
    turn = (one.context.mention.end, other.context.mention.start)
    if other.right and guessing and same_sentence and answer.marks.within("but", *turn):
        return False  # `Some say 1892, but it was 1894.`
    if other.right and answer.marks.within("sums", sentence.start, one.context.mention.start):
        return False
    if alternative or guessing:
        return True
    if other.right and one.context.kind == "date" and not one.fit.specific:
        return False  # A history has many years, and few verbs for them are in a list.
    if same_sentence and one.context.mention.start > other.context.mention.start:
        return False  # `€14 and €6`, each for something that was named before
    return one.fit.specific >= other.fit.specific and (
        not same_sentence or bool(other.qualifiers.own)
    )


def _ruling(one: Tie) -> Judgment:
    ruling, target = one.ruling, one.target
    if not target.holds:
        return EXPIRED
    if ruling.verdict in ("incorrect", "invented"):
        if not one.context.answer.language.covered and target.reference.kind.needs_words:
            return Judgment("unverifiable", _UNREAD)
        if one.doubt:
            return Judgment("unverifiable", one.doubt)
    return ruling
