"""Which kind to take a column or an answer for. In doubt it is text, which matches only words."""

import re
from collections.abc import Iterator, Sequence

from answerprobe.inputs.tables import Cell
from answerprobe.questions.plan.starter.entries import value_of
from answerprobe.values.facts import Kind
from answerprobe.values.text.labels import members_of
from answerprobe.values.text.language import load_language
from answerprobe.values.text.passage import Passage

_SAMPLE = 30
_LONGEST_TYPED = 60
_BARE = re.compile(r"[-+−]?[\d\s.,'’]+")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|[1-9]\d{0,2}(?:\.\d{3})+,\d+")
_WHOLE_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([./-])\d\d?\1\d{4}")
_CLOCK = re.compile(r"\d[:.h]\d\d|\d ?[ap]\.?m|24/7", re.IGNORECASE)


class Wording:
    """What a heading or a question says that it is about."""

    def __init__(self, text: str, *languages: str) -> None:
        self.about: set[str] = set()
        self.counts = False
        for language in dict.fromkeys(languages):
            passage = Passage(text.replace("_", " "), load_language(language))
            marks, topics = passage.marks, passage.marks.all("topics")
            self.about.update(kind for mark in marks.all("about") for kind in mark.value)
            self.about.update(g for g in ("event", "count", "line") if members_of(g, *topics))
            # In `the patent number of`, the word before it says that nothing is counted.
            self.counts |= any(
                not passage.is_content(mark.start - 1) for mark in marks.all("asks_count")
            )


def is_bare(cell: Cell) -> bool:
    return bool(_BARE.fullmatch(cell.text))


def kind_of_column(heading: str, cells: Sequence[Cell], language: str) -> Kind:
    """Return the first kind that the heading allows and that reads at least half of the cells."""
    kinds = _column_kinds(Wording(heading, language, "en"), cells)
    return next((kind for kind in kinds if reads_most(kind, cells, language)), "text")


def reads_most(kind: Kind, cells: Sequence[Cell], language: str) -> bool:
    sample = cells[:: max(1, len(cells) // _SAMPLE)]
    return 2 * sum(isinstance(value_of(c, kind, language), str) for c in sample) >= len(sample)


def _column_kinds(heading: Wording, cells: Sequence[Cell]) -> Iterator[Kind]:
    def most(pattern: re.Pattern[str] | str) -> bool:
        return 2 * sum(bool(re.fullmatch(pattern, cell.text)) for cell in cells) >= len(cells)

    about = heading.about
    if "phone" in about and not heading.counts and most(r"[+(0][\d\s()./-]{7,}"):
        yield "phone"
    if most(r"\+\d[\d\s()./-]{7,}"):
        yield "phone"
    if most(_WHOLE_DATE):
        yield "date"
    elif most(_BARE):  # a year, a postcode, an id or a count: only the heading can tell
        if most(_YEAR) and about & {"date", "event"}:
            if not heading.counts and not about & {"count", "money"}:
                yield "date"
        elif (heading.counts or "count" in about) and not about & {"line", "money", "event"}:
            yield from ["number"] if not any(re.match(r"0\d", c.text) for c in cells) else ()
    else:
        yield from ("email", "url", "yesno", "money")
        if "hours" in about or any(_CLOCK.search(cell.text) for cell in cells):
            yield "hours"
        yield from ("date", "quantity")
        if "address" in about and most(r"(?s)(?=.*\d).*\w\w\w.*"):
            yield "address"


def kind_of_answer(question: str, cell: Cell, language: str) -> Kind:
    for kind in _answer_kinds(question, cell, language):
        if isinstance(value_of(cell, kind, language), str):
            return kind
    return "text"


def _answer_kinds(question: str, cell: Cell, language: str) -> Iterator[Kind]:
    text = cell.text
    if text.lower() in ("yes", "no", "true", "false"):
        yield "yesno"
    if len(text) > _LONGEST_TYPED or not re.search(r"\d", text):
        return
    asked = Wording(question, language)
    if cell.type == "date" or (_WHOLE_DATE.fullmatch(text) and "date" in asked.about):
        yield "date"
    elif not is_bare(cell):
        if re.search(r"\d{3}", text) and re.search(r"[^\W\d]", text):
            yield "date"
        yield from ("money", "quantity")
    elif _GROUPED.fullmatch(text) or (asked.counts and not re.match(r"0\d|\+", text)):
        yield "number"
    elif _YEAR.fullmatch(text) and "date" in asked.about and "number" not in asked.about:
        yield "date"
