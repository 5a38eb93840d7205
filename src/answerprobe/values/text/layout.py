"""Sentences and clauses, and the headings of lists and tables that they stand under."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from answerprobe.values.text.passage import Passage
from answerprobe.values.text.tokens import is_dense, is_digits, tokens_per_word

_BULLETS = frozenset("-•・·+▪◦●")
_STOPS = frozenset(".!?。")
_LINKS = ("http", "https", "www")
_PAUSES = frozenset(",;、()—")
_LONGEST_HEADING = 14
_DEEPEST_LIST = 6
_WIDEST_NAME = 3
_DAY_REACH = 5
_LONGEST_SHORT_DAY = 5
# No rule looks further than this from a value, which keeps time linear in unbroken text.
_LONGEST_SENTENCE = 250


class Span(NamedTuple):
    start: int
    end: int


class Sentence(NamedTuple):
    """A sentence, a list item or a table cell."""

    start: int
    end: int
    headings: tuple[Span, ...]
    """What it stands under, nearest first: its row and column, its list's lead-in, a title."""
    block: int
    """Counts paragraphs. The items of one list or table share a block."""
    listed: bool


class Layout:
    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self.list_numbers: set[int] = set()
        self._stops = passage.places_of_any(_STOPS)
        self.sentences = list(self._read_lines())
        self._later_starts = [sentence.start for sentence in self.sentences[1:]]
        self._clauses: dict[tuple[int, int], Span] = {}
        self._pauses = self._find_pauses()
        self._size = len(passage)
        # An answer holds its layout. Without this cycle both are freed with no collector's pass.
        del self._passage

    def index(self, at: int) -> int:
        return bisect_right(self._later_starts, at)

    def sentence(self, at: int) -> Sentence:
        if not self.sentences:
            return Sentence(at, at, (), 0, False)
        return self.sentences[bisect_right(self._later_starts, at)]

    def clause(self, start: int, end: int) -> Span:
        """Return the tokens around `start:end` that no comma, bracket or conjunction cuts off."""
        clause = self._clauses.get((start, end))
        if clause is None:
            clause = self._clauses[start, end] = self._find_clause(start, end)
        return clause

    def _find_clause(self, start: int, end: int) -> Span:
        before = bisect_left(self._pauses, start)
        after = bisect_left(self._pauses, end, before)
        first = self._pauses[before - 1] + 1 if before else 0
        last = self._pauses[after] if after < len(self._pauses) else self._size
        sentence = self.sentence(start)
        limit = sentence.end if end <= sentence.end else self.sentence(end - 1).end
        return Span(min(max(first, sentence.start), start), max(min(last, limit), end))

    def pauses(self, start: int, end: int) -> list[int]:
        """Return the tokens in `start:end` that separate clauses."""
        pauses = self._pauses
        return pauses[bisect_right(pauses, start - 1) : bisect_right(pauses, end - 1)]

    def _find_pauses(self) -> list[int]:
        passage = self._passage
        pauses = {at for at in passage.places_of_any(_PAUSES) if not self._inside_number(at)}
        turns = passage.marks.all("but")
        # `Every day but Monday` is one phrase.
        pauses.update(mark.start for mark in turns if not passage.marks.ending("except", mark.end))
        return sorted(pauses)

    def _inside_number(self, at: int) -> bool:
        passage = self._passage
        if passage.words[at] != "," or not passage.joined(at + 1):
            return False
        return is_digits(passage.word(at - 1)) and is_digits(passage.word(at + 1))

    def _read_lines(self) -> Iterator[Sentence]:
        passage = self._passage
        breaks = [-1, *passage.positions.get("\n", ()), len(passage)]
        title: tuple[Span, ...] = ()
        lead_in: tuple[Span, ...] = ()
        parents: list[tuple[int, Span]] = []
        header: list[Span] = []
        block, was_listed = 0, False
        for before, end in pairwise(breaks):
            start = before + 1
            if start == end:
                header = []
                continue
            body = self._after_marker(start, end)
            cells = self._cells(start, end)
            listed = bool(cells) or (body > start and passage.words[start] != "#")
            block += not (listed and was_listed)
            if was_listed and not listed:
                lead_in, parents = (), []
            was_listed = listed
            if cells:
                header = header or cells
                yield from self._read_row(cells, header, (*lead_in, *title), block)
                continue
            indent = passage.starts[start] - (passage.ends[before] if before >= 0 else 0)
            parents = [parent for parent in parents if parent[0] < indent][-_DEEPEST_LIST:]
            spans = list(self._split(body, end))
            is_title = not listed and self._is_title(start, end)
            above = (*(span for _, span in reversed(parents)), *lead_in, *title)
            for span in spans:
                yield Sentence(*span, () if is_title else above, block, listed)
            if not spans:
                continue
            if listed:
                parents.append((indent, spans[0]))
            elif passage.words[start] == "#":
                title, lead_in = (spans[0],), ()
            elif is_title or passage.words[end - 1] == ":":
                lead_in = (spans[-1],)
            elif passage.words[end - 1] in _STOPS:
                lead_in = ()

    def _read_row(
        self, cells: list[Span], header: list[Span], above: tuple[Span, ...], block: int
    ) -> Iterator[Sentence]:
        for column, cell in enumerate(cells):
            # The first cell names the row, and so does a later one that holds only days.
            days = (one for one in cells[1 : min(column, _WIDEST_NAME)] if self._is_days(one))
            row_name = [cells[0], *days] if column else []
            column_name = header[column : column + 1] if cells is not header else []
            if any(word.isalnum() for word in self._passage.words[cell.start : cell.end]):
                names = [s for s in row_name + column_name if s.end - s.start < _LONGEST_SENTENCE]
                for span in self._split(*cell):
                    yield Sentence(*span, (*names, *above), block, True)

    def _is_days(self, cell: Span) -> bool:
        words = self._passage.words[cell.start : min(cell.end, cell.start + _LONGEST_HEADING)]
        return bool(self._passage.marks.within("days", *cell)) and not any(map(is_digits, words))

    def _cells(self, start: int, end: int) -> list[Span]:
        words = self._passage.words
        if words[start] != "|":
            return []
        bars = [at for at in range(start, end) if words[at] == "|"]
        if bars[-1] != end - 1:
            bars.append(end)
        return [Span(left + 1, right) for left, right in pairwise(bars)]

    def _after_marker(self, start: int, end: int) -> int:
        """Return where a line's text begins, after a bullet, a list number or a title's `#`."""
        passage = self._passage
        first = passage.words[start]
        if first == "#":
            return next((at for at in range(start, end) if passage.words[at] != "#"), end)
        if first in _BULLETS and not (first in "+-" and passage.joined(start + 1)):
            return start + 1
        numbered = is_digits(first) and len(first) <= 2 and passage.word(start + 1) in (".", ")")
        if numbered and start + 2 < end and not passage.joined(start + 2):
            if self._month_at(start + 2):
                return start
            self.list_numbers.add(start)
            return start + 2
        return start

    def _is_title(self, start: int, end: int) -> bool:
        words = self._passage.words
        if words[start] == "#":
            return True
        longest = _LONGEST_HEADING * tokens_per_word(words[start])
        if end - start > longest or words[end - 1] in _STOPS:
            return False
        return ":" not in words[start : end - 1]

    def _split(self, start: int, end: int) -> Iterator[Span]:
        stops = self._stops[bisect_left(self._stops, start) : bisect_left(self._stops, end)]
        for last in (*(at + 1 for at in stops if self._ends_sentence(at)), end):
            for first in range(start, last, _LONGEST_SENTENCE):
                yield Span(first, min(first + _LONGEST_SENTENCE, last))
            start = last

    def _ends_sentence(self, at: int) -> bool:
        passage = self._passage
        following, before = passage.word(at + 1), passage.word(at - 1)
        if following in _STOPS:
            return False
        if passage.words[at] == "。" or (is_dense(before) and not is_digits(following)):
            return True
        if is_dense(before) and not passage.joined(at + 1):
            return True
        small = following and passage.written[at + 1][0].islower() and following not in _LINKS
        if passage.joined(at + 1) or small:
            return False
        if passage.words[at] != ".":
            return True
        words = passage.language.words
        unit = is_digits(passage.word(at - 2)) and not passage.capitalized(at - 1)  # 14 h.
        initial = len(before) == 1 and before.isalpha() and not unit
        if before in words.abbreviations or initial:
            clock = passage.marks.ending("day_parts", at + 1)  # the stop of `p.m.` does both jobs
            day = passage.marks.at("days", at + 1)
            if clock and day and self._trails(day.end):
                return False  # 9 a.m. to 5 p.m. Monday to Friday
            if passage.marks.ending("short_days", at) and self._leaves_the_day(at + 1):
                return True
            return bool(clock) or (following in words.common and len(following) > 1)
        return not (is_digits(before) and len(before) <= 2 and self._month_at(at + 1))

    def _leaves_the_day(self, at: int) -> bool:
        """Tell `Tue-Sat. Closed on Sunday` from `Sun. Closed`, where the stop only abbreviates."""
        passage, marks = self._passage, self._passage.marks
        if not passage.capitalized(at):
            return False
        for probe in range(at, at + _DAY_REACH):
            if not passage.word(probe).isalpha() or marks.at("short_days", probe):
                return False
            if marks.at("days", probe):
                return len(passage.words[probe]) > _LONGEST_SHORT_DAY
        return False

    def _trails(self, end: int) -> bool:
        """Whether the days that end or begin a range here have no statement of their own."""
        passage = self._passage
        if link := passage.marks.at("to", end):
            end = passage.marks.past("days", link.end)
        return passage.word(end) in (".", ";", "") or (
            link is not None and (passage.word(end) == "," or bool(passage.marks.at("and", end)))
        )

    def _month_at(self, at: int) -> bool:
        marks = self._passage.marks
        return bool(marks.at("months", at) or marks.at("short_months", at))
