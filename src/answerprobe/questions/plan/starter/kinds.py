"""Which kind to take a column or an answer for. In doubt it is text, which matches only words."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from answerprobe.inputs.tables import Cell
from answerprobe.questions.plan.starter.entries import value_of
from answerprobe.values.facts import Kind
from answerprobe.values.text.labels import members_of
from answerprobe.values.text.language import load_language, parse_tag
from answerprobe.values.text.passage import Passage
from answerprobe.values.typed import SERIAL_DATE

_SAMPLE = 30
_LONGEST_TYPED = 60
_BARE = re.compile(r"[-+−]?[\d\s.,'’]+")
_YEAR = re.compile(r"(1\d{3}|20\d\d)(\.0)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|[1-9]\d{0,2}(?:\.\d{3})+,\d+")
_WHOLE_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d|\d\d?([./-])\d\d?\1\d{4}")
_DIALLED = re.compile(r"[+(\d][\d\s()./-]{6,25}")
_PHONE = re.compile(r"\btel\b|phone|fon|fax|mobil|電話|电话|전화", re.IGNORECASE)
# `Rooms` counts them, and `Room` names one.
_NUMBERED = re.compile(r"room|floor|suite|table|screen|seat|bed", re.IGNORECASE)
_CLOCK = re.compile(r"\d[:.h]\d\d|\d ?[ap]\.?m|24/7", re.IGNORECASE)
_METRES_OR_MILLIONS = re.compile(r"(?:^|[\d.,]+( ?))mm?", re.IGNORECASE)
_OPEN_QUESTION = re.compile(r"\b(what|which|who|whose|where|name)\b", re.IGNORECASE)
_CLOSED_QUESTION = re.compile(
    r"(^|[.,:;?] )(is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)\b"
    r"|yes( or |/)no|true( or |/)false",
    re.IGNORECASE,
)


class Wording:
    """What a heading or a question says that it is about."""

    def __init__(self, text: str, *languages: str) -> None:
        self.about: set[str] = set()
        self.counts = False
        for language in dict.fromkeys(languages):
            passage = Passage(text.replace("_", " "), load_language(language))
            marks, topics = passage.marks, passage.marks.all("topics")
            self.about.update(kind for mark in marks.all("about") for kind in mark.value)
            groups = ("event", "count", "line", "measure")
            self.about.update(group for group in groups if members_of(group, *topics))
            self.about.update("day" for _ in marks.all("asks_day"))
            # In `the patent number of`, the word before it says that nothing is counted.
            self.counts |= any(
                not passage.is_content(mark.start - 1) for mark in marks.all("asks_count")
            )


def is_bare(cell: Cell) -> bool:
    return bool(_BARE.fullmatch(cell.text))


def may_be_millions(text: str, wording: str, language: str) -> bool:
    """Whether neither `5m` nor its heading or question shows that metres are meant."""
    if not (found := _METRES_OR_MILLIONS.fullmatch(text)):
        return False
    said = Wording(wording, language, "en")
    if "measure" in said.about:
        return False
    amount = re.search(r"(?i)how much|revenue|turnover|sales|budget|worth|profit", wording)
    is_plain = found[1] or text.endswith("mm")
    return not is_plain or bool(amount or said.about & {"count", "money"})


def kind_of_column(heading: str, cells: Sequence[Cell], language: str) -> Kind:
    """Return the first kind that the heading allows and that reads at least half of the cells."""
    said, sample = Wording(heading, language, "en"), _sample(cells)
    if "money" in said.about and not said.counts and all(map(is_bare, sample)):
        return "money"  # so that the missing currency is named
    kinds = _column_kinds(heading, said, [cell.text for cell in sample], language)
    return next((kind for kind in kinds if reads_most(kind, sample, language)), "text")


def _sample(cells: Sequence[Cell]) -> Sequence[Cell]:
    return cells[:: max(1, len(cells) // _SAMPLE)]


def reads_most(kind: Kind, cells: Sequence[Cell], language: str) -> bool:
    sample = _sample(cells)
    return 2 * sum(isinstance(value_of(c, kind, language), str) for c in sample) >= len(sample)


def _column_kinds(heading: str, said: Wording, texts: list[str], language: str) -> Iterator[Kind]:
    def most(holds: Callable[[str], object]) -> bool:
        return 2 * sum(bool(holds(text)) for text in texts) >= len(texts)

    counts = said.counts or ("count" in said.about and not _NUMBERED.fullmatch(heading))
    if most(_WHOLE_DATE.fullmatch):
        yield "date"
    elif most(_DIALLED.fullmatch) and (
        _PHONE.search(heading) or (not counts and most(lambda text: _is_phone(text, language)))
    ):
        yield "phone"
    elif most(_BARE.fullmatch):  # a year, a postcode, an id or a count: only the heading can tell
        if counts and not said.about & {"line", "event"}:
            if not any(re.match(r"0\d", text) for text in texts):
                yield "number"
        elif not counts and said.about & {"date", "event"} and most(_YEAR.fullmatch):
            yield "date"
    else:
        yield from ("email", "url", "yesno")
        if most(lambda text: _may_be_money(text, said)):
            yield "money"
        if "hours" in said.about or any(map(_CLOCK.search, texts)):
            yield "hours"
        yield from ("date", "quantity")
        if "address" in said.about and most(re.compile(r"\d").search):
            yield "address"


def _may_be_money(text: str, said: Wording) -> bool:
    """Pounds and tons are currencies too, so a word needs more to go by than a sign or a code."""
    signed = any(unicodedata.category(sign) == "Sc" for sign in text)
    return signed or "money" in said.about or not re.search("[a-z]{3}", text)


def _is_phone(text: str, language: str) -> bool:
    """Whether it is written as a phone number, and can be dialled in the language's region."""
    import phonenumbers

    try:
        number = phonenumbers.parse(text, parse_tag(language)[1])
    except phonenumbers.NumberParseException:
        return False
    return bool(re.match(r"[+(]|0\d*[ /-]|\d+-\d+-", text)) and phonenumbers.is_valid_number(number)


def kind_of_answer(question: str, cell: Cell, language: str) -> Kind:
    if SERIAL_DATE.fullmatch(cell.text) and "day" in Wording(question, language).about:
        return "date"  # so that a spreadsheet's count of days is named
    for kind in _answer_kinds(question, cell, language):
        if isinstance(value_of(cell, kind, language), str):
            return kind
    return "text"


def _answer_kinds(question: str, cell: Cell, language: str) -> Iterator[Kind]:
    text = cell.text
    # `NO` is also Norway, and Yes a band.
    if text.lower() in ("yes", "no", "true", "false") and (
        _CLOSED_QUESTION.search(question) or not (text == "NO" or _OPEN_QUESTION.search(question))
    ):
        yield "yesno"
    if len(text) > _LONGEST_TYPED or not re.search(r"\d", text):
        return
    asked = Wording(question, language)
    if cell.type == "date" or _WHOLE_DATE.fullmatch(text):
        yield "date"
    elif not is_bare(cell):
        if re.search(r"\d{3}", text) and re.search(r"[^\W\d]", text):
            yield "date"
        if _may_be_money(text, asked):
            yield "money"
        yield "quantity"
    elif _GROUPED.fullmatch(text) or (asked.counts and not re.match(r"0\d|\+", text)):
        yield "number"
    elif _YEAR.fullmatch(text) and "date" in asked.about and "number" not in asked.about:
        yield "date"
