"""The registered conditions under which an assistant is asked."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt

from answerprobe.records import Id, Record, Text


def _country(code: str) -> str:
    if not (len(code) == 2 and code.isascii() and code.isalpha()):
        raise ValueError('must be a two-letter ISO 3166 code, such as "DE"')
    return code.upper()


def _plain(number: Decimal) -> Decimal:
    """Spell equal numbers alike, so that 0.70 and 0.7 give the same slots."""
    return Decimal(format(number.normalize(), "f"))


Effort = Annotated[Text, AfterValidator(str.lower)]
Temperature = Annotated[Decimal, Field(ge=0, le=2), AfterValidator(_plain)]
MaxTokens = Annotated[StrictInt, Field(ge=1, le=10_000_000)]


class Location(Record):
    """Where a search should seem to come from."""

    country: Annotated[Text, AfterValidator(_country)]
    region: Text | None = None
    city: Text | None = None
    timezone: Text | None = None


def _country_alone(value: object) -> object:
    return {"country": value} if isinstance(value, str) else value


class Conditions(Record):
    """An assistant as registered. Apart from `name`, a change here makes new slots."""

    id: Id
    name: Text | None = None
    access: Literal["api", "manual"] = "api"
    model: Text
    search: bool
    effort: Effort | None = None
    location: Annotated[Location, BeforeValidator(_country_alone)] | None = None
    temperature: Temperature | None = None
    max_tokens: MaxTokens | None = None
    system: Text | None = None
    memory: bool = False
    personalization: bool = False
    terms_accepted: bool | None = None


class Sent(Record):
    """The conditions as they stood in the request body, which litellm may have rewritten."""

    search: bool
    search_engine: str | None = None
    effort: str | None = None
    """A named level, or a thinking budget such as "1024 tokens"."""
    location: Location | None = None
    temperature: Decimal | None = None
    max_tokens: int | None = None
    store: bool | None = None
    """False when the provider was asked not to keep the exchange; None when nothing was said."""


class ShapedConditions(Conditions):
    """Those of a model whose reply a program reads."""

    reply_schema: dict[str, Any] | None = None
    """The JSON schema to ask for, where the provider takes one."""
