"""Decide whether a request may pass.

A request orders if any reading of it matches an ordering pattern. It is allowed only if every
reading is, and `allow` names each operation in it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import get_args

from yarl import URL

from answerprobe.shopping.checkout.gate import matching, operations, spelling
from answerprobe.shopping.checkout.gate.contract import (
    READING,
    Allowance,
    Pattern,
    Reason,
    StopGate,
)
from answerprobe.shopping.checkout.gate.matching import is_host, is_path, terms
from answerprobe.shopping.checkout.gate.operations import Operation
from answerprobe.shopping.checkout.gate.spelling import Content, UnreadableError, folded, steps

_METHOD_HEADERS = ("x-http-method-override", "x-http-method", "x-method-override")
_PATH_HEADERS = ("x-original-url", "x-rewrite-url")
_GRAPHQL_PATH = re.compile(r"/(graphql|gql)(\.\w+)?/?$")

_Headers = Iterable[tuple[str, str]]


@dataclass(frozen=True)
class GateDecision:
    blocked: Reason | None
    orders: bool = False
    needs: str | None = field(default=None, compare=False)
    """The entry of `allow` that a blocked write lacks, as TOML."""


@dataclass(frozen=True)
class _Readings:
    url: URL
    methods: set[str]
    announced: set[str]
    """A browser asks with OPTIONS before it sends such a method to another origin."""
    paths: set[str]
    query: Content
    body: Content
    headers: dict[str, list[str]]
    is_readable: bool
    """Of the body. If it is not, the rest may still show an order."""


def rule(
    gate: StopGate, method: str, address: str, body: bytes = b"", headers: _Headers = ()
) -> GateDecision:
    url = URL(address, encoded=True)
    named = is_named(gate, url)
    try:
        request = _read(method, url, headers, body)
    except UnreadableError:
        return GateDecision("unreadable" if named else "host")
    orders = any(_may_match(pattern, request) for pattern in gate.ordering)
    if orders and gate.sandbox is None:
        return GateDecision("ordering", orders)
    orders = orders and not request.announced  # the order itself is still to come
    if not request.is_readable:
        return GateDecision("unreadable" if named else "host", orders)
    try:
        needs = None if orders else _lacking(gate, request)
    except UnreadableError:
        return GateDecision("unreadable" if named else "host")
    if not named:
        return GateDecision("host", orders, needs)
    return GateDecision("not_allowed" if needs else None, orders, needs)


def would_order(
    gate: StopGate, method: str, address: str, body: bytes = b"", headers: _Headers = ()
) -> bool:
    """Go by the ordering patterns alone, which needs no extra."""
    try:
        request = _read(method, URL(address, encoded=True), headers, body)
    except UnreadableError:
        return False
    return any(_may_match(pattern, request) for pattern in gate.ordering)


def is_named(gate: StopGate, url: URL) -> bool:
    return any(is_host(host, url) for host in gate.hosts)


def is_graphql_path(path: str) -> bool:
    return bool(_GRAPHQL_PATH.search(path.lower()))


def _read(method: str, url: URL, headers: _Headers, body: bytes) -> _Readings:
    sent: dict[str, list[str]] = {}
    for name, value in headers:
        sent.setdefault(name.lower().replace("_", "-"), []).append(value)
    try:
        types, codings = sent.get("content-type", [""]), sent.get("content-encoding", [])
        content, readable = spelling.read_body(body, types[0], ",".join(codings)), len(types) == 1
    except UnreadableError:
        content, readable = Content(), False
    paths, query = spelling.paths(url.raw_path), spelling.read_query(url.raw_query_string)
    for other in (value for name in _PATH_HEADERS for value in sent.get(name, [])):
        path, _, rest = other.partition("?")
        paths, query = paths | spelling.paths(path), query + spelling.read_query(rest)
    if "batch" in query.texts:  # tRPC joins the procedures of a batch with commas
        split = (path.rpartition("/") for path in paths)
        paths = {f"{folder}/{name}" for folder, _, names in split for name in names.split(",")}
    methods = [method, *(value for name in _METHOD_HEADERS for value in sent.get(name, []))]
    methods += [value for key, value in query.fields + content.fields if steps(key) == ["_method"]]
    spelt = {each.strip().upper() for each in methods} - {""}
    is_preflight = spelt == {"OPTIONS"} and not body
    announced = set(sent.get("access-control-request-method", []) if is_preflight else [])
    return _Readings(url, spelt, announced, paths, query, content, sent, readable)


def _may_match(pattern: Pattern, request: _Readings) -> bool:
    host, path, query = pattern.parts()
    # Servers answer HEAD by running the code for GET.
    methods = request.methods | ({"GET"} if "HEAD" in request.methods else set())
    if pattern.method not in (None, *methods, *request.announced):
        return False
    # A shop may answer on several ports, and with or without "www".
    if host and not matching.like(_bare(host), _bare(request.url.host_subcomponent or "")):
        return False
    said = request.query + request.body
    # A pattern that starts with * may be meant for the whole address.
    whole = {spelling.tidy_path(f"{request.url.origin()}{each}") for each in request.paths}
    paths = request.paths | (whole if path.startswith("*") else set())
    return any(is_path(path, each) for each in paths) and all(
        matching.may_say(said, *term) for term in terms(query) + terms(pattern.body)
    )


def _lacking(gate: StopGate, request: _Readings) -> str | None:
    """Return the entries that `allow` would need for this request, or None if it may pass."""
    allowed = list(gate.allow)
    if gate.sandbox:
        extra = [*gate.sandbox.clean_up, *(gate.ordering if request.announced else ())]
        allowed += [Allowance(**each.payload()) for each in extra]
    asked = set() if request.announced else _operations(allowed, request)
    writes = request.methods - READING or (request.methods if asked else set())
    if request.announced and request.announced <= READING:
        writes = set()  # the read itself is ruled on when it comes
    if not (request.announced or any(each.kind == "actions" for each in asked)):
        # An entry that lists actions is for those alone.
        allowed = [each for each in allowed if each.mutations or each.persisted or not each.actions]
    needs = []
    for method in sorted(writes):
        for path in sorted(request.paths):
            covering = [each for each in allowed if _covers(each, request, method, path)]
            unnamed = {each for each in asked if not any(_names(c, each) for c in covering)}
            if unnamed or not covering:
                needs.append(_entry(gate, request, method, path, unnamed))
    return ", ".join(dict.fromkeys(needs)) or None


def _operations(allowed: list[Allowance], request: _Readings) -> set[Operation]:
    listed = [each for each in allowed if each.mutations or each.persisted]
    is_endpoint = any(
        is_graphql_path(path) or any(_is_at(each, request.url, path) for each in listed)
        for path in request.paths
    )
    said = request.query + request.body
    asked = operations.graphql_operations(said, request.methods, is_endpoint=is_endpoint)
    if request.methods <= READING:
        return asked
    return asked | operations.actions(said, request.headers)


def _is_at(pattern: Pattern, url: URL, path: str) -> bool:
    host, wanted, _ = pattern.parts()
    return (host is None or is_host(host, url)) and is_path(wanted, path)


def _covers(entry: Allowance, request: _Readings, method: str, path: str) -> bool:
    in_body = [] if request.announced else terms(entry.body)
    return (
        entry.method in (None, method, *request.announced)
        and _is_at(entry, request.url, path)
        and all(matching.says(request.query, request.body, *t) for t in terms(entry.parts()[2]))
        and all(matching.says(request.body, request.query, *t) for t in in_body)
    )


def _names(entry: Allowance, operation: Operation) -> bool:
    """A word or field in `body` or the query names one too, but never by a wildcard."""
    if operation.name in (getattr(entry, operation.kind) or ()):
        return True
    name = folded(operation.name)
    for key, value in terms(entry.parts()[2]) + terms(entry.body):
        if value is None and key.lstrip("/") == name:
            return True
        is_action = steps(key)[-1] in (*operations.ACTION_FIELDS, "method")
        is_action = is_action or operations.is_command(operation.name)
        if value == name and is_action and operation.kind == "actions":
            return True
    return False


def _entry(
    gate: StopGate, request: _Readings, method: str, path: str, unnamed: set[Operation]
) -> str:
    url = request.url
    # A path alone would also allow the request on every other host.
    origin = "" if gate.hosts and is_host(gate.hosts[-1], url) else str(url.origin())
    shown = url.path if spelling.tidy_path(url.path) == spelling.tidy_path(path) else path
    keys = [f"method = {_quoted(min(request.announced, default=method))}"]
    keys.append(f"url = {_quoted(origin + shown)}")
    for kind in get_args(operations.Kind):
        if names := sorted(each.name for each in unnamed if each.kind == kind):
            keys.append(f"{kind} = [{', '.join(map(_quoted, names))}]")
    return f"{{ {', '.join(keys)} }}"


def _quoted(text: str) -> str:
    escaped = re.sub(r'["\\\x00-\x1f\x7f]', lambda c: f"\\u{ord(c[0]):04x}", text[:300])
    return f'"{escaped.encode(errors="replace").decode()}"'


def _bare(host: str) -> str:
    return re.sub(r"^www\.|\.?(:\d+)?$", "", host.lower())
