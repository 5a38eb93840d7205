"""Why a column or a cell of a sheet gives no fact, even where its kind could read it."""

import re
from collections.abc import Sequence
from statistics import median

from answerprobe.inputs.tables import Cell
from answerprobe.inputs.tables.header import column_name
from answerprobe.inputs.toml import composed
from answerprobe.questions.plan.starter.entries import value_of
from answerprobe.questions.plan.starter.kinds import is_bare, may_be_millions
from answerprobe.questions.plan.starter.wordings import pattern
from answerprobe.values.facts import Kind
from answerprobe.values.kinds import address
from answerprobe.values.kinds.base import MisfitError
from answerprobe.values.typed import canonical_value

_PROSE = 100
_LONGEST_PLACEHOLDER = 100
_UNIT = re.compile(r"(.+?) *(?:[(\[（](?:in )?([^()\[\]（）]+)[)\]）]| in (\S+))")
_BRACKET = re.compile(r"[(\[（](?!s\))([^()\[\]（）]+)")
_YEAR = re.compile(r"(?:1[89]|20)\d\d(?:[-/]\d+)?")
_CURRENCY = r"(?:[$£€¥₹]|eur|usd|gbp|chf|sek|kr)"
# The scales that the readers of numbers do not know as words.
_SCALE = re.compile(
    rf"(?<![\d,.])000|\b1[,. ]?000|(?<![a-z]){_CURRENCY} ?(?:[kmb]|mm)\b"
    rf"|\b(?:[kmt]|mds?) ?{_CURRENCY}(?!\w)"
    r"|\b(?:k|mln|mld|mrd|mio|tsd|milliers|miles de|migliaia|milhares|tusental)\b"
    r"|\b(?:pence|cents|centimes)\b"
    r"|[千万萬億亿]|[천만억] ?[원명]",
    re.IGNORECASE,
)


def own_column(heading: str, cells: Sequence[Cell]) -> str | None:
    """Say why a column under an unknown heading is not for publishing."""
    words = column_name(heading).replace("_", " ")
    is_prose = median(len(cell.text) for cell in cells) > _PROSE
    if is_prose and not any(re.search(r"\d:\d\d", cell.text) for cell in cells):
        return "as your own notes"
    if pattern("notes").search(words) or re.match(r"#|unnamed ?:", words):
        return "as your own notes"
    personal = pattern("person").search(words) and pattern("contact").search(words)
    return "as private or internal" if personal or pattern("private").search(words) else None


def split_unit(heading: str, language: str) -> tuple[str, str]:
    """Part `Height (m)` into a label and a unit, if the unit is certain."""
    split = _UNIT.fullmatch(heading)
    if split and not heading.endswith("(s)"):
        label, unit = split[1], split[2] or split[3]
        if not may_be_millions(unit, label, language) and any(
            _amount(f"2 {unit}", kind, language) == "2" for kind in ("money", "quantity")
        ):
            return label, unit
    return heading, ""


def unread_heading(label: str, kind: Kind, cells: Sequence[Cell], language: str) -> str | None:
    """Say what in a heading, besides its unit, may change the size of the numbers below it."""
    bare = any(map(is_bare, cells))
    if kind not in ("number", "money", "quantity") and not (kind == "text" and bare):
        return None
    scaled = _SCALE.search(label) or any(
        _amount(f"2 {word}", "number", language) not in (None, "2")
        for word in re.findall(r"[^\W\d_]+", label[:100])
    )
    if scaled or (
        re.search(r"(?i)[ _,](m|mm)$|\(mm?\)", label) and not _is_length(label, language)
    ):
        return "as its heading may scale the numbers. Write them in full, and drop the scale"
    for inside in _BRACKET.findall(label) if bare else ():
        if not _YEAR.fullmatch(inside) and _amount(f"2 {inside}", "number", language) != "2":
            return (
                f"as ({inside}) is not understood. Drop the brackets, and put any unit in the cells"
            )
    return None


def _is_length(label: str, language: str) -> bool:
    return not may_be_millions("m", label, language)


def _amount(typed: str, kind: Kind, language: str) -> str | None:
    if isinstance(value_of(Cell(typed), kind, language), ValueError):
        return None
    return canonical_value(kind, typed, language).split()[0]


def is_placeholder(cell: Cell) -> bool:
    """Whether it is what an author types in place of a value. In a benchmark, it may be one."""
    if len(cell.text) > _LONGEST_PLACEHOLDER:
        return False
    text = " ".join(composed(cell.text).split()).strip("()[]<>*.!?…。 \"'“”„〃″/_")
    return not text or bool(pattern("placeholder").fullmatch(text))


def holds_addresses(cells: Sequence[Cell]) -> bool:
    """Whether most of the first cells are full addresses, whatever their heading."""
    texts = [cell.text for cell in cells[:30]]
    full = (text for text in texts if "," in text and re.search(r"\d", text) and is_address(text))
    return 2 * len(list(full)) > len(texts)


def is_address(text: str) -> bool:
    """Whether a text has the parts of an address. The reader takes any words for a street."""
    try:
        parts = address.parse(text)
    except MisfitError:
        return False
    if parts.dense:
        return bool(parts.postcode or len(parts.street) > 1 or re.search(r"[路街道로길] ?\d", text))
    # `Closed in 2020` has no house number.
    number = re.match(r"\d", text) or any(not _YEAR.fullmatch(each) for each in parts.numbers)
    words = re.findall(r"[^\W\d_]{3,}", text)
    names = [word for word in words if not word[0].islower()]
    town = parts.places and any(word in names for word in words[1:][-2:])
    signs = sum(map(bool, (parts.sort and parts.street, number, parts.postcode, town)))
    return signs > 1 or (names == words and bool(parts.sort or number))
