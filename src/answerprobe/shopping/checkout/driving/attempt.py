"""Carry out one action, and note its target and what stood in its way."""

from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import Error, Locator, Page

from answerprobe.shopping.checkout.contract.actions import ON_A_CONTROL, Action
from answerprobe.shopping.checkout.driving import controls
from answerprobe.shopping.checkout.driving.controls import HitchError
from answerprobe.shopping.checkout.driving.shop import first_line
from answerprobe.shopping.checkout.records import Target

_MEASURE = """([element]) => {
  if (!element) return [null, true];
  element.scrollIntoView({ block: "nearest", behavior: "instant" });
  const idle = element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
  return [window.__answerprobeMeasure?.(element), idle];
}"""


@dataclass
class Attempt:
    page: Page
    action: Action
    patiently: Callable[[Callable[[], object]], None]
    target: Target | None = None

    def made(self, allowed: Container[str], *, keyboard: bool) -> dict[str, Any]:
        """Return what its step records of it."""
        try:
            if self.action.do not in allowed:
                raise HitchError("refused", f"the contract does not allow {self.action.do}")
            self._carry_out(keyboard)
        except HitchError as hitch:
            return {"target": self.target, "hitch": hitch.hitch, "problem": str(hitch)}
        except Error as error:
            return {"target": self.target, "hitch": "failed", "problem": first_line(error)}
        return {"target": self.target}

    def _carry_out(self, keyboard: bool) -> None:
        action, value = self.action, self.action.value or ""
        if action.do in ON_A_CONTROL:
            (controls.by_keyboard if keyboard else controls.by_pointer)(self._control(), action)
        elif action.do == "press":
            (self._control() if action.role else self.page.keyboard).press(value)
        elif action.do == "back":
            self.page.go_back(wait_until="commit")
        else:
            self.page.goto(self._web_address(value), wait_until="commit")

    def _web_address(self, typed: str) -> str:
        # Any other scheme, such as file:, would not come to the gate.
        with suppress(ValueError):
            if urlsplit(url := urljoin(self.page.url, typed.strip())).scheme in ("http", "https"):
                return url
        raise HitchError("refused", "only a web address can be opened")

    def _control(self) -> Locator:
        control, is_idle = None, False

        def is_ready() -> bool:
            nonlocal control, is_idle
            if control := controls.find(self.page, self.action):
                sizes, is_idle = control.evaluate_all(_MEASURE)
                with suppress(ValueError):
                    self.target = Target.model_validate(sizes)
            return control is not None and not is_idle

        self.patiently(is_ready)
        if control is None:
            raise controls.absence(self.page, self.action)
        if is_idle:
            raise HitchError("disabled", f"the {self.action.control} is disabled")
        return control
