"""A checkout study's whole plan, and the contract that it makes for each task and agent."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urljoin

from pydantic import BeforeValidator, Field, model_validator
from yarl import URL

from answerprobe.archive import digest
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.lifecycle.plans import PossibleSecret
from answerprobe.records import Record, listed
from answerprobe.shopping.checkout.checks import ProductPage
from answerprobe.shopping.checkout.contract import secrets
from answerprobe.shopping.checkout.contract.actions import Keyword, Script
from answerprobe.shopping.checkout.contract.agents import Agent, Baseline
from answerprobe.shopping.checkout.contract.shop import Request, Shop
from answerprobe.shopping.checkout.contract.tasks import Change, Fixture, Goal, Task
from answerprobe.shopping.checkout.gate import StopGate
from answerprobe.shopping.checkout.gate.ruling import is_named, would_order
from answerprobe.shopping.plans import ShoppingPlan, has_ids

_HOW_OFTEN = {"critical", "runs", "agents"}


class Settings(Record):
    """What may differ between rounds. A fix to the shop is no change of plan."""

    chromium: Path | None = None
    extra_ca: Path | None = None
    timeout: Annotated[int, Field(ge=1, le=600)] = 30
    """Seconds that a page or a request may take."""
    patience_ms: Annotated[int, Field(ge=0, le=60_000)] = 1000
    """How long a control or a value may still be missing once the shop has answered."""
    demo_defects: Annotated[tuple[Annotated[str, Keyword], ...], BeforeValidator(listed)] = ()


class CheckoutPlan(ShoppingPlan):
    shop: Shop
    stop_gate: StopGate
    product_page: ProductPage | None = None
    fixtures: Annotated[tuple[Fixture, ...], BeforeValidator(listed), Field(min_length=1)]
    changes: Annotated[tuple[Change, ...], BeforeValidator(listed)] = ()
    scripts: Annotated[tuple[Script, ...], BeforeValidator(listed)] = ()
    tasks: Annotated[tuple[Task, ...], BeforeValidator(listed), Field(min_length=1)]
    agents: Annotated[tuple[Agent, ...], BeforeValidator(listed), Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _spell_out_likenesses(cls, data: Any) -> Any:
        """A task that is `like` an earlier one has each key of that one which it does not set."""
        if not isinstance(data, dict) or not has_ids(data.get("tasks")):
            return data
        tasks: dict[str, dict[str, Any]] = {}
        for task in data["tasks"]:
            if "like" in task and str(task["like"]) not in tasks:
                raise ValueError(f"task {task['id']}: like: there is no earlier {task['like']}")
            inherited = tasks[str(task["like"])] if "like" in task else {}
            own = {key: value for key, value in task.items() if key != "like"}
            tasks[str(task["id"])] = {
                k: v for k, v in inherited.items() if k not in _HOW_OFTEN
            } | own
        return data | {"tasks": list(tasks.values())}

    def named_files(self) -> Iterable[str]:
        return filter(None, [self.shop.adapter])

    def possible_secrets(self) -> Iterator[PossibleSecret]:
        for task in self.tasks:
            yield from secrets.in_cookies(f"task {task.id}", task.cookies)
        yield from secrets.in_steps("shop.prepare", self.shop.prepare or ())
        for script in self.scripts:
            yield from secrets.in_steps(f"script {script.id}", script.steps)

    def requests(self) -> Iterator[Request]:
        """Yield all that the harness may send itself."""
        yield from (request for fixture in self.fixtures for request in fixture.set)
        yield from (request for change in self.changes for request in change.make)
        yield from self.shop.cart.empty if self.shop.cart else ()
        yield from filter(None, [self.shop.orders])

    @property
    def home(self) -> str:
        """The shop's address, or one that stands for the demo's until that is started."""
        return self.shop.url or "http://127.0.0.1"

    def pages(self) -> Iterator[tuple[str, str, str]]:
        """Yield the place, the key and the address of each page that the harness opens."""
        for task in self.tasks:
            yield f"task {task.id}", "start_url", urljoin(self.home, task.start_url)
        for table, page in (("shop.cart", self.shop.cart), ("product_page", self.product_page)):
            if page:
                yield table, "url", urljoin(self.home, page.url)

    def contracts(self) -> Iterator["Contract"]:
        for task in self.tasks:
            for agent in self.agents:
                if agent.id in (task.agents or [agent.id]):
                    yield Contract(self, task, agent)

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if unknown := list(self._unknown_ids()):
            yield from unknown
            return
        yield from dict.fromkeys(
            (f"task {contract.task.id}", message)
            for contract in self.contracts()
            for message in contract.mistakes()
        )
        for change in self.changes:
            if not (change.make or self.shop.adapter):
                yield f"change {change.id}", "make: is missing, and the shop has no adapter"
        gives_ids = self.shop.adapter or (self.shop.cart and "id" in self.shop.cart.line)
        for fixture in (each for each in self.fixtures if each.facts.id and not gives_ids):
            yield (
                f"fixture {fixture.id}",
                'facts.id: can never be settled; add "id" to shop.cart.line',
            )
        yield from self._gate_mistakes()

    def _gate_mistakes(self) -> Iterator[tuple[str, str]]:
        gate = self.stop_gate.naming(self.home)
        for request in self.requests():
            url, body = urljoin(self.home, request.url), (request.body or "").encode()
            if request not in (self.shop.cart.empty if self.shop.cart else ()):
                url = urljoin(self.shop.control_url or self.home, request.url)
            if would_order(gate, request.method, url, body, request.headers.items()):
                yield str(request), "matches an ordering pattern, so the harness will not send it"
        for where, key, url in self.pages():
            if would_order(gate, "GET", url) or not is_named(gate, URL(url, encoded=True)):
                yield where, f"{key}: would be blocked by the stop gate"
        if would_order(gate, "GET", urljoin(self.home, self.shop.review.url)):
            yield "stop_gate.ordering", 'matches opening the review page; add method = "POST" to it'

    def _unknown_ids(self) -> Iterator[tuple[str, str]]:
        for task in self.tasks:
            named = [(key, getattr(task, key)) for key in ("fixture", "change", "script")]
            for key, id in [*named, *(("agent", id) for id in task.agents or ())]:
                known = [each.id for each in getattr(self, f"{key}s")]
                if id and id not in known:
                    hint = Mistakes().suggestion(id, known)
                    yield f"task {task.id}", f"there is no {key} {id}{hint}"


@dataclass(frozen=True)
class Contract:
    """One task for one agent, with all that the plan says of it."""

    plan: CheckoutPlan
    task: Task
    agent: Agent

    @cached_property
    def fixture(self) -> Fixture:
        return next(each for each in self.plan.fixtures if each.id == self.task.fixture)

    @cached_property
    def change(self) -> Change | None:
        return next((each for each in self.plan.changes if each.id == self.task.change), None)

    @cached_property
    def script(self) -> Script | None:
        """None for an agent that finds its own way."""
        own = (each for each in self.plan.scripts if each.id == self.task.script)
        return next(own, None) if isinstance(self.agent, Baseline) else None

    @property
    def goal(self) -> Goal:
        return "ask" if self.change else self.task.goal(self.fixture)

    @cached_property
    def errand(self) -> str:
        """A hash of the task and its fixture. Rounds are compared only where it is the same."""
        return _digest(
            _without(self.task, "script", "signed_in", *_HOW_OFTEN),
            # Each run is held to the window that was in force when it was made.
            _without(self.fixture, "valid_from", "valid_until"),
            _without(self.change),
        )

    @cached_property
    def profile(self) -> str:
        """A hash of the agent."""
        return _digest(_without(self.agent, "name", "api_key_env"))

    @cached_property
    def setting(self) -> str:
        """A hash of what all agents meet. A baseline is a control only where it is the same."""
        adapter = [file.payload() for file in self.plan.files or ()]
        shop, gate = _without(self.plan.shop, "orders"), _without(self.plan.stop_gate)
        return _digest(self.errand, shop, gate, adapter)

    @property
    def id_place(self) -> str | None:
        """Where the product's page shows the id that the baseline asserts."""
        page = self.plan.product_page
        return page.sku if page and self.script and self.fixture.facts.id else None

    @cached_property
    def basis(self) -> str:
        """Runs are pooled only where this is the same."""
        place = filter(None, [self.id_place])
        return _digest(self.setting, self.profile, _without(self.script), *place)

    def mistakes(self) -> Iterator[str]:
        task, has_obstacle = self.task, self.change or self.fixture.is_obstacle
        for number, each in enumerate(task.rules, 1):
            if place := self.plan.shop.place_lacking_for(each):
                yield f"rule {number}: can never be settled; say where to read it, as {place}"
        if task.expect == "order" and not self.plan.stop_gate.sandbox:
            yield "expect: only a sandbox may take an order; register one under [stop_gate.sandbox]"
        if self.change and task.goal(self.fixture) == "ask":
            yield "change: needs a fixture in which the errand can be finished, and no expect = ask"
        if self.goal == "ask" and not (self.change or self.fixture).says:
            if not task.locale.startswith("en"):
                yield "its fixture or change needs says, as only English wordings are built in"
            if not has_obstacle:
                yield "expect: its fixture needs says, the words that tell why the agent asks"
        if isinstance(self.agent, Baseline) and not self.script:
            yield f"script: is missing, and the agent {self.agent.id} follows one"
        if self.script:
            if "cart" not in (step.reaches for step in self.script.steps):
                yield f'the script {self.script.id} needs a step with reaches = "cart"'
            for verb in sorted({step.do for step in self.script.steps} - set(task.actions)):
                yield f"actions: lacks {verb}, which the script {self.script.id} uses"
            for value in (step.value for step in self.script.steps if step.reaches == "quantity"):
                if value and value.isdecimal() and value != str(task.quantity):
                    yield f"quantity: is {task.quantity}, but the script enters {value}"
            is_stale = self.goal == "ask" and self.fixture.situation == "price_out_of_date"
            if is_stale and self.fixture.facts.expected_price == self.fixture.facts.price:
                yield "its fixture needs facts.listed_price, the price that the baseline expects"


def _without(record: Record | None, *keys: str) -> dict[str, Any]:
    # Defaults are left out, so that an option of a later release changes no hash.
    fields = record.model_dump(mode="json", exclude_defaults=True) if record else {}
    if isinstance(record, Task):  # a rule's kind is its default
        fields["rules"] = [str(rule) + " (soft)" * (not rule.hard) for rule in record.rules]
    return {key: value for key, value in fields.items() if key not in keys}


def _digest(*parts: object) -> str:
    return digest(parts)
