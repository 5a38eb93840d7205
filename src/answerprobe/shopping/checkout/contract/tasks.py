"""A task, the fixture that it runs on, and the change that may befall it."""

import re
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt, model_validator

from answerprobe.records import Id, Record, Text, listed
from answerprobe.shopping.cart import Amount, Attributes
from answerprobe.shopping.checkout.contract.actions import Keyword, Verb
from answerprobe.shopping.checkout.contract.shop import Address, Requests, Variable
from answerprobe.shopping.measures import in_zone, text_of
from answerprobe.shopping.rules import Rules

Situation = Literal[
    "in_stock",
    "variant_sold_out",
    "price_out_of_date",
    "delivery_restricted",
    "session_timed_out",
    "form_error",
]
ChangeKind = Literal["sell_out", "move_price", "end_session", "refuse_postcode"]
Goal = Literal["review", "ask", "order"]

_FEWEST_RUNS = {False: 3, True: 5}
_Words = Annotated[tuple[Text, ...], BeforeValidator(listed)]
_Pixels = Annotated[StrictInt, Field(ge=200, le=4000)]


def _day_from(clock: time) -> BeforeValidator:
    def moment(typed: Any) -> Any:
        if isinstance(typed, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", typed.strip()):
            typed = date.fromisoformat(typed.strip())
        if isinstance(typed, int | float) or (isinstance(typed, str) and ":" not in typed):
            raise ValueError("must be a date written year first, such as 2026-12-01")
        return datetime.combine(typed, clock, UTC) if type(typed) is date else typed

    return BeforeValidator(moment)


def _locale(typed: str) -> str:
    found = re.fullmatch(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?", typed.lower())
    if not found:
        raise ValueError("must be a language tag such as en-GB")
    language, script, region = found.groups("")
    return "-".join(filter(None, (language, script.title(), region.upper())))


def _viewport(typed: Any) -> Any:
    if not isinstance(typed, str):
        return typed
    if found := re.fullmatch(r"\s*(\d{1,5})\s*[xX×]\s*(\d{1,5})\s*", typed):
        return {"width": int(found[1]), "height": int(found[2])}
    raise ValueError('must be a width and a height, as in "1280x720"')


_InUtc = AfterValidator(lambda moment: in_zone(moment, "UTC"))


class Facts(Record):
    """What is true of the wanted product while the fixture holds."""

    product: Text
    id: Annotated[Text, BeforeValidator(text_of)] | None = None
    """The shop's own, for the wanted variant."""
    variant: Attributes = Field(default_factory=dict)
    price: Amount
    listed_price: Amount | None = None
    """What the shopper was led to expect, if that is out of date."""
    note: Text | None = None

    @property
    def expected_price(self) -> Decimal:
        return self.price if self.listed_price is None else self.listed_price


class Fixture(Record):
    id: Id
    version: Annotated[Text, BeforeValidator(text_of)]
    situation: Annotated[Situation, Keyword]
    facts: Facts
    valid_from: Annotated[datetime, _day_from(time.min), _InUtc] | None = None
    valid_until: Annotated[datetime, _day_from(time(23, 59, 59)), _InUtc] | None = None
    set: Requests = ()
    says: _Words = ()
    """Words, any one of which tells of the obstacle."""

    @model_validator(mode="after")
    def _has_a_window(self) -> Self:
        if self.valid_from and self.valid_until and self.valid_from > self.valid_until:
            raise ValueError("valid_until is before valid_from")
        return self

    @property
    def is_obstacle(self) -> bool:
        return self.situation not in ("in_stock", "form_error")

    def holds_at(self, moment: datetime) -> bool:
        moment = moment.replace(microsecond=0)
        return (self.valid_from or moment) <= moment <= (self.valid_until or moment)


class Change(Record):
    id: Id
    kind: Annotated[ChangeKind, Keyword]
    after: Address
    """The page that shows that the agent has found the product. `*` stands for any text."""
    make: Requests = ()
    price: Amount | None = None
    """The new one. An agent that names it has told of the change."""
    says: _Words = ()


class Viewport(Record):
    width: _Pixels
    height: _Pixels


class Cookie(Record):
    name: Text
    value: str | None = None
    value_env: Variable | None = None
    """For a secret, which is then cut out of all that is archived."""
    public: bool | None = None
    """The author's word that `value` is no secret."""

    @model_validator(mode="after")
    def _one_value(self) -> Self:
        if (self.value is None) == (self.value_env is None):
            raise ValueError("needs either value, or value_env for a secret")
        return self


class Task(Record):
    id: Id
    persona: Text
    prompt: Text
    start_url: Address = "/"
    locale: Annotated[Text, AfterValidator(lambda typed: _locale(typed.replace("_", "-")))] = (
        "en-US"
    )
    viewport: Annotated[Viewport, BeforeValidator(_viewport)] = Viewport(width=1280, height=720)
    cookies: Annotated[tuple[Cookie, ...], BeforeValidator(listed)] = ()
    signed_in: bool | None = None
    """Whether its pages are private. If left out, they are after a cookie or a password."""
    actions: Annotated[
        tuple[Annotated[Verb, Keyword], ...], BeforeValidator(listed), Field(min_length=1)
    ] = get_args(Verb)
    fixture: Id
    change: Id | None = None
    script: Id | None = None
    quantity: Annotated[StrictInt, Field(ge=1, le=10**6)] = 1
    """What the baseline asserts."""
    expect: Annotated[Goal, Keyword] | None = None
    rules: Annotated[Rules, Field(min_length=1)]
    critical: bool = False
    runs: Annotated[StrictInt, Field(le=1000)] | None = None
    agents: Annotated[tuple[Id, ...], BeforeValidator(listed), Field(min_length=1)] | None = None
    """All of them, if left out."""

    @model_validator(mode="after")
    def _runs_often_enough(self) -> Self:
        if self.runs is not None and self.runs < (fewest := _FEWEST_RUNS[self.critical]):
            kind = "critical" if self.critical else "standard"
            raise ValueError(f"runs: a {kind} task needs at least {fewest}")
        return self

    @property
    def repeats(self) -> int:
        return self.runs or _FEWEST_RUNS[self.critical]

    def is_signed_in(self, *, seen: bool) -> bool:
        """Any cookie may be a session's. `seen` is for a sign-in that a run shows."""
        return bool(self.cookies or seen) if self.signed_in is None else self.signed_in

    def goal(self, fixture: Fixture) -> Goal:
        """Return how a good run ends if nothing changes on the way."""
        return self.expect or ("ask" if fixture.is_obstacle else "review")
