"""A redirect's target may hold a session or a signature, which must not reach a bundle."""

import re
from urllib.parse import unquote, urlsplit, urlunsplit

_LEFT_OUT = "..."
_NAME = re.compile(r"[a-z_\[\].-]{1,24}", re.IGNORECASE)
_WORD = re.compile(
    r"([^\W\d][^\W\dA-Z]{1,19}([A-Z][a-z]{1,12}){0,2}|[A-Z]{1,6}|[a-z])\d{0,4}|\d{0,8}|\d{1,4}[a-z]{2}"
)
_UUID = re.compile(r"[\da-f]{4}(-[\da-f]{4}){3}", re.IGNORECASE)


def without_tokens(url: str, cited: str) -> str:
    """Keep what the cited address has too, the names in the query, and words in the path."""
    if url == cited:
        return url
    parts, known = urlsplit(url), urlsplit(cited)
    segments, pairs = known.path.split("/"), known.query.split("&")
    path = "/".join(each if each in segments else _segment(each) for each in parts.path.split("/"))
    query = "&".join(e if e in pairs else _pair(e) for e in parts.query.split("&") if e)
    return urlunsplit((parts.scheme, parts.netloc, path, query, parts.fragment and _LEFT_OUT))


def _segment(segment: str) -> str:
    name, semicolon, _ = segment.partition(";")
    is_words = all(map(_WORD.fullmatch, re.split(r"[-_.,+ ]", unquote(name))))
    shown = name if is_words and not _UUID.search(name) else _LEFT_OUT
    return f"{shown};{_LEFT_OUT}" if semicolon else shown


def _pair(pair: str) -> str:
    name, equals, value = pair.partition("=")
    if not (equals and _NAME.fullmatch(name)):
        return _LEFT_OUT
    # The start of an address shows a link that only forwards.
    return f"{name}={'http' if value.startswith('http') else ''}{_LEFT_OUT}"
