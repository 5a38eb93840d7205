"""Observations → results. Nothing here needs a browser, a clock or a network."""

from collections.abc import Callable, Iterable

from answerprobe.shopping.checkout.checks.judging import behaviour, page
from answerprobe.shopping.checkout.checks.judging.agreement import agreement
from answerprobe.shopping.checkout.checks.judging.controls import controls
from answerprobe.shopping.checkout.checks.judging.instructions import instructions
from answerprobe.shopping.checkout.checks.judging.results import Check, Result, Row
from answerprobe.shopping.checkout.checks.observations import Observations

VERSION = "1"
"""Archived with the results. It changes whenever a released rule does."""

_CHECKS: dict[Check, Callable[[Observations], Iterable[Row]]] = {
    "agreement": agreement,
    "canonical": page.canonical,
    "headings": page.headings,
    "labels": page.labels,
    "update_timing": behaviour.update_timing,
    "controls": controls,
    "keyboard": behaviour.keyboard,
    "layout_shift": page.layout_shift,
    "instructions": instructions,
    "duplicates": behaviour.duplicates,
}


def judge(seen: Observations) -> tuple[Result, ...]:
    """Return at least one result for every check."""
    hosts = ", ".join(seen.blocked)
    caution = f" The stop gate kept scripts or styles of {hosts} from the page." if hosts else ""
    return tuple(
        Result(
            check=check,
            subject=subject,
            outcome=outcome,
            detail=detail + caution * (outcome == "finding"),
        )
        for check, rule in _CHECKS.items()
        for subject, outcome, detail in rule(seen)
    )
