"""Find a control by its role and name, and work it with the pointer or the keyboard alone."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any, cast

from playwright.sync_api import ElementHandle, Error, Locator, Page

from answerprobe.shopping.checkout.contract.actions import Action
from answerprobe.shopping.checkout.records import Hitch

_MOST_PRESSES = 300
_TRIM = "\\s*:\ue000-\uf8ff"
"""What stands round a name and is no part of it, such as the letters of an icon font."""
_WORD = r"[^\W_]+"
_ROLES = (
    *("link", "button", "radio", "checkbox", "switch", "tab", "menuitem", "textbox", "searchbox"),
    *("spinbutton", "combobox", "listbox", "option", "heading"),
)
# Tab stops once in a group of radio buttons, and the arrow keys move within it.
_FOCUS = """([element]) => {
  const focused = element?.getRootNode().activeElement;
  const group = (it) => it?.closest("[role=radiogroup]") ?? (it?.type === "radio" && it.name);
  const near = group(element) && group(element) === group(focused);
  const stop = [...document.querySelectorAll("*")].indexOf(document.activeElement);
  return [Boolean(element) && focused === element, Boolean(near), stop];
}"""
_COVER = """element => {
  const { x, y, width, height } = element.getBoundingClientRect();
  const isOnTop = document.elementFromPoint(x + width / 2, y + height / 2) === element;
  return isOnTop ? null : element.labels?.[0];
}"""
_CHOSEN = "element => element.selectedOptions?.[0]?.label ?? element.value ?? element.innerText"


class HitchError(Exception):
    """An action could not be carried out."""

    def __init__(self, hitch: Hitch, problem: str) -> None:
        super().__init__(problem)
        self.hitch: Hitch = hitch


def find(page: Page, action: Action) -> Locator | None:
    """Return the control with that very name or else, if there is none, with those words in it."""
    words = r"\s+".join(re.escape(word).replace("/", r"\/") for word in (action.name or "").split())
    patterns = (f"^[{_TRIM}]*{words}[{_TRIM}]*$", f"(^|[{_TRIM}(,]){words}($|[{_TRIM}),.])")
    for pattern in patterns if words else [""]:
        for frame in page.frames:
            name = re.compile(pattern, re.IGNORECASE) if pattern else None
            found = frame.get_by_role(cast(Any, action.role), name=name)
            with suppress(Error):  # the frame is being replaced, or there is no such role
                if found.count() >= (action.nth or 1):
                    return found.nth((action.nth or 1) - 1)
    return None


def absence(page: Page, action: Action) -> HitchError:
    """Tell a control that is not there from one that a shopper sees and an agent cannot."""
    missing = f"the page has no {action.control}"
    with suppress(Error):
        nameless = page.get_by_role(cast(Any, action.role), name=re.compile(r"^\s*$"))
        # Many a page has some link with no name. It is the one only if its markup says so.
        for markup in nameless.evaluate_all("(all) => all.map((each) => each.outerHTML)"):
            if _telling_words(action.name or "") & set(re.findall(_WORD, markup.casefold())):
                return HitchError(
                    "unexposed", f"{missing}, but it has a {action.role} with no name"
                )
        for role in _ROLES if action.name else ():
            if role != action.role and find(page, action.model_copy(update={"role": role})):
                return HitchError("missing", f"{missing}, but it has a {role} of that name")
        shown = page.get_by_text(action.name or "", exact=True).filter(visible=True)
        if action.name and shown.count() and not find(page, action.model_copy(update={"nth": 1})):
            return HitchError("unexposed", f"{missing}, but it shows that text with no role")
    return HitchError("missing", missing)


def _telling_words(name: str) -> set[str]:
    words = re.findall(_WORD, name.casefold())
    return {word for word in words if len(word) > 2} or set(words)


def by_pointer(control: Locator, action: Action) -> None:
    value = action.value or ""
    if action.do == "fill":
        control.fill(value)
    elif action.do == "select":
        control.select_option(index=_option(control, action))
    elif action.do == "click" or not control.is_checked():
        _clickable(control, action).click()


def by_keyboard(control: Locator, action: Action) -> None:
    keyboard = control.page.keyboard
    if not focus(control):
        raise HitchError("unreachable", f"the keyboard does not reach the {action.control}")
    if action.do == "fill":
        keyboard.press("ControlOrMeta+A")
        keyboard.type(action.value) if action.value else keyboard.press("Delete")
    elif action.do == "select":
        wanted = _options(control)[_option(control, action)]
        for key in ["Home", *["ArrowDown"] * _option(control, action)]:
            if " ".join(control.evaluate(_CHOSEN).split()) != wanted:
                keyboard.press(key)
    elif action.do == "click" or not control.is_checked():
        keyboard.press("Space" if action.role in ("radio", "checkbox", "switch") else "Enter")


def focus(control: Locator) -> bool:
    """Press keys until the control has the focus, or that has gone round the page twice."""
    arrivals, last = Counter[int](), None
    for _ in range(_MOST_PRESSES):
        is_on, is_near, stop = control.evaluate_all(_FOCUS)
        arrivals[stop] += stop != last
        if is_on or arrivals[stop] > 2:
            return bool(is_on)
        last = stop
        control.page.keyboard.press("ArrowDown" if is_near else "Tab")
    return False


def _clickable(control: Locator, action: Action) -> ElementHandle | Locator:
    """A swatch often hides its input under its label, and a shopper clicks on that."""
    if action.role not in ("radio", "checkbox"):
        return control
    return control.evaluate_handle(_COVER).as_element() or control


def _options(control: Locator) -> list[str]:
    return [" ".join(text.split()) for text in control.locator("option").all_text_contents()]


def _option(control: Locator, action: Action) -> int:
    wanted, options = (action.value or "").casefold(), [o.casefold() for o in _options(control)]
    among = re.compile(rf"(^|[\s(,]){re.escape(wanted)}($|[\s),.:])")
    found = [at for at, text in enumerate(options) if text == wanted]
    found += [at for at, text in enumerate(options) if among.search(text)]
    if not found:
        raise HitchError("missing", f'the {action.control} has no option "{action.value}"')
    if control.locator("option").nth(found[0]).is_disabled():
        raise HitchError("disabled", f'the option "{_options(control)[found[0]]}" is disabled')
    return found[0]
