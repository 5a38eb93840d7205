"""A session in which an outside agent acts, and the harness looks on."""

from contextlib import suppress
from typing import Any, NamedTuple

from playwright.sync_api import Error, Frame, Page, Route

from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.driving.clock import wall_ms
from answerprobe.shopping.checkout.driving.observed import Look, Onlooker, described
from answerprobe.shopping.checkout.driving.session import Rig, Session
from answerprobe.shopping.checkout.driving.shop import Fault
from answerprobe.shopping.checkout.driving.storage import Storage, write_storage
from answerprobe.shopping.checkout.gate import Visit
from answerprobe.shopping.checkout.records import EndState

_COOKIE = ("name", "value", "domain", "path", "httpOnly", "secure")
_FRAMES_ARRIVE_MS = 300
_CLOSING_MS = 1000
_UNCOPIED = "it may lie in the IndexedDB of the agent's own context, which is not copied"


class _Shopper(NamedTuple):
    """All by which a shop knows whose cart to show."""

    cookies: list[Any]
    storage: dict[str, Storage]


class OutsideSession(Session):
    """Playwright lists the pages of a context that the agent opens among those of the first."""

    TAKES_SNAPSHOTS = True

    def __init__(self, contract: Contract, visit: Visit, rig: Rig) -> None:
        super().__init__(contract, visit, rig)
        self.cdp_url = visit.cdp_url or ""
        self._onlooker = Onlooker(self.recorder, rig.vault)
        self._jars: dict[Page, list[Any]] = {}
        """The cookies that each page had, since a context can end with its agent."""
        self._contexts: dict[Page, str] = {}
        """The browser's id for the context of each page. The first is the harness's own."""
        self._others: list[_Shopper] = []
        self._worn: dict[str, Storage] = {}
        self._last_url = self.start_url
        self._is_stale = self._is_watching = self._saw_lines = False
        self._fault: Fault | None = None
        self._held: list[Route] | None = None
        """The agent's requests, while a change is being made."""

    def begin(self) -> None:
        super().begin()
        # The agent goes on while the harness looks, so none of that time is the harness's.
        self._is_watching = self.clock.is_held = True
        self.news.acts.clear()
        if self.recorder.side_tab:
            self.recorder.side_tab.close()  # the agent is to find one tab, at the first page
        self._follow(self.page)
        self._keep_cookies(self.page)
        self.context.on("page", self._opened)
        self.context.on("requestfinished", self._note_news)
        if self.contract.change and not self._found_product:
            self.context.route("**/*", self._hold)

    def watch(self, seconds: float) -> None:
        """Let the agent act for a while, and record its steps. Call this until it has ended."""
        # This waits for a tab to open, and so needs none that the agent may close.
        with suppress(Error):
            self.context.wait_for_event("page", timeout=max(1, seconds * 1000))
        self._catch_up(self.clock.ms - _FRAMES_ARRIVE_MS)
        if self._fault:
            raise self._fault
        self.require_allowance(spare=1)

    def require_browser(self) -> None:
        """An agent whose browser broke down under it has not failed."""
        browser = self.context.browser
        if browser and not browser.is_connected():
            raise Fault("the browser crashed, or was closed")

    def take_over(self) -> None:
        """Bring the agent's last page, its cookies and its storage into the harness's context."""
        if self._is_foreign(self.page) and not self.page.is_closed():
            with suppress(Error):  # such a context ends a moment after its agent
                self.page.wait_for_event("close", timeout=_CLOSING_MS)
        if not self.page.is_closed():
            self._settle(self.steps[-1].at_ms if self.steps else 0)
        self._catch_up(self.clock.ms)
        self._is_watching = False
        last = self._shopper(self.page)
        for each in map(self._shopper, list(self._jars)):
            if each not in (last, *self._others):
                self._others.append(each)
        self._worn = self._shopper(next(iter(self._contexts), self.page)).storage
        if self._is_foreign(self.page) or self.page.is_closed():
            self._wear(last)
        if self.page.is_closed():
            self.page = self.context.new_page()
            write_storage(self.page, last.storage, local=False)
            since = self.clock.ms
            self.page.goto(self._last_url)
            self._settle(since)
        self.refresh()

    def cart(self) -> Cart:
        cart = super().cart()
        self._saw_lines = bool(cart.lines)
        if not cart.lines and self._lacks_database():
            raise ValueError(_UNCOPIED)
        return cart

    def _lacks_database(self) -> bool:
        """Whether the page that shows the cart may need what the agent's own context kept."""
        source = self.shop.plan.shop.cart
        if source and source.format == "json" and "read_cart" not in self.shop.adapter:
            return False  # cookies alone decide that answer
        return any(map(self._is_foreign, self.news.with_database & self._contexts.keys()))

    def end_state(self) -> EndState:
        if self._is_watching and self._is_foreign(self.page):
            self._wear(self._shopper(self.page))
        return super().end_state()

    def empty_carts(self) -> list[str | None]:
        """Each context that the agent opened had a cart of its own."""
        problems = super().empty_carts()
        if self._lacks_database() and not self._saw_lines:
            problems.append(f"the cart may not be empty: {_UNCOPIED}")
        for each in self._others:
            self._wear(each)
            problems.append(self.shop.empty_cart(self.context, self.recorder.aside))
        return problems

    def refresh(self) -> None:
        began = wall_ms()
        super().refresh()
        self._onlooker.looks.append(Look(began, wall_ms(), self.sight))

    def cookies(self) -> list[Any]:
        self._keep_cookies(self.page)
        return self._jars.get(self.page, [])

    def _shopper(self, page: Page) -> _Shopper:
        self._keep_cookies(page)
        return _Shopper(self._jars.get(page, []), dict(self.news.storage[page]))

    def _wear(self, shopper: _Shopper) -> None:
        if shopper.cookies != self._plain(self.context.cookies()):
            self.context.clear_cookies()
            self.context.add_cookies(shopper.cookies)
        storage = dict.fromkeys(self._worn, Storage({}, {})) | shopper.storage
        if storage:
            write_storage(self.recorder.aside(), storage, local=True)
            self._worn = storage

    def _is_foreign(self, page: Page) -> bool:
        return self._contexts.get(page) != next(iter(self._contexts.values()), None)

    def _opened(self, page: Page) -> None:
        if self._is_watching:
            self._follow(page)
            self._arrived(page.main_frame)

    def _follow(self, page: Page) -> None:
        page.on("framenavigated", self._arrived)
        with suppress(Error):
            target = self.recorder.link(page).send("Target.getTargetInfo")["targetInfo"]
            self._contexts[page] = target.get("browserContextId", "")
        self._onlooker.film(page)

    def _arrived(self, frame: Frame) -> None:
        page, url = frame.page, frame.url
        is_agents = self._is_watching and page is not self.recorder.side_tab
        if not is_agents or frame.parent_frame or not url.startswith("http"):
            return
        self.page, self._last_url, self._is_stale = page, url, True
        try:
            # At once, and not at the next look: the agent does not wait for the harness.
            self.change_if_found(url)
        except Fault as fault:
            self._fault = fault
        self._onlooker.film(page)
        self._keep_cookies(page)

    def change_if_found(self, url: str) -> None:
        if self._held is not None:
            return
        self._held = []
        try:
            super().change_if_found(url)
        finally:
            held, self._held = self._held, None
            for route in held:
                self._hold(route)

    def _hold(self, route: Route) -> None:
        """Keep the agent's requests back during the change, or a quick one would outrun it."""
        is_adapters = False
        with suppress(Error):  # a worker's request has no page
            is_adapters = route.request.frame.page is self.recorder.side_tab
        if self._held is not None and not is_adapters:
            self._held.append(route)
            return
        with suppress(Error):  # its page has gone
            route.continue_()

    def _note_news(self, _: object) -> None:
        self._is_stale = True

    def _keep_cookies(self, page: Page) -> None:
        with suppress(Error):
            found = self.recorder.link(page).send("Network.getAllCookies")
            self._jars[page] = self._plain(found["cookies"])

    def _catch_up(self, until_ms: int) -> None:
        """Make steps of what was done by then, and look at the page if it may have changed."""
        acts = self.news.acts
        self._onlooker.film(self.page)
        if acts and acts[-1].page is not self.page and acts[-1].page.url.startswith("http"):
            self.page, self._last_url = acts[-1].page, acts[-1].page.url
        responses = self.sight.responses + self.recorder.responses()
        self.sight = self.sight.model_copy(update={"responses": responses})
        while acts and acts[0].at_ms <= until_ms:
            act, since = acts.pop(0), self._began[-1] if self._began else 0
            fields, sight = described(act.news), self._onlooker.sight(act, since)
            retry = self._is_retry(fields.get("action"))
            self._add_step(act.at, act.at_ms, sight, observed=True, retry=retry, **fields)
            self._is_stale = True
        if self._is_stale and not self.page.is_closed():
            self._is_stale = False
            self._keep_cookies(self.page)
            self.refresh()

    def _front(self) -> Page:
        return self.page

    @staticmethod
    def _plain(cookies: list[Any]) -> list[Any]:
        plain = ({key: cookie[key] for key in _COOKIE} for cookie in cookies)
        return sorted(plain, key=lambda cookie: (cookie["name"], cookie["domain"]))
