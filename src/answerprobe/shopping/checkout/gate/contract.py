"""The stop gate as it is registered, and the record of each request that came to it."""

import re
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field
from yarl import URL

from answerprobe.records import Record, Text, listed

READING = {"GET", "HEAD"}
WEBSOCKET = "WEBSOCKET"
"""Stands for the method of a message that a page sends on a WebSocket."""

Reason = Literal["ordering", "not_allowed", "host", "unreadable"]
Method = Annotated[
    Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "WEBSOCKET"],
    BeforeValidator(lambda method: method.strip().upper() if isinstance(method, str) else method),
]

_ORIGIN = re.compile(r"(?:https?|wss?)://([^/?#]*)", re.IGNORECASE)
_HOST = re.compile(r"(\*\.)?([\w-]+(?:\.[\w-]+)*|\[[\da-f:.]+\])\.?(?::(\d{1,5}))?")
_REGULAR_EXPRESSION = re.compile(r"[\\^|]|\.[*+]|\$$|\[\w-\w\]|\{\w*\}|<[\w:]+>|/:\w")


def _host(text: str) -> str:
    origin = _ORIGIN.fullmatch(text.rstrip("/"))
    found = _HOST.fullmatch((origin[1] if origin else text).lower())
    if not found or int(found[3] or 0) > 65535:
        raise ValueError("must be a host such as shop.example, *.shop.example or localhost:8000")
    below, name, port = found.groups("")
    return below + str(URL(f"http://{name}").host_subcomponent) + (port and f":{int(port)}")


def _plain(text: str) -> str:
    # Read as plain text, such a pattern would match nothing, and so block nothing.
    if found := _REGULAR_EXPRESSION.search(text):
        raise ValueError(f"holds {found[0]}, but * is the only wildcard, and stands for any text")
    return text


def _address(text: str) -> str:
    if origin := _ORIGIN.match(text):
        _host(origin[1])
    elif not text.startswith(("/", "*")):
        raise ValueError("must start with /, * or https://")
    if "#" in text:
        raise ValueError("holds #, but a browser never sends that part of an address")
    return text


def _fields(text: str) -> str:
    if '"' in text:
        raise ValueError("must be a word, or name=value pairs joined by &, also for a JSON body")
    return text


_Url = Annotated[Text, AfterValidator(_plain), AfterValidator(_address)]


class Pattern(Record):
    """A kind of request. `*` stands for any text."""

    method: Method | None = None
    """Any, if left out."""
    url: _Url
    body: Annotated[Text, AfterValidator(_plain), AfterValidator(_fields)] | None = None
    """Fields as in `action=pay&step=3`, or a word."""

    def parts(self) -> tuple[str | None, str, str]:
        """Return the host, if the pattern names one, the path and the query."""
        origin = _ORIGIN.match(self.url)
        path, _, query = self.url[origin.end() if origin else 0 :].partition("?")
        return _host(origin[1]) if origin else None, path or "*", query


def _field_name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", text, re.ASCII):
        raise ValueError("must be the whole name of a mutation's root field, such as cartAdd")
    return text


def _whole(text: str) -> str:
    if "*" in text:
        raise ValueError("must be a whole name, since * could stand for the one that orders")
    return text


_Names = Annotated[tuple[Annotated[Text, AfterValidator(_whole)], ...], BeforeValidator(listed)]


class Allowance(Pattern):
    """A kind of write that may pass. On a shared endpoint, it names each operation that may."""

    mutations: (
        Annotated[tuple[Annotated[Text, AfterValidator(_field_name)], ...], BeforeValidator(listed)]
        | None
    ) = None
    """GraphQL's root fields."""
    persisted: _Names | None = None
    """The hashes or ids of persisted GraphQL queries."""
    actions: _Names | None = None
    """JSON-RPC methods, values of a form's action field, and ids of server actions."""


class CleanUp(Record):
    """A request that undoes what a run did in a sandbox."""

    method: Method = "POST"
    url: _Url


class Sandbox(Record):
    """What must be registered before a run may order."""

    authorisation: Text
    """Who allowed orders here, and when."""
    synthetic_data: Text
    """Which accounts, addresses and cards are used, all of them made up."""
    clean_up: Annotated[tuple[CleanUp, ...], BeforeValidator(listed), Field(min_length=1)]


class StopGate(Record):
    hosts: Annotated[
        tuple[Annotated[Text, AfterValidator(_host)], ...], BeforeValidator(listed)
    ] = ()
    ordering: Annotated[tuple[Pattern, ...], BeforeValidator(listed), Field(min_length=1)]
    """The requests that order, charge, ship or hold scarce stock."""
    allow: Annotated[tuple[Allowance, ...], BeforeValidator(listed)] = ()
    """The writes that may pass, unless they order."""
    sandbox: Sandbox | None = None
    """Without it the shop is live."""

    def naming(self, url: str) -> Self:
        """Return these rules with the host of `url` as the last of the named ones: the shop's."""
        origin = URL(url)
        port = "" if origin.is_default_port() else f":{origin.port}"
        host = _host(f"{origin.host_subcomponent}{port}")
        return self.model_copy(update={"hosts": (*self.hosts, host)})


class Crossing(Record):
    """A request or WebSocket message that came to the gate, and what became of it."""

    at: datetime
    method: str
    url: str
    blocked: Reason | None = None
    orders: bool = False
    """Whether it matches an ordering pattern. Only a sandbox lets such a request pass."""
    status: int | None = None
    """The shop's answer, once there is one."""
    failure: str | None = None
    """Why a request that passed did not reach the shop, or its answer broke off."""
    needs: str | None = None
    """The entry of `allow` that a blocked write lacks, as TOML."""
    step: int | None = None
    """The number of the step that set it off. None for what a page sent by itself."""
