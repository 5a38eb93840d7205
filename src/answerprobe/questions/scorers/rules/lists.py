"""Facts of kind list: every item must be there, and no other beside them."""

from collections.abc import Iterator
from itertools import pairwise

from answerprobe.questions.scorers.rules.comparison import LESS_THAN_ASKED
from answerprobe.questions.scorers.rules.text.search import find, values_of
from answerprobe.questions.scorers.rules.text.statements import Statements
from answerprobe.questions.scorers.rules.text.terms import Decision
from answerprobe.values.kinds import items
from answerprobe.values.text.layout import Span
from answerprobe.values.text.tokens import is_dense, tokens_per_word

_LONGEST_ITEM = 3
_MOST_BULLETS = 40
_BEST_FIRST = ("correct", "unverifiable", "incorrect")


def decide_list(said: Statements) -> Decision | None:
    """Return the best verdict by the list and by each accepted one, if an item of any is given."""
    fact = said.topic.fact
    typed = (fact.value, *fact.accept) if fact.kind == "list" and fact.value else ()
    decisions = filter(None, (_decide(said, items.parse(listed)) for listed in typed))
    return min(decisions, key=lambda decision: _BEST_FIRST.index(decision.verdict), default=None)


def _decide(said: Statements, listed: tuple[str, ...]) -> Decision | None:
    text, topic = said.text, said.topic
    given: dict[str, Span] = {}
    doubted: set[str] = set()
    known: set[int] = set()
    for item in listed:
        values = values_of(
            topic.fact.model_copy(update={"value": item, "accept": ()}), text.language
        )
        for start, end, grade, _ in find(said.answer, values, topic):
            if grade != "other" and (topic.asked or topic.is_labelled(text.layout.sentence(start))):
                known.update(range(start, end))
                doubted.add(item)
                if grade == "same" and said.stance_on(start, end) == "stated":
                    given.setdefault(item, Span(start, end))
    if not given:
        return None
    found, complete = sorted(given.values()), len(given) == len(listed)
    named = all(text.capitalized(start) for start, _ in found)
    for start, end in _further_items(said, found):
        if known.isdisjoint(range(start, end)) and (text.capitalized(start) or not named):
            # An everyday word may be another word for an item that is missing.
            if text.language.covered and (named or complete):
                return Decision(start, end, "incorrect", "it has an item that is not on the list")
            return Decision(start, end, "unverifiable", "it may be an item in other words")
    whole = found[0].start, max(end for _, end in found)
    if complete:
        return Decision(*whole, "correct", "it gives every item of the list")
    if doubted - given.keys() or not text.language.covered:
        return Decision(*whole, "unverifiable", "an item is denied, or cannot be made out")
    return Decision(*whole, *LESS_THAN_ASKED)


def _further_items(said: Statements, found: list[Span]) -> Iterator[Span]:
    """Yield the few words that commas, `and` or bullets put on a level with the found items."""
    layout = said.text.layout
    for index in dict.fromkeys(layout.index(span.start) for span in found):
        runs = _runs(said, *layout.sentences[index][:2])
        own = [run for run in runs if any(run.start < end and at < run.end for at, end in found)]
        peers = [run for chain in _chains(said, runs) if set(chain) & set(own) for run in chain]
        if own and own[0] == runs[0]:
            peers += _other_bullets(said, index)
        yield from (run for run in peers if _is_item(said, run) and said.is_given(*run))


def _runs(said: Statements, start: int, end: int) -> list[Span]:
    return [run for run in said.new_runs(start, end) if not said.text.is_bracketed(*run)]


def _chains(said: Statements, runs: list[Span]) -> list[list[Span]]:
    chains = [runs[:1]]
    for one, other in pairwise(runs):
        if not said.is_link(one.end, other.start):
            chains.append([])
        chains[-1].append(other)
    return chains


def _other_bullets(said: Statements, index: int) -> Iterator[Span]:
    """Yield the first words of each item in the list that a sentence belongs to."""
    text, sentences = said.text, said.text.layout.sentences
    own = sentences[index]
    for at in range(max(0, index - _MOST_BULLETS), min(len(sentences), index + _MOST_BULLETS)):
        item = sentences[at]
        opens_line = not at or "\n" in text.words[sentences[at - 1].end : item.start]
        if own.listed and opens_line and (item.block, item.headings) == (own.block, own.headings):
            yield from _runs(said, item.start, item.end)[:1]


def _is_item(said: Statements, run: Span) -> bool:
    """An item is short, and is no label or subject: `Price:`, `and the staff are glad to help`."""
    text, word = said.text, said.text.words[run.start]
    if run.end - run.start > _LONGEST_ITEM * tokens_per_word(word) or text.word(run.end) == ":":
        return False
    ends = not text.word(run.end).isalnum() or text.marks.past_any(("and", "or"), run.end) > run.end
    name = text.capitalized(run.start) and not text.marks.at("equals", run.end)
    return ends or name or is_dense(word)
