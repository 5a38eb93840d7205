"""Make the same selection with the keyboard alone."""

from typing import Any

from answerprobe.shopping.checkout.checks.observations import Keyboard
from answerprobe.shopping.checkout.checks.observing.adding import Adder
from answerprobe.shopping.checkout.checks.observing.tab import Tab, UnreadError
from answerprobe.shopping.checkout.checks.product_page import Choice

_MOST_KEYS = 400


def keyboard(adder: Adder, *, adds: bool) -> Keyboard:
    """Choose the variant, and add it if the mouse could."""
    tab, product = adder.tab, adder.tab.product
    if adds:
        adder.empty()
    tab.open()
    for choice in product.choices:
        if not _choose(tab, choice):
            return Keyboard(missed=f"{choice.option} {choice.value}")
    shown = tab.shown()
    if not adds:
        return Keyboard(shown=shown)
    quantity = tab.find(product.quantity)
    usable = quantity and quantity.is_visible() and tab.ask(quantity, "pressable")
    if product.quantity and usable and not _reach(tab, product.quantity):
        return Keyboard(missed="the quantity field")
    if not _reach(tab, product.add):
        return Keyboard(missed="the add button")
    _press(tab, "Enter")
    refused = any(answer.status >= 400 for answer in tab.answers)
    cart = adder.read_cart()
    if refused and not cart.lines:
        raise UnreadError("The keyboard pressed the add button, but its request was refused.")
    return Keyboard(shown=shown, cart=cart)


def _choose(tab: Tab, choice: Choice) -> bool:
    if not _reach(tab, choice.control):
        return False
    element = tab.need(choice.control)
    if tab.ask(element, "isSelect"):
        return _step_through(tab, choice)
    if not tab.ask(element, "chosen"):
        before = tab.ask(element, "state")
        _press(tab, "Space")
        unmoved = tab.find(choice.control) and tab.ask(element, "state") == before
        # In an input, Enter would send the form.
        if unmoved and not _focus(tab, choice.control)["input"]:
            _press(tab, "Enter")
    return True


def _step_through(tab: Tab, choice: Choice) -> bool:
    """Go through a select box with the arrow keys, until they move it no further."""
    seen = set()
    while (at := tab.ask(tab.need(choice.control), "option", choice.value))["current"] not in seen:
        if at["current"] == at["index"]:
            return True
        seen.add(at["current"])
        # The page may have taken the focus away in answer to the last step.
        if _reach(tab, choice.control):
            _press(tab, "ArrowDown" if at["current"] < at["index"] else "ArrowUp")
    return False


def _reach(tab: Tab, selector: str) -> bool:
    """Move the focus to a control. False once Tab has gone round the whole page without it."""
    passed: list[int] = []
    for _ in range(_MOST_KEYS):
        focus = _focus(tab, selector)
        if focus["on"] or (focus["near"] and _reach_by_arrows(tab, selector)):
            return True
        # A frame or a date field holds the focus for several presses.
        if not passed or passed[-1] != focus["number"]:
            # Twice, since the first round starts midway and may not be the true order.
            if passed.count(focus["number"]) == 2:
                return False
            passed.append(focus["number"])
        tab.page.keyboard.press("Tab")
    raise UnreadError(f"{selector!r} was not reached within {_MOST_KEYS} presses of Tab.")


def _reach_by_arrows(tab: Tab, selector: str) -> bool:
    for key in ("ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"):
        seen, focus = set[int](), _focus(tab, selector)
        while focus["near"] and focus["number"] not in seen and len(seen) < _MOST_KEYS:
            seen.add(focus["number"])
            _press(tab, key)
            if (focus := _focus(tab, selector))["on"]:
                return True
    return False


def _focus(tab: Tab, selector: str) -> Any:
    return tab.ask(tab.need(selector), "focus")


def _press(tab: Tab, key: str) -> None:
    tab.begin()
    tab.page.keyboard.press(key)
    tab.settle()
