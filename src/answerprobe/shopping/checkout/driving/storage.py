"""Copy what a page kept in the browser, such as its cart's id, into another tab."""

from collections.abc import Mapping
from typing import NamedTuple

from playwright.sync_api import Page

_BLANK = "/answerprobe-blank-page"
# Only what differs is written, since each write is an event in the shop's other tabs.
_WRITE = """(areas) => Object.entries(areas).forEach(([name, items]) => {
  const area = window[name];
  for (const key of Object.keys(area)) if (!Object.hasOwn(items, key)) area.removeItem(key);
  for (const [key, text] of Object.entries(items)) {
    if (area.getItem(key) !== text) area.setItem(key, text);
  }
})"""


class Storage(NamedTuple):
    local: dict[str, str]
    session: dict[str, str]


def write_storage(tab: Page, by_origin: Mapping[str, Storage], *, local: bool) -> None:
    """Tabs of one context share their local storage, so that is written only on request."""
    tab.route(f"**{_BLANK}", lambda route: route.fulfill(content_type="text/html", body=""))
    for origin, storage in by_origin.items():
        tab.goto(origin + _BLANK)
        areas = {"sessionStorage": storage.session}
        tab.evaluate(_WRITE, areas | ({"localStorage": storage.local} if local else {}))
    tab.unroute(f"**{_BLANK}")
