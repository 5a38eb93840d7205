"""The same digits may be another value: 14.5 billion is not 14.5, nor version 3.1 version 3.10."""

from collections.abc import Iterator
from itertools import islice

from answerprobe.questions.scorers.rules.text.figures import GRADES, Figures
from answerprobe.questions.scorers.rules.text.terms import MOST_HITS, Finding, Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.questions.scorers.rules.text.values import Value
from answerprobe.values.kinds import amounts, money
from answerprobe.values.kinds.amounts import Amount
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import is_digits

_SMALLEST_SCALE = 1000
_UNSURE = "it may be another version or section"
_MEASURES = ("currencies", "units")


def with_scales(
    answer: Wording, figures: Figures, value: Value, topic: Topic, found: list[Finding]
) -> list[Finding]:
    """Hold a bare number to the scale that its label or the question names."""
    number = value.terms[0].number if len(value.terms) == 1 and not value.measure else None
    if not number:
        return found
    scale, scaled = amounts.scale_named(*topic.requests), []
    for start, end, amount, priced in _large_amounts(answer, figures):
        alike = amount.low != number and _has_digits(answer.text, start, end, value)
        if scale:
            verdict, reason = amounts.compare_measured(amounts.divided(amount, scale), number, None)
            if verdict == "correct" or alike or (priced and amount.low != number):
                scaled.append(Finding(start, end, GRADES[verdict], reason))
        elif alike:
            scaled.append(Finding(start, end, "near", "it has the digits in another scale"))
    graded = {at for finding in scaled for at in range(finding.start, finding.end)}
    return scaled + [finding for finding in found if finding.start not in graded]


def _large_amounts(answer: Wording, figures: Figures) -> Iterator[tuple[int, int, Amount, bool]]:
    """Yield each from its first digit on, and whether it is a price."""
    prices = {
        at: price
        for price in figures.measures(money.KIND)
        for at in range(price.start, price.end)
        if not price.faint
    }
    done = 0
    for at, numeral in islice(answer.text.numerals.items(), 2 * MOST_HITS):
        price = prices.get(at)
        amount = price.readings[0].amount if price else amounts.amounts_of(numeral, numeral)[0]
        if at >= done and amount.high >= _SMALLEST_SCALE:
            done = (price or numeral).end
            yield at, done, amount, price is not None


def _has_digits(text: Answer, start: int, end: int, value: Value) -> bool:
    """Whether the amount is the value's own digits and a word for a scale."""
    after = start + len(value.text)
    scale = text.marks.at("numbers", after) or text.word(after) in amounts.SHORT_SCALES
    named = after < end and scale and text.word(after).isalpha()
    return bool(named) and text.words[start:after] == value.text.words


def with_decimals(answer: Wording, value: Value, finding: Finding, topic: Topic) -> Finding:
    """A zero after the last decimal changes a version or a section, and no amount."""
    text = answer.text
    dotted = is_digits(text.word(finding.start - 2)) and _decimals(text, finding.start)
    if finding.grade == "same" and dotted and _decimals(text, finding.start - 2):
        return finding._replace(grade="near", reason=_UNSURE)  # 3.10 in 2.3.10
    for term in value.terms if finding.grade == "same" and not value.measure else ():
        own = _decimals(value.text, term.start) if term.number is not None else ""
        hits = [h for h in answer.hits(term) if finding.start <= h.start < finding.end and own]
        if hits and all(_decimals(text, hit.start) not in (own, "") for hit in hits):
            start, end, _ = hits[0]
            if topic.asks_version or text.marks.ending("asks_version", start):
                return finding._replace(grade="other", reason="it is another version")
            measured = text.marks.past_any(_MEASURES, end) > end or end > start + 3
            measured |= bool(text.marks.ending("currencies", start))
            if not (measured or any(t.marks.all(m) for t in topic.requests for m in _MEASURES)):
                return finding._replace(grade="near", reason=_UNSURE)
    return finding


def _decimals(text: Answer, at: int) -> str:
    """Return the digits after the point of the number that starts here, unless all are zeros."""
    digits = text.word(at + 2)
    pointed = text.word(at + 1) == "." and text.joined(at + 1) and text.joined(at + 2)
    return digits if pointed and is_digits(digits) and digits.strip("0") else ""
