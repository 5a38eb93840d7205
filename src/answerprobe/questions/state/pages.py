"""The entries of fetched pages and of checked citations, and where the newest of each are."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit, urlunsplit

from pydantic import AwareDatetime, Field

from answerprobe.archive import Entry, Reader
from answerprobe.lifecycle.entries import Labelled, Payload
from answerprobe.lifecycle.state import MisfitEntryError
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.readings import SETTLING
from answerprobe.questions.state.attempts import AboutSlot, JudgeAttempt, JudgeReading
from answerprobe.records import Record

Link = Literal["live", "dead", "blocked", "unreachable", "not_fetched"]
Support = Literal["supported", "unsupported", "unknown"]
Origin = Literal["page", "assistant", "unknown"]
"""Of a wrong value: a cited page gives it too, or the assistant departed from its pages."""
Fault = Literal[
    "private", "terms", "robots", "no_robots", "no_host", "tls", "timeout", "connection",
    "too_large", "redirects", "crawl_delay", "encoding", "paused",
]  # fmt: skip
Notice = Literal["not_found", "wall", "outage"]
"""What a page shows in place of its content."""

ABOUT_PAGE = "page "
"""Begins the `about` of each call that asks a judge about a page."""

_GEMINI = re.compile(r"https?://vertexaisearch\.cloud\.google\.com\.?(:\d+)?/")
_TRACKING = re.compile(r"(utm_\w+|gclid|fbclid|msclkid|srsltid|msockid)(=|$)", re.IGNORECASE)
_NO_SCHEME = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")


def address_of(url: str, *, keep_tags: bool = False) -> str | None:
    """Return what is requested for a cited URL: no credentials, tracking tags or fragment."""
    url = url.strip()
    try:
        parts = urlsplit(f"https://{url}" if _NO_SCHEME.match(url) else url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    query = "&".join(p for p in parts.query.split("&") if keep_tags or not _TRACKING.match(p))
    host = parts.netloc.rpartition("@")[2].lower()
    return urlunsplit((parts.scheme, host, parts.path or "/", query, ""))


def is_gemini_link(address: str) -> bool:
    return bool(_GEMINI.match(address))


def address_for(assistant: Conditions, url: str) -> str | None:
    """Return the address of a page that an assistant cites, if it may be fetched."""
    address = address_of(url)
    return None if address and is_gemini_link(address) and not assistant.terms_accepted else address


class FetchEntry(Payload):
    KIND = "fetch"

    agent: str
    allow_private: bool

    def describe(self) -> Labelled:
        yield "as", self.agent


class Hop(Record):
    url: str
    status: int | None = None
    """None when it was not requested, or no response came."""


class Page(Payload):
    """One try at a cited address."""

    KIND = "page"
    MAY_BE_BLANK = True  # where only withheld answers cite it

    url: str
    fetched_at: AwareDatetime
    hops: tuple[Hop, ...] = Field(min_length=1)
    """The address itself, and then the target of each redirect without what may be a token."""
    targets: str | None = None
    """The hash of the whole targets, one on a line, where `hops` has less."""
    retry_at: AwareDatetime | None = None
    """Until when the last hop's host asked to be left alone."""
    headers: dict[str, str] | None = None
    body: str | None = None
    """The hash of the last response's bytes, without their compression for transport."""
    fault: Fault | None = None

    def counts(self) -> Mapping[str, int]:
        return {"pages tried": 1}


class PageReading(Payload):
    """What the newest try at an address shows."""

    KIND = "page_reading"
    MAY_BE_BLANK = True

    url: str
    version: str
    software: str
    """The libraries that made the text."""
    link: Link
    cause: str
    notice: Notice | None = None
    text: str | None = None
    """The hash of a live page's text, in UTF-8."""

    def counts(self) -> Mapping[str, int]:
        return {self.link.replace("_", " "): 1}


class SupportVerdict(Record):
    """Whether a live page supports the statement `text[start:end]`."""

    url: str
    start: int
    end: int
    support: Support
    by: Literal["rule", "judge"] | None = None
    passages: tuple[str, ...] = ()
    reason: str


class OriginVerdict(Record):
    """Where the value of the incorrect claim at `text[start:end]` came from."""

    fact: str | None = None
    start: int
    end: int
    origin: Origin
    url: str | None = None
    passages: tuple[str, ...] = ()


class SupportEntry(AboutSlot):
    """One answer's citations, held against their pages."""

    KIND = "support"

    version: str
    verdicts: int
    """The entry of the answer's claims. With other claims, it is made anew."""
    pages: tuple[int, ...] = ()
    """The entries that read its pages."""
    citations: tuple[SupportVerdict, ...] = ()
    origins: tuple[OriginVerdict, ...] = ()

    def counts(self) -> Mapping[str, int]:
        return {"checked against pages": 1}

    def stand_in(self) -> dict[str, Any]:
        return self._kept("verdicts") | {"pages": [], "citations": [], "origins": []}


PAGE_KINDS = (FetchEntry, Page, PageReading, SupportEntry)


class Fetched(NamedTuple):
    """A page in brief."""

    reading: int
    """Its entry."""
    link: Link
    cause: str
    text: str | None
    attempt: int
    """The entry that was read."""


class FetchedPages:
    def __init__(self) -> None:
        self.read: dict[str, Fetched] = {}
        """By address."""
        self.unread: dict[str, int] = {}
        """The entry of each page that was archived and has no reading yet."""
        self.support: dict[int, int] = {}
        """By the entry of an answer's verdicts, the newest check of its citations."""
        self.replies: dict[tuple[str, str], int] = {}
        """The judge's newest paid reply, by slot and request. It outlives any amendment."""
        self.entries: dict[str, list[int]] = {}
        """All that are about an address."""
        self.dates: tuple[datetime, datetime] | None = None
        """Those of the first try and of the last."""
        self.pauses: dict[str, datetime] = {}
        """By an address, until when its host asked to be left alone."""
        self.blobs: set[str] = set()
        self.holders: set[int] = set()
        self.reply_blobs: set[str | None] = set()

    def take(self, entry: Entry, payload: Payload) -> None:
        match payload:
            case FetchEntry(allow_private=True):  # what was refused is then still to be tried
                self.read = {url: e for url, e in self.read.items() if e.cause != "private"}
            case Page(url=url):
                if payload.retry_at:
                    self.pauses[payload.hops[-1].url] = payload.retry_at
                self.unread[url] = entry.seq
                self.dates = (self.dates or (payload.fetched_at,))[0], payload.fetched_at
                self.entries.setdefault(url, []).append(entry.seq)
                self._hold(entry, entry.blobs)
            case PageReading(url=url):
                if (attempt := self.unread.pop(url, None)) is None:
                    raise MisfitEntryError("follows no page")
                self.read[url] = Fetched(
                    entry.seq, payload.link, payload.cause, payload.text, attempt
                )
                self.entries[url].append(entry.seq)
                self._hold(entry, entry.blobs)
            case SupportEntry():
                self.support[payload.verdicts] = entry.seq
            case JudgeAttempt(about=str(about)) if about.startswith(ABOUT_PAGE):
                self._hold(entry, [each.request for each in payload.exchanges if each.request])
                self.reply_blobs.update(each.response for each in payload.exchanges)
            case JudgeReading(about=str(about)) if about.startswith(ABOUT_PAGE):
                if payload.reading.outcome in SETTLING:
                    self.replies[payload.slot, about] = entry.seq

    def _hold(self, entry: Entry, blobs: Iterable[str]) -> None:
        self.blobs.update(blobs)
        self.holders.add(entry.seq)


def omissible_blobs(rounds: Sequence[FetchedPages], archive: Reader) -> set[str]:
    """Return those that hold a page's words, unless another entry has the very same bytes."""
    blobs = {blob for each in rounds for blob in each.blobs}
    holders = {seq for each in rounds for seq in each.holders}
    entries = archive.entries() if blobs else ()
    needed = (blob for entry in entries if entry.seq not in holders for blob in entry.blobs)
    return blobs.difference(needed, *(each.reply_blobs for each in rounds))
