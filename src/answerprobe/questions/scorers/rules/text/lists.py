"""Facts of kind list: every item must be there, and no other beside them."""

from collections.abc import Iterator

from answerprobe.questions.scorers.rules.comparison import LESS_THAN_ASKED
from answerprobe.questions.scorers.rules.text.search import find, values_of
from answerprobe.questions.scorers.rules.text.statements import Statements
from answerprobe.questions.scorers.rules.text.terms import Decision
from answerprobe.values.facts import Fact
from answerprobe.values.kinds import items
from answerprobe.values.text.layout import Span
from answerprobe.values.text.tokens import tokens_per_word

_LONGEST_ITEM = 3
_MOST_BULLETS = 40


def decide_list(said: Statements, fact: Fact) -> Decision | None:
    """Return the best verdict by the list and by each accepted one, if an item of any is given."""
    typed = (fact.value, *fact.accept) if fact.value else ()
    decisions = filter(None, (_decide(said, fact, items.parse(listed)) for listed in typed))
    order = ("correct", "unverifiable", "incorrect")
    return min(decisions, key=lambda decision: order.index(decision.verdict), default=None)


def _decide(said: Statements, fact: Fact, listed: tuple[str, ...]) -> Decision | None:
    text, topic = said.text, said.topic
    given: dict[str, list[Span]] = {}
    alike: set[int] = set()
    for item in listed:
        values = values_of(fact.model_copy(update={"value": item, "accept": ()}), text.language)
        for start, end, grade, _ in find(said.answer, values, topic):
            alike.update(range(start, end) if grade != "other" else ())
            about = topic.asked or topic.is_labelled(text.layout.sentence(start))
            if grade == "same" and about and said.stance_on(start, end) == "stated":
                given.setdefault(item, []).append(Span(start, end))
    if not given:
        return None
    firsts = sorted(spans[0] for spans in given.values())
    whole, complete = (
        Span(firsts[0].start, max(end for _, end in firsts)),
        len(given) == len(listed),
    )
    named = all(text.capitalized(start) for start, _ in firsts)
    for start, end in _further_items(said, firsts):
        if alike.isdisjoint(range(start, end)) and said.is_given(start, end):
            if text.language.covered and (text.capitalized(start) if named else complete):
                return Decision(start, end, "incorrect", "it has an item that is not on the list")
            if not named or text.capitalized(start):
                return Decision(start, end, "unverifiable", "it may be an item in other words")
    if complete:
        return Decision(*whole, "correct", "it gives every item of the list")
    if alike - {at for spans in given.values() for span in spans for at in range(*span)}:
        return Decision(*whole, "unverifiable", "an item is denied, or given only in part")
    return Decision(*whole, *LESS_THAN_ASKED)


def _further_items(said: Statements, found: list[Span]) -> Iterator[Span]:
    """Yield the few words that commas, `and` or bullets put on a level with the found items."""
    text, layout = said.text, said.text.layout
    for index in dict.fromkeys(layout.index(span.start) for span in found):
        sentence = layout.sentences[index]
        runs = _runs(said, sentence.start, sentence.end)
        own = [
            n for n, run in enumerate(runs) if any(run.start < e and s < run.end for s, e in found)
        ]
        for step in (1, -1) if own else ():
            n = own[0]
            while 0 <= n + step < len(runs):
                one, other = sorted((runs[n], runs[n + step]))
                n += step
                if not said.is_link(one.end, other.start):
                    break
                if _is_item(said, runs[n]):
                    yield runs[n]
        if sentence.listed and own[:1] == [0]:
            for other_item in layout.sentences[
                max(0, index - _MOST_BULLETS) : index + _MOST_BULLETS
            ]:
                level = other_item.listed and other_item.headings == sentence.headings
                if (
                    level
                    and not text.word(other_item.start - 1).endswith((".", "!"))
                    or level
                    and other_item.start - 2 in layout.list_numbers
                ):
                    yield from (
                        run for run in _runs(said, *other_item[:2])[:1] if _is_item(said, run)
                    )


def _runs(said: Statements, start: int, end: int) -> list[Span]:
    """Return the runs of new words, apart from remarks in brackets."""
    text = said.text
    runs = said.new_runs(start, end)
    return [run for run in runs if text.word(text.layout.clause(*run).start - 1) != "("]


def _is_item(said: Statements, run: Span) -> bool:
    """An item is short, and ends its clause or leads to the next: `and guides are free` is none."""
    text = said.text
    ends = not text.word(run.end).isalnum() or text.marks.past_any(("and", "or"), run.end) > run.end
    dense = tokens_per_word(text.words[run.start])
    short = run.end - run.start <= _LONGEST_ITEM * dense
    return (
        short
        and text.word(run.end) != ":"
        and (
            ends
            or dense > 1
            or text.capitalized(run.start)
            and not text.marks.at("copulas", run.end)
        )
    )
