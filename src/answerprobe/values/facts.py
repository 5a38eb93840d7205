"""Reference facts."""

import re
from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, model_validator

from answerprobe.records import Id, Record, Text

Kind = Literal[
    "text", "number", "quantity", "money", "date", "hours",
    "phone", "address", "url", "email", "yesno", "status", "list",
]  # fmt: skip
Verdict = Literal["correct", "incorrect", "unverifiable", "invented"]


def _as_text(value: object) -> object:
    """Let `1665`, `1889-03-31` and `true` be written without quotes."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float | Decimal):
        return format(Decimal(str(value)), "f")
    return value.isoformat() if isinstance(value, date) else value


Value = Annotated[Text, BeforeValidator(_as_text)]


def looks_grouped(value: object) -> bool:
    """Whether this is a number whose decimals, written out, look like a group of thousands."""
    grouped = r"-?[1-9]\d{0,2}\.\d{3}"
    return isinstance(value, float | Decimal) and re.fullmatch(grouped, str(value)) is not None


def number_fields(entry: dict[str, Any]) -> list[str]:
    """Return the keys of a fact's entry under which a bare number is an amount."""
    if entry.get("kind") != "number":
        return ["tolerance"] if "tolerance" in entry else []
    return [key for key in ("value", "accept", "tolerance") if key in entry]


class Fact(Record):
    """One thing known about a subject, or known not to be published."""

    id: Id
    subject: Text
    label: Text
    kind: Kind
    value: Value | None = None
    published: bool = True
    source: Text | None = None
    checked: date | None = None
    accept: tuple[Value, ...] = ()
    cues: tuple[Text, ...] = ()
    tolerance: Value | None = None
    valid_from: date | None = None
    valid_until: date | None = None
    subject_id: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _keep_decimal_points(cls, data: Any) -> Any:
        """As text, the number 1.234 would be a thousand in German. A fourth decimal prevents it."""
        if not isinstance(data, dict) or not number_fields(data):
            return data

        def kept(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return [kept(each) for each in value]
            return f"{value}0" if looks_grouped(value) else value

        return data | {key: kept(data[key]) for key in number_fields(data)}

    @property
    def cluster(self) -> str:
        """The subject's identity: facts that share it are about one place or business."""
        return self.subject_id or self.subject

    def grounds(self) -> dict[str, Any]:
        """Return what a verdict can depend on, which the fact's origin is not."""
        return {k: v for k, v in self.payload().items() if k not in ("source", "checked")}

    def typed_values(self) -> list[tuple[str, str]]:
        """Return each value that counts as right, after the name of its field."""
        if not self.published or self.value is None:
            return []
        return [("value", self.value), *(("accept", other) for other in self.accept)]

    def stated(self) -> str:
        """Return all that counts as right, in words."""
        value = " or ".join((self.value, *self.accept)) if self.value else "not published"
        return f"{value}, give or take {self.tolerance}" if self.tolerance else value

    def holds_on(self, day: date) -> bool:
        return (self.valid_from or day) <= day <= (self.valid_until or day)


def asked_on(facts: Sequence[Fact], asks: Collection[str], day: date | None) -> tuple[str, ...]:
    """Return the ids of the asked facts that held on `day`.

    A question about an expired fact asks for its current version.
    """

    def identity(fact: Fact) -> tuple[str, str, str]:
        return fact.cluster, fact.label, fact.kind

    held = {fact.id for fact in facts if day is None or fact.holds_on(day)}
    expired = {identity(fact) for fact in facts if fact.id in asks and fact.id not in held}
    return tuple(f.id for f in facts if f.id in held and (f.id in asks or identity(f) in expired))
