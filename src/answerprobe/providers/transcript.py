"""Gather the text and sources of a response, and close them into a Reading."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from answerprobe.providers.body import Json
from answerprobe.providers.endings import Ending
from answerprobe.providers.readings import Reading, Source, Usage, distinct_url
from answerprobe.providers.reasoning import narration_in, reasoning_in
from answerprobe.providers.sources.links import numbers_in, without_code
from answerprobe.providers.sources.notes import Span
from answerprobe.providers.sources.offsets import link_at
from answerprobe.providers.sources.statements import Statements
from answerprobe.providers.sources.urls import page_and_domain

_PARAGRAPH = "\n\n"
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


class Page(NamedTuple):
    url: str
    title: str | None = None


def page(item: Any, url_key: str = "url") -> Page | None:
    """Return the page that a result names. Data feeds and empty results name none."""
    url = item.get(url_key) if isinstance(item, dict) else item
    title = item.get("title") if isinstance(item, dict) else None
    if not isinstance(url, str) or not url.strip():
        return None
    # xAI puts the citation's number where the title belongs.
    return Page(url, title if isinstance(title, str) and title and not title.isdigit() else None)


class Transcript:
    """Offsets count in the text as it was said. `reading` takes any reasoning out of it."""

    def __init__(self) -> None:
        self.text = ""
        self.searched = False
        self.fetches_hidden = False
        self.queries: list[str] = []
        self.search_errors: list[str] = []
        self._fetched: dict[str, Page] = {}
        self._cited: list[tuple[Page, int | Span | None]] = []
        self._interrupted = False
        self._searches: list[int] = []
        """How much had been said at each search."""
        self._last_call: int | None = None
        """And at the last call of a tool that the model would have gone on from."""

    def say(self, text: str) -> int:
        """Add to the answer, and return where the addition starts."""
        if text:
            self.text += (_PARAGRAPH if self.text and self._interrupted else "") + text
            self._interrupted = False
        return len(self.text) - len(text)

    def interrupt(self) -> None:
        """Note that something other than text came, so that the next words start a paragraph."""
        self._interrupted = True

    def call_tool(self) -> None:
        self._interrupted, self._last_call = True, len(self.text)

    def search(self, *queries: Any, is_in_order: bool = True) -> None:
        """Some formats list their searches apart from the text, and not in order with it."""
        self.searched = self._interrupted = True
        if is_in_order:
            self._searches.append(len(self.text))
        self.queries += [query for query in queries if isinstance(query, str) and query.strip()]

    def fetch(self, fetched: Page | None) -> None:
        if fetched:
            self.searched = True
            self._fetched.setdefault(distinct_url(fetched.url), fetched)

    def cite(self, cited: Page | None, place: int | Span | None) -> None:
        """Tie a page to a statement, given as its span or as the position of a marker."""
        if cited:
            self._cited.append((cited, place))

    def annotate(self, annotation: Json, part: str, offset: int) -> bool:
        """Take a `url_citation` on the text `part`. Return whether it has a real range."""
        named = page(annotation)
        start, end = annotation.get("start_index") or 0, annotation.get("end_index") or 0
        if named is None or end == 0:
            self.fetch(named)
            return False
        self.searched = True
        link = link_at(part, named.url, start, end)
        if link is None and 0 <= start < end <= len(part):
            self.cite(named, (offset + start, offset + end))
        else:
            self.cite(named, offset + (min(end, len(part)) - 1 if link is None else link))
        return True

    def cite_markers(self, marker: re.Pattern[str], pages: Mapping[int, Page | None]) -> None:
        """Cite the pages whose numbers stand in the text."""
        for match in marker.finditer(without_code(self.text)) if pages else ():
            for number in numbers_in(match):
                self.cite(pages.get(number), match.start())

    def reading(self, ending: Ending, model: Any, usage: Usage) -> Reading:
        outcome, reason = ending
        narration = self._narration()
        answer = _Answer(self.text, [*reasoning_in(self.text), *narration])
        if outcome == "observed" and self._breaks_off(narration):
            outcome, reason = "failed", "no answer follows the last call of a tool"
        elif outcome == "observed" and _is_blank(answer.text):
            outcome, reason = "failed", "the answer is empty"
        facts = {"outcome": outcome, "reason": reason, "model": model or None}
        facts["usage"] = usage if usage != Usage() else None
        if outcome == "failed":
            return Reading(**facts)
        cited = self._cited_sources(answer)
        return Reading(
            **facts,
            text=answer.text if outcome == "observed" else None,
            excluded_text=None if outcome == "observed" else answer.text or None,
            searched=self.searched,
            queries=tuple(dict.fromkeys(self.queries)),
            search_errors=tuple(self.search_errors),
            cited=cited,
            retrieved=None
            if self.fetches_hidden
            else _uncited(map(_source, self._fetched.values()), cited),
        )

    def _breaks_off(self, narration: list[Span]) -> bool:
        """Whether all was said ahead of a tool's result. What is cited rests on an earlier one."""
        # A search may also be listed after the answer that it led to, but is then not announced.
        calls = [self._last_call, *(self._searches[-1:] if narration else ())]
        is_last = any(at is not None and _is_blank(self.text[at:]) for at in calls)
        return is_last and not self._cited

    def _narration(self) -> list[Span]:
        """What is cited is no narration, and neither is the text after the last search."""
        before = max(self._searches, default=0)
        cited = [p if isinstance(p, tuple) else (p, p + 1) for _, p in self._cited if p is not None]
        return [
            (start, end)
            for start, end in narration_in(self.text[:before])
            if not any(first < end and start < last for first, last in cited)
        ]

    def _cited_sources(self, answer: "_Answer") -> tuple[Source, ...]:
        if not (self._cited or self._fetched):
            return ()
        statements, sources = Statements(answer.text), []
        for cited, place in self._cited:
            span = None
            if isinstance(place, int) and answer.holds(place, place + 1):
                span = statements.at(answer.moved(place))
            elif isinstance(place, tuple) and answer.holds(*place):
                span = statements.within(*map(answer.moved, place))
            elif place is not None:
                self.fetch(cited)  # only the reasoning cites it
                continue
            title = cited.title or self._fetched.get(distinct_url(cited.url), cited).title
            sources.append(_source(Page(cited.url, title), span))
        annotated = {_identity(source) for source in sources}
        # A bare address may only be talked about, and the API says itself what it cites.
        links = [link for link in statements.notes.links if not link.is_bare]
        fetched = {_identity(_source(each)): each for each in self._fetched.values() if links}
        for link in links:
            if (key := _identity(_source(Page(link.url)))) in fetched and key not in annotated:
                sources.append(_source(fetched[key], statements.at(link.start)))
        return _distinct(sources)


class _Answer:
    """A text without its reasoning and narration, and where the rest of it has moved to."""

    def __init__(self, said: str, cuts: list[Span]) -> None:
        self.text, self._kept, self._starts = said, [(0, len(said))], [0]
        if not cuts:
            return
        edges = [0, *accumulate((edge for cut in sorted(cuts) for edge in cut), max), len(said)]
        self._kept = [
            (end - len(part.lstrip()), start + len(part.rstrip()))
            for start, end in zip(edges[::2], edges[1::2], strict=True)
            if (part := said[start:end]).strip()
        ] or [(0, 0)]
        self.text = _PARAGRAPH.join(said[start:end] for start, end in self._kept)
        self._starts += accumulate(end - start + len(_PARAGRAPH) for start, end in self._kept)

    def moved(self, position: int) -> int:
        index = max(bisect_right(self._kept, position, key=lambda span: span[0]) - 1, 0)
        start, end = self._kept[index]
        return self._starts[index] + min(max(position, start), end) - start

    def holds(self, start: int, end: int) -> bool:
        return self.moved(start) < self.moved(end)


def with_links(reading: Reading) -> Reading:
    """Count every link in the text as a citation, for answers that have no other way to cite."""
    text = reading.text or ""
    if not re.search(r"://|www\.", text, re.IGNORECASE):
        return reading
    statements = Statements(text)
    tied = {_identity(source) for source in reading.cited if source.start is not None}
    linked = [_source(Page(link.url), statements.at(link.start)) for link in statements.notes.links]
    cited = _distinct([*reading.cited, *(each for each in linked if _identity(each) not in tied)])
    retrieved = reading.retrieved and _uncited(reading.retrieved, cited)
    return reading.model_copy(update={"cited": cited, "retrieved": retrieved})


def _is_blank(text: str) -> bool:
    """Whether a reader would see nothing: only spaces, controls and marks with no letter."""
    return all(unicodedata.category(char)[0] in "ZCM" or char in _BLANK_LETTERS for char in text)


def _source(named: Page, span: Span | None = None) -> Source:
    comparable, domain = page_and_domain(*named)
    start, end = span or (None, None)
    return Source(
        url=named.url, page=comparable, domain=domain, title=named.title, start=start, end=end
    )


def _identity(source: Source) -> str:
    return source.page or source.url


def _distinct(sources: list[Source]) -> tuple[Source, ...]:
    """Keep a page once for each statement, and without one only if it has none."""
    tied = {_identity(source) for source in sources if source.start is not None}
    first: dict[object, Source] = {}
    for source in sources:
        if source.start is not None or _identity(source) not in tied:
            first.setdefault((distinct_url(source.url), source.start, source.end), source)
    return tuple(first.values())


def _uncited(fetched: Iterable[Source], cited: tuple[Source, ...]) -> tuple[Source, ...]:
    pages = set(map(_identity, cited))
    return tuple(source for source in fetched if _identity(source) not in pages)
