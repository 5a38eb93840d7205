"""A session in which an outside agent acts, and the harness looks on."""

from contextlib import suppress
from typing import Any

from playwright.sync_api import Error, Frame, Page, Route

from answerprobe.shopping.checkout.contract.actions import Action
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.driving.session import Rig, Session
from answerprobe.shopping.checkout.driving.shop import Fault
from answerprobe.shopping.checkout.gate import Visit
from answerprobe.shopping.checkout.records import EndState, Target

_COOKIE = ("name", "value", "domain", "path", "httpOnly", "secure")


class OutsideSession(Session):
    """Playwright lists the pages of a context that the agent opens among those of the first."""

    def __init__(self, contract: Contract, visit: Visit, rig: Rig) -> None:
        super().__init__(contract, visit, rig)
        self.cdp_url = visit.cdp_url or ""
        self.jars: dict[Page, list[Any]] = {}
        """The cookies that each page had, since a context can end with its agent."""
        self._last_url = self.start_url
        self._is_stale = self._is_watching = False
        self._fault: Fault | None = None
        self._held: list[Route] | None = None
        """The agent's requests, while a change is being made."""

    def begin(self) -> None:
        super().begin()
        # The agent goes on while the harness looks, so none of that time is the harness's.
        self._is_watching = self.clock.is_held = True
        self.recorder.actions.clear()
        if self.recorder.side_tab:
            self.recorder.side_tab.close()  # the agent is to find one tab, at the first page
        self._follow(self.page)
        self.context.on("page", self._opened)
        self.context.on("requestfinished", self._note_news)
        if self.contract.change and not self._found_product:
            self.context.route("**/*", self._hold)

    def watch(self, seconds: float) -> None:
        """Let the agent act for a while, and record its steps. Call this until it has ended."""
        # This waits for a tab to open, and so needs none that the agent may close.
        with suppress(Error):
            self.context.wait_for_event("page", timeout=max(1, seconds * 1000))
        self._catch_up()
        if self._fault:
            raise self._fault
        self.require_allowance(spare=1)

    def take_over(self) -> None:
        """Bring the agent's last page and its cookies into the harness's own context."""
        if not self.page.is_closed():
            self._settle(self.steps[-1].at_ms if self.steps else 0)
        self._catch_up()
        self._is_watching = False
        self.wear(self.cookies())
        if self.page.is_closed():
            self.page = self.context.new_page()
            self.page.goto(self._last_url)
        self.refresh()

    def wear(self, cookies: list[Any]) -> None:
        if cookies != self._plain(self.context.cookies()):
            self.context.clear_cookies()
            self.context.add_cookies(cookies)

    def end_state(self) -> EndState:
        self.wear(self.cookies())
        return super().end_state()

    def cookies(self) -> list[Any]:
        self._keep_cookies(self.page)
        return self.jars.get(self.page) or self._plain(self.context.cookies())

    def _opened(self, page: Page) -> None:
        self._follow(page)
        self._arrived(page.main_frame)

    def _follow(self, page: Page) -> None:
        page.on("framenavigated", self._arrived)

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
            self.jars[page] = self._plain(found["cookies"])

    def _catch_up(self) -> None:
        actions, self.recorder.actions = self.recorder.actions, []
        for page, at_ms, news in actions:
            described = self._described(news)
            retry = self._is_retry(described.get("action"))
            self._add_step(at_ms=at_ms, observed=True, retry=retry, **described)
            if page is not self.page and page.url.startswith("http"):
                self.page, self._last_url = page, page.url
        if (actions or self._is_stale) and not self.page.is_closed():
            self._is_stale = False
            self._keep_cookies(self.page)
            self.refresh()

    def _front(self) -> Page:
        return self.page

    @staticmethod
    def _described(news: dict[str, Any]) -> dict[str, Any]:
        described: dict[str, Any] = {}
        with suppress(LookupError, TypeError, ValueError):
            described["action"] = Action.model_validate(news["action"])
            described["target"] = Target.model_validate(news["target"])
            if news["shifted"]:
                control = Action(do="click", **news["shifted"]).control
                problem = f"the click fell where the {control} had been before the page shifted"
                described |= {"hitch": "shifted", "problem": problem}
        return described

    @staticmethod
    def _plain(cookies: list[Any]) -> list[Any]:
        plain = ({key: cookie[key] for key in _COOKIE} for cookie in cookies)
        return sorted(plain, key=lambda cookie: (cookie["name"], cookie["domain"]))
