"""Finding the typed values of an answer, before any is tied to a fact."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from answerprobe.questions.scorers.rules.attribution.fit import Target
from answerprobe.values.facts import Kind
from answerprobe.values.kinds import KINDS
from answerprobe.values.kinds.base import Mention
from answerprobe.values.text.answer import Answer, read_short
from answerprobe.values.text.units import UNITS

Values = dict[Kind, list[Mention[Any]]]


def find_values(answer: Answer, targets: Mapping[Kind, Sequence[Target]]) -> Values:
    """Return the values by kind, in the answer's order.

    A registered value helps to recognize its like: a street's name, or a short phone number.
    """
    found: Values = {}
    for name, kind in KINDS.items():
        if kind.find is None:
            continue
        own = targets.get(name, ())
        registered = [value for target in own for value in target.reference.values] if own else ()
        mentions = list(kind.find(answer, registered))
        for mention in mentions:
            if not mention.shared:
                answer.take(mention.start, mention.end)
        if name == "number" and own:
            measured = list(_as_numbers(answer, found, own))
            starts = {mention.start for mention in measured}
            mentions = measured + [mention for mention in mentions if mention.start not in starts]
        elif name == "number":
            mentions = [one for one in mentions if answer.marks.at("topics", one.end)]
        if mentions:
            found[name] = sorted(mentions, key=attrgetter("start"))
    return found


def _as_numbers(answer: Answer, found: Values, facts: Sequence[Target]) -> Iterator[Mention[Any]]:
    """A fact may be the bare number of a price or a measure, as `distance in km` is."""
    question = answer.question
    named = {unit for target in facts for unit in target.label.units}
    if any(target.asked for target in facts):
        named.update(mark.value for mark in question.marks.all("units"))
    # `How many rooms?` is not answered in metres, nor `in km` in miles.
    open_ended = any(target.alone for target in facts) and not question.asks("count")
    open_ended = open_ended and all(UNITS[unit].dimension == "duration" for unit in named)
    labels = (read_short(target.fact.label, answer.language) for target in facts if target.asked)
    priced = any(text.marks.all("currencies") for text in (question, *labels))
    priced = priced or question.is_about("money", 0, len(question))
    prices = [one for one in found.get("money", ()) if (priced or open_ended) and not one.faint]
    measures = [m for m in found.get("quantity", ()) if open_ended or m.readings[0].unit in named]
    for mention in (*prices, *measures):
        readings = tuple(reading.amount for reading in mention.readings)
        yield Mention(mention.start, mention.end, readings, faint=True)


def raised_in(question: Answer, targets: Mapping[Kind, Sequence[Target]]) -> Values:
    """Return the values in the question, which an answer may repeat without claiming them."""
    marked = any(map(question.marks.all, ("free", "days")))
    if question.numerals or marked or "." in question.words[:-1]:
        return find_values(question.fresh(), targets)
    return {}
