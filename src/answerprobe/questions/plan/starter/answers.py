"""The right answer in a row of a benchmark."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from answerprobe.inputs.tables import Cell
from answerprobe.questions.plan.starter.entries import plain_value_of
from answerprobe.questions.plan.starter.kinds import is_bare, kind_of_answer, may_be_millions
from answerprobe.values.facts import Kind
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import load_language
from answerprobe.values.typed import canonical_value

_LONGEST_LITERAL = 20_000
_RANGED = re.compile(r"[(\[] ?accept(?:able|ed) range", re.IGNORECASE)
_BOUNDS = re.compile(
    r":? ?(?:anything )?(?:between |from )?(.+?)(?: to | and | ?[-–] ?)(.+)[)\]]\.?"
)
_BEFORE_A_COUNT = re.compile(
    r"(?i)(which|what|(name|list|are|were)( the)?|welche|(sont|son|sind) (les|l[ao]s|die)"
    r"|quel(le)?s|qué|quali|quais|welke|vilka) $"
)
_PLURAL = re.compile(
    r"(?i)\b(list|name (all|both)|all (of )?the|(what|which|who) (are|were)"
    r"|(which|what|name the) (?!(was|does|has)\b)\w+[^\Wsui]s"
    r"|name the \w+ \w+[^\Wsui]s|(which|what) (\w+ ){1,2}(are|were|have|do)"
    r"|welche \w+(en|er)|sind|quel(le)?s|cuáles|quiénes|quali|quais|zijn|vilka|hangileri)\b"
    r"|nelerdir|哪些|すべて|全て|모두"
)


class Key(NamedTuple):
    kind: Kind
    values: list[str]
    """Any one of them is right."""
    tolerance: str | None = None


def read_answer(question: str, cell: Cell, language: str) -> Key:
    """Raise ValueError if it is not certain what a right answer has to say."""
    held, cells = held_in(cell.text), [cell]
    if isinstance(held, dict | list):
        if not held or not isinstance(held, list) or any(type(v) not in (str, int) for v in held):
            raise ValueError("is neither an answer nor a list of them")
        cells = [Cell(str(each).strip()) for each in held if str(each).strip()] or [Cell("-")]
    if len(cells) > 1 and _needs_all(question, cells, language):
        return Key("list", [_read(Cell("; ".join(c.text for c in cells)), "list", language)])
    for each in cells:
        if ranged := _RANGED.search(each.text):
            if len(cells) > 1:
                raise ValueError("has a range within a list")
            value, bounds = each.text[: ranged.start()].strip(), each.text[ranged.end() :]
            return _with_range(question, value, bounds, language)
    bare = [Cell(each.text.removesuffix(".") or ".", each.type) for each in cells]
    kinds = {_kind(question, each, language) for each in bare}
    kind = kinds.pop() if len(kinds) == 1 else "text"
    values = [_read(each, kind, language) for each in (cells if kind == "text" else bare)]
    return Key(kind, list(dict.fromkeys(values)))


def _kind(question: str, cell: Cell, language: str) -> Kind:
    kind = kind_of_answer(question, cell, language)
    if kind == "quantity" and may_be_millions(cell.text, question, language):
        raise ValueError(f"{cell.text!r} may be metres or millions")
    return kind


def _read(cell: Cell, kind: Kind, language: str) -> str:
    if isinstance(value := plain_value_of(cell, kind, language), ValueError):
        raise value
    return value


def _needs_all(question: str, items: Sequence[Cell], language: str) -> bool:
    """Whether a list holds the parts of one answer, and not answers of which any is right."""
    if all(map(is_bare, items)) and len({re.sub(r"\D", "", each.text) for each in items}) > 1:
        raise ValueError("is a list of numbers, which may be an interval, a sequence or a choice")
    asked = Answer(question, load_language(language))
    counts = [
        numeral.whole
        for at, numeral in asked.numerals.items()
        if at
        and numeral.whole in range(2, 100)
        and not asked.is_hyphen(numeral.end)
        and _BEFORE_A_COUNT.search(asked.show(max(0, at - 2), at) + " ")
    ]
    joined = any(re.search(r"[,;&]| and ", each.text) for each in items)
    if counts == [len(items)] and not joined and not asked.asks("order"):
        return True
    if counts or _PLURAL.search(question) or asked.asks("order"):
        raise ValueError("is a list, and the question may ask for all of it or for any one item")
    return False


def _with_range(question: str, value: str, bounds: str, language: str) -> Key:
    """Read `120 (acceptable range: 115 to 125)` as a value with a tolerance."""
    kind = _kind(question, Cell(value), language)
    kind = "number" if kind == "text" else kind
    ends = _BOUNDS.fullmatch(bounds[:200])
    if not ends or kind not in ("number", "money", "quantity"):
        raise ValueError("has a range that cannot be read")
    middle, _, unit = canonical_value(kind, value, language).partition(" ")
    distances = []
    for end in ends.groups():
        own = "number" if is_bare(Cell(end)) else kind
        amount, _, its_unit = canonical_value(own, end, language).partition(" ")
        if its_unit not in ("", unit):
            raise ValueError("has a range in another unit")
        distances.append(Decimal(amount) - Decimal(middle))
    if sum(distances):
        raise ValueError("is not in the middle of its range, as a fact with a tolerance must be")
    # Three decimals could be read as thousands.
    tolerance = re.sub(r"(\.\d{3})$", r"\g<1>0", f"{abs(distances[0]).normalize():f}")
    return Key(kind, [_read(Cell(value), kind, language)], tolerance)


def held_in(text: str) -> Any:
    """Read a list or a mapping as JSON or Python writes it into a cell."""
    if text[0] + text[-1] not in ("[]", "{}") or len(text) > _LONGEST_LITERAL:
        return None
    for read in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):  # about a backslash in an address
                held = read(text)
            repr(held).encode(), json.dumps(held, ensure_ascii=False).encode()
            return held
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None
