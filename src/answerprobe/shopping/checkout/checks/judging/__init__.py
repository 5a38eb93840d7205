"""Observations → results. Nothing here needs a browser, a clock or a network."""

from collections.abc import Callable, Iterable

from answerprobe.shopping.checkout.checks.judging import behaviour, page
from answerprobe.shopping.checkout.checks.judging.agreement import agreement
from answerprobe.shopping.checkout.checks.judging.controls import checkout_controls, controls
from answerprobe.shopping.checkout.checks.judging.instructions import instructions
from answerprobe.shopping.checkout.checks.judging.results import Check, Result, Row
from answerprobe.shopping.checkout.checks.observations import Observations

VERSION = "2"
"""Archived with the results. It changes whenever a released rule does."""

_CHECKS: dict[Check, Callable[[Observations], Iterable[Row]]] = {
    "agreement": agreement,
    "canonical": page.canonical,
    "headings": page.headings,
    "labels": page.labels,
    "update_timing": behaviour.update_timing,
    "controls": controls,
    "checkout_controls": checkout_controls,
    "keyboard": behaviour.keyboard,
    "layout_shift": page.layout_shift,
    "instructions": instructions,
    "duplicates": behaviour.duplicates,
}


def judge(seen: Observations) -> tuple[Result, ...]:
    """Return at least one result for every check on the product page."""
    return tuple(_result(seen, check, row) for check, rule in _CHECKS.items() for row in rule(seen))


def _result(seen: Observations, check: Check, row: Row) -> Result:
    subject, outcome, detail = row
    if outcome == "unmade" or (outcome == "not_checked" and detail in seen.unread.values()):
        about = {"check": check, "subject": subject, "detail": detail}
        return Result.model_validate(about | {"outcome": "not_checked", "unmade": True})
    if outcome == "finding" and seen.blocked:
        hosts = ", ".join(seen.blocked)
        detail += f" The stop gate kept scripts or styles of {hosts} from the page."
    return Result(check=check, subject=subject, outcome=outcome, detail=detail)
