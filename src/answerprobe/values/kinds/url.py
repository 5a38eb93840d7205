"""Web addresses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote

from answerprobe.values.kinds.base import DIFFERENT, SAME, Judgment, Kind, Mention, MisfitError
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.tokens import LATIN_OR_DIGIT as _LETTER

_URL = re.compile(
    rf"(?<![{_LETTER}.@/-])(?P<scheme>(?i:https?)://)?"
    rf"(?P<host>(?:[{_LETTER}][{_LETTER}-]{{0,62}}+\.){{1,8}}(?P<top>[A-Za-z]{{2,24}}))"
    rf"(?![{_LETTER}@])(?::\d{{1,5}})?"
    rf"(?P<path>/[{_LETTER}/._~%+@-]{{0,500}}(?<![.]))?"
    rf"(?P<rest>[?#][{_LETTER}/._~%+=&#-]{{1,500}}(?<![.]))?"
)
_DOTTED = re.compile(r"\.[A-Za-z]{2}")
_FRONT_PAGE = re.compile(r"/(?:index\.\w+)?$")
# These say how a visitor came to a page, or how to show it, and not which page it is.
_INCIDENTAL = re.compile(r"(?:utm_\w*|mc_\w*|\w*clid|ref|ref_src|si|feature|lang|hl|locale)(?:=|$)")
_RESERVED = frozenset(("example", "test", "invalid"))


@dataclass(frozen=True, slots=True)
class Url:
    host: str
    """Without `www.`"""
    path: str
    query: str = ""
    """The part of it that may name the page, as `v=k3Tq81` does."""
    front: str = field(default="https://", compare=False)


def find(answer: Answer, registered: Sequence[Url]) -> Iterator[Mention[Url]]:
    if not _DOTTED.search(answer.text):
        return
    for match in _URL.finditer(answer.text):
        start, end = answer.tokens_at(*match.span())
        url = _read(match)
        known = any(url.host == other.host for other in registered)
        if answer.is_free(start, end) and (known or _is_address(match)):
            # The text of a link is usually a citation, which claims nothing.
            linked = answer.source.startswith("](", answer.offsets(start, end)[1])
            yield Mention(start, end, (url,), faint=linked)


def _is_address(match: re.Match[str]) -> bool:
    """Whether this is an address, and no abbreviation or pair of words that lost their space."""
    host, top = match["host"], match["top"]
    if match["scheme"] or host.lower().startswith("www."):
        return True
    name = host.split(".")[-2]
    if not top.islower() or len(name) < 2 or name.isdigit():
        return False
    return top in _RESERVED or bool(_suffixes().is_public(top))


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_unknown=False, only_icann=True)


def _read(match: re.Match[str]) -> Url:
    host = match["host"].lower()
    front = (match["scheme"] or "https://").lower() + "www." * host.startswith("www.")
    pairs = (match["rest"] or "").partition("#")[0].removeprefix("?").split("&")
    query = "&".join(pair for pair in pairs if "=" in pair and not _INCIDENTAL.match(pair))
    return Url(host.removeprefix("www."), _FRONT_PAGE.sub("", match["path"] or ""), query, front)


def parse(typed: str) -> Url:
    match = _URL.match(typed)
    if match is None or re.search(r"[\s@]", typed[match.end() :]):
        raise MisfitError(f"{typed!r} is no web address. Write one like https://harbour.example.")
    return _read(match)


def spell(url: Url) -> str:
    page = url.front + url.host + url.path
    return f"{page}?{url.query}" if url.query else page


def compare(stated: Url, registered: Url, _: None) -> Judgment:
    path, known = (unquote(url.path).lower() + "/" for url in (stated, registered))
    given, needed = (dict(parse_qsl(url.query)) for url in (stated, registered))
    named = needed.items() <= given.items()
    if stated.host == registered.host and path == known:
        if named:
            return SAME
        if any(given.get(key, value) != value for key, value in needed.items()):
            return Judgment("incorrect", "its query names another page")
    if f".{stated.host}".endswith(f".{registered.host}"):
        if path.startswith(known) and named:
            return Judgment("correct", "it is a page of the registered site")
        return Judgment("unverifiable", "it is another page on the registered site's host")
    if registered.host.endswith(f".{stated.host}"):
        return Judgment("unverifiable", "it is the domain that the registered site belongs to")
    return DIFFERENT


KIND = Kind(parse=parse, spell=spell, find=find, compare=compare, changes=True, several=True)
