"""Find what a request asks of an endpoint that serves many operations, one of which may order."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import Literal, NamedTuple

from answerprobe.shopping.checkout.gate.contract import READING, WEBSOCKET
from answerprobe.shopping.checkout.gate.mutations import mutations_in
from answerprobe.shopping.checkout.gate.spelling import Content, UnreadableError, folded

Kind = Literal["mutations", "persisted", "actions"]
"""The key under which an entry of `allow` names an operation."""

ACTION_FIELDS = (
    *("action", "_action", "intent", "_intent", "op", "operation", "cmd", "command", "do"),
    *("handler", "controller", "route", "rest_route", "wc-ajax", "__eventtarget", "methodname"),
    *("act", "task", "dispatch", "fn", "func", "function", "_astroaction", "qaction", "qfunc"),
)
_VERBS = {
    *("add", "remove", "update", "delete", "clear", "save", "apply", "create", "submit"),
    *("place", "confirm", "complete", "finish", "order", "buy", "purchase", "checkout"),
}
_JOINED_WORDS = re.compile(r"[A-Za-z][a-z]++(?:(?:[._:-][A-Za-z]|[A-Z])[a-z]++)++")
_ACTION_HEADERS = ("next-action", "rsc-action-id", "x-rsc-action", "x-server-id", "soapaction")
# React's and SvelteKit's forms name a server action in the name of a field.
_ACTION_IN_NAME = re.compile(r"(?:\$ACTION_ID_|/)([\w$#@-]+)")
_ACTION_IN_XML = re.compile(r"<(?:\w+:)?(methodname|action)\b[^>]*>([^<]*)")
_ID_FIELDS = ("id", "doc_id", "docid", "documentid", "queryid", "query_id", "query_hash", "hash")
_DOCUMENT = re.compile(r"((?!variables\.)\w+\.)?(query|document)")
_WRAPPERS = ("operations", "payload")
_MUTATION = re.compile(r"\bmutation\b[\s,]*\w*[\s,]*[({@#]")
_CONTROL_MESSAGES = {"connection_init", "connection_terminate", "ping", "pong", "complete", "stop"}

_Call = dict[str, list[str]]
"""One member of a batch, or a request that is no batch: its values, by the path of each key."""


class Operation(NamedTuple):
    kind: Kind
    name: str


def graphql_operations(content: Content, methods: set[str], *, is_endpoint: bool) -> set[Operation]:
    """Return each mutation's root fields and each persisted query. Plain queries give nothing.

    Where the address is known to be GraphQL's, a write that is not understood is unreadable.
    """
    found = {Operation("mutations", name) for name in _mutations(content)}
    calls = _calls(content)
    if is_endpoint and methods == {WEBSOCKET}:
        if set(calls[""].get("type", [""])) <= _CONTROL_MESSAGES:
            return found
        if "payload" in calls:
            calls[""].pop("id", None)  # it numbers the message
    for place, call in calls.items():
        texts = [text for key in call if _DOCUMENT.fullmatch(key) for text in call[key]]
        documents = [text for text in texts if mutations_in(text) is not None]
        is_graphql = is_endpoint or _has_any(call, "variables", "operationname")
        ids = _persisted(call, documents, is_graphql=is_graphql)
        found |= {Operation("persisted", each) for each in ids}
        is_wrapper = not place and (len(calls) > 1 or mutations_in(content.whole) is not None)
        is_understood = len(documents) == len(texts) and (documents or ids or is_wrapper)
        if is_endpoint and methods - READING and not is_understood:
            raise UnreadableError
    return found


def actions(content: Content, headers: Mapping[str, list[str]]) -> set[Operation]:
    """Return the JSON-RPC methods, form actions and server actions of a write."""
    names = [value for name in _ACTION_HEADERS for value in headers.get(name, [])]
    for name, _ in content.verbatim:
        if found := _ACTION_IN_NAME.fullmatch(name):
            names.append(found[1])
    calls = _calls(content).values()
    is_rpc = any(_has_any(call, "jsonrpc", "params") for call in calls)
    for call in calls:
        for key, values in call.items():
            first, last = key.partition(".")[0], key.rpartition(".")[2]
            is_bound = first.startswith("$action_") and last == "id"
            is_field = last in ACTION_FIELDS and first != "variables"
            if is_bound or is_field or (is_rpc and key == "method"):
                names += values
            elif key == first and key not in ("operationname", "params", "variables"):
                names += filter(is_command, values)
    names += [found[2] for text in content.prose for found in _ACTION_IN_XML.finditer(text)]
    return {Operation("actions", bare) for name in names if (bare := name.strip().strip('"'))}


def is_command(value: str) -> bool:
    """`order.place` and `addToCart` name an action, whatever their field is called."""
    words = re.findall(r"[A-Za-z][a-z]+", value) if _JOINED_WORDS.fullmatch(value) else []
    return not _VERBS.isdisjoint(map(str.lower, words))


def _mutations(content: Content) -> Iterator[str]:
    """Any value may be the document, since servers differ on the name of its field."""
    for text in (content.whole, *(value for _, value in content.verbatim)):
        if "mutation" not in text:
            continue
        if (names := mutations_in(text)) is not None:
            yield from names
        elif _MUTATION.search(text) and (text is not content.whole or content.prose):
            raise UnreadableError


def _persisted(call: _Call, documents: list[str], *, is_graphql: bool) -> set[str]:
    ids = {
        value
        for key, values in call.items()
        for value in values
        if (key.startswith("extensions.persistedquery") and not key.endswith(".version"))
        or (is_graphql and key in _ID_FIELDS)
    }
    if not (ids or documents or call.get("query")):
        ids = set(call.get("operationname", []))  # such a server keeps its documents by name
    # A client that registers a query sends it with its hash, and is judged by the text.
    return ids - {sha256(each.encode(errors="replace")).hexdigest() for each in documents}


def _has_any(call: _Call, *keys: str) -> bool:
    return any(key.partition(".")[0] in keys for key in call)


def _calls(content: Content) -> dict[str, _Call]:
    calls: dict[str, _Call] = defaultdict(lambda: defaultdict(list), {"": defaultdict(list)})
    for name, value in content.verbatim:
        steps = [step for step in re.split(r"[.\[\]]", folded(name)) if step]
        depth = next(
            (at for at, step in enumerate(steps) if not (step.isdecimal() or step in _WRAPPERS)),
            None,
        )
        if depth is not None:
            key = ".".join(step for step in steps[depth:] if not step.isdecimal())
            values = calls[".".join(steps[:depth])][key]
            if value not in ("", "null"):
                values.append(value)
    return calls
