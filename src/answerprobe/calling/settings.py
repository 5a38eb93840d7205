"""Settings that are not registered. They may change between runs, and each run archives them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PlainSerializer, StrictInt

from answerprobe.calling.addresses import public_address
from answerprobe.providers import EMBEDDED, route_for, unknown_model
from answerprobe.providers.conditions import Conditions
from answerprobe.records import Record, Text


def _address(url: str) -> str:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:  # its text would quote a part, which may be a password
        sound = False
    if not sound:
        raise ValueError('must be an address such as "http://localhost:8000/v1"')
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("is archived, so it must hold no password or query; use api_key_env")
    return url.rstrip("/")


def _variable(name: str) -> str:
    # Capitals only, so that a pasted key is not taken for a name and archived.
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        raise ValueError('must be the name of an environment variable in capitals, as "MY_KEY"')
    return name


ApiBase = Annotated[Text, AfterValidator(_address)]
KeyVariable = Annotated[Text, AfterValidator(_variable)]
Dollars = Annotated[Decimal, Field(ge=0, le=10**9)]
PerMinute = Annotated[StrictInt, Field(ge=1, le=10**12)]


class Price(Record):
    """US dollars for a million input tokens, a million output tokens, and one search."""

    input: Dollars
    output: Dollars
    search: Dollars | None = None
    cached: Dollars | None = None
    """For a million input tokens that are read from the provider's cache."""


class Connection(Record):
    """How an assistant is reached, how fast, and at what price."""

    api_base: ApiBase | None = None
    api_key_env: KeyVariable | None = None
    concurrency: Annotated[StrictInt, Field(ge=1, le=1024)] | None = None
    requests_per_minute: PerMinute | None = None
    tokens_per_minute: PerMinute | None = None
    price: Price | None = None


class Collection(Connection):
    """The connection settings of all assistants, and the limits of a run."""

    timeout: Annotated[Decimal, Field(gt=0, le=86_400)] = Decimal(600)
    """Long enough to search and reason: a call that times out is paid for and gives nothing."""
    attempts: Annotated[StrictInt, Field(ge=1, le=100)] = 5
    budget: Dollars | None = None


class Assistant(Connection, Conditions):
    """An `[[assistants]]` entry: registered conditions, and connection settings of its own."""

    def conditions(self) -> Conditions:
        return Conditions(**{field: getattr(self, field) for field in Conditions.model_fields})

    def connection(self, shared: Collection) -> Connection:
        if self.model.startswith(EMBEDDED):
            return Connection(concurrency=1)  # it has no address, key or price, and one engine
        fields = Connection.model_fields
        return Connection(**{f: getattr(self, f) or getattr(shared, f) for f in fields})


class AssistantConnection(Connection):
    assistant: str
    api_base: Annotated[ApiBase, PlainSerializer(public_address, when_used="json")] | None = None
    """Archived without any part that may be a key."""


class RunSettings(Record):
    """All that a run goes by, beside the plan."""

    connections: tuple[AssistantConnection, ...]
    timeout: Decimal
    attempts: int
    budget: Decimal | None = None
    software: tuple[str, ...] = ()

    def connection(self, assistant: str) -> Connection:
        return next(each for each in self.connections if each.assistant == assistant)


def assistant_mistakes(
    assistant: Assistant, shared: Collection | None
) -> Iterator[tuple[str, str]]:
    """`shared` is None when [collection] has mistakes of its own."""
    if assistant.access == "manual":
        return
    for field in ("memory", "personalization"):
        if getattr(assistant, field):
            yield field, 'can be true only with access = "manual"; developer APIs have none'
    route = route_for(assistant.model)
    if route is None:
        yield "model", unknown_model(assistant.model)
        return
    yield from route.objections(assistant)
    if route.api_base is None and shared and not assistant.connection(shared).api_base:
        yield "api_base", f'is missing; give the server\'s address, as "{route.example_address}"'
