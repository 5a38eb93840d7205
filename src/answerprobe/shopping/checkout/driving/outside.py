"""A session in which an outside agent acts, and the harness looks on."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, Error, Frame, Page

from answerprobe.shopping.checkout.contract.actions import Action
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.driving.session import Session
from answerprobe.shopping.checkout.driving.shop import Fault, Shop
from answerprobe.shopping.checkout.driving.vault import Vault
from answerprobe.shopping.checkout.records import Step, Target

_COOKIE = ("name", "value", "domain", "path", "httpOnly", "secure")


class OutsideSession(Session):
    """Playwright lists the pages of a context that the agent opens among those of the first."""

    def __init__(
        self,
        contract: Contract,
        shop: Shop,
        context: BrowserContext,
        vault: Vault,
        folder: Path,
        cdp_url: str,
    ) -> None:
        super().__init__(contract, shop, context, vault, folder)
        self.cdp_url = cdp_url
        self.jars: dict[Page, list[Any]] = {}
        """The cookies that each page had, since a context can end with its agent."""
        self._arrivals: list[tuple[Page, int, str]] = []
        self._last_url = self.start_url
        self._is_stale = self._is_watching = False
        self._fault: Fault | None = None

    def begin(self) -> None:
        super().begin()
        self._is_watching = True
        self._follow(self.page)
        self.context.on("page", self._opened)
        self.context.on("requestfinished", self._note_news)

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
        self._arrivals.append((page, self.clock.ms, url))
        self.page, self._last_url = page, url
        try:
            # At once, and not at the next look: the agent does not wait for the harness.
            self.change_if_found(url)
        except Fault as fault:
            self._fault = fault
        self._keep_cookies(page)

    def _note_news(self, _: object) -> None:
        self._is_stale = True

    def _keep_cookies(self, page: Page) -> None:
        with suppress(Error):
            link = self.context.new_cdp_session(page)
            found = link.send("Network.getCookies", {"urls": [page.url, self.shop.url]})
            self.jars[page] = self._plain(found["cookies"])
            link.detach()

    def _catch_up(self) -> None:
        actions, self.recorder.actions = self.recorder.actions, []
        arrivals, self._arrivals = self._arrivals, []
        taken = [(at, self._described(news)) for _, at, news in actions]
        # A page that came of a click is no step of its own.
        if arrivals and not actions and not self._awaits_page():
            _, at, url = arrivals[-1]
            taken.append((at, {"action": Action(do="goto", value=url)}))
        for at, described in taken:
            last = self.steps[-1] if self.steps else None
            retry = bool(last and (last.problem or last.action == described.get("action")))
            self.steps.append(
                Step(at_ms=at, sight=self.sight, observed=True, retry=retry, **described)
            )
            self.sight = self.sight.model_copy(update={"responses": ()})
        if actions and not arrivals and actions[-1][0].url.startswith("http"):
            self.page, self._last_url = actions[-1][0], actions[-1][0].url
        if (actions or arrivals or self._is_stale) and not self.page.is_closed():
            self._is_stale = False
            self._keep_cookies(self.page)
            self.refresh()

    def _awaits_page(self) -> bool:
        last = self.steps[-1] if self.steps else None
        is_click = last is not None and last.action is not None and last.action.do == "click"
        return is_click and last is not None and self.clock.ms - last.at_ms < 2000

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
