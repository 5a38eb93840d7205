"""The right value in a list of guesses, or beside the value that the answer really gives."""

from answerprobe.claims.reading.layout import Span
from answerprobe.claims.text.rivals import Rival, Statements
from answerprobe.claims.text.terms import Wording

_LONGEST_ITEM = 8


def among_candidates(
    answer: Wording, start: int, end: int, right: set[int], statements: Statements
) -> Span | None:
    """Return the list, if the value is one of several between which the answer does not choose."""
    text = answer.text
    marks, sentence = text.marks, text.layout.sentence(start)
    if sentence.listed:
        return _listed(answer, start, right, statements)
    if not any(marks.within(tag, sentence.start, sentence.end) for tag in ("or", "choices")):
        return None
    items = [Span(*span) for span in statements.names_in(sentence.start, sentence.end)]
    named = any(item.start < end and start < item.end for item in items)
    if not named:
        items = _words(statements, sentence.start, sentence.end)
    chain = _chain(answer, items, start, end)
    wrong = [item for item in chain if right.isdisjoint(range(*item))]
    if not wrong:
        return None
    whole = Span(chain[0].start, chain[-1].end)
    either = marks.within("or", *whole)
    unsure = marks.within("choices", sentence.start, sentence.end)
    reach = _LONGEST_ITEM // 2
    first, last = max(sentence.start, whole.start - reach), min(sentence.end, whole.end + reach)
    hedged = unsure or marks.within("hedges", first, last)
    # `Mumbai, or Bombay` and `a pram or buggy` give one thing two names.
    renames = len(chain) == 2 and (not named or text.word(chain[0].end) == ",")
    if (either and (hedged or (named and not renames))) or (unsure and len(wrong) > 1):
        return whole
    return None


def _words(statements: Statements, start: int, end: int) -> list[Span]:
    runs: list[Span] = []
    for at in filter(statements.is_new, range(start, end)):
        if runs and runs[-1].end == at:
            runs[-1] = Span(runs[-1].start, at + 1)
        else:
            runs.append(Span(at, at + 1))
    return runs


def _chain(answer: Wording, items: list[Span], start: int, end: int) -> list[Span]:
    """Return the items that commas and conjunctions join to the one at `start:end`."""
    text = answer.text
    chain: list[Span] = []
    for item in items:
        gap = range(chain[-1].end, item.start) if chain else range(0)
        links = [
            at
            for at in gap
            if text.words[at] in ",、/" or text.marks.at("or", at) or text.marks.at("and", at)
        ]
        idle = all(
            at in links or at in answer.light or not text.is_content(at) or _is_hedge(answer, at)
            for at in gap
        )
        if chain and not (links and idle and len(gap) <= _LONGEST_ITEM):
            if chain[-1].end > start:
                break
            chain = []
        chain.append(item)
    return chain if chain and chain[0].start < end and chain[-1].end > start else []


def _is_hedge(answer: Wording, at: int) -> bool:
    marks = answer.text.marks
    tags = ("hedges", "or", "particles")
    return any(mark.end > at for tag in tags for mark in marks.within(tag, at - 2, at + 1))


def _listed(answer: Wording, at: int, right: set[int], statements: Statements) -> Span | None:
    text = answer.text
    sentence = text.layout.sentence(at)
    if not any(
        text.marks.within(tag, *h) for h in sentence.headings[:1] for tag in ("choices", "hedges")
    ):
        return None
    index = text.layout.index(at)
    nearby = text.layout.sentences[max(0, index - _LONGEST_ITEM) : index + _LONGEST_ITEM]
    items = [item for item in nearby if item.listed and item.block == sentence.block]
    if any(right.isdisjoint(range(item.start, item.end)) for item in items):
        return Span(items[0].start, items[-1].end)
    return None


def displaced_by(
    answer: Wording, start: int, end: int, right: set[int], statements: Statements
) -> Rival | None:
    """Return the name that the answer gives as the value, if the right one is only an aside."""
    text = answer.text
    rival = next((rival for rival in statements.names() if rival.firm), None)
    if rival is None or not right.isdisjoint(range(*text.layout.clause(rival.start, rival.end))):
        return None
    restated = statements.restates(rival.start, rival.end)
    if statements.repeats(start, end):
        return rival._replace(firm=restated)
    sentence, clause = text.layout.sentence(rival.start), text.layout.clause(start, end)
    lead = statements.lead(start)
    # `X, also known as Y` and `X (Y)` say more about the same thing.
    renamed = text.marks.ending("copulas", lead) or text.word(lead - 1) == "("
    if statements.is_tied(start, end) or (renamed and sentence.start <= start < sentence.end):
        return None
    if not (restated or statements.is_labelled(sentence)):
        return None
    # Only a statement of its own shows that the right name is held to be something else.
    opens = not any(text.is_content(at) for at in range(clause.start, lead))
    apart = lead == clause.start or (opens and not sentence.start <= start < sentence.end)
    return rival._replace(firm=statements.is_labelled(sentence) or (apart and end < clause.end - 1))
