"""Match a pattern's path, host and fields against one reading of a request."""

import re
from fnmatch import fnmatchcase
from urllib.parse import unquote, unquote_plus

from yarl import URL

from answerprobe.shopping.checkout.gate.spelling import Content, folded, steps, tidy_path


def terms(text: str | None) -> list[tuple[str, str | None]]:
    """Split a pattern's fields into names and values. A bare word has no value."""
    pairs = (term.partition("=") for term in (text or "").split("&") if term.strip())
    return [
        (folded(unquote_plus(name)), folded(unquote_plus(value)) if is_field else None)
        for name, is_field, value in pairs
    ]


def may_say(content: Content, name: str, value: str | None) -> bool:
    """Whether the term is there by any reading, even as a part of a longer name."""
    if value is None:
        return any(like(f"*{name}*", text) for text in content.texts + content.prose)
    return any(like(value, each) for each in _values(content, name)) or any(
        all(like(f"*{word}*", text) for word in (*steps(name), value)) for text in content.prose
    )


def says(content: Content, rest: Content, name: str, value: str | None) -> bool:
    """Whether the term is there as a whole name, and `rest` does not give it another value."""
    if value is None:
        word = r"\w*".join(map(re.escape, name.split("*")))
        return any(re.search(rf"(?<!\w){word}(?!\w)", t) for t in content.texts + content.prose)
    is_there = any(steps(key) == steps(name) for key, _ in content.fields)
    return is_there and all(like(value, each) for each in _values(content + rest, name))


def is_path(pattern: str, path: str) -> bool:
    wanted = tidy_path(unquote(pattern))
    wanted = wanted[1:] if pattern.startswith("*") else wanted
    return like(wanted, path) or like(wanted, path + "/")


def is_host(host: str, url: URL) -> bool:
    name = (url.host_subcomponent or "").lower().rstrip(".")
    return like(host, f"{name}:{url.port}") or (url.is_default_port() and like(host, name))


def like(pattern: str, text: str) -> bool:
    return fnmatchcase(text, re.sub(r"[\[?]", r"[\g<0>]", pattern))


def _values(content: Content, name: str) -> list[str]:
    """Return the values of the fields called `name`, however deep they are nested."""
    wanted = ".".join(steps(name))
    return [
        value for key, value in content.fields if like(f"*.{wanted}", ".".join(["", *steps(key)]))
    ]
