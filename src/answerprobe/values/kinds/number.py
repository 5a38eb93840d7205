"""Plain numbers and counts."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from answerprobe.values.kinds import amounts
from answerprobe.values.kinds.amounts import Amount, Tolerance
from answerprobe.values.kinds.base import Judgment, Kind, Mention, MisfitError, read_typed
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.labels import members_of
from answerprobe.values.text.numerals import Numeral
from answerprobe.values.text.tokens import is_dense, is_digits, is_word

_TERSE = 3


def find(answer: Answer, _: Sequence[Amount]) -> Iterator[Mention[Amount]]:
    done = 0
    for first in answer.free_numerals():
        if first.start < done or not _counts(answer, first):
            continue
        second = amounts.after_range_word(answer, first.start, first.end)
        last = answer.numerals.get(second or -1)
        if last is None or last.readings[0] <= first.readings[0]:
            last = first
        start, done = first.start, last.end
        readings = amounts.amounts_of(first, last, amounts.manner_of(answer, start, done))
        if (minus := amounts.minus_before(answer, start)) is not None:
            start, readings = minus, [amounts.negative(amount) for amount in readings]
        yield Mention(start, done, tuple(readings), faint=True)
    for mark in answer.marks.all("ordinals") if answer.question.asks("rank") else ():
        place = Decimal(mark.value)
        if not (
            answer.is_hyphen(mark.start - 1)
            or answer.words[mark.start] in answer.question.positions
        ):
            yield Mention(mark.start, mark.end, (Amount(place, place),), faint=True)


def _counts(answer: Answer, numeral: Numeral) -> bool:
    """Whether the numeral is a number, and no article, ordinal or part of a code or word."""
    start, end = numeral.start, numeral.end
    before, after = answer.word(start - 1), answer.word(end)
    if not numeral.spelled:
        glued = answer.joined(start) and is_word(before) and not is_dense(before)
        chained = after in (":", "/", ".", "^") and answer.joined(end + 1) and answer.joined(end)
        glued |= before in ("/", "^") and answer.joined(start) and is_digits(answer.word(start - 2))
        ordinal = answer.joined(end) and answer.marks.at("ordinal_endings", end)
        ordinal = None if answer.question.asks("rank") else ordinal
        if _is_year(answer, numeral):
            return False
        return not (glued or ordinal or (chained and is_digits(answer.word(end + 1))))
    if len(answer) - (end - start) < _TERSE:
        return True
    if answer.marks.at("halves", start) or answer.marks.ending("asks_scale", end):
        return False  # `half` is seldom a count, and `in millions` never
    if is_dense(answer.words[start]):
        return bool(answer.marks.at("counters", end)) and numeral.whole != 1
    if numeral.whole == 1:
        counted = answer.marks.at("topics", end) or after in answer.question.positions
        return bool(answer.marks.ending("only", start) or (counted and answer.is_content(end)))
    return True


def _is_year(answer: Answer, numeral: Numeral) -> bool:
    """Whether four digits date an event, in answer to a question that asks for no year."""
    marks, question = answer.marks, answer.question
    if numeral.end - numeral.start > 1 or numeral.whole not in range(1500, 2101):
        return False
    following = marks.within("topics", numeral.end, numeral.end + 2)
    if marks.at("counters", numeral.end) or members_of("count", *following):
        return False
    if answer.words[numeral.start] in question.positions:
        return True
    raised = question.marks.all("topics")
    asks_a_count = members_of("count", *raised) or question.is_about("number", 0, len(question))
    dates_itself = any(len(word) == 4 and is_digits(word) for word in question.words)
    if members_of("event", *raised) or not (asks_a_count or dates_itself):
        return False
    topics = marks.within("topics", *answer.layout.clause(numeral.start, numeral.end))
    dated = marks.at("year_sign", numeral.end) or marks.ending("since", numeral.start)
    return bool(dated or marks.ending("locatives", numeral.start) or members_of("event", *topics))


def parse(typed: str) -> Amount:
    readings = [amount for amount in read_typed(typed, find) if amount.is_exact]
    if len(readings) > 1:
        raise amounts.ambiguous(typed, [amount.spell() for amount in readings])
    if not readings:
        raise MisfitError(f"{typed!r} is not a number. Write one such as 1665 or 2.5.")
    return readings[0]


def compare(stated: Amount, registered: Amount, tolerance: Tolerance | None) -> Judgment:
    return amounts.compare_measured(stated, registered.low, tolerance)


KIND = Kind(
    parse=parse,
    spell=Amount.spell,
    find=find,
    compare=compare,
    parse_tolerance=lambda typed, _: amounts.parse_tolerance(typed),
)
