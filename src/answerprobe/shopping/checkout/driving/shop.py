"""What the harness does to a shop itself: fixtures, changes, the cart and the count of orders."""

import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from ssl import SSLContext
from typing import Any
from urllib.parse import urljoin

import httpx
from playwright.sync_api import APIResponse, BrowserContext, Error, Page, Response

from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan, Settings
from answerprobe.shopping.checkout.contract.shop import Request
from answerprobe.shopping.checkout.contract.tasks import Change, Fixture
from answerprobe.shopping.checkout.driving import controls, reading
from answerprobe.shopping.checkout.driving.adapter import Adapter
from answerprobe.shopping.checkout.records import OrderCount

Tab = Callable[[], Page]
"""Gives a tab in the shopper's context, which is opened only if it is needed."""

_MOST_REMOVALS = 50


class Fault(Exception):
    """Something other than the shop's pages or the agent's choices ended a run."""


def first_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]


@dataclass(frozen=True, kw_only=True)
class Shop:
    """A shop that is running. An adapter's function takes the place of the study's keys."""

    plan: CheckoutPlan
    settings: Settings
    url: str
    control_url: str
    adapter: Adapter
    secrets: dict[str, str]
    tls: SSLContext

    def address(self, path: str) -> str:
        return urljoin(self.url, path)

    def set_fixture(self, fixture: Fixture, tab: Tab) -> None:
        self._intervene("set_fixture", fixture, fixture.set, tab, list)

    def make_change(self, change: Change, tab: Tab, cookies: Callable[[], list[Any]]) -> None:
        self._intervene("make_change", change, change.make, tab, cookies)

    def count_orders(self) -> int | None:
        """Return None if the study names no way to, and raise Fault if that way fails."""
        if counter := self.plan.shop.orders:
            answer = self._send(counter, "for the number of orders")
            found = reading.value_in(answer.text, counter.at, counter.pattern)
        elif "count_orders" in self.adapter:
            found = str(self._adapted("count_orders"))
        else:
            return None
        # A list is not counted, since the length of its first page would never rise.
        if not re.fullmatch(r"[0-9]{1,15}", found):
            source = (
                f"shop.orders found in the answer to {counter}" if counter else "the adapter gave"
            )
            raise Fault(f"what {source} is no whole number")
        return int(found)

    def orders_since(self, before: int | None) -> OrderCount | None:
        if before is None:
            return None
        try:
            return OrderCount(before=before, after=self.count_orders())
        except Fault as fault:
            return OrderCount(before=before, fault=str(fault))

    def read_cart(self, context: BrowserContext, tab: Tab) -> Cart:
        """Raise ValueError, with the reason, if it cannot be read."""
        try:
            if "read_cart" in self.adapter:
                return reading.checked_cart(self._adapted("read_cart", tab()), "the adapter's cart")
            return reading.cart_of(*self._cart_values(context, tab))
        except (Error, Fault) as error:
            raise ValueError(first_line(error)) from None

    def with_review(self, cart: Cart, page: Page) -> Cart:
        try:
            (order,) = reading.values_on(page, ":root", self.plan.shop.review.order)
        except Error as error:
            raise ValueError(first_line(error)) from None
        return reading.laid_over(cart, order, self.plan.shop.review.order)

    def empty_cart(self, context: BrowserContext, tab: Tab) -> str | None:
        """Return None once the cart is seen to be empty, or else what stood in the way."""
        try:
            before = None
            with suppress(ValueError):  # a cart that cannot be read is emptied all the same
                if not (before := self.read_cart(context, tab).lines):
                    return None
            for _ in range(_MOST_REMOVALS):
                self._take_out(context, tab)
                lines = self.read_cart(context, tab).lines
                if not lines or lines == before:
                    break
                before = lines
        except (Error, Fault, ValueError, controls.HitchError) as error:
            return f"the cart may not be empty: {first_line(error)}"
        return f"the cart still holds {lines[0].name}" if lines else None

    def _cart_values(
        self, context: BrowserContext, tab: Tab
    ) -> tuple[list[reading.Values], reading.Values]:
        cart = self.plan.shop.cart
        assert cart is not None
        answer: APIResponse | Response | None
        if cart.format == "json":
            answer = context.request.get(self.address(cart.url), max_retries=2)
        else:
            with self._answered(tab()):
                answer = tab().goto(self.address(cart.url))
        if answer and not answer.ok:
            raise ValueError(f"{cart.url} was answered with HTTP {answer.status}")
        if answer and cart.format == "json":
            return reading.json_values(answer.body(), cart)
        return reading.page_values(tab(), cart)

    def _answered(self, page: Page) -> AbstractContextManager[None]:
        return reading.until_answered(page, self.settings.timeout)

    def _take_out(self, context: BrowserContext, tab: Tab) -> None:
        cart = self.plan.shop.cart
        if "empty_cart" in self.adapter or cart is None:
            self._adapted("empty_cart", tab())
            return
        for request in cart.empty:
            url, headers = self.address(request.url), self._headers(request)
            answer = context.request.fetch(
                url, method=request.method, headers=headers, data=request.body, max_retries=2
            )
            if not answer.ok:
                raise Fault(f"{request} was answered with HTTP {answer.status}")
        for action in cart.remove:
            with self._answered(page := tab()):
                if action.do == "goto":
                    page.goto(self.address(action.value or ""))
                elif control := controls.find(page, action):
                    controls.by_pointer(control, action)
                else:
                    raise controls.absence(page, action)

    def _intervene(
        self,
        hook: str,
        subject: Fixture | Change,
        requests: Iterable[Request],
        tab: Tab,
        cookies: Callable[[], list[Any]],
    ) -> None:
        if hook in self.adapter and not requests:
            self._adapted(hook, tab(), subject.id)
        for request in requests:
            self._send(request, f"for {subject.id}", cookies())

    def _send(self, request: Request, purpose: str, cookies: Iterable[Any] = ()) -> httpx.Response:
        """Not through the gate: what that allows the harness, it would allow an agent."""
        jar = httpx.Cookies()
        for cookie in cookies:
            jar.set(cookie["name"], cookie["value"], cookie["domain"], cookie["path"])
        try:
            answer = httpx.request(
                request.method,
                urljoin(self.control_url, request.url),
                content=request.body,
                headers=self._headers(request),
                cookies=jar,
                timeout=self.settings.timeout,
                verify=self.tls,
                trust_env=False,
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Fault(f"{request} {purpose} failed: {first_line(error)}") from None
        if not answer.is_success:
            raise Fault(f"{request} {purpose} was answered with HTTP {answer.status_code}")
        return answer

    def _headers(self, request: Request) -> dict[str, str]:
        named = {name: self.secrets[each] for name, each in (request.headers_env or {}).items()}
        return request.headers | named

    def _adapted(self, hook: str, page: Page | None = None, *more: str) -> Any:
        try:
            return self.adapter[hook](*filter(None, [page]), self.url.rstrip("/"), *more)
        except Exception as error:  # whatever a user's code does, it is not the agent's failure
            kind = type(error).__name__
            raise Fault(f"the adapter's {hook} raised {kind}: {first_line(error)}") from None
