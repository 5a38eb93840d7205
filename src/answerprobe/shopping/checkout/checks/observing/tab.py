"""A browser tab that knows when its page has come to rest."""

import time
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import CDPSession, Error, Locator, Page, Request, Response

from answerprobe.shopping.checkout.checks.observations import Control, Shown
from answerprobe.shopping.checkout.checks.product_page import FIELDS, ProductPage

PATIENCE_MS = 5000
_TIMER_SECONDS = 3
_REQUEST_SECONDS = 15
_ASKING = ("document", "fetch", "xhr")
_GROUPS = ("group", "radiogroup", "listbox", "list", "tablist", "menu", "toolbar")


class UnreadError(Exception):
    """Something could not be observed. The message says why, as a sentence."""


def by_gate(headers: dict[str, str]) -> bool:
    return "x-stop-gate" in headers


class Tab:
    def __init__(
        self, page: Page, product: ProductPage, url: str, uncover: Callable[[], object]
    ) -> None:
        self.page, self.product, self.url, self._uncover = page, product, url, uncover
        self.link_header = ""
        self.blocked: set[str] = set()
        self.answers: list[Response] = []
        """To what the page asked since `begin`."""
        self.awaited: set[Request] = set()
        page.add_init_script(path=Path(__file__).with_name("probe.js"))
        page.on("request", lambda request: self._sent(request))
        page.on("response", lambda response: self._answered(response))
        page.on("requestfinished", lambda request: self.awaited.discard(request))
        page.on("requestfailed", lambda request: self.awaited.discard(request))

    def _sent(self, request: Request) -> None:
        if request.resource_type in (*_ASKING, "script", "stylesheet", "image", "font"):
            self.awaited.add(request)

    def _answered(self, response: Response) -> None:
        kind = response.request.resource_type
        if kind in _ASKING:
            self.answers.append(response)
        elif kind in ("script", "stylesheet") and by_gate(response.headers):
            self.blocked.add(urlsplit(response.url).netloc)

    @cached_property
    def devtools(self) -> CDPSession:
        return self.page.context.new_cdp_session(self.page)

    def load(self, url: str) -> Response:
        self.awaited.clear()
        response = self.page.goto(url)
        if response is None or by_gate(response.headers):
            raise UnreadError(f"The stop gate blocked {url}, or could not reach it.")
        self.settle()
        return response

    def open(self) -> None:
        """Load the product page afresh, ready to be worked."""
        self.arrive()
        self.uncover()

    def arrive(self) -> None:
        # From the same page, going to a fragment would only scroll.
        if "#" in self.url:
            self.page.goto("about:blank")
        response = self.load(self.url)
        if not response.ok:
            raise UnreadError(f"The product page answered with HTTP {response.status}.")
        signs = (self.product.add, self.product.price, *(c.control for c in self.product.choices))
        if not any(map(self.find, signs)):
            raise UnreadError(f"{self.page.url} has no add button, price or choice as described.")
        self.link_header = response.headers.get("link", "")

    def uncover(self) -> None:
        """Get a banner out of the way, as a run does."""
        self.begin()
        if self._uncover():
            self.settle()

    def begin(self) -> None:
        """Start a step, so that only what it sets off is waited for."""
        self.page.evaluate("answerprobe.forgetTimers()")
        self.answers.clear()
        self.awaited.clear()

    def unsettled(self) -> Iterator[None]:
        """Yield again and again until no request, short timer or animation is left."""
        start, busy = time.monotonic(), True
        while busy and (waited := time.monotonic() - start) < _REQUEST_SECONDS:
            # An answer that comes during this look may not have been acted on by its end.
            expecting = bool(self.awaited)
            try:
                busy = self.page.evaluate("answerprobe.busy()") and waited < _TIMER_SECONDS
            except Error:  # a new page is taking this one's place
                self.page.wait_for_load_state()
                busy = True
            busy = busy or expecting or bool(self.awaited)
            yield

    def settle(self) -> None:
        for _ in self.unsettled():
            pass

    def stopped(self) -> str | None:
        """Say which request to the shop the gate stopped in this step, if it stopped any."""
        for answer in self.answers:
            if by_gate(answer.headers) and urlsplit(answer.url).netloc == urlsplit(self.url).netloc:
                asked = f"{answer.request.method} {urlsplit(answer.url).path}"
                return f"The stop gate did not pass {asked}."
        return None

    def find(self, selector: str | None) -> Locator | None:
        """Return the first visible match, or else the first."""
        if selector is None:
            return None
        matches = self.page.locator(selector)
        return next((m.first for m in (matches.filter(visible=True), matches) if m.count()), None)

    def need(self, selector: str) -> Locator:
        if found := self.find(selector):
            return found
        raise UnreadError(f"Nothing on the page matches {selector!r}.")

    def ask(self, element: Locator, function: str, argument: object = None) -> Any:
        """Call one of probe.js's functions on an element."""
        call = f"(element, argument) => answerprobe.{function}(element, argument)"
        return element.evaluate(call, argument, timeout=PATIENCE_MS)

    def text(self, selector: str | None, *, without_struck: bool = False) -> str:
        if selector is None:
            return ""
        read = "(all, struck) => all.map((each) => answerprobe.text(each, struck)).find(Boolean)"
        matches = self.page.locator(selector).filter(visible=True)
        return matches.evaluate_all(read, without_struck) or ""

    def shown(self) -> Shown:
        texts = {
            field: self.text(getattr(self.product, field), without_struck=field == "price")
            for field in FIELDS
        }
        return {field: text for field, text in texts.items() if text}

    def can_add(self) -> bool:
        add = self.find(self.product.add)
        return bool(add and add.is_visible() and self.ask(add, "pressable"))

    def control(self, element: Locator, *, widget: bool = True) -> Control:
        """Read the widget or message that an element stands for, from the accessibility tree."""
        target = "answerprobe.widget(element)" if widget else "answerprobe.message(element)"
        focused = element.evaluate(f"(element) => answerprobe.offer({target})")
        offered = self.devtools.send("Runtime.evaluate", {"expression": "answerprobe.offered"})
        nodes = self.devtools.send(
            "Accessibility.getPartialAXTree", {"objectId": offered["result"]["objectId"]}
        )["nodes"]
        by_id, line = {node["nodeId"]: node for node in nodes}, [nodes[0]]
        while parent := by_id.get(line[-1].get("parentId")):
            line.append(parent)
        groups = (_of(node, "name") for node in line[1:] if _of(node, "role") in _GROUPS)
        return Control(
            role="none" if line[0]["ignored"] else _of(line[0], "role"),
            name=_of(line[0], "name"),
            value=_of(line[0], "value"),
            chosen=self.ask(element, "chosen"),
            group=next(filter(None, groups), ""),
            announced=focused or any(map(_announces, line)),
        )


def _of(node: dict[str, Any], key: str) -> str:
    return str(node.get(key, {}).get("value", "")).strip()


def _announces(node: dict[str, Any]) -> bool:
    live = any(
        each["name"] == "live" and each["value"].get("value") != "off"
        for each in node.get("properties", ())
    )
    return live or _of(node, "role") in ("status", "alert", "dialog", "alertdialog")
