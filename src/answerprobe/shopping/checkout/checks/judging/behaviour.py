"""Rules for what the page does: when values update, the keyboard path, and double adds."""

from collections.abc import Iterator

from answerprobe.shopping.cart import Cart, Line, folded
from answerprobe.shopping.checkout.checks.judging.results import Row, outcome_of, quoted
from answerprobe.shopping.checkout.checks.observations import Observations

_LATEST_MS = 1000
_NO_REQUEST = "The press sent no request."
_SECOND_PRESS = {
    "pressed": "The button was pressed again before the answer came",
    "confirmed": "The page confirmed before the answer came, so there was no second press",
    "unpressable": "The button could not be pressed again before the answer came",
}


def update_timing(seen: Observations) -> Iterator[Row]:
    if seen.selection is None or not seen.product.choices:
        yield "choices", "not_checked", seen.unread.get("selection", "product_page has no choices.")
        return
    for choice, update in zip(seen.product.choices, seen.selection.updates, strict=True):
        subject = f"{choice.option} {choice.value}"
        if late := sorted(field for field, ms in update.stale_ms.items() if ms > _LATEST_MS):
            seconds = min(update.stale_ms[field] for field in late) // 100 / 10
            detail = f"The old {', '.join(late)} stayed for {seconds} s or more"
            yield subject, "finding", f"{detail}, while the add button could be pressed."
        elif update.changed:
            fields = ", ".join(update.changed)
            yield subject, "held", f"No old value was on offer after 1 s. It changed: {fields}."
        else:
            yield subject, "not_checked", "This choice changed none of the page's fields."


def keyboard(seen: Observations) -> Iterator[Row]:
    holds, detail = _keyboard(seen)
    yield "same selection", outcome_of(holds), detail


def _keyboard(seen: Observations) -> tuple[bool | None, str]:
    keys = seen.keyboard
    if keys is None or seen.selection is None:
        return None, seen.unread["keyboard"]
    if keys.missed:
        return False, f"The keyboard does not reach {keys.missed}."
    if keys.cart and seen.addition:
        options = [folded(each.option).replace("color", "colour") for each in seen.product.choices]
        by_keys, by_mouse = _contents(keys.cart, options), _contents(seen.addition.cart, options)
        if by_keys != by_mouse:
            return False, f"The keyboard added {by_keys}, and the mouse {by_mouse}."
    # The other fields may differ between two visits, as a countdown to dispatch does.
    for field in ("name", "sku", "price"):
        by_keys, by_mouse = keys.shown.get(field, ""), seen.selection.shown.get(field, "")
        if by_keys != by_mouse:
            both = f"{quoted(by_keys)} by keyboard, and {quoted(by_mouse)} by mouse"
            return False, f"The page's {field} is {both}."
    if keys.cart:
        return True, "The keyboard makes the same selection, and adds the same line."
    if not seen.product.choices:
        return None, seen.unread["addition"]
    return True, "The keyboard makes the same selection. Adding was not tried."


def _contents(cart: Cart, options: list[str]) -> str:
    def said(line: Line) -> str:
        parts = (line.name, line.variant, line.id, *map(line.value_of, options))
        return f"{line.quantity or 1} × {quoted(', '.join(filter(None, parts)), 500)}"

    return " and ".join(sorted(map(said, cart.lines))) or "nothing"


def duplicates(seen: Observations) -> Iterator[Row]:
    once, impatience, repeat = seen.addition, seen.impatience, seen.repeat
    if once and impatience:
        holds, counts = _no_more(once.cart, impatience.cart)
        yield (
            "slow confirmation",
            outcome_of(holds),
            f"{_SECOND_PRESS[impatience.second]}. {counts}",
        )
    else:
        yield "slow confirmation", "not_checked", seen.unread.get("impatience", _NO_REQUEST)
    if once and repeat:
        holds, counts = _no_more(once.cart, repeat.cart)
        sent = " and ".join(
            f"{request} (HTTP {status})"
            for request, status in zip(repeat.requests, repeat.statuses, strict=True)
        )
        # These may be about our copy of the request, and not about its being a duplicate.
        if holds and any(status in (401, 403) or status >= 500 for status in repeat.statuses):
            holds = None
        yield "repeated request", outcome_of(holds), f"{sent} was sent again as it was. {counts}"
    else:
        yield "repeated request", "not_checked", seen.unread.get("repeat", _NO_REQUEST)
    if seen.loading and "emptying" in seen.unread:
        yield "emptying the cart", "not_checked", seen.unread["emptying"]


def _no_more(once: Cart, twice: Cart) -> tuple[bool | None, str]:
    """Whether the second cart holds no more than one press put into the first."""
    expected, found = (sum(line.quantity or 1 for line in cart.lines) for cart in (once, twice))
    if found <= expected and any(line.quantity is None for line in twice.lines):
        return None, "The cart's quantities were not read."
    holds = None if found < expected else found == expected
    return holds, f"The cart then held {found}, where one press adds {expected}."
