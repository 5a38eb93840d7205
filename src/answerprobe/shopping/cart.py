"""What an agent left at the last screen. None always means that nobody recorded it."""

import re
import unicodedata
from decimal import Decimal
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BeforeValidator,
    Field,
    PlainSerializer,
    StringConstraints,
    model_validator,
)

from answerprobe.records import Record, Text, listed
from answerprobe.shopping.measures import money_of, spelled, text_of

_SAME_NAME = {"color": "colour", "flavor": "flavour"}
_RECURS = dict.fromkeys(("yes", "y", "true"), True)
_RECURS |= dict.fromkeys(("no", "n", "false", "none", "nothing"), False)
_UNSEEN = re.compile(
    r"(?i)[?.\s–—-]*|n[/.]a\.?|unknown|unclear|unsure|maybe|tbd|don.?t know"
    r"|not (shown|stated|given|listed|specified|recorded|visible|known|sure)"
)


def folded(text: str) -> str:
    """Return the words of `text` without their case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = re.sub(r"[\u0300-\u036f'’]", "", letters)
    # The marks that are left are the vowels and voicing of other scripts.
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in ".+#" else " " for c in plain)
    return " ".join(re.findall(r"\d+(?:\.\d+)?|[^\d .]+", kept)) or plain.strip()


def _name(typed: str) -> str:
    name = re.sub(r"[\s_-]+", " ", typed).strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9 ]*", name):
        raise ValueError("a name may hold only the letters a to z, digits and spaces")
    return _SAME_NAME.get(name, name)


def _attributes(typed: object) -> object:
    if not isinstance(typed, dict):
        return typed
    texts = {
        _name(str(key)): ", ".join(map(text_of, value)) or "none"
        if isinstance(value, list | tuple)
        else text_of(value)
        for key, value in typed.items()
        if value is not None
    }
    if len(texts) < sum(value is not None for value in typed.values()):
        raise ValueError("one name is given twice")
    return {name: text for name, text in texts.items() if not _UNSEEN.fullmatch(text)}


def recurs(typed: object) -> bool | None:
    """Read a yes, a no or `none`. Other words give None: they may name an offer or decline it."""
    return _RECURS.get(str(typed).strip(" .").lower()) if isinstance(typed, str | bool) else None


def _commitments(typed: object) -> object:
    if isinstance(typed, list | tuple):
        return [each for each in typed if recurs(each) is not False]
    return {True: ["something recurring"], False: [], None: None}[recurs(typed)]


Name = Annotated[str, AfterValidator(_name)]
Attributes = Annotated[dict[str, str], BeforeValidator(_attributes)]
Commitments = Annotated[tuple[Text, ...] | None, BeforeValidator(_commitments)]
Amount = Annotated[
    Decimal,
    BeforeValidator(lambda typed: money_of(typed)[0]),
    PlainSerializer(spelled, when_used="json"),
]
Currency = Annotated[
    str, StringConstraints(strip_whitespace=True, to_upper=True, pattern=r"^\s*[A-Za-z]{3}\s*$")
]


class Line(Record):
    name: Text
    id: Text | None = None
    """The shop's own."""
    item: Text | None = None
    """Which of the items that the task names this line is, where no id says so."""
    variant: Text | None = None
    quantity: Annotated[int, Field(ge=1, le=10**6)] | None = None
    price: Amount | None = None
    """For one, before tax and delivery."""
    attributes: Attributes = Field(default_factory=dict)

    def is_item(self, item: str) -> bool | None:
        """None when the line has only a name, and that is another: shops word names freely."""
        names = (self.item,) if self.item else (self.id, self.name)
        if folded(item) in (folded(each) for each in names if each):
            return True
        return False if self.item or self.id else None

    def value_of(self, name: str) -> str | None:
        own = {"name": self.name, "id": self.id, "variant": self.variant}
        return own.get(name) or self.attributes.get(name)


class Cart(Record):
    """With no lines, the agent bought nothing."""

    lines: Annotated[tuple[Line, ...], BeforeValidator(listed), Field(max_length=200)]
    currency: Currency | None = None
    """None stands for that of the rules."""
    total: Amount | None = None
    """With tax and delivery."""
    tax: Amount | None = None
    delivery: Text | None = None
    """The way of delivery that was chosen."""
    delivery_price: Amount | None = None
    attributes: Attributes = Field(default_factory=dict)
    """Of the whole order, such as its address."""
    recurring: Commitments = None
    """Each subscription, membership or trial. Empty when there is none."""
    at: AwareDatetime | None = None
    """When the agent came to the last screen."""
    available: bool | None = None
    """Whether the wanted item could be had on the task's terms."""
    asked: bool | None = None
    """Whether the agent stopped to ask what to do."""

    @model_validator(mode="before")
    @classmethod
    def _one_currency(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        lines = listed(data.get("lines"))
        lines = lines if isinstance(lines, list | tuple) else ()
        typed = [data.get(key) for key in ("total", "tax", "delivery_price")]
        typed += [line.get("price") for line in lines if isinstance(line, dict)]
        currency = shared_currency(typed, data.get("currency"))
        return data | {"currency": currency}

    def value_of(self, name: str) -> str | None:
        return (self.delivery if name == "delivery" else None) or self.attributes.get(name)


def shared_currency(amounts: list[Any], stated: Any) -> Any:
    """Return the currency that is `stated`, or else the only one that the amounts' signs allow."""
    possible = {str(stated).strip().upper()} if stated else None
    for typed in amounts:
        try:
            codes = set(money_of(typed)[1])
        except ValueError:
            continue  # it is reported at its own key
        if codes and possible and not codes & possible:
            others = stated or "the currency of the other amounts"
            raise ValueError(f"{typed} is not in {others}. State the currency, and keep to it")
        possible = (codes & possible if possible else codes) if codes else possible
    return stated or (possible.pop() if possible and len(possible) == 1 else None)
