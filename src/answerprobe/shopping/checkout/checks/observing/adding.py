"""Add the variant to the cart: once, by a repeated request, and by an impatient second press."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from playwright.sync_api import ConsoleMessage, Error, Request

from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.checks.observations import Addition, Impatience, Repeat
from answerprobe.shopping.checkout.checks.observing.choosing import choose
from answerprobe.shopping.checkout.checks.observing.tab import (
    PATIENCE_MS,
    Tab,
    UnreadError,
    by_gate,
)

_SECOND_PRESS_MS = 500
_HELD_BACK_MS = 3000
_SIGNAL = "answerprobe: second press"
_CLIENTS_OWN = ("cookie", "content-length", "host", "accept-encoding")


@dataclass
class Adder:
    tab: Tab
    read_cart: Callable[[], Cart]
    empty_cart: Callable[[], object]
    sent: tuple[tuple[Request, dict[str, str]], ...] = ()

    def start(self) -> None:
        if self.read_cart().lines:
            self.empty()

    def empty(self) -> None:
        self.empty_cart()
        if self.read_cart().lines:
            raise UnreadError("The cart still has lines after it was emptied.")

    def addition(self) -> Addition:
        tab, selector = self.tab, self.tab.product.confirmation
        if not tab.can_add():
            raise UnreadError("The add button cannot be pressed for this variant.")
        before, message, confirmation = tab.text(selector), None, None
        tab.begin()
        tab.need(tab.product.add).click(timeout=PATIENCE_MS, no_wait_after=True)
        # Looked for all along, since a message may take itself away again.
        for _ in tab.unsettled():
            with suppress(Error):  # the press may be loading another page
                if selector and (text := tab.text(selector)) not in ("", before, message):
                    message, confirmation = text, tab.control(tab.need(selector), widget=False)
        asked = [each.request for each in tab.answers if not by_gate(each.headers)]
        asked = [request for request in asked if not request.redirected_from]
        changing = [request for request in asked if request.method not in ("GET", "HEAD")]
        self.sent = tuple((request, request.all_headers()) for request in changing or asked)
        stopped = tab.stopped()
        cart = self.read_cart()
        if not cart.lines:
            said = f" The page said “{message}”." if message else ""
            raise UnreadError(stopped or f"The cart stayed empty after the press.{said}")
        return Addition(cart=cart, message=message, confirmation=confirmation)

    def repeat(self) -> Repeat:
        names, statuses = [], []
        for request, headers in self.sent:
            name = f"{request.method} {urlsplit(request.url).path}"
            if request.post_data_buffer is None and headers.get("content-length", "0") != "0":
                raise UnreadError(f"The browser does not give out the body of {name}.")
            kept = {k: v for k, v in headers.items() if k not in _CLIENTS_OWN and k[0] != ":"}
            answer = self.tab.page.request.fetch(request, headers=kept, max_redirects=0)
            if by_gate(answer.headers):
                raise UnreadError(f"The stop gate did not pass {name} again.")
            names.append(name)
            statuses.append(answer.status)
        return Repeat(requests=tuple(names), statuses=tuple(statuses), cart=self.read_cart())

    def impatience(self) -> Impatience:
        tab = self.tab
        self.empty()
        tab.open()
        for choice in tab.product.choices:
            choose(tab, choice)
            tab.settle()
        add = tab.need(tab.product.add)
        plan = {"confirmation": tab.product.confirmation, "after": _SECOND_PRESS_MS}
        tab.ask(add, "pressAgain", plan | {"signal": _SIGNAL})
        waiting = False

        def is_signal(said: ConsoleMessage) -> bool:
            # Noted here, since a click on a form's button returns only after the answer.
            nonlocal waiting
            waiting = bool(tab.awaited)
            return said.text.startswith(_SIGNAL)

        tab.begin()
        tab.devtools.send("Network.enable")
        self._delay_answers(_HELD_BACK_MS)
        try:
            with tab.page.expect_console_message(is_signal, timeout=PATIENCE_MS) as signal:
                add.click(timeout=PATIENCE_MS, no_wait_after=True)
        finally:
            self._delay_answers(0)
        tab.settle()
        second = signal.value.text.split()[-1]
        if not waiting:
            raise UnreadError("The answer to the first press could not be held back.")
        return Impatience.model_validate({"second": second, "cart": self.read_cart()})

    def _delay_answers(self, milliseconds: int) -> None:
        # The request still leaves at once, as it does for a shop that is slow to answer.
        unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        conditions = {"latency": milliseconds, **unlimited}
        self.tab.devtools.send("Network.emulateNetworkConditions", conditions)
