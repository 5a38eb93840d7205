"""Decide whether a request may pass.

A request orders if any reading of it matches an ordering pattern. It is allowed only if every
reading is.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import unquote, unquote_plus

from yarl import URL

from answerprobe.shopping.checkout.gate import spelling
from answerprobe.shopping.checkout.gate.contract import Pattern, Reason, StopGate
from answerprobe.shopping.checkout.gate.spelling import Content, UnreadableError, folded

_READING = {"GET", "HEAD"}
_METHOD_HEADERS = ("x-http-method-override", "x-http-method", "x-method-override")
_PATH_HEADERS = ("x-original-url", "x-rewrite-url")


@dataclass(frozen=True)
class GateDecision:
    blocked: Reason | None
    orders: bool = False


@dataclass(frozen=True)
class _Readings:
    url: URL
    methods: set[str]
    announced: set[str]
    """A browser asks with OPTIONS before it sends such a method to another origin."""
    paths: set[str]
    query: Content
    body: Content


def rule(
    gate: StopGate,
    method: str,
    address: str,
    body: bytes = b"",
    headers: Iterable[tuple[str, str]] = (),
) -> GateDecision:
    url = URL(address, encoded=True)
    sent: dict[str, list[str]] = {}
    for name, value in headers:
        sent.setdefault(name.lower().replace("_", "-"), []).append(value)
    named = is_named(gate, url)
    try:
        request, readable = _read(method, url, sent, body)
    except UnreadableError:
        return GateDecision("unreadable" if named else "host")
    orders = any(_may_match(pattern, request) for pattern in gate.ordering)
    if orders and gate.sandbox is None:
        return GateDecision("ordering", orders)
    orders = orders and not request.announced  # the order itself is still to come
    if not named:
        return GateDecision("host", orders)
    if not readable:
        return GateDecision("unreadable", orders)
    if orders or _is_allowed(gate, request):
        return GateDecision(None, orders)
    return GateDecision("not_allowed")


def is_named(gate: StopGate, url: URL) -> bool:
    return any(_is_host(host, url) for host in gate.hosts)


def _read(method: str, url: URL, sent: dict[str, list[str]], body: bytes) -> tuple[_Readings, bool]:
    """Also return whether the body could be read. If not, the rest may still show an order."""
    try:
        types, codings = sent.get("content-type", [""]), sent.get("content-encoding", [])
        content, readable = spelling.read_body(body, types[0], ",".join(codings)), len(types) == 1
    except UnreadableError:
        content, readable = Content(), False
    paths, query = spelling.paths(url.raw_path), spelling.read_query(url.raw_query_string)
    for other in (value for name in _PATH_HEADERS for value in sent.get(name, [])):
        path, _, rest = other.partition("?")
        paths, query = paths | spelling.paths(path), query + spelling.read_query(rest)
    methods = [method, *(value for name in _METHOD_HEADERS for value in sent.get(name, []))]
    methods += [value for name, value in query.fields + content.fields if name == "_method"]
    spelt = {each.strip().upper() for each in methods} - {""}
    is_preflight = spelt == {"OPTIONS"} and not body
    announced = set(sent.get("access-control-request-method", []) if is_preflight else [])
    return _Readings(url, spelt, announced, paths, query, content), readable


def _may_match(pattern: Pattern, request: _Readings) -> bool:
    host, path, query = pattern.parts()
    # Servers answer HEAD by running the code for GET.
    methods = request.methods | ({"GET"} if "HEAD" in request.methods else set())
    if pattern.method not in (None, *methods, *request.announced):
        return False
    # A shop may answer on several ports, and with or without "www".
    if host and not _like(_bare(host), _bare(request.url.host_subcomponent or "")):
        return False
    said = request.query + request.body
    # A pattern that starts with * may be meant for the whole address.
    whole = {spelling.tidy_path(f"{request.url.origin()}{each}") for each in request.paths}
    paths = request.paths | (whole if path.startswith("*") else set())
    return any(_is_path(path, each) for each in paths) and all(
        _may_say(said, *term) for term in _terms(query) + _terms(pattern.body)
    )


def _is_allowed(gate: StopGate, request: _Readings) -> bool:
    def covers(pattern: Pattern, method: str, path: str) -> bool:
        host, wanted, query = pattern.parts()
        terms = [] if request.announced else _terms(pattern.body)
        return (
            pattern.method in (None, method, *request.announced)
            and (host is None or _is_host(host, request.url))
            and _is_path(wanted, path)
            and all(_says(request.query, request.body, *term) for term in _terms(query))
            and all(_says(request.body, request.query, *term) for term in terms)
        )

    allowed = list(gate.allow)
    if gate.sandbox:
        allowed += [Pattern(**each.payload()) for each in gate.sandbox.clean_up]
        allowed += gate.ordering if request.announced else ()
    return all(
        any(covers(pattern, method, path) for pattern in allowed)
        for method in request.methods - _READING
        for path in request.paths
    )


def _terms(text: str | None) -> list[tuple[str, str | None]]:
    """Split a pattern's fields into names and values. A bare word has no value."""
    pairs = (term.partition("=") for term in (text or "").split("&") if term.strip())
    return [
        (folded(unquote_plus(name)), folded(unquote_plus(value)) if is_field else None)
        for name, is_field, value in pairs
    ]


def _may_say(content: Content, name: str, value: str | None) -> bool:
    if value is None:
        return any(_like(f"*{name}*", text) for text in content.texts + content.prose)
    return any(_like(value, each) for each in _values(content, name)) or any(
        all(_like(f"*{word}*", text) for word in (*_steps(name), value)) for text in content.prose
    )


def _says(content: Content, rest: Content, name: str, value: str | None) -> bool:
    if value is None:
        return _may_say(content, name, None)
    is_there = any(_steps(key) == _steps(name) for key, _ in content.fields)
    return is_there and all(_like(value, each) for each in _values(content + rest, name))


def _values(content: Content, name: str) -> list[str]:
    """Return the values of the fields called `name`, however deep they are nested."""
    wanted = ".".join(_steps(name))
    return [
        value for key, value in content.fields if _like(f"*.{wanted}", ".".join(["", *_steps(key)]))
    ]


def _steps(name: str) -> list[str]:
    return [step for step in re.split(r"[.\[\]]", name) if step and not step.isdecimal()] or [name]


def _is_path(pattern: str, path: str) -> bool:
    wanted = spelling.tidy_path(unquote(pattern))
    wanted = wanted[1:] if pattern.startswith("*") else wanted
    return _like(wanted, path) or _like(wanted, path + "/")


def _is_host(host: str, url: URL) -> bool:
    name = (url.host_subcomponent or "").lower().rstrip(".")
    return _like(host, f"{name}:{url.port}") or (url.is_default_port() and _like(host, name))


def _bare(host: str) -> str:
    return re.sub(r"^www\.|\.?(:\d+)?$", "", host.lower())


def _like(pattern: str, text: str) -> bool:
    return fnmatchcase(text, re.sub(r"[\[?]", r"[\g<0>]", pattern))
