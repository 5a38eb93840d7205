"""What answerprobe must know to ask one provider."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, Self

from answerprobe.providers.body import Json, at
from answerprobe.providers.conditions import Conditions, Location, Sent

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")

Objections = Iterator[tuple[str, str]]
"""(field, message) for each condition that a provider cannot honour."""


@dataclass(frozen=True)
class Call:
    """Arguments for litellm. It serves `sdk_chat` through OpenAI's own client."""

    api: Literal["chat", "sdk_chat", "responses"]
    arguments: dict[str, Any]

    @classmethod
    def of(cls, api: Literal["chat", "sdk_chat", "responses"], arguments: Json) -> Self:
        return cls(api, present(arguments))

    def with_schema(self, schema: Json) -> "Call":
        shape = {"name": "reply", "schema": schema, "strict": True}
        asked: Json = {"response_format": {"type": "json_schema", "json_schema": shape}}
        if self.api == "responses":
            asked = {"text": {"format": {"type": "json_schema", **shape}}}
        return Call(self.api, self.arguments | asked)


class Route(ABC):
    api_base: str | None = None
    """Always passed on, so that no environment variable can divert a study unseen."""
    example_address = "http://localhost:8000/v1"
    """Shown where there is no `api_base` to fall back on."""
    cloud: Literal["azure", "aws", "google"] | None = None
    """Whose way of signing in it takes, if more than a key."""
    key_variables: tuple[str, ...] = ()
    needs_key = True
    efforts: tuple[str, ...] = EFFORTS
    takes_location = True
    asks_no_storage = True
    shows_searches = True
    """Whether a response with no sign of a search proves that none ran."""

    def takes_schema(self, listed: Json) -> bool:
        """Whether a model can be held to a JSON schema. `listed` is its row in litellm's table."""
        return bool(listed.get("supports_response_schema"))

    def endpoint(self, api_base: str) -> str:
        """Return the address as litellm needs it."""
        return api_base

    def objections(self, conditions: Conditions) -> Objections:
        """Yield the mistakes of a study file. A new one would keep old studies from loading."""
        if "responses/" in conditions.model:
            yield "model", 'must not hold "responses/"; the right API is chosen for you'
        if conditions.effort and conditions.effort not in self.efforts:
            yield "effort", f"must be {' or '.join(self.efforts) or 'left out'} for this provider"
        if conditions.location and not self.takes_location:
            yield "location", "cannot be set for this provider; leave it out"
        elif conditions.location and not conditions.search:
            yield "location", "only steers a search, so it needs search = true"

    def misfits(self, conditions: Conditions) -> Objections:
        """Yield what keeps a model from being registered or asked, but not from being read."""
        yield from ()

    @abstractmethod
    def call(self, conditions: Conditions, question: str) -> Call: ...

    @abstractmethod
    def sent(self, body: Json) -> Sent:
        """Read the conditions back from a request body."""

    def continuation(self, request: bytes, response: bytes) -> bytes | None:
        """Return the next request body if `response` paused in mid-answer."""
        return None


def departures(route: Route, conditions: Conditions, sent: Sent) -> Iterator[str]:
    """Yield each way in which a request would not carry the registered conditions."""
    # A thinking budget is how some models spell a level; another level's name is not.
    budget = sent.effort and sent.effort.removesuffix(" tokens")
    is_budget = budget != sent.effort and conditions.effort not in (None, "none")
    pairs: dict[str, tuple[object, object]] = {
        "search": (conditions.search, sent.search),
        "effort": (sent.effort if is_budget else conditions.effort, sent.effort),
        "location": (conditions.location, sent.location),
        "temperature": (conditions.temperature, sent.temperature),
        "max_tokens": (conditions.max_tokens or sent.max_tokens, sent.max_tokens),
        "store": (False if route.asks_no_storage else None, sent.store),
    }
    for name, (wanted, actual) in pairs.items():
        if wanted != actual:
            yield f"{name} should be {wanted}, and litellm would send {actual}"
    if is_budget and budget and sent.max_tokens and sent.max_tokens <= int(budget):
        yield f"max_tokens must be above the thinking budget of {sent.effort}"


def present(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def approximate(location: Location | None) -> Json:
    return {"type": "approximate"} | (location.payload() if location else {})


def location_in(fields: Any) -> Location | None:
    if not at(fields, "country"):
        return None
    return Location(**{name: fields.get(name) for name in Location.model_fields})
