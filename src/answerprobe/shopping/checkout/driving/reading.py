"""Read a cart from the places that a study names, in a page or in JSON."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from playwright.sync_api import Page, Request

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.contract.shop import CartPage, Spot
from answerprobe.shopping.measures import text_of

_OF_A_LINE = ("name", "id", "item", "variant", "quantity", "price")
_OF_AN_ORDER = ("currency", "total", "tax", "delivery", "delivery price", "recurring")
_AWAITED = ("document", "fetch", "xhr")
_TEXTS = """(roots, places) => roots.map((root) => places.map((place) => {
  const element = root.querySelector(place) ?? (root.matches(place) ? root : null);
  if (element?.localName === "select") return element.selectedOptions[0]?.label ?? null;
  return (element?.matches("input, textarea") ? element.value : element?.innerText) ?? null;
}))"""

Values = dict[str, str]


@contextmanager
def until_answered(page: Page, seconds: int) -> Iterator[None]:
    """Afterwards, wait for what the page has fetched meanwhile. A cart may be drawn from that."""
    sent: list[Request] = []
    ended: list[Request] = []
    lists: dict[Any, list[Request]] = {
        "request": sent,
        "requestfinished": ended,
        "requestfailed": ended,
    }
    listeners = {event: partial(list.append, kept) for event, kept in lists.items()}
    for event, listener in listeners.items():
        page.on(event, listener)
    try:
        yield
        quiet, until = 0, time.monotonic() + seconds
        while quiet < 2 and time.monotonic() < until:
            page.wait_for_timeout(15)
            waits = any(each.resource_type in _AWAITED and each not in ended for each in sent)
            quiet = 0 if waits else quiet + 1
    finally:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)


def values_on(page: Page, within: str, spots: Mapping[str, Spot]) -> list[Values]:
    """Return the values in each element that the selector `within` finds."""
    found = page.locator(f"css={within}").evaluate_all(_TEXTS, [s.at for s in spots.values()])
    return [_cut(spots, texts) for texts in found]


def page_values(page: Page, cart: CartPage) -> tuple[list[Values], Values]:
    return values_on(page, cart.lines, cart.line), values_on(page, ":root", cart.order)[0]


def json_values(body: bytes, cart: CartPage) -> tuple[list[Values], Values]:
    def values(root: Any, spots: Mapping[str, Spot]) -> Values:
        found = (_at(root, spot.at) for spot in spots.values())
        return _cut(spots, [None if each is None else text_of(each) for each in found])

    try:
        data = json.loads(body)
    except ValueError:
        raise ValueError(f'{cart.url} is no JSON; for a page, write format = "html"') from None
    lines = _at(data, cart.lines)
    if not isinstance(lines, list):
        raise ValueError(f"its JSON has no list at {cart.lines}")
    return [values(line, cart.line) for line in lines], values(data, cart.order)


def value_in(text: str, at: str | None, pattern: str | None) -> str:
    """Return the value at a place in JSON, or the whole text, cut by `pattern`."""
    if at:
        try:
            text = str(_at(json.loads(text), at))
        except ValueError:
            return ""
    return _cut({"": Spot(at=at or ".", pattern=pattern)}, [text]).get("", "")


def cart_of(lines: list[Values], order: Values) -> Cart:
    """Raise ValueError if the values make no cart."""
    data = _fields(order, _OF_AN_ORDER) | {"lines": [_fields(line, _OF_A_LINE) for line in lines]}
    return checked_cart(data, "what the places under [shop.cart] gave")


def laid_over(cart: Cart, order: Values, sought: Iterable[str]) -> Cart:
    """What was sought at review and not found is unknown: the cart's total may lack delivery."""
    known, data = cart.model_dump(exclude_none=True), _fields(order, _OF_AN_ORDER)
    for key in sought:
        known.pop(key.replace(" ", "_") if key in _OF_AN_ORDER else "", None)
        known["attributes"].pop(key, None)
    data = known | data | {"attributes": known["attributes"] | data["attributes"]}
    return checked_cart(data, "what the places under [shop.review] gave")


def checked_cart(data: object, source: str) -> Cart:
    mistakes = Mistakes()
    cart = mistakes.parse(Cart, data, "")
    try:
        mistakes.raise_any(source)
    except InputError as error:
        raise ValueError(" ".join(str(error).split())) from None
    assert cart is not None
    return cart


def _fields(values: Values, own: tuple[str, ...]) -> dict[str, Any]:
    fields = {key.replace(" ", "_"): text for key, text in values.items() if key in own}
    return fields | {"attributes": {key: text for key, text in values.items() if key not in own}}


def _cut(spots: Mapping[str, Spot], texts: list[str | None]) -> Values:
    values = {}
    for (name, spot), text in zip(spots.items(), texts, strict=True):
        text = " ".join((text or "").split())
        if spot.pattern:
            found = re.search(spot.pattern, text)
            text = (found and found[min(1, found.re.groups)]) or ""
        if text:
            values[name] = text
    return values


def _at(data: Any, path: str) -> Any:
    for key in filter(None, path.split(".")):
        if isinstance(data, list) and key.isdecimal() and int(key) < len(data):
            data = data[int(key)]
        else:
            data = data.get(key) if isinstance(data, dict) else None
    return data
