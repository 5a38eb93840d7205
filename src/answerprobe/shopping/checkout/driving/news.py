"""Put the harness's scripts into every page, and keep what they report."""

import json
from collections import defaultdict
from contextlib import suppress
from importlib.resources import files
from typing import Any, NamedTuple

from playwright.sync_api import BrowserContext, Page

from answerprobe.shopping.checkout.driving.attribution import Write
from answerprobe.shopping.checkout.driving.clock import Clock
from answerprobe.shopping.checkout.driving.storage import Storage

_SCRIPTS = ("page.js", "actions.js", "requests.js")
# In a context that an agent opens, Playwright now and then runs a page's first script twice.
_SHARED = """
if (Object.hasOwn(document, "__answerprobe")) return;
Object.defineProperty(document, "__answerprobe", { value: true });
const now = Date.now;
const tell = (news) => window.__answerprobeTell?.(news).catch(() => {});
"""
_LONGEST_MESSAGE = 1000


class Act(NamedTuple):
    """Something that a page saw a shopper do."""

    page: Page
    url: str
    at_ms: int
    """When the harness heard of it, on the run's clock."""
    at: float
    """When it began, in milliseconds since 1970, like all times that a page gives."""
    news: dict[str, Any]


class Said(NamedTuple):
    at_ms: int
    text: str
    is_aside: bool
    """It showed in the harness's own tab."""


class News:
    def __init__(
        self, context: BrowserContext, clock: Clock, *, messages: str, snapshots: bool
    ) -> None:
        self._clock = clock
        self.side_tab: Page | None = None
        self.acts: list[Act] = []
        self.messages: list[Said] = []
        self.arrivals: list[tuple[float, str]] = []
        self.side_arrivals: list[float] = []
        self.writes: list[Write] = []
        self.shifts: dict[float, list[tuple[float, float]]] = defaultdict(list)
        self.storage: dict[Page, dict[str, Storage]] = defaultdict(dict)
        """By page and origin. It may hold a session's secrets, and is never archived."""
        self.with_database: set[Page] = set()
        """The pages that have used IndexedDB."""
        self.saw_password = False
        settings = json.dumps({"messages": messages, "snapshots": snapshots})
        scripts = (files(__package__).joinpath("scripts", n).read_text("utf-8") for n in _SCRIPTS)
        context.expose_binding("__answerprobeTell", self._told)
        body = "\n".join((f"const settings = {settings};", _SHARED, *scripts))
        context.add_init_script(f"(() => {{\n{body}\n}})();")

    def _told(self, source: dict[str, Any], news: Any) -> None:
        # Any script of the page can call this, with anything.
        with suppress(LookupError, TypeError, ValueError):
            self._take(source["page"], news)

    def _take(self, page: Page, news: dict[str, Any]) -> None:
        is_aside = page is self.side_tab
        match news["kind"]:
            case "message":
                text = str(news["text"])[:_LONGEST_MESSAGE]
                self.messages.append(Said(self._clock.ms, text, is_aside))
            case "arrival" if is_aside:
                self.side_arrivals.append(float(news["at"]))
            case "arrival":
                self.arrivals.append((float(news["at"]), str(news["url"])))
            case "write":
                sent = float(news["at"]), str(news["method"]), str(news["url"])
                self.writes.append(Write(*sent, is_own=bool(news["own"]) or is_aside))
            case "database" if not is_aside:
                self.with_database.add(page)
            case "password":
                self.saw_password = True
            case "action" if not is_aside:
                self.acts.append(Act(page, page.url, self._clock.ms, float(news["at"]), news))
            case "storage" if not is_aside:
                kept = Storage(dict(news["local"]), dict(news["session"]))
                self.storage[page][str(news["origin"])] = kept
            case "shift" if not is_aside and 0 < float(news["value"]) <= 1:
                self.shifts[float(news["page"])].append((float(news["at"]), float(news["value"])))
