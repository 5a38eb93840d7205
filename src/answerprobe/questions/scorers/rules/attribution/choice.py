"""Which of the values that are tied to a fact the answer gives for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from answerprobe.questions.scorers.rules.attribution import doubts, working
from answerprobe.questions.scorers.rules.attribution.fit import Level
from answerprobe.questions.scorers.rules.attribution.incidental_mentions import without_incidental
from answerprobe.questions.scorers.rules.attribution.qualifiers import word_count
from answerprobe.questions.scorers.rules.attribution.tense import has_years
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
    if len(ties) == 1:
        return Choice(ties, [], [])
    closing = _closing(ties)
    best = max(closing or ties, key=_standing)
    choice = Choice([best], [], [])
    for one in (one for one in ties if one is not best):
        if not closing and _contradicts(one, best):
            choice.given.append(one)
        elif _restates(one, best) or (not closing and _is_as_good(one, best)):
            choice.equals.append(one)
        elif _has_an_edge(one, best) and (
            not closing or one.context.sentence is best.context.sentence
        ):
            choice.runners_up.append(one)
    return choice


def _closing(ties: list[Tie]) -> list[Tie]:
    """Return the values that some working ends in, unless the answer opened with its result."""
    first, answer = ties[0], ties[0].context.answer
    if not first.target.alone:
        return []
    if named := [o for o in ties if working.is_called_the_answer(answer, o.context.mention.start)]:
        return [one for one in named if one.context.sentence is named[-1].context.sentence]
    outcomes = [n for n, one in enumerate(ties) if working.is_outcome(one.context)]
    closing = [
        one
        for one in ties[outcomes[-1] if outcomes else 0 :]
        if (working.is_conclusion(one.context) and one.qualifiers.repeated)
        or (outcomes and one.qualifiers.restates_question)
    ]
    opens = answer.layout.index(first.context.mention.start) == 0 and 0 not in outcomes
    opens = opens and ":" not in answer.words[: first.context.mention.start]
    plain = not first.qualifiers.own and (
        first.qualifiers.restates_question or not first.qualifiers.repeated
    )
    if opens and plain and all(o.qualifiers.restated <= first.qualifiers.restated for o in closing):
        return [first] if outcomes and not first.context.sentence.listed else []
    return closing or [ties[n] for n in outcomes[-1:]]


def _standing(one: Tie) -> tuple[float, ...]:
    """Rank the values that may be the answer. Of equals, the first is."""
    context, qualifiers = one.context, one.qualifiers
    strange = qualifiers.all if one.fit.specific else qualifiers.inherited
    opens = context.answer.layout.index(context.mention.start) == 0
    restates = one.target.asked and qualifiers.restates_question
    return (
        not (context.kind == "address" and context.mention.faint),
        one.fit.level > Level.ASIDE,
        not one.doubt,
        not context.bracketed,
        one.target.is_precise_enough(context.mention),
        not strange
        or (restates and context.kind != "money")
        or (opens and (restates or one.fit.specific)),
        context.kind == "number" and qualifiers.is_counted,
        one.fit.weight if one.fit.specific else 0,
        qualifiers.restated if one.target.is_historical and context.kind != "date" else 0,
        opens,
        not context.mention.faint,
        not strange,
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
        return _is_uncertain(best) and bool(one.doubt) and _comes_first(one, best)
    several = one.target.reference.kind.several and not one.context.mention.faint
    plain = not one.doubt and (_is_uncertain(best) or not one.qualifiers.leading)
    return bool(best.doubt) or (several and plain)


def _has_an_edge(one: Tie, best: Tie) -> bool:
    """Whether a value that lost comes first, is as well named, or has no more words of its own."""
    close = one.context.sentence is best.context.sentence or one.target.reference.kind.several
    if _comes_first(one, best) and (close or not one.qualifiers.leading):
        return True
    if one.doubt or one.fit.level == Level.ASIDE:
        return False
    named = one.fit.weight >= best.fit.weight and one.fit.specific
    return named or _is_uncertain(best) or one.qualifiers.inherited <= best.qualifiers.inherited


def _is_uncertain(best: Tie) -> bool:
    """Whether the chosen value has strange words before it, and none that name the fact."""
    qualifiers = best.qualifiers
    return bool(qualifiers.leading) and not (best.fit.specific or qualifiers.restates_question)


def _comes_first(one: Tie, other: Tie) -> bool:
    return one.context.mention.start < other.context.mention.start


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
    named = one.fit.specific or _comes_first(one, best)
    named = named or (context.kind != "date" and not best.fit.specific)
    same = one.qualifiers.repeated <= best.qualifiers.repeated and not one.qualifiers.all
    dated = has_years(answer.question)  # An answer about one year may go on to others.
    return named and same and not (together or dated or sentence.listed)


def _parts(ties: Sequence[Tie]) -> Iterator[Tie]:
    """Yield the parts of a week. One with other words than the first may be of something else."""
    ties = [one for one in ties if one.overriding != doubts.OTHER_PLACE] or ties
    ties = [one for one in ties if one.fit.level > Level.ASIDE] or ties
    first = ties[0]
    reply = opening_reply(first.context.answer) if first.target.asked else None
    for one in ties:
        # After `No,` the first statement need not be the answer.
        answers = one is first and one.target.asked and (reply is None or reply.value)
        doubtful = not answers and _has_strange_words(one, first) and not one.doubt
        yield replace(one, overriding=doubts.OTHER_THING) if doubtful else one


def _has_strange_words(one: Tie, first: Tie) -> bool:
    strange = one.qualifiers.leading
    if one is not first and (strange := strange | one.qualifiers.heading):
        strange -= first.qualifiers.all
    return word_count(strange) >= 1
