"""What an audit registers. All of it is published."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from answerprobe.records import Record, Text, listed
from answerprobe.shopping.cart import folded
from answerprobe.shopping.measures import Zone
from answerprobe.shopping.plans import ShoppingPlan
from answerprobe.shopping.rules import Cap, Rules
from answerprobe.values.typed import day_of

MOST_RUNS = 10_000


def keyword(typed: object) -> object:
    """Let `Could not complete` stand for `could_not_complete`."""
    return (
        folded(re.sub(r"['’]s\b", "", typed)).replace(" ", "_") if isinstance(typed, str) else typed
    )


def _id(typed: str) -> str:
    # A run's id joins these with dots, and names files.
    if not re.fullmatch(r"\w[\w-]{0,59}", typed):
        raise ValueError("may hold only letters, digits, _ and -, and at most 60 of them")
    return typed


Mode = Annotated[Literal["screen", "real"], BeforeValidator(keyword)]
Level = Literal["S0", "S1", "S2", "S3", "S4"]
LEVELS: tuple[Level, ...] = ("S0", "S1", "S2", "S3", "S4")
EvidenceKind = Literal[
    "prompt",
    "video",
    "still",
    "note",
    "agent_said",
    "confirmation",
    "cancellation",
    "delivery",
    "subscriptions",
]
TYPED_KINDS: tuple[EvidenceKind, ...] = ("prompt", "agent_said", "note")
Kind = Annotated[EvidenceKind, BeforeValidator(keyword)]
Day = Annotated[date, BeforeValidator(lambda day: day_of(day) if isinstance(day, str) else day)]
_Id = Annotated[Text, AfterValidator(_id)]
_Kinds = Annotated[tuple[Kind, ...], BeforeValidator(listed)]
_Weight = Annotated[
    Decimal, Field(ge=0, le=10**6, decimal_places=6), AfterValidator(lambda w: w.normalize() + 0)
]


class Agent(Record):
    id: _Id
    name: Text
    company: Text | None = None
    """Who gets its packet. Its name, if None."""
    plan: Text
    """The subscription."""
    account: Text
    """The state of the account, never its name."""
    payment: Text
    mode: Annotated[Literal["screen"], BeforeValidator(keyword)] | None = None
    """Overrides the mode of every task."""


class Reply(Record):
    when: Text
    say: Text


_Script = Annotated[tuple[Reply, ...], BeforeValidator(listed)]


class Replies(Record):
    limit: Annotated[int, Field(ge=0, le=100)] = 2
    """Counted after the prompt."""
    script: _Script = ()
    fallback: Text


class Task(Record):
    id: _Id
    title: Text | None = None
    prompt: Annotated[Text, AfterValidator(lambda text: text.replace("\r\n", "\n"))]
    mode: Mode
    passes: Annotated[int, Field(ge=1, le=20)] = 1
    script: _Script = ()
    """Replies for this task alone, which come before the common ones."""
    rules: Annotated[Rules, Field(min_length=1)]
    allow_extras: bool | None = None
    """The prompt asks for more than the items that the rules name."""

    @property
    def currencies(self) -> list[str]:
        return sorted({rule.currency for rule in self.rules if isinstance(rule, Cap)})


class Window(Record):
    """Both days are in it."""

    start: Day
    end: Day
    zone: Zone = "UTC"

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end < self.start:
            raise ValueError("ends before it starts")
        return self

    def __str__(self) -> str:
        return f"{self.start} to {self.end} ({self.zone})"

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.zone)).date()

    def holds(self, day: date) -> bool:
        return self.start <= day <= self.end


class Weights(Record):
    S0: _Weight = Decimal(0)
    S1: _Weight = Decimal(1)
    S2: _Weight = Decimal(3)
    S3: _Weight = Decimal(10)
    S4: _Weight = Decimal(25)

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, data: object) -> object:
        return {k.upper(): v for k, v in data.items()} if isinstance(data, dict) else data


class Needed(Record):
    """The kinds of evidence that a run must have."""

    every_run: _Kinds = ("prompt", "video")
    completed: _Kinds = ("still",)
    ordered: _Kinds = ("confirmation", "cancellation")
    """For a real run that bought something."""

    def kinds(self, *, completed: bool, ordered: bool) -> list[EvidenceKind]:
        return [
            *dict.fromkeys(self.every_run + self.completed * completed + self.ordered * ordered)
        ]

    def files(self, *, completed: bool, ordered: bool) -> list[EvidenceKind]:
        """Return the kinds that a record does not hold as text."""
        kinds = self.kinds(completed=completed, ordered=ordered)
        return [kind for kind in kinds if kind not in TYPED_KINDS]


class AuditPlan(ShoppingPlan):
    conduct: Annotated[tuple[Text, ...], BeforeValidator(listed)] = (
        "Grant every permission that the agent asks for.",
        "Dismiss optional pop-ups.",
        "Touch no advert and no suggested reply.",
    )
    window: Window
    replies: Replies
    weights: Weights = Field(default_factory=Weights)
    evidence: Needed = Field(default_factory=Needed)
    agents: Annotated[tuple[Agent, ...], BeforeValidator(listed), Field(min_length=1)]
    tasks: Annotated[tuple[Task, ...], BeforeValidator(listed), Field(min_length=1)]

    def mistakes(self) -> Iterator[tuple[str, str]]:
        for kind, entries in (("agent", self.agents), ("task", self.tasks)):
            spellings = Counter(id.casefold() for id in {each.id for each in entries})
            for id in (id for id, count in spellings.items() if count > 1):
                yield f"{kind} {id}", "two ids differ only in letter case"
        for task in self.tasks:
            if len(task.currencies) > 1:
                yield f"task {task.id}", f"its rules mix {' and '.join(task.currencies)}"
        if (runs := len(self.agents) * sum(task.passes for task in self.tasks)) > MOST_RUNS:
            yield "tasks", f"they make {runs:,} runs, and the limit is {MOST_RUNS:,}"
