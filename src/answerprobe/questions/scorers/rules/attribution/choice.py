"""Which of the values that are tied to a fact the answer gives for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from answerprobe.questions.scorers.rules.attribution import doubts, working
from answerprobe.questions.scorers.rules.attribution.fit import Level
from answerprobe.questions.scorers.rules.attribution.incidental_mentions import without_incidental
from answerprobe.questions.scorers.rules.attribution.qualifiers import word_count
from answerprobe.questions.scorers.rules.attribution.ties import Tie
from answerprobe.values.text.replies import opening_reply

_GUESSING = ("hedges", "choices", "disagreement")


class Choice(NamedTuple):
    given: list[Tie]
    """Each is a claim about the fact."""
    equals: list[Tie]
    """Further values that would do as well: a second phone number, or the winter's price."""
    runners_up: list[Tie]
    """Values that the writer may have meant in place of the given one."""


def choose(ties: Sequence[Tie]) -> Choice:
    ties = without_incidental(ties)
    if not ties:
        return Choice([], [], [])
    if ties[0].target.reference.kind.piecemeal:
        return Choice(list(_parts(ties)), [], [])
    if concluded := _concluded(ties):
        best = max(concluded, key=_standing)
        return Choice([best], [one for one in concluded if _restates(one, best)], [])
    best = max(ties, key=_standing)
    choice = Choice([best], [], [])
    for one in ties:
        if one is best:
            continue
        if _contradicts(one, best):
            choice.given.append(one)
        elif _restates(one, best) or _is_as_good(one, best):
            choice.equals.append(one)
        elif _has_an_edge(one, best):
            choice.runners_up.append(one)
    return choice


def _concluded(ties: list[Tie]) -> list[Tie]:
    """Return the values in the sentence that some working ends in."""
    answer = ties[0].context.answer
    if not ties[0].target.alone:
        return []
    named = [o for o in ties if working.is_called_the_answer(answer, o.context.mention.start)]
    ends = [o for o in ties if working.is_conclusion(o.context) and o.qualifiers.restated]
    # A sum for a party that follows the price is not the answer, unless a sum was asked for.
    outcomes = [o for o in ties if working.is_outcome(o.context)]
    if outcomes and not _opens_with_answer(ties):
        later = [o for o in ties if o.context.sentence.start > outcomes[-1].context.sentence.start]
        restating = [o for o in later if o.qualifiers.restated > word_count(o.qualifiers.own)]
        ends = [o for o in ends if o in later] or restating[:1] or outcomes[-1:]
    elif _opens_with_answer(ties):
        ends = []
    last = (named or ends)[-1:]
    worked_out = any(one in outcomes for one in last)
    return (
        last
        if worked_out
        else [o for o in ties for l in last if o.context.sentence is l.context.sentence]
    )


def _opens_with_answer(ties: list[Tie]) -> bool:
    """Whether the first value is put as plainly as any, and is no step of a calculation."""
    first = max((o for o in ties if o.context.sentence is ties[0].context.sentence), key=_standing)
    if working.is_outcome(first.context) or first.context.sentence.listed:
        return False
    opens = first.context.answer.layout.index(first.context.mention.start) == 0
    return opens and first.qualifiers.restated >= word_count(first.qualifiers.own)


def _standing(one: Tie) -> tuple[float, ...]:
    """Rank the values that may be the answer. Of equals, the first is."""
    context, qualifiers = one.context, one.qualifiers
    strange = word_count(qualifiers.all)
    return (
        one.fit.level > Level.ASIDE,
        not one.doubt,
        not context.bracketed,
        one.target.is_precise_enough(context.mention),
        not strange or (one.target.asked and qualifiers.opens_with_question),
        context.kind == "number" and qualifiers.is_counted,
        one.fit.weight if one.fit.specific else 0,
        not context.mention.faint,
        qualifiers.opens_with_question or not qualifiers.own,
        context.answer.is_stressed(context.mention.start),
    )


def _restates(one: Tie, best: Tie) -> bool:
    """True for the 1,083 ft of `330 m (1,083 ft)` and of `330 m, or 1,083 ft`."""
    between = range(best.context.mention.end, one.context.mention.start)
    if one is best or not 0 < len(between) <= 4 or one.context.kind == "date":
        return False
    answer = one.context.answer
    return answer.word(between.start) == "(" or bool(
        answer.marks.within("or", between.start, between.stop)
    )


def _is_as_good(one: Tie, best: Tie) -> bool:
    """A subject may have two phone numbers, and a price for each season."""
    if one.fit.level == Level.ASIDE and best.fit.level > Level.ASIDE:
        return False
    several = one.target.reference.kind.several and not one.context.mention.faint
    return bool(best.doubt) or (several and not one.doubt and not one.qualifiers.leading)


def _has_an_edge(one: Tie, best: Tie) -> bool:
    """Whether a value that lost comes first, is as well named, or has no more words of its own."""
    if one.context.mention.start < best.context.mention.start and not one.qualifiers.leading:
        return True
    if one.doubt or one.fit.level == Level.ASIDE:
        return False
    named = one.fit.weight >= best.fit.weight and one.fit.specific
    return named or not one.qualifiers.own - best.qualifiers.own


def _contradicts(one: Tie, best: Tie) -> bool:
    """Whether a further value is offered for the same thing, with no word to set it apart."""
    context, answer = one.context, one.context.answer
    if one.doubt or one.fit.level == Level.ASIDE or context.bracketed:
        return False
    sentence = context.sentence
    together = sentence is best.context.sentence
    spans = (sentence[:2], *sentence.headings)
    guessing = any(answer.marks.within(tag, *span) for tag in _GUESSING for span in spans)
    alternative = together and bool(answer.marks.within("or", *sentence[:2]))
    if one.target.reference.kind.several:
        return guessing and (alternative or sentence.listed) and not one.qualifiers.own
    if one.qualifiers.all - best.qualifiers.all or answer.marks.within("sums", *sentence[:2]):
        return False
    if alternative or (guessing and sentence.listed):
        return True
    # `€14 and €6` are each for something that was named before, and a history has many years.
    earlier = context.mention.start < best.context.mention.start
    named = one.fit.specific or earlier or (context.kind != "date" and not best.fit.specific)
    return not together and named and not one.qualifiers.all


def _parts(ties: Sequence[Tie]) -> Iterator[Tie]:
    """Yield the parts of a week. One with other words than the first may be of something else."""
    ties = [one for one in ties if one.doubt != doubts.OTHER_PLACE] or ties
    ties = [one for one in ties if one.fit.level > Level.ASIDE] or ties
    first, reply = ties[0], opening_reply(ties[0].context.answer)
    for one in ties:
        strange = one.qualifiers.leading
        if one is not first:
            strange = strange.union(one.qualifiers.heading) - first.qualifiers.all
        # After `No,` the first statement need not be the answer.
        answers = one is first and one.target.asked and (reply is None or reply.value)
        doubtful = not (one.doubt or answers) and word_count(strange) >= 1
        yield replace(one, doubt=doubts.OTHER_THING) if doubtful else one
