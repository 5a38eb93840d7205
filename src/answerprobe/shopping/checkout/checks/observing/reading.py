"""Read the page as it stands: its loading, its canonical URL, its markup, data and words."""

import json
import re
from itertools import accumulate
from urllib.parse import urljoin, urlsplit

from axe_playwright_python.sync_playwright import Axe
from extruct import JsonLdExtractor, extract
from playwright.sync_api import Page

from answerprobe.shopping.checkout.checks.judging.page import HEADING_RULES, LABEL_RULES, same_page
from answerprobe.shopping.checkout.checks.observations import (
    Canonical,
    Data,
    Loading,
    Markup,
    Violation,
    Wording,
)
from answerprobe.shopping.checkout.checks.observing.tab import Tab, UnreadError, by_gate

_MOST_DATA = 1_000_000
_MOST_WORDING = 200_000


def loading(tab: Tab) -> Loading:
    tab.arrive()
    add = tab.find(tab.product.add)
    layout = tab.ask(add, "layout") if add else tab.page.evaluate("answerprobe.layout(null)")
    language = tab.page.evaluate("document.documentElement.lang")
    tab.uncover()
    return Loading(url=tab.page.url, language=language, shown=tab.shown(), **layout)


def canonical(tab: Tab) -> Canonical:
    header, here = tab.link_header, tab.page.url
    links = tab.page.locator("link[rel~=canonical i][href]").evaluate_all(
        "(all) => all.map((link) => link.href)"
    )
    links += re.findall(r"""<([^>]*)>[^,]*;\s*rel=["']?canonical""", header, re.IGNORECASE)
    urls = tuple(dict.fromkeys(urljoin(here, link) for link in links))
    if len(urls) != 1 or same_page(urls[0], here) or urlsplit(urls[0])[:2] != urlsplit(here)[:2]:
        return Canonical(urls=urls)
    # Chromium refuses to show an error page that has no body.
    answer = tab.page.request.get(urls[0], max_retries=2)
    if not (answer.ok or by_gate(answer.headers)):
        return Canonical(urls=urls, status=answer.status)
    try:
        return Canonical(
            urls=urls, status=tab.load(urls[0]).status, name=tab.text(tab.product.name)
        )
    finally:
        tab.open()


def markup(tab: Tab) -> Markup:
    product = tab.product
    # These have a check of their own, and one fault is to give one finding.
    for selector in (product.add, product.quantity, *(each.control for each in product.choices)):
        if element := tab.find(selector):
            tab.ask(element, "mark")
    scope = {"exclude": ["[data-answerprobe]"]}
    version, found = violations(tab.page, scope, [*HEADING_RULES, *LABEL_RULES])
    headings = tuple(tab.page.get_by_role("heading").all_inner_texts())
    return Markup(headings=headings, axe=version, violations=found)


def violations(
    page: Page, scope: dict[str, list[str]], rules: list[str]
) -> tuple[str, tuple[Violation, ...]]:
    """Return axe-core's version, and which of its `rules` are broken."""
    options = {"runOnly": rules, "resultTypes": ["violations"], "iframes": False, "preload": False}
    report = Axe().run(page, scope, options).response
    return report["testEngine"]["version"], tuple(
        Violation(
            rule=each["id"],
            help=each["help"],
            count=len(each["nodes"]),
            first=str(each["nodes"][0]["target"][0]),
        )
        for each in report["violations"]
    )


def data(tab: Tab) -> Data:
    found = extract(tab.page.content(), tab.page.url, syntaxes=["microdata"], uniform=True)
    items, unreadable = found["microdata"], 0
    # One at a time, so that a broken script does not take the others with it.
    for script in tab.page.locator("script[type='application/ld+json']").evaluate_all(
        "(all) => all.map((script) => script.outerHTML)"
    ):
        try:
            items += JsonLdExtractor().extract(f"<html>{script}</html>")
        except ValueError:
            unreadable += 1
    text = json.dumps(items)
    if len(text) > _MOST_DATA:
        raise UnreadError(f"The structured data is longer than {_MOST_DATA:,} characters.")
    return Data(items=text, unreadable=unreadable)


def wording(tab: Tab) -> Wording:
    blocks = tab.page.evaluate("answerprobe.wording()")
    kept = sum(length <= _MOST_WORDING for length in accumulate(map(len, blocks)))
    return Wording(blocks=blocks[:kept], complete=kept == len(blocks))
