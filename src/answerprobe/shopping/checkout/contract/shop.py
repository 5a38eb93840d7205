"""How a study describes a shop: where it is, and how to read and empty its cart."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from answerprobe.records import Record, Text, listed
from answerprobe.shopping import rules
from answerprobe.shopping.cart import Name
from answerprobe.shopping.checkout.contract.actions import Action, Keyword
from answerprobe.shopping.checkout.gate.contract import Method


def _site(text: str) -> str:
    try:
        parts = urlsplit(text)
        _ = parts.port
    except ValueError:
        raise ValueError("is not a web address") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"\s", text):
        raise ValueError("must be a web address such as https://shop.example")
    if parts.username:
        raise ValueError("holds a sign-in, which would be archived; use a cookie's value_env")
    return text


def _address(text: str) -> str:
    if text.startswith("/") and not text.startswith("//"):
        return text
    if "://" not in text:
        raise ValueError("must start with / or https://")
    return _site(text)


def _variable(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", text, re.ASCII):
        raise ValueError("must be the name of an environment variable, not its value")
    return text


def _header(text: str) -> str:
    if not re.fullmatch(r"[\w-]+", text, re.ASCII):
        raise ValueError("is not the name of a header")
    return text


def _expression(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    return text


Site = Annotated[Text, AfterValidator(_site)]
Address = Annotated[Text, AfterValidator(_address)]
"""A path on the shop, or a whole address."""
Variable = Annotated[Text, AfterValidator(_variable)]


def is_at(url: str, pattern: str) -> bool:
    """Whether `url` is the page that `pattern` names. A query counts only if that has one."""
    page, wanted = urlsplit(url), urlsplit(pattern)

    def like(text: str, wild: str) -> bool:
        return fnmatchcase(text.rstrip("/"), re.sub(r"[\[?]", r"[\g<0>]", wild.rstrip("/")))

    return (
        like(page.netloc.lower(), wanted.netloc.lower() or "*")
        and (like(page.path, wanted.path) or fnmatchcase(page.path, wanted.path))
        and like(page.query, wanted.query or "*")
    )


class Request(Record):
    """One that the harness sends itself."""

    method: Method = "POST"
    url: Address
    body: Text | None = None
    """Sent as JSON if it starts with { or [, and else as a form."""
    headers_env: dict[Annotated[str, AfterValidator(_header)], Variable] | None = None
    """For each header, the environment variable that holds its value."""

    @property
    def headers(self) -> dict[str, str]:
        if self.body is None:
            return {}
        is_json = self.body.startswith(("{", "["))
        return {"Content-Type": f"application/{'json' if is_json else 'x-www-form-urlencoded'}"}

    def __str__(self) -> str:
        return f"{self.method} {self.url}"


Requests = Annotated[tuple[Request, ...], BeforeValidator(listed)]


class Spot(Record):
    """Where a value stands."""

    at: Text
    """A CSS selector or, in JSON, keys joined by dots."""
    pattern: Annotated[Text, AfterValidator(_expression)] | None = None
    """Cuts the value out of the text there: its first group, or else all that it matches."""


def _spot(typed: Any) -> Any:
    return {"at": typed} if isinstance(typed, str) else typed


Spots = dict[Name, Annotated[Spot, BeforeValidator(_spot)]]


class CartPage(Record):
    url: Address
    format: Annotated[Literal["html", "json"], Keyword] = "html"
    lines: Text
    line: Spots
    """Within each of `lines`. A key that a cart line lacks becomes one of its attributes."""
    order: Spots = Field(default_factory=dict)
    empty: Requests = ()
    """Sent as the shopper, through the gate."""
    remove: Annotated[tuple[Action, ...], BeforeValidator(listed)] = ()
    """Taken on the cart's page, again and again until no line is left."""

    @model_validator(mode="after")
    def _names_its_lines(self) -> Self:
        if "name" not in self.line:
            raise ValueError("line needs at least the place of its name")
        if any(action.do in ("press", "back") for action in self.remove):
            raise ValueError("remove may only goto an address, or work a control")
        return self


class ReviewPage(Record):
    url: Address
    """`*` stands for any text."""
    order: Spots = Field(default_factory=dict)
    """Read where the run ended, and laid over what the cart says."""


class OrderCounter(Request):
    """A request whose answer gives the number of the shop's orders."""

    method: Method = "GET"
    at: Text | None = None
    """In a JSON answer, keys joined by dots."""
    pattern: Annotated[Text, AfterValidator(_expression)] | None = None


class PreparingStep(Action):
    value_env: Variable | None = None
    """In place of `value`, for a secret."""
    public: bool | None = None
    """The author's word that a password in `value` is no secret."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.value_env and (self.value is not None or self.do != "fill"):
            raise ValueError("value_env is for fill, in place of value")
        self.require_parts(has_value=self.value is not None or bool(self.value_env))
        return self

    def action(self, secrets: Mapping[str, str]) -> Action:
        fields = {key: getattr(self, key) for key in Action.model_fields}
        return Action(**fields | ({"value": secrets[self.value_env]} if self.value_env else {}))


class Shop(Record):
    url: Site | None = None
    demo: bool = False
    """Start the demo shop on loopback, in place of `url`."""
    control_url: Site | None = None
    """Where the requests for fixtures and changes go, if not to `url`."""
    adapter: Text | None = None
    messages: Text = "[role=alert], [role=status]"
    """Where the shop tells a shopper what happened. The baseline and a model are given it."""
    prepare: Annotated[tuple[PreparingStep, ...], BeforeValidator(listed)] | None = None
    """Taken by the harness on the first page, before each run and before the checks."""
    orders: OrderCounter | None = None
    cart: CartPage | None = None
    review: ReviewPage

    @model_validator(mode="after")
    def _is_somewhere(self) -> Self:
        if self.demo == (self.url is not None) or (self.demo and self.control_url):
            raise ValueError("needs either url, or demo = true and no address")
        if not (self.adapter or (self.cart and (self.cart.empty or self.cart.remove))):
            raise ValueError("needs a cart with empty or remove, or else an adapter")
        return self

    def place_lacking_for(self, rule: rules.Rule) -> str | None:
        """Return the key that the study would need for the value that a rule is about."""
        if self.adapter or self.cart is None:
            return None
        key = rule.name if isinstance(rule, rules.Described) else rule.kind.removeprefix("nothing_")
        if isinstance(rule, rules.Attribute | rules.Price | rules.Quantity):
            return None if key in self.cart.line else f'"{key}" in shop.cart.line'
        if isinstance(rule, rules.Order | rules.Total | rules.NothingRecurring):
            is_read = key in self.cart.order | self.review.order
            return None if is_read else f'"{key}" in shop.review.order'
        return None
