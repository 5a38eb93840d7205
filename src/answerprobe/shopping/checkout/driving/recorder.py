"""Listen to a run's pages, and keep what they show."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from math import inf
from typing import Any

from playwright.sync_api import (
    BrowserContext,
    CDPSession,
    ConsoleMessage,
    Error,
    Page,
    Request,
    WebError,
)
from playwright.sync_api import Response as Answer

from answerprobe.shopping.checkout.driving.clock import Clock
from answerprobe.shopping.checkout.driving.news import News
from answerprobe.shopping.checkout.driving.vault import Vault
from answerprobe.shopping.checkout.records import Message, Response, Sight

_FETCHED = ("fetch", "xhr")
_MOST_LINES = 500
_MOST_MESSAGES = 20
_MOST_RESPONSES = 300
_LONGEST_LINE = 1000
_LARGEST_BODY = 2**20


@dataclass(frozen=True)
class View:
    """A page as an agent is shown it."""

    url: str
    title: str
    tree: str
    messages: tuple[str, ...] = ()
    """Those that have appeared lately, even if they have gone again."""


@dataclass
class _Exchange:
    request: Request
    sent_ms: int
    answer: Answer | None = None
    ended_ms: int | None = None
    is_whole: bool = False


class Recorder:
    def __init__(self, context: BrowserContext, clock: Clock, vault: Vault, news: News) -> None:
        self._context, self._clock, self._vault, self.news = context, clock, vault, news
        self._exchanges: dict[Request, _Exchange] = {}
        self._links: dict[Page, CDPSession] = {}
        self.console: list[Message] = []
        context.on("request", self._sent)
        context.on("response", self._answered)
        context.on("requestfinished", lambda request: self._ended(request, is_whole=True))
        context.on("requestfailed", lambda request: self._ended(request, is_whole=False))
        context.on("console", self._logged)
        context.on("weberror", self._thrown)

    @property
    def side_tab(self) -> Page | None:
        return self.news.side_tab

    def aside(self) -> Page:
        """Return a tab of the harness's own, of which nothing is recorded."""
        if self.news.side_tab is None or self.news.side_tab.is_closed():
            self.news.side_tab = self._context.new_page()
        return self.news.side_tab

    def link(self, page: Page) -> CDPSession:
        """Return a way to the page that the trace leaves out. It snapshots every other call."""
        if page not in self._links:
            self._links[page] = self._context.new_cdp_session(page)
        return self._links[page]

    def awaited(self, since_ms: int) -> set[str]:
        """Return the kinds of the requests, sent since then, on which a page still waits."""
        return {
            each.request.resource_type
            for each in self._exchanges.values()
            if each.ended_ms is None and each.sent_ms >= since_ms
        } & {"document", *_FETCHED}

    def look(self, page: Page) -> tuple[Sight, View]:
        """Keep what a page shows. A part is left out if the page is gone or changes under it."""
        parts: dict[str, Any] = {}
        title = tree = ""
        with self._clock.during("recording"):
            url = page.url
            with suppress(Error):
                tree, title = page.locator(":root").aria_snapshot(), page.title()
                parts["tree"] = self._vault.keep(tree)
                parts["dom"] = self._vault.keep(page.content())
                picture = page.screenshot(type="jpeg", quality=50, scale="css", caret="initial")
                parts["screenshot"] = self._vault.keep(picture, ".jpg")
            sight = Sight(url=url, title=title, responses=self.responses(), **parts)
        return sight, View(url, title, tree)

    def messages(self, since_ms: int, until_ms: float = inf) -> tuple[str, ...] | None:
        """Return the newest of those that the shopper's pages showed in that time."""
        said = (e for e in self.news.messages if since_ms <= e.at_ms < until_ms and not e.is_aside)
        texts = dict.fromkeys(self._vault.cleaned_text(each.text) for each in said)
        return tuple(texts)[-_MOST_MESSAGES:] or None

    def responses(self, *, unanswered: bool = False) -> tuple[Response, ...]:
        """Hand over the requests that have ended since the last call."""
        due = [each for each in self._exchanges.values() if unanswered or each.ended_ms is not None]
        for each in due:
            del self._exchanges[each.request]
        due.sort(key=lambda each: each.request.resource_type not in ("document", *_FETCHED))
        return tuple(map(self._response, sorted(due[:_MOST_RESPONSES], key=lambda e: e.sent_ms)))

    @property
    def layout_shift(self) -> Decimal:
        worst = max(map(cumulative_shift, self.news.shifts.values()), default=0.0)
        return Decimal(f"{worst:.4f}")

    def _response(self, exchange: _Exchange) -> Response:
        request, answer, body = exchange.request, exchange.answer, None
        if answer and exchange.is_whole and request.resource_type in _FETCHED:
            with suppress(Error):  # the browser drops a body when its page goes
                body = self._vault.keep(answer.body()[:_LARGEST_BODY])
        return Response(
            method=request.method,
            url=request.url,
            kind=request.resource_type,
            # The gate's own refusals are among the crossings, and are not the shop's answers.
            status=answer.status if answer and "x-stop-gate" not in answer.headers else None,
            sent_ms=exchange.sent_ms,
            ms=(exchange.ended_ms or self._clock.ms) - exchange.sent_ms,
            body=body,
        )

    def _sent(self, request: Request) -> None:
        with suppress(Error):  # a worker's request, or a pop-up's first, has no page
            if request.frame.page is self.side_tab:
                return
        if request.is_navigation_request() and self._clock.phase == "acting":
            self._clock.switch("rendering")  # a click returns only once its page has begun
        if request.url.startswith("http"):
            self._exchanges[request] = _Exchange(request, self._clock.ms)

    def _answered(self, answer: Answer) -> None:
        if exchange := self._exchanges.get(answer.request):
            exchange.answer = answer

    def _ended(self, request: Request, *, is_whole: bool) -> None:
        if exchange := self._exchanges.get(request):
            exchange.ended_ms, exchange.is_whole = self._clock.ms, is_whole

    def _logged(self, message: ConsoleMessage) -> None:
        self._note(message.page, message.type, message.text)

    def _thrown(self, error: WebError) -> None:
        self._note(error.page, "exception", error.error.message)

    def _note(self, page: Page | None, level: str, text: str) -> None:
        if (page is None or page is not self.side_tab) and len(self.console) < _MOST_LINES:
            line = self._vault.cleaned_text(text)[:_LONGEST_LINE]
            self.console.append(Message(at_ms=self._clock.ms, level=level, text=line))


def cumulative_shift(shifts: list[tuple[float, float]]) -> float:
    """Return CLS: the largest sum of shifts that lie under 1 s apart, within 5 s in all."""
    worst = burst = 0.0
    first = last = float("-inf")
    for at, value in sorted(shifts):
        if at - last >= 1000 or at - first >= 5000:
            first, burst = at, 0.0
        last, burst = at, burst + value
        worst = max(worst, burst)
    return worst
