"""Follow a script from the cart to the review page, and look at the controls on the way."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from playwright.sync_api import Page

from answerprobe.shopping.checkout.checks.judging.page import LABEL_RULES
from answerprobe.shopping.checkout.checks.observations import CheckoutPage
from answerprobe.shopping.checkout.checks.observing.reading import violations
from answerprobe.shopping.checkout.contract.actions import ON_A_CONTROL, Action, Script
from answerprobe.shopping.checkout.contract.shop import is_at
from answerprobe.shopping.checkout.driving import controls, preparing
from answerprobe.shopping.checkout.driving.shop import Fault, Shop

_RULES = [
    *(rule for rule in LABEL_RULES if rule != "image-alt"),
    *("aria-required-attr", "aria-valid-attr-value", "aria-roles"),
]
_DRAWERS = "dialog[open], [role=dialog], [role=alertdialog]"


def walk(shop: Shop, page: Page, script: Script, *, ends_in_order: bool) -> Iterator[CheckoutPage]:
    """Yield each page from the addition on. Raise Fault where the script cannot be followed."""
    steps = [step for step in script.steps if step.when is None or step.reaches]
    adding = next((at for at, step in enumerate(steps) if step.reaches == "cart"), None)
    if adding is None:
        raise Fault('none of its steps has reaches = "cart"')
    for step in steps[: adding + 1]:
        _take(shop, page, step.action)
    seen, visited = _look(page, f"after {steps[adding].action}", is_products=True), [page.url]
    due = [step.action for step in steps[adding + 1 : -1 if ends_in_order else None]]
    try:
        while due and not is_at(page.url, shop.plan.shop.review.url):
            seen = _with_control(shop, page, seen, action := due.pop(0))
            _take(shop, page, action)
            if page.url != visited[-1]:
                yield from filter(_says_something, [seen])
                seen = _look(page, f"after {action}")
                visited.append(page.url)
    except Fault:
        yield from filter(_says_something, [seen])
        raise
    yield from filter(_says_something, [seen])
    cart = shop.plan.shop.cart
    if cart and cart.format == "html" and not any(is_at(url, cart.url) for url in visited):
        preparing.open_page(shop, page, shop.address(cart.url))
        yield _look(page, "the cart's page")


def _take(shop: Shop, page: Page, action: Action) -> None:
    if problem := preparing.take(shop, page, action):
        raise Fault(f"{action}: {problem}")


def _look(page: Page, name: str, *, is_products: bool = False) -> CheckoutPage:
    """The product's page has checks of its own, so there only a drawer or a dialog is looked at."""
    path, scope = urlsplit(page.url).path, _DRAWERS if is_products else "html"
    if not page.locator(scope).filter(visible=True).count():
        return CheckoutPage(name=name, path=path)
    found = violations(page, {"include": [scope]}, _RULES)[1]
    return CheckoutPage(name=name, path=path, violations=found)


def _says_something(seen: CheckoutPage) -> bool:
    return seen.violations is not None or bool(seen.reached or seen.faults)


def _with_control(shop: Shop, page: Page, seen: CheckoutPage, action: Action) -> CheckoutPage:
    if action.do not in ON_A_CONTROL:
        return seen
    preparing.patiently(shop, page, lambda: controls.find(page, action))
    if (control := controls.find(page, action)) is None:
        absence = controls.absence(page, action)
        fault = f"{str(absence)[0].upper()}{str(absence)[1:]}."
        if absence.hitch != "unexposed":
            return seen
    elif control.is_disabled():
        return seen
    elif controls.focus(control):
        return seen.model_copy(update={"reached": (*seen.reached, action.control)})
    else:
        fault = f"The keyboard does not reach the {action.control}."
    return seen.model_copy(update={"faults": (*seen.faults, fault)})
