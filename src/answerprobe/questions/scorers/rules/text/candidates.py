"""The right value in a list of guesses, or beside the value that the answer really gives."""

from collections.abc import Sequence

from answerprobe.questions.scorers.rules.text import rivals
from answerprobe.questions.scorers.rules.text.rivals import Rival
from answerprobe.questions.scorers.rules.text.slots import Slot
from answerprobe.questions.scorers.rules.text.statements import Statements
from answerprobe.questions.scorers.rules.text.values import Value
from answerprobe.values.text.layout import Span
from answerprobe.values.text.tokens import is_hiragana

_NEAREST_HEDGE = 4
_NEARBY_ITEMS = 8


def among_candidates(said: Statements, slot: Slot, right: set[int]) -> Span | None:
    """Return the list, if the value is one of several between which the answer does not choose."""
    marks, sentence = said.text.marks, Span(slot.sentence.start, slot.sentence.end)
    if slot.sentence.listed and (listed := _bullets(said, slot, right)):
        return listed
    unsure = marks.within("choices", *sentence) or marks.within("disagreement", *sentence)
    several = any(map(said.topic.is_plural, range(sentence.start, slot.start)))
    if not (unsure or several or _offers_choice(said, sentence)):
        return None
    items = list(said.names_in(*sentence))
    named = any(item.start < slot.end and slot.start < item.end for item in items)
    if named and marks.within("disagreement", *sentence):
        others = (item for item in items if not said.may_be_any_word(*item))
        return sentence if any(right.isdisjoint(range(*item)) for item in others) else None
    chain = _chain(said, items if named else said.new_runs(*sentence), slot)
    if not named and not (chain and Slot(said, *chain[0]).follows_copula()):
        return None
    wrong = [item for item in chain if right.isdisjoint(range(*item))]
    if not wrong:
        return None
    whole = Span(chain[0].start, chain[-1].end)
    if not _offers_choice(said, whole):
        return whole if (unsure or (several and named)) and len(wrong) > 1 else None
    first = max(sentence.start, whole.start - _NEAREST_HEDGE)
    hedged = unsure or marks.within("hedges", first, min(sentence.end, whole.end + _NEAREST_HEDGE))
    # `Mumbai, or Bombay`, `called A or B` and `a pram or buggy` give one thing two names.
    called = Slot(said, *chain[0]).follows_naming()
    renames = not named or (len(chain) == 2 and (called or said.text.word(chain[0].end) == ","))
    return whole if hedged or not renames else None


def _offers_choice(said: Statements, span: Span) -> bool:
    text = said.text
    # The `か` of `から` joins no names.
    between = text.marks.within("or_between", *span)
    return bool(text.marks.within("or", *span)) or any(
        not is_hiragana(text.word(mark.end)) for mark in between
    )


def _chain(said: Statements, items: list[Span], slot: Slot) -> list[Span]:
    """Return the items that commas and conjunctions join to the one in the slot."""
    chain: list[Span] = []
    for item in items:
        if chain and not said.is_link(chain[-1].end, item.start, brackets=False):
            if chain[-1].end > slot.start:
                break
            chain = []
        chain.append(item)
    return chain if chain and chain[0].start < slot.end and chain[-1].end > slot.start else []


def _bullets(said: Statements, slot: Slot, right: set[int]) -> Span | None:
    """Return the list that a heading such as `Possible architects` leads."""
    text, sentence = said.text, slot.sentence
    tags = ("choices", "hedges")
    heading = sentence.headings[0] if sentence.headings else Span(0, 0)
    several = any(map(said.topic.is_plural, range(*heading))) and text.capitalized(slot.start)
    if not (several or any(text.marks.within(tag, *heading) for tag in tags)):
        return None
    index = text.layout.index(slot.start)
    nearby = text.layout.sentences[max(0, index - _NEARBY_ITEMS) : index + _NEARBY_ITEMS]
    items = [item for item in nearby if item.listed and item.block == sentence.block]
    if any(right.isdisjoint(range(item.start, item.end)) for item in items):
        return Span(items[0].start, items[-1].end)
    return None


def displaced_by(
    said: Statements, slot: Slot, values: Sequence[Value], right: set[int]
) -> Rival | None:
    """Return what the answer gives as the value, if the right name is only an aside."""
    text, topic = said.text, said.topic
    # In a list of staff, `Sous chef: X` has a label of its own.
    relabelled = slot.sentence.listed and text.word(slot.lead - 1) == ":"
    oblique = slot.is_placed() or (relabelled and not topic.is_labelled(slot.sentence))
    if values[0].shape not in ("name", "dense") or (slot.is_tied() and not oblique):
        return None
    rival = next((one for one in rivals.names(said) if one.firm), None)
    if rival is None or not right.isdisjoint(range(rival.start, rival.end)):
        return None
    other = Slot(said, rival.start, rival.end)
    labelled = topic.is_labelled(other.sentence)
    if other.sentence == slot.sentence:
        # `It is **Y**, on the X line` and `**Y** took over from X`. `Y (X)` is one thing.
        aside = oblique and (other.is_stressed() or (labelled and other.clause == slot.clause))
        return rival._replace(firm=False) if aside else None
    if other.has_ended() or not (labelled or other.restates_question()):
        return None
    # A statement of its own shows that the right name is held to be something else.
    apart = slot.lead == slot.clause.start and bool(said.news(slot.end, slot.clause.end))
    return rival._replace(firm=apart or (labelled and not slot.is_tied()))
