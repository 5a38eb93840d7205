"""Choose the variant with the mouse, and watch the page's values follow."""

import time
from contextlib import suppress

from playwright.sync_api import Error, Locator

from answerprobe.shopping.checkout.checks.observations import Selection, Shown, Update
from answerprobe.shopping.checkout.checks.observing.tab import PATIENCE_MS, Tab, UnreadError
from answerprobe.shopping.checkout.checks.product_page import Choice


def selection(tab: Tab) -> Selection:
    product = tab.product
    updates, controls = [], []
    for choice in product.choices:
        before = tab.control(tab.need(choice.control))
        updates.append(_watch(tab, choice))
        after = tab.find(choice.control)
        controls.append(tab.control(after) if after else before.model_copy(update={"gone": True}))
    quantity, add = tab.find(product.quantity), tab.find(product.add)
    return Selection(
        shown=tab.shown(),
        updates=tuple(updates),
        choices=tuple(controls),
        # A shop may hide both when the variant is sold out.
        quantity=tab.control(quantity) if quantity and quantity.is_visible() else None,
        add=tab.control(add) if add and add.is_visible() else None,
        can_add=tab.can_add(),
    )


def choose(tab: Tab, choice: Choice) -> None:
    """Make the choice, without waiting for what follows from it."""
    element = tab.need(choice.control)
    tab.begin()
    if tab.ask(element, "isSelect"):
        option = tab.ask(element, "option", choice.value)
        if option["index"] < 0 or option["disabled"]:
            raise UnreadError(f"{choice.option} offers no {choice.value!r} that can be chosen.")
        select = element.locator("xpath=descendant-or-self::select")
        select.select_option(index=option["index"], timeout=PATIENCE_MS)
    elif not tab.ask(element, "pressable"):
        raise UnreadError(f"{choice.option} {choice.value} is disabled.")
    elif not tab.ask(element, "chosen"):  # a second press might take the choice back
        _click(element)


def _click(element: Locator) -> None:
    surface = element.evaluate_handle("(element) => answerprobe.surface(element)").as_element()
    assert surface is not None
    surface.click(timeout=PATIENCE_MS)


def _watch(tab: Tab, choice: Choice) -> Update:
    before = tab.shown()
    choose(tab, choice)
    start, stale_ms = time.monotonic(), dict[str, int]()
    for _ in tab.unsettled():
        # Taken before looking, so that a slow machine cannot make a value seem late.
        elapsed = round((time.monotonic() - start) * 1000)
        with suppress(Error):  # the choice may be loading another page
            if tab.can_add():
                stale_ms |= dict.fromkeys(before.keys() - _changed(before, tab.shown()), elapsed)
    if stopped := tab.stopped():
        raise UnreadError(stopped)
    changed = _changed(before, tab.shown())
    return Update(changed=changed, stale_ms={f: stale_ms[f] for f in changed if f in stale_ms})


def _changed(before: Shown, after: Shown) -> tuple[str, ...]:
    return tuple(field for field in before | after if before.get(field) != after.get(field))
