"""Find the measures in a product's label, such as `60W/3A` or `12 Count (Pack of 1)`."""

import re
from collections.abc import Iterator
from contextlib import suppress

from answerprobe.shopping.cart import folded
from answerprobe.shopping.measures import Measure, measure_of, span_of

Span = tuple[Measure, Measure]
LETTER_SIZE = r"(?:\d?x*[sl]|m|(?:x+|extra)?[ -]?(?:small|large)|medium)"

_BETWEEN_PARTS = re.compile(r"[;|()\[\]·•]|[,/](?!\d)|(?<!\d)[,/]")
_ABOUT = re.compile(r"(?i)^(?:about|approx(?:imately|\.)?|ca\.|[~≈])\s*|^[^\d:]+:")
_QUALIFIER = re.compile(r"(?i)\d*[x×]|or|not?|each|per|less|more|\+")
_PACK = re.compile(r"(?i)(?:pack|set|case|box) of ([1-9]\d{0,3})")
_SHARE = re.compile(r"(\d+(?:[.,]\d+)?\s*%)")
_NO_MATERIAL = re.compile(
    r"share|content|material|fabric|fib(?:re|er)|composition|percent(?:age)?|min(?:imum)?|of"
)
_MOST_WORDS = 5
_LONGEST = 300


def spans_in(label: str, like: Measure, subject: str = "") -> list[Span | None]:
    """Return each value that `label` may give for what `like` measures.

    None stands for one that the words around it may qualify, as in `up to 60 W`. `subject` has
    the rule's own words, which pick one share of several.
    """
    with suppress(ValueError):
        return [span] if (span := span_of(label))[0].dimension == like.dimension else []
    if len(label) > _LONGEST:
        return []
    parts = [part for each in _BETWEEN_PARTS.split(label) if (part := each.strip())]
    if like.unit == "%":
        return _shares(parts, subject)
    packs = [int(found[1]) for part in parts if (found := _PACK.fullmatch(part))]
    parts = [_ABOUT.sub("", part) for part in parts if not _PACK.fullmatch(part)]
    # "9 (UK)" is not the 9 that a rule means.
    has_words = any(_has_letters(p) and not re.fullmatch(LETTER_SIZE, p, re.I) for p in parts)
    spans = [span for part in parts for span in _in_part(part, like, has_words)]
    for pack in (pack for pack in packs if pack > 1 or not spans):
        # A rule may be about one piece, the whole pack, or the number of pieces.
        spans += [(_times(low, pack), _times(high, pack)) for low, high in filter(None, spans)]
        if not like.unit:
            spans.append(span_of(pack))
    return spans


def _times(measure: Measure, factor: int) -> Measure:
    return Measure(measure.amount * factor, measure.unit)


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _in_part(part: str, like: Measure, has_words: bool) -> Iterator[Span | None]:
    pieces = list(_pieces(part.split()))
    own = [(text, span) for text, span in pieces if span and span[0].dimension == like.dimension]
    is_qualified = len(own) > 1 or any(_QUALIFIER.fullmatch(text) for text, _ in pieces)
    for text, span in own:
        is_led_by_words = not part[0].isdigit()
        lacks_unit = has_words and not span[0].unit and not _has_letters(text)
        yield None if is_qualified or is_led_by_words or lacks_unit else span


def _pieces(words: list[str]) -> Iterator[tuple[str, Span | None]]:
    """Yield each longest run of words that is a measure, and each word that is in none."""
    while words:
        size, span = 1, None
        for length in range(min(len(words), _MOST_WORDS) if words[0][0].isdigit() else 0, 0, -1):
            with suppress(ValueError):
                size, span = length, span_of(" ".join(words[:length]))
                break
        yield " ".join(words[:size]), span
        words = words[size:]


def _shares(parts: list[str], subject: str) -> list[Span | None]:
    """`76% polyester` says nothing of a rule on cotton."""
    wanted = {word for word in folded(subject).split() if not _NO_MATERIAL.fullmatch(word)}
    shares = [share for part in parts for share in _named_shares(part)]
    own = [share for share, name in shares if wanted <= set(folded(name).split())]
    if not own:
        return [None] if shares else []
    known = [share for share in own if share]
    if len(known) > 1:  # such as two kinds of wool
        own.append(Measure(sum((each.amount for each in known[1:]), known[0].amount), "%"))
    return [share and (share, share) for share in own]


def _named_shares(part: str) -> Iterator[tuple[Measure | None, str]]:
    pieces = _SHARE.split(part)
    before, after = pieces[0].rpartition(":")[2].strip(), pieces[-1].strip()
    names = pieces[2::2] if after else pieces[:-1:2]
    for text, name in zip(pieces[1::2], names, strict=True):
        try:
            yield None if before and after else measure_of(text), name
        except ValueError:
            yield None, name
