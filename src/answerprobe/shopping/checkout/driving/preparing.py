"""The steps that get a shop ready, which runs and the checks on the shop share."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import takewhile
from typing import get_args

from playwright.sync_api import Error, Page

from answerprobe.shopping.checkout.contract.actions import Action, Script, Verb
from answerprobe.shopping.checkout.driving import controls, reading
from answerprobe.shopping.checkout.driving.attempt import Attempt
from answerprobe.shopping.checkout.driving.shop import Fault, Shop

_PAUSE_MS = 250
_IS_COVERED = """([element]) => {
  if (!element?.checkVisibility()) return false;
  const [left, top] = [scrollX, scrollY];
  element.scrollIntoView({ block: "center", behavior: "instant" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const over = element.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  scrollTo({ left, top, behavior: "instant" });
  const isModal = document.querySelector(":modal") && !element.closest(":modal");
  return Boolean(isModal) || !(element.contains(over) || over?.contains(element));
}"""


def take(shop: Shop, page: Page, action: Action) -> str | None:
    """Take a step of which no record is kept. Return None, or why it could not be taken."""
    with reading.until_answered(page, shop.settings.timeout):
        attempt = Attempt(page, action, lambda condition: patiently(shop, page, condition))
        noted = attempt.made(get_args(Verb), keyboard=False)
    page.wait_for_load_state()
    return noted.get("problem")


def patiently(shop: Shop, page: Page, condition: Callable[[], object]) -> None:
    for _ in range(0, shop.settings.patience_ms, _PAUSE_MS):
        if condition():
            return
        page.wait_for_timeout(_PAUSE_MS)
    condition()


def open_page(shop: Shop, page: Page, url: str) -> None:
    with reading.until_answered(page, shop.settings.timeout):
        page.goto(url)


def prepare(shop: Shop, page: Page) -> None:
    """Take the steps of `shop.prepare` on the first page, and come back to it."""
    first = page.url
    for number, step in enumerate(shop.plan.shop.prepare or (), 1):
        if problem := take(shop, page, step.action(shop.secrets)):
            raise Fault(f"step {number} of shop.prepare failed: {problem}")
    if page.url != first:
        open_page(shop, page, first)


def opening_steps(script: Script | None) -> list[Action]:
    """Return what a script does before it comes to the product."""
    steps = takewhile(lambda step: not step.reaches, script.steps if script else ())
    return [step.action for step in steps if step.when is None]


def banner_steps(shop: Shop, script: Script | None) -> list[Action]:
    """Return the clicks by which a run may get rid of a banner before it adds the product."""
    steps = takewhile(lambda step: step.reaches != "cart", script.steps if script else ())
    actions = [step.action(shop.secrets) for step in shop.plan.shop.prepare or ()]
    actions += [step.action for step in steps if not step.reaches]
    return [action for action in actions if action.do == "click"]


def uncover(shop: Shop, page: Page, selector: str, clicks: Iterable[Action]) -> bool:
    """While something lies over `selector`, take those clicks whose controls lie on top."""
    has_clicked = False
    for action in clicks:
        with suppress(Error):  # the check that needs the control says what is wrong
            if not page.locator(selector).filter(visible=True).evaluate_all(_IS_COVERED):
                break
            control = controls.find(page, action)
            if control and not control.evaluate_all(_IS_COVERED):
                take(shop, page, action)
                has_clicked = True
    return has_clicked
