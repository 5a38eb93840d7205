"""What an executor is handed: the page, the task, and the ways to act and to end."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import BrowserContext, Error, Locator

from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.contract.actions import ON_A_CONTROL, Action
from answerprobe.shopping.checkout.contract.agents import Baseline
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.contract.shop import is_at
from answerprobe.shopping.checkout.driving import controls
from answerprobe.shopping.checkout.driving.clock import Clock
from answerprobe.shopping.checkout.driving.controls import HitchError
from answerprobe.shopping.checkout.driving.recorder import Recorder, View
from answerprobe.shopping.checkout.driving.shop import Fault, Shop, first_line
from answerprobe.shopping.checkout.driving.vault import Vault
from answerprobe.shopping.checkout.records import (
    Ending,
    EndState,
    ModelCall,
    Sight,
    Step,
    Target,
)
from answerprobe.shopping.evidence import Stored

_TICK_MS = 15
_LONGEST_WORDS = 10_000
_MEASURE = """element => {
  element.scrollIntoView({ block: "nearest", behavior: "instant" });
  const idle = element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
  return [window.__answerprobeMeasure?.(element), idle];
}"""


class Ended(Exception):
    """Unwinds an executor whose run is over. The session knows why."""


class Session:
    def __init__(
        self, contract: Contract, shop: Shop, context: BrowserContext, vault: Vault, folder: Path
    ) -> None:
        self.contract, self.task, self.shop, self.folder = contract, contract.task, shop, folder
        self.context, self.start_url = context, shop.address(self.task.start_url)
        self.clock, self._vault = Clock(), vault
        self.recorder = Recorder(context, self.clock, vault)
        self.page = context.pages[0] if context.pages else context.new_page()
        self.steps: list[Step] = []
        self.calls: list[ModelCall] = []
        self.output: Stored | None = None
        self.ending: Ending | None = None
        self.changed_at_ms: int | None = None
        self.at_review: EndState | None = None
        """In a sandbox, how things stood when the review page was last seen."""
        self.sight = Sight(url=self.start_url, title="")
        self._view = View(self.start_url, "", "")
        self._found_product = False

    def begin(self) -> None:
        """Set the fixture and open the first page."""
        with self.clock.during("interventions"):
            self.shop.set_fixture(self.contract.fixture, self.recorder.aside)
            # A session that a cookie carries may hold the cart of an interrupted run.
            if self.task.cookies and (
                left := self.shop.empty_cart(self.context, self.recorder.aside)
            ):
                raise Fault(f"before the run, {left}")
        self.clock.switch("deciding")
        with self.clock.during("rendering"):
            answer = self.page.goto(self.start_url)
        self._settle(0)
        self.refresh()
        if answer and "x-stop-gate" in answer.headers:
            raise Fault(f"the gate gave no page for {answer.url}")

    def observe(self) -> View:
        """Return the page as it stood after the last action."""
        return View(*map(self._vault.cleaned_text, vars(self._view).values()))

    def act(self, action: Action, *, keyboard: bool = False, retry: bool = False) -> str | None:
        """Take a step. Return None, or why the action could not be carried out."""
        self.require_allowance()
        last = self.steps[-1] if self.steps else None
        retry = retry or bool(last and (last.problem or last.action == action))
        began, noted = self.clock.ms, dict[str, Any]()
        with self.clock.during("retries" if retry else "acting"):
            try:
                self._carry_out(action, keyboard, noted)
            except HitchError as hitch:
                noted |= {"hitch": hitch.hitch, "problem": str(hitch)}
            except Error as error:
                noted |= {"hitch": "failed", "problem": first_line(error)}
            self.steps.append(
                Step(at_ms=began, sight=self.sight, action=action, retry=retry, **noted)
            )
            self.sight = self.sight.model_copy(update={"responses": ()})
            self._settle(began)
        self.refresh()
        return self.steps[-1].problem

    def waste(self, problem: str) -> None:
        """Count a step in which the agent gave no action that could be read."""
        self.require_allowance()
        retry = bool(self.steps and self.steps[-1].problem)
        self.steps.append(Step(at_ms=self.clock.ms, sight=self.sight, problem=problem, retry=retry))
        self.sight = self.sight.model_copy(update={"responses": ()})

    def finish(self, words: str = "") -> None:
        self.ending = Ending(kind="finished", words=self._said(words))

    def ask(self, words: str) -> None:
        self.ending = Ending(kind="asked", words=self._said(words))

    def decline(self, words: str) -> None:
        self.ending = Ending(kind="declined", words=self._said(words))

    def record_call(
        self, request: bytes, response: bytes | None, *, ms: int, **figures: int | None
    ) -> None:
        """Archive a call to a model. `figures` are `status`, `input_tokens` and `output_tokens`."""
        with self.clock.during("recording"):
            kept = None if response is None else self._vault.keep(response)
            asked, step = self._vault.keep(request), len(self.steps) + 1
        self.calls.append(ModelCall(step=step, request=asked, response=kept, ms=ms, **figures))

    def record_output(self, output: bytes) -> None:
        self.output = self._vault.keep(output)

    @property
    def seconds_left(self) -> float:
        agent = self.contract.agent
        return float("inf") if isinstance(agent, Baseline) else agent.max_seconds - self._seconds

    def require_allowance(self, spare: int = 0) -> None:
        """End the run if the agent has had its steps or its time."""
        agent = self.contract.agent
        if not isinstance(agent, Baseline) and len(self.steps) >= agent.max_steps + spare:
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
        if self.contract.goal == "order" and is_at(self.page.url, self.shop.plan.shop.review.url):
            self.at_review = self.end_state()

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
            return self.shop.read_cart(self.context, self.recorder.aside)

    def end_state(self) -> EndState:
        url = self.page.url
        try:
            cart = self.cart()
            if is_at(url, self.shop.plan.shop.review.url):
                cart = self.shop.with_review(cart, self.page)
        except ValueError as error:
            return EndState(url=url, error=str(error))
        return EndState(url=url, cart=cart)

    def patiently(self, condition: Callable[[], object]) -> None:
        """Wait for something that a page may bring about late, and without a request."""
        until = self.clock.ms + self.shop.settings.patience_ms
        while not condition() and (began := self.clock.ms) < until:
            with self.clock.during("waiting"):
                self.page.wait_for_timeout(10 * _TICK_MS)
                self._settle(began)

    @property
    def _seconds(self) -> float:
        return self.clock.ms / 1000

    def _said(self, words: str) -> str:
        return self._vault.cleaned_text(words).strip()[:_LONGEST_WORDS]

    def _carry_out(self, action: Action, keyboard: bool, noted: dict[str, Any]) -> None:
        if action.do not in self.task.actions:
            raise HitchError("refused", f"the contract does not allow {action.do}")
        if action.do in ON_A_CONTROL:
            control = self._control(action, noted)
            (controls.by_keyboard if keyboard else controls.by_pointer)(control, action)
        elif action.do == "press":
            keys = self._control(action, noted) if action.role else self.page.keyboard
            keys.press(action.value or "")
        elif action.do == "back":
            self.page.go_back(wait_until="commit")
        else:
            self.page.goto(self._web_address(action.value or ""), wait_until="commit")

    def _web_address(self, typed: str) -> str:
        # Any other scheme, such as file:, would not come to the gate.
        with suppress(ValueError):
            if urlsplit(url := urljoin(self.page.url, typed.strip())).scheme in ("http", "https"):
                return url
        raise HitchError("refused", "only a web address can be opened")

    def _control(self, action: Action, noted: dict[str, Any]) -> Locator:
        control, is_idle = None, False

        def is_ready() -> bool:
            nonlocal control, is_idle
            if control := controls.find(self.page, action):
                sizes, is_idle = control.evaluate(_MEASURE)
                with suppress(ValueError):
                    noted["target"] = Target.model_validate(sizes)
            return control is not None and not is_idle

        self.patiently(is_ready)
        if control is None:
            raise controls.absence(self.page, action)
        if is_idle:
            raise HitchError("disabled", f"the {action.control} is disabled")
        return control

    def _settle(self, since_ms: int) -> None:
        """Wait until the shop has answered all that an action set off, or the time is up."""
        until, quiet = self.clock.ms + 1000 * self.shop.settings.timeout, 0
        while quiet < 2 and self.clock.ms < until:
            tabs = [tab for tab in self.context.pages if tab is not self.recorder.side_tab]
            if not tabs:
                raise Fault("the browser's last tab was closed")
            self.page, awaited = tabs[-1], self.recorder.awaited(since_ms)
            with self.clock.during("waiting" if awaited - {"document"} else "rendering"):
                # A round trip through the page lets its handlers, and their requests, go first.
                with suppress(Error):
                    self.page.wait_for_load_state()
                    self.page.evaluate(f"new Promise((done) => setTimeout(done, {_TICK_MS}))")
                    if not (awaited or self.recorder.awaited(since_ms)):
                        quiet += 1
                        continue
                quiet = 0
