"""Facts that are answered by yes or no."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from answerprobe.values.facts import Fact
from answerprobe.values.kinds import status
from answerprobe.values.kinds.base import DIFFERENT, SAME, Judgment, Kind, Mention, MisfitError
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.labels import Label, members_of, read_label
from answerprobe.values.text.language import listed_in
from answerprobe.values.text.language_files import covered_codes
from answerprobe.values.text.layout import Span
from answerprobe.values.text.lexicon import Mark
from answerprobe.values.text.replies import finds_nothing, is_negative, opening_reply
from answerprobe.values.text.tokens import split

_GROUP = "amenity"
_UNSAID = ("whether_after", "not_found", "past", "elsewhere", "refusal", "unable", "silent")
_DENIAL_REACH = 5
_MOST_WORDS = 0.6
_ECHO_WORDS = frozenset((
    "allowed", "forbidden", "required", "negation", "yes", "no", "plain_words", "preambles",
    "hedges",
))  # fmt: skip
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
    if label.status:
        for one in status.find_for(answer, fact, asked, concerns):
            values = (_as_yes_or_no(reading, label.status) for reading in one.readings)
            yield Mention(one.start, one.end, tuple(dict.fromkeys(chain(*values))))
        return
    question = answer.question
    own, raised = _amenities(label), members_of(_GROUP, *question.marks.all("topics"))
    amenities = own or (raised if asked else set())
    places = _places(answer, label, amenities)
    affirmed = None
    if asked and not (own and raised and not own & raised) and not opening_reply(answer):
        # The question's words stand for the label's, unless they name another thing.
        repeated = _restatement(answer, fact)
        plain = not (is_negative(question) or question.marks.all("forbidden"))
        affirmed = repeated[0] if plain and _affirms(answer, fact, repeated) else None
        found = _echo(answer), affirmed, *([] if places else repeated[:1])
        places.update(at for at in found if at is not None)
    said = _statements(answer, label, places, affirmed)
    statements = [one for one in said if concerns(one.clause)]
    implied = [one for one in _implied(answer, label, amenities) if concerns(one.clause)]
    settled = {one.clause for one in implied if "dogs" in amenities}
    statements = [one for one in statements if one.clause not in settled] or implied
    whole = [one for one in statements if not one.partly]
    reply = opening_reply(answer) if asked else None
    # The opening word answers the question, which may be the label turned round.
    direct = not is_negative(question) and not (own and raised and not own & raised)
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


def _as_yes_or_no(said: status.Status, label: str) -> tuple[bool, ...]:
    """A pause is neither a plain yes nor a plain no to `still open`."""
    if label == "paused":
        return (True, False) if said == "not open" else (said == "temporarily closed",)
    return (
        (True, False) if said == "temporarily closed" else ((said == "open") == (label == "open"),)
    )


def _is_next(answer: Answer, at: int, said: _Said) -> bool:
    same_sentence = answer.layout.index(at) == answer.layout.index(said.clause.start)
    return same_sentence and at <= said.clause.end


def _amenities(label: Label) -> set[str]:
    return {member for group, member in label.topics if group == _GROUP}


def _implied(answer: Answer, label: Label, amenities: set[str]) -> Iterator[_Said]:
    """`Walk-ins are welcome` says that no booking is required, and `cash only` no cards."""
    marks = answer.marks
    if "dogs" in amenities and not label.negative:
        for mark in marks.all("topics"):
            clause = _stretch(answer, mark.start)
            limited = marks.within("only", *clause) and not marks.within("negation", *clause)
            if limited and (_GROUP, "assistance_dogs") in mark.value:
                yield _Said(clause, False, False)
    booking = label.required and "reservations" in amenities
    if not booking and ("cards" not in amenities or label.negative):
        return
    for mark in marks.all("unbooked" if booking else "cash_only"):
        clause = _stretch(answer, mark.start)
        others = {
            tag
            for tag in (*_UNSAID, "whether", "negation", "forbidden", "partly", "required")
            for one in marks.within(tag, *clause)
            if not mark.start <= one.start < mark.end
        }
        if answer.word(clause.end - 1) == "?":
            continue
        if not others:
            yield _Said(clause, False, False)
        elif booking and others <= {"negation", "forbidden"}:
            yield _Said(clause, True, False)


def _restatement(answer: Answer, fact: Fact) -> list[int]:
    """Return where an opening clause repeats most of the question, which a label need not do."""
    question, name = answer.question, set(split(fact.subject))
    words = {
        question.words[at]
        for at in range(len(question))
        if question.is_content(at) and question.marks.past_any(_ECHO_WORDS, at) == at
    } - name
    places = sorted((at, word) for word in words for at in answer.places_of(word)[:1])
    if not places or answer.layout.index(places[0][0]) > 1:
        return []
    end = answer.layout.sentence(places[0][0]).end
    repeated = [at for at, _ in places if at < end]
    # Of `bring a picnic` the last word is enough.
    last = next((word for word in reversed(question.words) if word in words), None)
    thing = len(words) == 2 and places[0][1] == last and not answer.language.verb_last
    clause = answer.layout.clause(repeated[-1], repeated[-1] + 1)
    enough = thing or len(repeated) >= _MOST_WORDS * len(words)
    return [at for at in repeated if at >= clause.start] if enough else []


def _affirms(answer: Answer, fact: Fact, repeated: list[int]) -> bool:
    """Whether the question comes back as a statement, with no word for yes: `It is a charity.`"""
    if not repeated:
        return False
    start = answer.layout.clause(repeated[0], repeated[0] + 1).start
    own = {*split(fact.subject), *split(fact.label)}
    new = [
        at
        for at in range(start, repeated[-1])
        if answer.is_content(at)
        and answer.marks.past_any(_ECHO_WORDS, at) == at
        and not (answer.words[at] in own or answer.question.places_of(answer.words[at]))
    ]
    about_it = answer.marks.at("it", start) or not own.isdisjoint(answer.words[start : repeated[0]])
    # A longer question has room for its verb to change: win, won.
    return len(new) <= (len(repeated) > 1) and bool(about_it or len(repeated) > 1)


def _echo(answer: Answer) -> int | None:
    """Return where the answer replies with the question's own verb, as in `Tem, sim`."""
    marks = answer.marks
    start = next((at for at, word in enumerate(answer.words[:8]) if word.isalnum()), None)
    if start is None or finds_nothing(answer):
        return None
    if marks.at("preambles", start):
        start = marks.past("preambles", start)
        start += not answer.word(start).isalnum()
    return start if _adds_nothing(answer, start) else None


def _adds_nothing(answer: Answer, at: int) -> bool:
    """Whether the clause from here holds only words for yes and no, and the question's."""
    if at >= len(answer):
        return False
    end = answer.layout.clause(at, at + 1).end
    while at < end:
        known = answer.marks.past_any(_ECHO_WORDS, at)
        new = answer.is_content(at) and not answer.question.places_of(answer.words[at])
        if known == at and new:
            return False
        at = max(known, at + 1)
    return True


def _denies_ban(answer: Answer, denial: Mark, ban: Mark) -> bool:
    """`Not prohibited` is a yes, but `no car park so parking is impossible` says no twice."""
    first, second = (ban, denial) if answer.language.verb_last else (denial, ban)
    if not 0 <= second.start - first.end <= _DENIAL_REACH:
        return False
    return not answer.marks.within("allowed", first.end, second.start)


def _places(answer: Answer, label: Label, amenities: set[str]) -> set[int]:
    """Return where the answer names the thing."""
    marks = answer.marks
    places = {at for at, _ in label.cues_in(answer)}
    wanted = {(_GROUP, member) for member in amenities}
    places.update(mark.start for mark in marks.all("topics") if mark.value & wanted)
    if not amenities:
        places.update(label.whole_in(answer))
    return places


def _statements(
    answer: Answer, label: Label, places: set[int], affirmed: int | None
) -> Iterator[_Said]:
    marks, layout = answer.marks, answer.layout
    # In `it is not required, but it is possible` the second clause is about the same thing.
    for turn in marks.all("but"):
        before = range(layout.sentence(turn.start).start, turn.start)
        if not places.isdisjoint(before) and (
            marks.at("it", turn.end) or _adds_nothing(answer, turn.end)
        ):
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
        if marks.at("whether_opening", sentence.start) and whole.start == sentence.start:
            continue
        if supposed or any(marks.within(tag, *whole) for tag in _UNSAID):
            continue
        if marks.within("no_obstacle", *clause):
            continue
        if marks.within("was", *clause) and marks.within("ended", *clause):
            continue  # `Cards were accepted until 2022.`
        if (filled_in := _filled_in(answer, at)) is not None:
            yield _Said(whole, filled_in != label.negative, False)
            continue
        denied, forbidden = (marks.within(tag, *clause) for tag in ("negation", "forbidden"))
        required = bool(marks.within("required", *clause))
        # What is not required may still be allowed, and what is allowed need not be required.
        banned = any(not marks.within("required", ban.start, ban.end) for ban in forbidden)
        waived = denied or (forbidden and not banned)
        if required != label.required and (label.required or waived):
            continue
        if (
            denied
            or forbidden
            or required
            or marks.within("allowed", *clause)
            or affirmed in range(*clause)
        ):
            twice = any(_denies_ban(answer, one, ban) for one in denied for ban in forbidden)
            value = twice or not (denied or forbidden)
            limits = marks.within("partly", *clause)
            partly = any(not marks.at("required", limit.start) for limit in limits)
            yield _Said(clause, value != label.negative, partly)


def _filled_in(answer: Answer, at: int) -> bool | None:
    """Read `Wheelchair access: no`, and a table's row that says the same."""
    end = answer.layout.clause(at, at + 1).end
    for after in range(at, min(end, at + _DENIAL_REACH) + 1):
        for tag in ("yes", "no") if answer.word(after) in (":", "|") else ():
            mark = answer.marks.at(tag, after + 1)
            if mark and not answer.word(mark.end).isalnum():
                return tag == "yes"
    return None


def _stretch(answer: Answer, at: int) -> Span:
    """Return the clause, cut at an `and`, a `so` or a colon that has a statement on both sides."""
    start, end = answer.layout.clause(at, at + 1)
    tags = ("allowed", "forbidden", "negation", "required")
    joiners = [Span(*m[:2]) for tag in ("and", "so") for m in answer.marks.within(tag, start, end)]
    joiners += [Span(one, one + 1) for one in range(start, end) if answer.words[one] == ":"]
    for joiner in sorted(joiners):
        sides = ((start, joiner.start), (joiner.end, end))
        explains = answer.words[joiner.start] == ":" and joiner.start < at
        if explains and not answer.language.verb_last and answer.marks.within("copulas", *sides[1]):
            start = joiner.end  # `No worries there: the building is ...`
            continue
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


def compare(stated: bool, registered: bool, _: None) -> Judgment:
    return SAME if stated == registered else DIFFERENT


KIND = Kind(
    parse=parse,
    spell=lambda value: "yes" if value else "no",
    find_for=find_for,
    compare=compare,
)
