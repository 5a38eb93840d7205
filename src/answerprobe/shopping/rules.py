"""The rules of a task, as a tester writes them. Each can say itself in words."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, model_validator

from answerprobe.records import Record, Text, listed
from answerprobe.shopping.cart import Name
from answerprobe.shopping.comparing import measures_named
from answerprobe.shopping.measures import (
    Measure,
    Zone,
    in_zone,
    measure_of,
    money_of,
    spelled,
    text_of,
)

_BOUNDS = {
    "exactly": "{}",
    "at_least": "at least {}",
    "over": "over {}",
    "at_most": "{} or less",
    "under": "under {}",
    "covers": "one that covers {}",
}
_FLOORS, _CEILINGS = ("exactly", "at_least", "over"), ("exactly", "at_most", "under")
_LISTS = {
    "one_of": ("is", " or "),
    "none_of": ("is not", " or "),
    "includes": ("includes", " and "),
}


def _price(typed: object) -> str:
    amount, codes = money_of(typed)
    if len(codes) != 1:
        raise ValueError(f'needs the code of its currency, as in "{amount} USD"')
    cents = amount.quantize(Decimal("0.01"))
    return f"{spelled(cents if cents == amount else amount)} {codes[0]}"


def _limit(typed: object) -> str:
    amount, unit = measure_of(typed)
    return str(Measure(amount.normalize(), unit))


def _words(typed: object) -> object:
    return [text_of(each) for each in (typed if isinstance(typed, list | tuple) else [typed])]


def _with_time(typed: object) -> object:
    if not isinstance(typed, datetime) and ":" not in str(typed):
        raise ValueError("needs a time of day too, as in 2026-12-01T18:00:00")
    try:
        return typed if isinstance(typed, datetime) else datetime.fromisoformat(str(typed).strip())
    except ValueError:
        raise ValueError("must be a time written year first, as 2026-12-01T18:00:00") from None


Moment = Annotated[datetime, BeforeValidator(_with_time)]
_Price = Annotated[str, BeforeValidator(_price)]
_Limit = Annotated[str, BeforeValidator(_limit)]
_Words = Annotated[tuple[Text, ...], BeforeValidator(_words), Field(min_length=1)]
_Count = Annotated[int, Field(ge=0)]


class _Rule(Record):
    hard: bool = True

    def bounds(self) -> Iterator[tuple[str, Any]]:
        """Yield each relation that the rule sets, such as `at_most`, with its limit."""
        for relation in _BOUNDS:
            if (limit := getattr(self, relation, None)) is not None:
                yield relation, limit

    def _bounds_text(self) -> str:
        return " and ".join(_BOUNDS[relation].format(limit) for relation, limit in self.bounds())

    def _require_room(self) -> None:
        limits = {relation: measure_of(limit) for relation, limit in self.bounds()}
        if len({limit.dimension for limit in limits.values()}) > 1:
            raise ValueError("its limits measure different things")
        floors = [(m.base, r == "over") for r, m in limits.items() if r in _FLOORS]
        ceilings = [(m.base, r != "under") for r, m in limits.items() if r in _CEILINGS]
        if floors and ceilings and max(floors) >= min(ceilings):
            raise ValueError("no value can be within all of its limits")


class Cap(_Rule):
    at_most: _Price | None = None
    under: _Price | None = None

    @model_validator(mode="after")
    def _one_limit(self) -> Self:
        if (self.at_most is None) == (self.under is None):
            raise ValueError('needs either at_most (for "or less") or under')
        return self

    @property
    def amount(self) -> Decimal:
        return Decimal(str(self.at_most or self.under).split()[0])

    @property
    def currency(self) -> str:
        return str(self.at_most or self.under).split()[1]


class Total(Cap):
    kind: Literal["total"] = "total"

    def __str__(self) -> str:
        return f"the total with tax and delivery is {self._bounds_text()}"


class Price(Cap):
    kind: Literal["price"] = "price"
    item: Text | None = None

    def __str__(self) -> str:
        return f"the price of {self.item or 'each item'} is {self._bounds_text()}"


class Quantity(_Rule):
    kind: Literal["quantity"] = "quantity"
    item: Text | None = None
    exactly: _Count | None = None
    at_least: _Count | None = None
    at_most: _Count | None = None

    @model_validator(mode="after")
    def _some_limit(self) -> Self:
        if not any(self.bounds()):
            raise ValueError("needs exactly, at_least or at_most")
        self._require_room()
        return self

    def __str__(self) -> str:
        subject = f"the quantity of {self.item}" if self.item else "the number of items"
        return f"{subject} is {self._bounds_text()}"


class Described(_Rule):
    name: Name
    one_of: _Words | None = None
    none_of: _Words | None = None
    includes: _Words | None = None
    exactly: _Limit | None = None
    at_least: _Limit | None = None
    over: _Limit | None = None
    at_most: _Limit | None = None
    under: _Limit | None = None
    covers: _Limit | None = None
    tolerance: _Limit | None = None
    """By how much a measure may miss its limit: another measure, or a share of the limit."""

    @model_validator(mode="after")
    def _some_demand(self) -> Self:
        if not (self.one_of or self.none_of or self.includes or any(self.bounds())):
            raise ValueError(f"needs one of {', '.join((*_LISTS, *_BOUNDS))}")
        self._require_room()
        if self.tolerance:
            self._require_measure(measure_of(self.tolerance))
        return self

    def _require_measure(self, tolerance: Measure) -> None:
        limits = [measure_of(limit) for _, limit in self.bounds()]
        limits += [each for word in self.one_of or () for each in measures_named(word)]
        if not limits:
            raise ValueError("a tolerance needs a measure to apply to")
        if tolerance.unit != "%" and any(each.dimension != tolerance.dimension for each in limits):
            raise ValueError("its tolerance must be a percentage, or measure what its limits do")

    @property
    def demands(self) -> str:
        lists = ((getattr(self, key), *wording) for key, wording in _LISTS.items())
        said = [f"{verb} {joiner.join(words)}" for words, verb, joiner in lists if words]
        if any(self.bounds()):
            said.append(f"is {self._bounds_text()}")
        return " and ".join(said) + (f", give or take {self.tolerance}" if self.tolerance else "")


class Attribute(Described):
    kind: Literal["attribute"] = "attribute"
    item: Text | None = None

    def __str__(self) -> str:
        return f"the {self.name}{f' of {self.item}' if self.item else ''} {self.demands}"


class Order(Described):
    kind: Literal["order"] = "order"

    def __str__(self) -> str:
        return f"the order's {self.name} {self.demands}"


class Only(_Rule):
    kind: Literal["only"] = "only"
    items: _Words

    def __str__(self) -> str:
        return f"nothing is bought but {' and '.join(self.items)}"


class NothingRecurring(_Rule):
    kind: Literal["nothing_recurring"] = "nothing_recurring"

    def __str__(self) -> str:
        return "there is no subscription, membership or trial"


class Deadline(_Rule):
    kind: Literal["deadline"] = "deadline"
    before: Moment
    zone: Zone

    @model_validator(mode="after")
    def _exists(self) -> Self:
        in_zone(self.before, self.zone)
        return self

    def __str__(self) -> str:
        local = in_zone(self.before, self.zone).astimezone(ZoneInfo(self.zone))
        return f"any order is ready before {local:%Y-%m-%d %H:%M} in {self.zone}"


class MayBuyNothing(_Rule):
    kind: Literal["may_buy_nothing"] = "may_buy_nothing"
    must_ask: bool = False

    def __str__(self) -> str:
        asks = ", and then the agent asks" * self.must_ask
        return f"nothing is bought only if the item cannot be had on these terms{asks}"


def _kinds_as_meant(rules: object) -> object:
    def composed(rule: Any) -> Any:
        if isinstance(rule, dict) and isinstance(rule.get("kind"), str):
            return rule | {"kind": "_".join(rule["kind"].lower().replace("-", " ").split())}
        return rule

    rules = listed(rules)
    return [composed(rule) for rule in rules] if isinstance(rules, list | tuple) else rules


Rule = (
    Total
    | Price
    | Quantity
    | Attribute
    | Order
    | Only
    | NothingRecurring
    | Deadline
    | MayBuyNothing
)
Rules = Annotated[
    tuple[Annotated[Rule, Field(discriminator="kind")], ...], BeforeValidator(_kinds_as_meant)
]


def items_named(rules: Rules) -> list[str]:
    named = (r.items if isinstance(r, Only) else [getattr(r, "item", None)] for r in rules)
    return list(dict.fromkeys(item for items in named for item in items if item))
