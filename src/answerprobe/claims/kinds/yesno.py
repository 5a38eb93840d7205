"""Facts that are answered by yes or no."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from answerprobe.claims.kinds.base import DIFFERENT, SAME, Kind, Mention, MisfitError, Ruling
from answerprobe.claims.reading.answer import Answer
from answerprobe.claims.reading.labels import Label, read_label
from answerprobe.claims.reading.language import covered_codes, listed_in
from answerprobe.claims.reading.layout import Span
from answerprobe.claims.reading.replies import finds_nothing, opening_reply
from answerprobe.claims.reading.tokens import split
from answerprobe.records.facts import Fact

_GROUP = "amenity"
_UNSAID = ("whether_after", "not_found", "past", "elsewhere")
_TYPED = {"yes": True, "true": True, "y": True, "no": False, "false": False, "n": False}


class _Said(NamedTuple):
    clause: Span
    value: bool
    partly: bool


def find_for(
    answer: Answer, fact: Fact, asked: bool, concerns: Callable[[Span], bool]
) -> Iterator[Mention[bool]]:
    """Find what the answer says of one fact. It has both readings if it says `in part`."""
    label = read_label(fact, answer.language)
    question = answer.question
    own, raised = _amenities(label), _amenities_in(question, 0, len(question))
    said = _statements(answer, label, own or (raised if asked else set()))
    statements = [one for one in said if concerns(one.clause)]
    whole = [one for one in statements if not one.partly]
    reply = opening_reply(answer) if asked else None
    # The opening word answers the question, which may be the label turned round.
    direct = not question.marks.all("negation") and not (own and raised and not own & raised)
    if reply and direct and not (whole and answer.layout.index(reply.start) > 0):
        value = reply.value ^ bool(question.marks.all("forbidden")) ^ label.negative
        agreed = [one for one in whole if one.value == value]
        sure = bool(own & raised) or bool(agreed) or not whole
        if sure:
            end = agreed[0].clause.end if agreed and _is_next(answer, reply.end, agreed[0]) else 0
            yield Mention(reply.start, max(reply.end, end), (value,))
            return
    if whole:
        yield Mention(*whole[0].clause, (whole[0].value,))
    elif statements and asked:
        yield Mention(*statements[0].clause, (True, False))
    elif reply and not finds_nothing(answer):
        yield Mention(reply.start, reply.end, (True, False))


def _is_next(answer: Answer, at: int, said: _Said) -> bool:
    same_sentence = answer.layout.index(at) == answer.layout.index(said.clause.start)
    return same_sentence and at <= said.clause.end


def _amenities(label: Label) -> set[str]:
    return {member for group, member in label.topics if group == _GROUP}


def _amenities_in(answer: Answer, start: int, end: int) -> set[str]:
    marks = answer.marks.within("topics", start, end)
    return {member for mark in marks for group, member in mark.value if group == _GROUP}


def _statements(answer: Answer, label: Label, amenities: set[str]) -> Iterator[_Said]:
    marks, layout = answer.marks, answer.layout
    places = {at for at, _ in label.cues_in(answer)}
    wanted = {(_GROUP, member) for member in amenities}
    places.update(mark.start for mark in marks.all("topics") if mark.value & wanted)
    if not amenities:
        places.update(label.whole_in(answer))
    # In `it is not required, but it is possible` the second clause is about the same thing.
    for turn in marks.all("but"):
        before = range(layout.sentence(turn.start).start, turn.start)
        if marks.at("it", turn.end) and not places.isdisjoint(before):
            places.add(turn.end)
    seen = set()
    for at in sorted(places):
        clause = _stretch(answer, at)
        sentence = layout.sentence(at)
        if clause in seen or answer.word(sentence.end - 1) == "?":
            continue
        seen.add(clause)
        whole = layout.clause(at, at + 1)
        # `Ask about ramps, lifts and toilets` governs the whole list.
        turns = marks.within("but", sentence.start, whole.start)
        opening = turns[-1].end if turns else sentence.start
        supposed = marks.within("whether", whole.start, at) or marks.within("advice", opening, at)
        if supposed or any(marks.within(tag, *whole) for tag in _UNSAID):
            continue
        denied, forbidden = (marks.within(tag, *clause) for tag in ("negation", "forbidden"))
        required = bool(marks.within("required", *clause))
        # What is not required may still be allowed, and what is allowed need not be required.
        if required != label.required and (label.required or denied or forbidden):
            continue
        if denied or forbidden or required or marks.within("allowed", *clause):
            # `Not prohibited` is a yes, but a denial within the word for `prohibited` is none.
            twice = any(d.end <= f.start or f.end <= d.start for d in denied for f in forbidden)
            value = twice or not (denied or forbidden)
            yield _Said(clause, value != label.negative, bool(marks.within("partly", *clause)))


def _stretch(answer: Answer, at: int) -> Span:
    """Return the clause, cut at an `and` that has a statement on both sides."""
    start, end = answer.layout.clause(at, at + 1)
    tags = ("allowed", "forbidden", "negation")
    for joiner in answer.marks.within("and", start, end):
        sides = ((start, joiner.start), (joiner.end, end))
        if all(any(answer.marks.within(tag, *side) for tag in tags) for side in sides):
            if joiner.start > at:
                return Span(start, joiner.start)
            start = joiner.end
    return Span(start, end)


@lru_cache(maxsize=1 << 8)
def parse(typed: str) -> bool:
    word = "".join(split(typed)).rstrip(".")
    if word in _TYPED:
        return _TYPED[word]
    for code in covered_codes():
        for key, phrase in listed_in(code, "replies"):
            if key in ("yes", "no") and "".join(split(phrase)) == word:
                return key == "yes"
    raise MisfitError(f"{typed!r} is neither yes nor no. Write 'yes' or 'no'.")


def compare(stated: bool, registered: bool, _: None) -> Ruling:
    return SAME if stated == registered else DIFFERENT


KIND = Kind(
    parse=parse,
    spell=lambda value: "yes" if value else "no",
    find_for=find_for,
    compare=compare,
)
