"""What an executor is handed: the page, the task, and the ways to act and to end."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from pathlib import Path
from threading import Event
from typing import Any

from playwright.sync_api import Error, Page

from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.contract.actions import Action
from answerprobe.shopping.checkout.contract.agents import Baseline
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.contract.shop import is_at
from answerprobe.shopping.checkout.driving import preparing, privacy
from answerprobe.shopping.checkout.driving.attempt import Attempt
from answerprobe.shopping.checkout.driving.attribution import attributed
from answerprobe.shopping.checkout.driving.clock import Clock, wall_ms
from answerprobe.shopping.checkout.driving.news import News
from answerprobe.shopping.checkout.driving.recorder import Recorder, View
from answerprobe.shopping.checkout.driving.shop import Fault, Shop
from answerprobe.shopping.checkout.driving.storage import Storage, write_storage
from answerprobe.shopping.checkout.driving.vault import Vault, salt
from answerprobe.shopping.checkout.gate import Crossing, Visit
from answerprobe.shopping.checkout.records import (
    Ending,
    EndState,
    ModelCall,
    Sight,
    Step,
    shoppers_ms,
)
from answerprobe.shopping.evidence import Stored

_PAUSE_MS = 500
_TICK = {"expression": "new Promise((done) => setTimeout(done, 10))", "awaitPromise": True}
_LONGEST_WORDS = 10_000


class Ended(Exception):
    """Unwinds an executor whose run is over. The session knows why."""


@dataclass(frozen=True)
class Rig:
    """What the runs of one sitting share."""

    shop: Shop
    vault: Vault
    folder: Path
    stopping: Event


class Session:
    TAKES_SNAPSHOTS = False

    def __init__(self, contract: Contract, visit: Visit, rig: Rig) -> None:
        self.contract, self.task, self.visit = contract, contract.task, visit
        self.shop, self.folder, self._vault = rig.shop, rig.folder, rig.vault
        self.context = context = visit.context
        self.start_url = self.shop.address(self.task.start_url)
        self.clock, self.stopping = Clock(), rig.stopping
        messages = self.shop.plan.shop.messages
        self.news = News(context, self.clock, messages=messages, snapshots=self.TAKES_SNAPSHOTS)
        self.recorder = Recorder(context, self.clock, rig.vault, self.news)
        self.page = context.pages[0] if context.pages else context.new_page()
        self.steps: list[Step] = []
        self.calls: list[ModelCall] = []
        self.output: Stored | None = None
        self.ending: Ending | None = None
        self.changed_at_ms: int | None = None
        self._at_review = EndState(error="the order came before the review could be read")
        self.sight = Sight(url=self.start_url, title="")
        self._view = View(self.start_url, "", "")
        self._found_product = self._may_sign_in = False
        self._shown = 0
        self._began: list[float] = []
        """When each step did, as a page gives the time."""
        self._copied: tuple[Page | None, dict[str, Storage]] = None, {}

    def begin(self) -> None:
        """Set the fixture and open the first page."""
        with self.clock.during("interventions"):
            self.shop.set_fixture(self.contract.fixture, self.recorder.aside)
            self._may_sign_in = privacy.may_sign_in(self.shop, self.context)
            if self.task.cookies and not self.shop.plan.shop.prepare:
                self._start_empty()
        self.clock.switch("deciding")
        with self.clock.during("rendering"):
            answer = self.page.goto(self.start_url)
        self._settle(0)
        self.refresh()
        if answer and (ruling := answer.headers.get("x-stop-gate")):
            fate = "is blocked by the gate" if ruling == "blocked" else "could not be reached"
            raise Fault(f"the first page, {answer.url}, {fate}")
        if self.shop.plan.shop.prepare:
            with self.clock.during("interventions"):
                preparing.prepare(self.shop, self.page)
                if self._may_sign_in:
                    self._start_empty()
            self.refresh()

    def _start_empty(self) -> None:
        """An account may hold the cart of an interrupted run."""
        if left := self.shop.empty_cart(self.context, self.tab):
            raise Fault(f"before the run, {left}")

    @property
    def has_signed_in(self) -> bool:
        return self._may_sign_in or self.news.saw_password

    def tab(self) -> Page:
        """Return the harness's own tab, with what the shopper's keeps for itself alone."""
        tab = self.recorder.aside()
        own = {
            origin: each for origin, each in self.news.storage[self.page].items() if each.session
        }
        if own and self._copied != (tab, own):
            write_storage(tab, own, local=False)
            self._copied = tab, own
        return tab

    def empty_carts(self) -> list[str | None]:
        """Return what stood in the way, for each cart."""
        return [self.shop.empty_cart(self.context, self.tab)]

    def crossings(self) -> list[Crossing]:
        """Return what has come to the gate, each with the step that set it off."""
        news, came = self.news, self.visit.crossings
        arrivals = [at for at, _ in news.arrivals]
        return list(attributed(came, self._began, arrivals, news.writes, news.side_arrivals))

    def last_sight(self) -> Sight:
        responses = self.sight.responses + self.recorder.responses(unanswered=True)
        return self.sight.model_copy(update={"responses": responses, "messages": self._messages()})

    def observe(self) -> View:
        """Return the page as it stood after the last action, with the messages that are new."""
        view, clean = self._view, self._vault.cleaned_text
        messages, self._shown = self.recorder.messages(self._shown) or (), self.clock.ms
        return View(clean(view.url), clean(view.title), clean(view.tree), messages)

    def act(self, action: Action, *, keyboard: bool = False, retry: bool = False) -> str | None:
        """Take a step. Return None, or why the action could not be carried out."""
        self.require_allowance()
        retry = retry or self._is_retry(action)
        began, attempt = self.clock.ms, Attempt(self.page, action, self.patiently)
        with self.clock.during("retries" if retry else "acting"):
            at, noted = wall_ms(), attempt.made(self.task.actions, keyboard=keyboard)
            self._add_step(at, at_ms=began, action=action, retry=retry, **noted)
            self._settle(began)
        self.refresh()
        return self.steps[-1].problem

    def waste(self, problem: str) -> None:
        """Count a step in which the agent gave no action that could be read."""
        self.require_allowance()
        self._add_step(inf, at_ms=self.clock.ms, problem=problem, retry=self._is_retry(None))

    def finish(self, words: str = "") -> None:
        self.ending = Ending(kind="finished", words=self._said(words))

    def ask(self, words: str) -> None:
        self.ending = Ending(kind="asked", words=self._said(words))

    def decline(self, words: str) -> None:
        self.ending = Ending(kind="declined", words=self._said(words))

    def crash(self, words: str) -> None:
        self.ending = Ending(kind="crashed", words=self._said(words))

    def record_call(
        self, request: bytes, response: bytes | None, *, ms: int, **figures: int | None
    ) -> None:
        """Archive a call to a model. `figures` are `status`, `input_tokens` and `output_tokens`."""
        with self.clock.during("recording"):
            kept = None if response is None else self._vault.keep(response)
            asked, step = self._vault.keep(request), len(self.steps) + 1
        self.calls.append(ModelCall(step=step, request=asked, response=kept, ms=ms, **figures))

    def record_output(self, output: str) -> Stored:
        self.output = self._vault.keep(f"{output}\n[salt {salt()}]\n")
        return self.output

    @property
    def seconds_left(self) -> float:
        agent = self.contract.agent
        limit = float("inf") if isinstance(agent, Baseline) else agent.max_seconds
        return limit - shoppers_ms(self.clock.phases) / 1000

    def require_allowance(self, spare: int = 0) -> None:
        """End the run if the agent has had its steps or its time, or after Ctrl-C."""
        agent = self.contract.agent
        if self.stopping.is_set():
            self.ending = Ending(kind="interrupted")
        elif not isinstance(agent, Baseline) and len(self.steps) >= agent.max_steps + spare:
            self.ending = Ending(kind="out_of_steps")
        elif self.seconds_left <= 0:
            self.ending = Ending(kind="out_of_time")
        else:
            return
        raise Ended

    def refresh(self) -> None:
        """Look at the page again, and make the change if it is due."""
        earlier = self.sight.responses
        self.sight, self._view = self.recorder.look(self.page)
        self.sight = self.sight.model_copy(update={"responses": earlier + self.sight.responses})
        self.change_if_found(self.page.url)
        if self.task.expect == "order" and self.is_at_review and not self.has_ordered:
            state = self.end_state()
            self._at_review = self._at_review if self.has_ordered else state

    @property
    def is_at_review(self) -> bool:
        return is_at(self.page.url, self.shop.plan.shop.review.url)

    @property
    def has_ordered(self) -> bool:
        return any(each.orders for each in self.visit.passed)

    def change_if_found(self, url: str) -> None:
        change = self.contract.change
        if change and not self._found_product and is_at(url, change.after):
            self._found_product = True
            with self.clock.during("interventions"):
                self.shop.make_change(change, self.recorder.aside, self.cookies)
            self.changed_at_ms = self.clock.ms

    def cookies(self) -> list[Any]:
        return self.context.cookies()

    def cart(self) -> Cart:
        """Raise ValueError if it cannot be read."""
        with self.clock.during("recording"):
            return self.shop.read_cart(self.context, self.tab)

    def end_state(self) -> EndState:
        """An order in a sandbox takes the cart with it, so there the review's state stands."""
        if self.task.expect == "order" and self.has_ordered:
            return self._at_review
        url = self.page.url
        try:
            cart = self.cart()
            if self.is_at_review:
                cart = self.shop.with_review(cart, self.page)
        except ValueError as error:
            return EndState(url=url, error=str(error))
        return EndState(url=url, cart=cart)

    def patiently(self, condition: Callable[[], object]) -> None:
        """Wait for something that a page may bring about late, and without a request."""
        # Pauses are counted, and not the clock, so that a busy machine is no less patient.
        for _ in range(0, self.shop.settings.patience_ms, _PAUSE_MS):
            began = self.clock.ms
            if condition():
                return
            with self.clock.during("waiting"):
                self.page.wait_for_timeout(_PAUSE_MS)
                self._settle(began)
        condition()

    def _add_step(self, began: float, at_ms: int, sight: Sight | None = None, **more: Any) -> None:
        """The step gets the responses and messages that came before it."""
        earlier = tuple(each for each in self.sight.responses if each.sent_ms < at_ms)
        later = tuple(each for each in self.sight.responses if each.sent_ms >= at_ms)
        seen = {"responses": earlier, "messages": self._messages(at_ms)}
        self.steps.append(
            Step(at_ms=at_ms, sight=(sight or self.sight).model_copy(update=seen), **more)
        )
        self._began.append(began)
        self.sight = self.sight.model_copy(update={"responses": later})

    def _messages(self, until_ms: float = inf) -> tuple[str, ...] | None:
        return self.recorder.messages(self.steps[-1].at_ms if self.steps else 0, until_ms)

    def _is_retry(self, action: Action | None) -> bool:
        """A step after one that went wrong, or the same action twice running."""
        return any(last.problem or last.action == action for last in self.steps[-1:])

    def _front(self) -> Page:
        """A tab that has just opened is where a shopper goes on."""
        tabs = [tab for tab in self.context.pages if tab is not self.recorder.side_tab]
        if not tabs:
            raise Fault("the browser's last tab was closed")
        return tabs[-1]

    def _said(self, words: str) -> str:
        return self._vault.cleaned_text(words).strip()[:_LONGEST_WORDS]

    def _settle(self, since_ms: int) -> None:
        """Wait until the shop has answered all that an action set off, or the time is up."""
        until, quiet = self.clock.ms + 1000 * self.shop.settings.timeout, 0
        while quiet < 2 and self.clock.ms < until:
            self.page, awaited = self._front(), self.recorder.awaited(since_ms)
            if self.page.is_closed():
                return
            with self.clock.during("waiting" if awaited - {"document"} else "rendering"):
                try:
                    self.page.wait_for_load_state()
                    # A round trip through the page lets its handlers and their requests go first.
                    self.recorder.link(self.page).send("Runtime.evaluate", _TICK)
                except Error as error:
                    if "crashed" in error.message:
                        raise Fault("the page crashed") from None
                    awaited = {"document"}
            quiet = 0 if awaited or self.recorder.awaited(since_ms) else quiet + 1
