"""Finding the typed values of an answer, before any is tied to a fact."""

from collections.abc import Iterator, Sequence
from typing import Any

from answerprobe.questions.scorers.rules.attribution.fit import Target
from answerprobe.values.facts import Kind
from answerprobe.values.kinds import KINDS
from answerprobe.values.kinds.base import Mention
from answerprobe.values.text.answer import Answer

Values = dict[Kind, list[Mention[Any]]]


def find_values(answer: Answer, targets: Sequence[Target]) -> Values:
    """Return the values by kind, in the answer's order.

    A registered value helps to recognize its like: a street's name, or a short phone number.
    """
    found: Values = {}
    for name, kind in KINDS.items():
        if kind.find is None:
            continue
        own = [target for target in targets if target.fact.kind == name]
        mentions = list(kind.find(answer, [v for target in own for v in target.reference.values]))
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
            found[name] = sorted(mentions, key=lambda mention: mention.start)
    return found


def _as_numbers(answer: Answer, found: Values, facts: list[Target]) -> Iterator[Mention[Any]]:
    """A fact may be the bare number of a price or a measure, as `distance in km` is."""
    question = answer.question
    named = (
        {mark.value for mark in question.marks.all("units")}
        if any(t.asked for t in facts)
        else set()
    )
    named = named.union(*(target.label.units for target in facts))
    counts = bool(question.asks("count")) or not any(target.alone for target in facts)
    priced = bool(question.marks.all("currencies")) or question.is_about("money", 0, len(question))
    kinds: tuple[Kind, ...] = ("money", "quantity")
    for kind in kinds:
        for mention in found.get(kind, ()):
            first = mention.readings[0]
            asked = priced if kind == "money" else first.unit in named
            # `How many rooms?` is not answered in metres, nor `in km` in miles.
            open_ended = not counts and (
                kind == "money" or first.unit == "%" or not named - {"year"}
            )
            if (asked or open_ended) and not (kind == "money" and mention.faint):
                readings = tuple(reading.amount for reading in mention.readings)
                yield Mention(mention.start, mention.end, readings, faint=True)


def raised_in(question: Answer, targets: Sequence[Target]) -> Values:
    """Return the values in the question, which an answer may repeat without claiming them."""
    marked = any(map(question.marks.all, ("free", "days")))
    if question.numerals or marked or "." in question.words[:-1]:
        return find_values(question.fresh(), targets)
    return {}
