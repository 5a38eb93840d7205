"""From all the values tied to one fact to the claims about it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from answerprobe.claims.kinds.base import Ruling
from answerprobe.claims.reading.replies import opening_reply
from answerprobe.claims.tying.doubts import OTHER_THING
from answerprobe.claims.tying.earnest import in_earnest
from answerprobe.claims.tying.fit import Level
from answerprobe.claims.tying.qualifiers import word_count
from answerprobe.claims.tying.ties import Tie

EXPIRED = Ruling("unverifiable", "the fact did not hold on the answer's date")
_UNREAD = "the rules have no words for this language, so they cannot tell what it belongs to"


def rule_on(ties: Sequence[Tie]) -> Iterator[tuple[Tie, Ruling]]:
    """Yield the ties that are claims about their fact. The others belong to something else."""
    ties = in_earnest(ties)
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
    ties = [one for one in ties if not one.stranger] or ties
    best = min(Level.PLAIN, max(one.fit.level for one in ties))
    ties = [one for one in ties if one.fit.level >= best]
    if all(one.right for one in ties):
        yield from ties
        return
    reply = opening_reply(ties[0].setting.answer)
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
    if right.setting.kind == "address" and right.setting.mention.faint:
        # `At 26 Mill Lane, just off High Street` does not give High Street as the address.
        return all(one.right or one.setting.mention.faint for one in sure)
    first = all(right.setting.mention.start < one.setting.mention.start for one in sure)
    if first and right.target.reference.kind.several and not right.stranger:
        return True  # `The shop is on ...` may be said of the place itself.
    return not sure or not (right.stranger or right.fit.level == Level.ASIDE)


def _contradicts(one: Tie, other: Tie) -> bool:
    """Whether a differing value is offered for the same thing as another, with nothing between."""
    if one.doubt or one.fit.level == Level.ASIDE or one.setting.bracketed:
        return False
    answer = one.setting.answer
    sentence = one.setting.sentence
    same_sentence = sentence is other.setting.sentence
    spans = ((sentence.start, sentence.end), *sentence.headings)
    guessing = any(
        answer.marks.within(t, *s) for t in ("hedges", "choices", "disagreement") for s in spans
    )
    alternative = same_sentence and bool(answer.marks.within("or", sentence.start, sentence.end))
    if one.target.reference.kind.several and other.right:
        return guessing and (alternative or sentence.listed) and not one.qualifiers.own
    if one.qualifiers.all - other.qualifiers.all:
        return False
    turn = (one.setting.mention.end, other.setting.mention.start)
    if other.right and guessing and same_sentence and answer.marks.within("but", *turn):
        return False  # `Some say 1892, but it was 1894.`
    if other.right and answer.marks.within("sums", sentence.start, one.setting.mention.start):
        return False
    if alternative or guessing:
        return True
    if other.right and one.setting.kind == "date" and not one.fit.specific:
        return False  # A history has many years, and few verbs for them are in a list.
    if same_sentence and one.setting.mention.start > other.setting.mention.start:
        return False  # `€14 and €6`, each for something that was named before
    return one.fit.specific >= other.fit.specific and (
        not same_sentence or bool(other.qualifiers.own)
    )


def _ruling(one: Tie) -> Ruling:
    ruling, target = one.ruling, one.target
    if not target.holds:
        return EXPIRED
    if ruling.verdict in ("incorrect", "invented"):
        if not one.setting.answer.language.covered and target.reference.kind.needs_words:
            return Ruling("unverifiable", _UNREAD)
        if one.doubt:
            return Ruling("unverifiable", one.doubt)
    return ruling
