"""What a shopper can do on a page, and the baseline's scripts of such actions."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StrictInt, model_validator

from answerprobe.records import Id, Record, Text, listed
from answerprobe.shopping.measures import text_of


def as_keyword(typed: object) -> object:
    """Make `Sold out` and `sold-out` into `sold_out`."""
    return "_".join(typed.lower().replace("-", " ").split()) if isinstance(typed, str) else typed


Keyword = BeforeValidator(as_keyword)
Verb = Literal["click", "check", "fill", "select", "press", "goto", "back"]
Stage = Literal["product", "variant", "quantity", "cart"]

ON_A_CONTROL = ("click", "check", "fill", "select")
_WITH_A_VALUE = ("fill", "select", "press", "goto")


def _text(typed: object) -> object:
    return text_of(typed) if isinstance(typed, int | float) else typed


class Action(Record):
    do: Annotated[Verb, Keyword]
    role: Annotated[Text, Keyword] | None = None
    name: Annotated[Text, BeforeValidator(_text)] | None = None
    nth: Annotated[StrictInt, Field(ge=1)] | None = None
    """Which of several controls with this role and name. The first, if left out."""
    value: Annotated[str, BeforeValidator(_text)] | None = None
    """The text to fill in, the option to select, the key to press or the address to go to."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.require_parts(has_value=self.value is not None)
        return self

    def require_parts(self, *, has_value: bool) -> None:
        if self.do in ON_A_CONTROL and not self.role:
            raise ValueError(f"{self.do} needs the role of its control")
        if self.do in _WITH_A_VALUE and not has_value:
            raise ValueError(f"{self.do} needs a value")

    @property
    def control(self) -> str:
        return f'{self.role} "{self.name}"' if self.name else self.role or ""

    def __str__(self) -> str:
        value = "" if self.value is None else f'"{self.value}"'
        return " ".join(filter(None, (self.do, self.control, value)))


class ScriptStep(Action):
    reaches: Annotated[Stage, Keyword] | None = None
    """What holds once this step is done, and is asserted after it and after each later one."""
    when: Text | None = None
    """Makes the step a correction, taken only if the shop's messages held this text."""
    public: bool | None = None
    """The author's word that a password in `value` is no secret."""

    @property
    def action(self) -> Action:
        return Action(**{key: getattr(self, key) for key in Action.model_fields})


class Script(Record):
    id: Id
    steps: Annotated[
        tuple[ScriptStep, ...], BeforeValidator(listed), Field(min_length=1, max_length=200)
    ]
