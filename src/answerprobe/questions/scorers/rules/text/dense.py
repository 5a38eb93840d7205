"""Values in Chinese, Japanese and Korean, where neither spaces nor capitals mark a name."""

from answerprobe.questions.scorers.rules.text.terms import MOST_HITS, Finding, Term, Wording
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.questions.scorers.rules.text.values import Value
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import is_dense, is_hangul, is_hiragana

NAME_DOTS = frozenset("・·•=")
_NEARBY = 16
_SHORTEST_NAME = 2
_LONGEST_VALUE = 64

Piece = tuple[Term, ...]


def script(word: str) -> str:
    if not is_dense(word):
        return ""
    if is_hangul(word):
        return "hangul"
    if is_hiragana(word):
        return "hiragana"
    return "katakana" if "\u30a1" <= word <= "\u30ff" else "han"


def find_dense(answer: Wording, value: Value, topic: Topic) -> list[Finding]:
    """Find the value's pieces close together, in any order."""
    pieces = _pieces(value)
    hits = [_hits(answer, piece) for piece in pieces]
    findings = []
    for n, anchors in enumerate(hits):
        for anchor in anchors:
            near = [[h for h in found if abs(h[0] - anchor[0]) <= _NEARBY] for found in hits]
            if any(near[:n]):
                continue
            held = [anchor, *(found[0] for found in near[n + 1 :] if found)]
            span = min(start for start, _ in held), max(end for _, end in held)
            if len(held) == len(pieces):
                findings.append(_judge_whole(answer, value, *span, topic))
            elif not all(map(topic.is_known, range(*span))):
                findings += filter(None, [_judge_part(answer, value, *span, last=bool(near[-1]))])
    return findings


def _pieces(value: Value) -> list[Piece]:
    """Split at spaces, signs and numbers, and drop titles and generic nouns at either end."""
    text = value.text
    terms = Wording(text).terms(0, len(text), common=True)[:_LONGEST_VALUE]
    while len(terms) > _SHORTEST_NAME and terms[-1].light:
        terms.pop()
    if len(terms) > _SHORTEST_NAME and terms[0].light and not is_dense(terms[0].key):
        del terms[0]  # JR
    pieces: list[Piece] = []
    for term in terms:
        start = term.start
        goes_on = pieces and pieces[-1][-1].end == start and text.joined(start)
        if goes_on and is_dense(text.words[start - 1]) and is_dense(text.words[start]):
            pieces[-1] += (term,)
        else:
            pieces.append((term,))
    return pieces


def _hits(answer: Wording, piece: Piece) -> list[tuple[int, int]]:
    if not is_dense(piece[0].key[0]) or (len(piece) == 1 and piece[0].number is not None):
        return [(hit.start, hit.end) for hit in answer.hits(piece[0])]
    text, wanted = answer.text, "".join(term.key for term in piece)
    found = []
    for start in text.positions.get(wanted[0], ())[: 8 * MOST_HITS]:
        at, rest = start, wanted
        while rest and (text.word(at) == rest[0] or text.word(at) in NAME_DOTS):
            rest = rest.removeprefix(text.words[at])
            at += 1
        # A long vowel at the end of a foreign word is written or left out at will.
        if rest in ("", "ー"):
            found.append((start, at + (text.word(at) == "ー")))
    return found[:MOST_HITS]


def _judge_whole(answer: Wording, value: Value, start: int, end: int, topic: Topic) -> Finding:
    text, marks = answer.text, answer.text.marks
    before, after = marks.ending("qualifiers", start), marks.at("qualifiers", end)
    if before and text.joined(start) and not topic.is_known(before.start):
        return Finding(before.start, _past_sort(text, end), "other", "it is a longer name")
    if after and text.joined(end) and marks.at("sorts", after.end):
        return Finding(start, _past_sort(text, after.end), "other", "it is a longer name")
    whole = start, _past_sort(text, end)
    sorted_as = value.text.marks.ending("sorts", len(value.text))
    if sorted_as and whole[1] > end and text.words[whole[1] - 1] != value.text.words[-1]:
        return Finding(*whole, "near", "it has the name, but for another sort of place")
    first, last = start, end
    while first > start - _NEARBY and _runs_on(answer, first - 1, first, topic):
        first -= 1
    while last < end + _NEARBY and _runs_on(answer, last, last - 1, topic):
        last += 1
    if (first, last) != (start, end) and _marks_word_ends(text):
        # Two or three characters are often part of another name; more seldom are.
        short = end - start <= _SHORTEST_NAME + 1 or script(text.words[start]) == "katakana"
        if short:
            return Finding(first, _past_sort(text, last), "near", "it is part of a longer word")
    return Finding(*whole, "same", "it is the registered value")


def _past_sort(text: Answer, at: int) -> int:
    return text.marks.past("sorts", at) if text.joined(at) else at


def _marks_word_ends(text: Answer) -> bool:
    """Whether a change of script or a space ends a word here, as it does not in Chinese."""
    opening = text.words[:_LONGEST_VALUE]
    return any(script(word) in ("hiragana", "katakana", "hangul") for word in opening)


def _runs_on(answer: Wording, at: int, inside: int, topic: Topic) -> bool:
    """Whether the token beside a match belongs to the same word."""
    text = answer.text
    word = text.word(at)
    if not is_dense(word) or script(word) != script(text.words[inside]) or is_hiragana(word):
        return False
    if not text.joined(max(at, inside)) or at in answer.light or topic.is_known(at):
        return False
    return not (at > inside and (text.marks.at("particles", at) or text.marks.at("copulas", at)))


def _judge_part(
    answer: Wording, value: Value, start: int, end: int, *, last: bool
) -> Finding | None:
    text = answer.text
    if not NAME_DOTS.isdisjoint(value.text.words):
        if text.word(start - 1) in NAME_DOTS or text.word(end) in NAME_DOTS:
            return Finding(start, end, "near", "it has a part of the name")
        longer = any(script(text.word(at)) == "katakana" for at in (start - 1, end))
        if last and not longer:
            return Finding(start, end, "same", "it is the name, shortened")
    return None
