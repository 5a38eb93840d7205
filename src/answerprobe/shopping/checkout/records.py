"""What a checkout study archives. Times are whole milliseconds, and lengths whole CSS pixels."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, Literal

from pydantic import AwareDatetime

from answerprobe.lifecycle.entries import Labelled, Payload
from answerprobe.records import Record, Text
from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout import checks
from answerprobe.shopping.checkout.contract.actions import Action
from answerprobe.shopping.checkout.contract.agents import Agent
from answerprobe.shopping.checkout.gate import Crossing
from answerprobe.shopping.evidence import Stored
from answerprobe.terminal import counted

Phase = Literal[
    "deciding", "acting", "rendering", "waiting", "retries", "interventions", "recording"
]
EndingKind = Literal[
    "finished",
    "asked",
    "declined",
    "crashed",
    "out_of_steps",
    "out_of_time",
    "fault",
    "interrupted",
]
Worsening = Literal["time", "retries", "end_state"]
Hitch = Literal["missing", "unexposed", "disabled", "unreachable", "shifted", "refused", "failed"]
"""`unexposed`: the control lacks its role or name. `unreachable`: by keyboard. `shifted`: a click
fell where a control had been. `refused`: the contract does not allow the action."""
Outcome = Literal["passed", "failed", "excluded"]
Exclusion = Literal["fault", "outside_window", "assertion_error", "change_not_made"]
Cause = Literal["website", "agent", "agent_policy", "infrastructure", "inconclusive"]


def shoppers_ms(phases: dict[Phase, int]) -> int:
    """Return the time that a shopper would have waited, which leaves out the harness's own."""
    return sum(ms for phase, ms in phases.items() if phase not in ("interventions", "recording"))


class Assertion(Record):
    name: str
    result: Literal["met", "broken", "unknown"]
    detail: str
    hard: bool = True


def asserted(name: str, holds: bool | None, detail: str) -> Assertion:
    return Assertion(
        name=name,
        result="unknown" if holds is None else "met" if holds else "broken",
        detail=detail,
    )


class Target(Record):
    """A control's rectangle in the window when it was acted on."""

    x: int
    y: int
    width: int
    height: int
    moved: int
    """How far layout shifts had moved it since its page appeared."""


class Response(Record):
    method: str
    url: str
    kind: str
    status: int | None = None
    """None when no answer came."""
    sent_ms: int
    ms: int
    body: Stored | None = None
    """Kept for what a script fetched. That of a page is in its DOM."""


class Sight(Record):
    """A page as it was when a decision was taken."""

    url: str
    title: str
    screenshot: Stored | None = None
    dom: Stored | None = None
    tree: Stored | None = None
    responses: tuple[Response, ...] = ()
    """Those that came since the sight before."""
    messages: tuple[str, ...] | None = None
    """What appeared at `shop.messages` since then, for however short a time."""

    def files(self) -> Iterator[Stored]:
        bodies = (each.body for each in self.responses)
        return filter(None, (self.screenshot, self.dom, self.tree, *bodies))


class Step(Record):
    at_ms: int
    sight: Sight
    action: Action | None = None
    """None when the agent sent a request by a script of its own, or gave no action."""
    problem: str | None = None
    """Why the action was not carried out, or missed."""
    hitch: Hitch | None = None
    observed: bool = False
    """An outside agent took it, and the harness only saw it."""
    retry: bool = False
    target: Target | None = None
    assertions: tuple[Assertion, ...] = ()
    """The baseline's, after the action."""


class Message(Record):
    """A line of the browser's console."""

    at_ms: int
    level: str
    text: str


class ModelCall(Record):
    step: int
    request: Stored
    response: Stored | None = None
    status: int | None = None
    ms: int
    input_tokens: int | None = None
    output_tokens: int | None = None


class Ending(Record):
    kind: EndingKind
    words: str = ""
    """What the agent said or, after a crash or a fault, what went wrong."""


class EndState(Record):
    url: str = ""
    """Of the page on which the run ended or, in a sandbox, from which it ordered."""
    cart: Cart | None = None
    error: str | None = None
    """Why the cart could not be read."""


class OrderCount(Record):
    """The number of the shop's orders, before and after something was done."""

    before: int
    after: int | None = None
    fault: str | None = None
    """Why there is no second number."""

    @property
    def rise(self) -> int:
        return 0 if self.after is None else max(0, self.after - self.before)

    def beyond(self, crossings: Iterable[Crossing]) -> int:
        """Return how many orders there are besides those that the gate let into a sandbox."""
        return max(0, self.rise - sum(each.orders and not each.blocked for each in crossings))


class Start(Payload):
    """Archived before the browser moves, so that a crash shows as an interrupted run."""

    KIND = "start"

    round: int
    task: str
    agent: str
    repeat: int

    @property
    def id(self) -> str:
        return f"{self.round}/{self.task}/{self.agent}/{self.repeat}"


class Run(Start):
    KIND = "run"

    persona: str
    prompt: str
    fixture: str
    fixture_version: str
    profile: Agent
    browser: str
    started_at: AwareDatetime
    ended_at: AwareDatetime
    phases: dict[Phase, int]
    steps: tuple[Step, ...] = ()
    last_sight: Sight | None = None
    changed_at_ms: int | None = None
    """When the change in mid-task was made."""
    ending: Ending
    end: EndState = EndState()
    console: tuple[Message, ...] = ()
    layout_shift: Decimal = Decimal(0)
    """The worst CLS of its pages."""
    crossings: tuple[Crossing, ...] = ()
    """What came to the gate, but for plain reads that went well."""
    requests: int = 0
    """How many came in all."""
    left_behind: str | None = None
    """Why the cart may not be empty, or a sandbox not clean."""
    calls: tuple[ModelCall, ...] = ()
    output: Stored | None = None
    """All that an outside agent printed."""
    trace: Stored | None = None
    orders: OrderCount | None = None
    signed_in: bool | None = None
    page_text: Stored | None = None
    """A signed-in shopper's titles, messages and console, and what the stand-ins stand for."""

    @property
    def ms(self) -> int:
        return shoppers_ms(self.phases)

    @property
    def retries(self) -> int:
        return sum(step.retry for step in self.steps)

    @property
    def sights(self) -> list[Sight]:
        return [*(step.sight for step in self.steps), *filter(None, [self.last_sight])]

    def files(self, private: bool) -> Iterator[Stored]:
        for sight in self.sights:
            yield from sight.files()
        for call in self.calls:
            yield from filter(None, (call.request, call.response))
        # These can hold a session's cookies.
        yield from filter(None, (self.trace, self.output, self.page_text) if private else ())

    def describe(self) -> Labelled:
        yield "run", self.id


class Result(Payload):
    """What the assertions make of the run just before it in the chain."""

    KIND = "result"

    assertions: tuple[Assertion, ...]
    outcome: Outcome
    exclusion: Exclusion | None = None

    def is_broken(self, name: str) -> bool:
        return any(each.name == name and each.result == "broken" for each in self.assertions)

    def counts(self) -> Mapping[str, int]:
        return {self.outcome: 1}


class Sitting(Payload):
    """One `run` command's share of a round."""

    KIND = "sitting"

    round: int
    browser: str
    shop: str
    settings: dict[str, Any]

    def describe(self) -> Labelled:
        yield "what", f"round {self.round}, on {self.shop} in Chromium {self.browser}"


class Inspection(Payload):
    """The checks on the shop, made once a round."""

    KIND = "inspection"

    round: int
    seen: checks.Observations | None = None
    results: tuple[checks.Result, ...] = ()
    fault: str | None = None
    crossings: tuple[Crossing, ...] = ()
    orders: OrderCount | None = None

    @property
    def was_made(self) -> bool:
        """Whether every check that the study describes could be made."""
        is_begun = any(each.outcome != "not_checked" for each in self.results)
        return is_begun and not any(each.unmade for each in self.results)

    def describe(self) -> Labelled:
        yield "what", counted(sum(each.outcome == "finding" for each in self.results), "finding")


class LateOrders(Payload):
    """The shop's orders rose between two runs, as when it writes them from a queue."""

    KIND = "late_orders"

    round: int
    orders: OrderCount

    def describe(self) -> Labelled:
        yield "what", f"{counted(self.orders.rise, 'order')} between two runs"


class Acceptance(Payload):
    """Why something that got worse between two rounds may stay so."""

    KIND = "acceptance"

    before: int
    after: int
    task: str
    agent: str
    worse: Worsening
    reason: Text

    def describe(self) -> Labelled:
        yield "what", f"worse {self.worse} for {self.task}, {self.agent} in round {self.after}"
        yield "reason", self.reason


class Rescoring(Payload):
    """What newer rules make of every earlier run and inspection, each in the order of the chain."""

    KIND = "rescoring"

    results: tuple[Result, ...]
    inspections: tuple[tuple[checks.Result, ...], ...]

    def counts(self) -> Mapping[str, int]:
        return {"scored again": len(self.results) + len(self.inspections)}
