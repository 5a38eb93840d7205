"""Tie the markers in a text to its list of sources, footnotes or link definitions."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator

from answerprobe.providers.sources.links import LABEL, MARKERS, Link, links_in, numbers_in

_SOURCE_WORDS = """sources? references? citations? cited works.cited footnotes? bibliography links?
    see see.also via more.info(?:rmation)? (?:read|learn).more further.reading quellen?
    quellenangaben? siehe références? fuentes? referencias? font[ei]s? referências? riferimenti
    bron(?:nen)? käll(?:a|or) kilder? lähde lähteet źródł[oa] zdroje? forrás(?:ok)? kaynak(?:lar)?
    surs[aăe] источники? джерел[оа] πηγ(?:ή|ές) (?:ال)?مصا?در (?:ال)?مراجع منا?بع מקור(?:ות)? स्रोत
    संदर्भ সূত্র 出典 出所 参照元? 引用元? 情報源 [参參]考\\w{0,3} \\w{0,2}[来來]源
    출처 참고.?(?:자료|문헌)? sumber nguồn ที่มา แหล่งที่มา อ้างอิง chanzo vyanzo"""
SOURCE_LABEL = rf"[*_]{{0,3}}(?i:{'|'.join(_SOURCE_WORDS.split())})(?: used| consulted)?[*_]{{0,3}}"
_HEADING = re.compile(rf"[\W_]{{0,10}}{SOURCE_LABEL}[\W_]*")

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LEAD = rf"[ \t>*•+-]{{0,12}}(?:{SOURCE_LABEL} ?[:：][*_ ]{{0,4}})?"
_KEY = re.compile(
    rf"\\?[\[［【〔]\[?\^?(?P<number>\d{{1,4}})\^?\]?\\?[\]］】〕](?!\(http)|(?P<raised>[{_RAISED}]{{1,3}})"
    r"|\[(?P<name>[^\[\]\n]{1,200})\](?=:)"
)
_ENTRY = re.compile(rf"{_LEAD}(?:{_KEY.pattern})")
_ITEM = re.compile(r"[ \t]{0,8}[(（]?(?P<number>\d{1,3})[.)．）、]")
_REFERENCE = re.compile(rf"\[(?P<label>{LABEL})\](?:\[(?P<name>[^\[\]\n]{{0,200}})\])?")
_PLAIN_MARKER = re.compile(
    rf"(?<![{_RAISED}⁻])[{_RAISED}]{{1,9}}|(?<=\S) ?[(（]\d\d?[)）](?=[.,;。]|$)", re.MULTILINE
)
_POWER = re.compile(
    rf"(?:(?<![^\W\d_])(?:[kcdm]?m|[кс]?м|ft|yd|mi)|\d ?in|/s)[²³]\Z|[×x·] ?10[{_RAISED}]+\Z"
)
# Perplexity's export hides the markers of the sources that no sentence cites.
_HIDDEN = re.compile(r"<(span|div) [^<>]{0,100}display: ?none[^<>]{0,100}>[^<]{0,5000}</\1>")
_DIGITS = str.maketrans(_RAISED, "0123456789")

Span = tuple[int, int]


class Notes:
    """The links of one text, whose code is blanked out."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._written = list(links_in(text))
        self._defined: dict[str, list[Link]] = defaultdict(list)
        self.lists: list[Span] = [hidden.span() for hidden in _HIDDEN.finditer(text)]
        """The lines that list sources, and state nothing."""
        self._read_lists()
        self._body = blanked(text, self.lists + [link[:2] for link in self._written], "\0")
        resolved = list(self._resolved())
        used = {link.url for link in resolved}
        self.has_markers = bool(resolved)
        in_lists = blanked(text, self.lists, "\0")
        own = [
            link for link in self._written if in_lists[link.start] != "\0" or link.url not in used
        ]
        self.links = sorted(own + resolved, key=lambda link: link.start)
        """A marker or a reference is a link at its own place, with the address from the list."""

    @property
    def has_numbers(self) -> bool:
        return any(key.isdecimal() for key in self._defined)

    def _read_lists(self) -> None:
        items: dict[str, tuple[Span, Link]] = {}
        under_heading = False
        for start, end, links in self._lines():
            line = self._text[start:end]
            item = _ITEM.match(line)
            if _HEADING.fullmatch(line):
                under_heading = True
            elif links and _ENTRY.match(line):
                self._define(start, end, links)
            elif not (under_heading and (links or item or _ENTRY.match(line))):
                under_heading = False
                if links and item and not MARKERS.search(line):
                    items[_key(item["number"])] = (start, end), links[0]
                continue
            elif links and item:
                self._defined[_key(item["number"])].append(links[0])
            self.lists.append((start, end))
        if items and not self.has_numbers:
            self._define_items(items)

    def _lines(self) -> list[tuple[int, int, list[Link]]]:
        """Return each line with its links. An address may stand on the line below its title."""
        lines: list[tuple[int, int, list[Link]]] = []
        starts = [link.start for link in self._written]
        for line in re.finditer(r"[^\n]+", self._text):
            start, end = line.span()
            links = self._written[bisect_left(starts, start) : bisect_left(starts, end)]
            alone = links and not self._text[start : links[0].start].strip(" \t-")
            if alone and lines and not lines[-1][2] and self._has_key(*lines[-1][:2]):
                start = lines.pop()[0]
            if line[0].strip():
                lines.append((start, end, links))
        return lines

    def _has_key(self, start: int, end: int) -> bool:
        return bool(_ENTRY.match(self._text, start, end) or _ITEM.match(self._text, start, end))

    def _define(self, start: int, end: int, links: list[Link]) -> None:
        """Give each link to the key before it. One line may hold several."""
        for link in links:
            if key := _KEY.search(self._text, start, link.start):
                self._defined[_key(key["number"] or key["raised"] or key["name"])].append(link)
            start = link.end

    def _define_items(self, items: dict[str, tuple[Span, Link]]) -> None:
        """A numbered list without a heading holds sources if markers above it name its items."""
        above = min(span[0] for span, _ in items.values())
        named = {str(n) for m in MARKERS.finditer(self._text, 0, above) for n in numbers_in(m)}
        named |= {key for key, _ in _plain_markers(self._text[:above], items)}
        for key, (span, link) in items.items() if named & items.keys() else ():
            self._defined[key].append(link)
            self.lists.append(span)

    def _resolved(self) -> Iterator[Link]:
        if not self._defined:
            return
        for marker in MARKERS.finditer(self._body):
            # In `[the museum][1]`, the number is part of a reference link.
            if not self._is_reference(marker):
                for number in numbers_in(marker):
                    yield from self._link(str(number), marker, "")
        for key, marker in _plain_markers(self._body, self._defined):
            yield from self._link(key, marker, "")
        for found in _REFERENCE.finditer(self._body):
            label = found["label"]
            if label.startswith("^") and not MARKERS.match(found[0]):
                yield from self._link(label, found, "")
                yield from self._link(found["name"] or "", found, "")
            elif not MARKERS.match(found[0]):
                yield from self._link(found["name"] or label, found, label)

    def _is_reference(self, marker: re.Match[str]) -> bool:
        before = self._body[max(0, marker.start() - 500) : marker.start()]
        return before.endswith("]") and not MARKERS.fullmatch(before[before.rfind("[") :])

    def _link(self, key: str, place: re.Match[str], label: str) -> Iterator[Link]:
        # Where each section has a list of its own, a marker means the next one.
        if defined := self._defined.get(_key(key)):
            index = bisect_left(defined, place.start(), key=lambda link: link.start)
            yield Link(*place.span(), defined[min(index, len(defined) - 1)].url, label)


def _plain_markers(text: str, keys: Container[str]) -> Iterator[tuple[str, re.Match[str]]]:
    """Bing writes `¹²` for its sources 1 and 2. After a unit, a raised digit is a power."""
    for marker in _PLAIN_MARKER.finditer(text):
        key = _key(marker[0])
        if _POWER.search(text, max(0, marker.start() - 4), marker.end()):
            continue
        if key in keys:
            yield key, marker
        elif marker[0][0] in _RAISED and all(d in keys and key.count(d) == 1 for d in key):
            yield from ((digit, marker) for digit in key)


def blanked(text: str, spans: list[Span], blank: str) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = blank * (end - start)
    return "".join(characters)


def _key(written: str) -> str:
    key = " ".join(written.strip(" ()（）").translate(_DIGITS).casefold().split())
    return str(int(key)) if key.isdecimal() else key
