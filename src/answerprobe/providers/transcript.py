"""Gather the text and sources of a response, and close them into a Reading."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple

from answerprobe.providers.body import Json
from answerprobe.providers.faults import error_message
from answerprobe.providers.readings import Reading, Source, Usage, distinct_url
from answerprobe.providers.sources.offsets import link_at
from answerprobe.providers.sources.statements import CODE, LINK, Statements
from answerprobe.providers.sources.urls import page_and_domain

Ending = tuple[Literal["observed", "refused", "truncated", "failed"], str | None]
"""An outcome by the API's own signals, with its reason."""

ANSWERED: Ending = ("observed", None)


def ending(field: str, word: Any, outcomes: Mapping[str, Any]) -> Ending:
    """Look up a provider's word for why it stopped. A word that we do not know is a failure."""
    outcome = outcomes.get(word, "failed")
    return ANSWERED if outcome == "observed" else (outcome, f"{field} is {word or 'missing'}")


def error_ending(body: Json) -> Ending:
    return "failed", f"error inside an HTTP 200: {error_message(body)}"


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
    def __init__(self) -> None:
        self.text = ""
        self.searched = False
        self.fetches_hidden = False
        self.queries: list[str] = []
        self.search_errors: list[str] = []
        self._fetched: dict[str, Page] = {}
        self._cited: list[tuple[Page, int | tuple[int, int] | None]] = []

    def say(self, text: str, separator: str = "") -> int:
        """Add to the answer, and return where the addition starts."""
        self.text += separator * bool(self.text and text) + text
        return len(self.text) - len(text)

    def search(self, *queries: Any) -> None:
        self.searched = True
        self.queries += [query for query in queries if isinstance(query, str) and query.strip()]

    def fetch(self, fetched: Page | None) -> None:
        if fetched:
            self.searched = True
            self._fetched.setdefault(distinct_url(fetched.url), fetched)

    def cite(self, cited: Page | None, place: int | tuple[int, int] | None) -> None:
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
        for match in marker.finditer(self._prose) if pages else ():
            for number in match["numbers"].split(","):
                self.cite(pages.get(int(number)), match.start())

    def reading(self, ending: Ending, model: Any, usage: Usage) -> Reading:
        outcome, reason = ending
        if outcome == "observed" and not self.text.strip():
            outcome, reason = "failed", "the answer is empty"
        facts = {"outcome": outcome, "reason": reason, "model": model or None}
        facts["usage"] = usage if usage != Usage() else None
        if outcome == "failed":
            return Reading(**facts)
        cited = self._cited_sources()
        return Reading(
            **facts,
            text=self.text if outcome == "observed" else None,
            excluded_text=None if outcome == "observed" else self.text or None,
            searched=self.searched,
            queries=tuple(dict.fromkeys(self.queries)),
            search_errors=tuple(self.search_errors),
            cited=cited,
            retrieved=None if self.fetches_hidden else self._uncited(cited),
        )

    @cached_property
    def _prose(self) -> str:
        """The finished text with code blanked out, where `items[1]` is no citation."""
        return CODE.sub(lambda code: " " * len(code[0]), self.text)

    def _cited_sources(self) -> tuple[Source, ...]:
        annotated = {distinct_url(cited.url) for cited, _ in self._cited}
        for link in LINK.finditer(self._prose) if self._fetched else ():
            if distinct_url(link["url"]) not in annotated:
                self.cite(self._fetched.get(distinct_url(link["url"])), link.start())
        if not self._cited:
            return ()
        statements = Statements(self.text)
        sources = [
            self._source(cited, statements.at(place) if isinstance(place, int) else place)
            for cited, place in self._cited
        ]
        return tuple(dict.fromkeys(sources))

    def _uncited(self, cited: tuple[Source, ...]) -> tuple[Source, ...]:
        pages = {source.page or source.url for source in cited}
        fetched = map(self._source, self._fetched.values())
        return tuple(source for source in fetched if (source.page or source.url) not in pages)

    def _source(self, named: Page, span: tuple[int, int] | None = None) -> Source:
        title = named.title or self._fetched.get(distinct_url(named.url), named).title
        comparable, domain = page_and_domain(named.url, title)
        start, end = span or (None, None)
        return Source(
            url=named.url, page=comparable, domain=domain, title=title, start=start, end=end
        )
