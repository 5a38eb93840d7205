"""What a check says about one subject."""

from typing import Literal

from answerprobe.records import Record

Check = Literal[
    "agreement",
    "canonical",
    "headings",
    "labels",
    "update_timing",
    "controls",
    "checkout_controls",
    "keyboard",
    "layout_shift",
    "instructions",
    "duplicates",
]
Outcome = Literal["held", "finding", "not_checked"]
Row = tuple[str, Outcome | Literal["unmade"], str]
"""A result without the name of its check. `unmade` is archived as `not_checked`, with its flag."""


class Result(Record):
    check: Check
    subject: str
    outcome: Outcome
    detail: str
    """It may quote the shop, so it needs escaping like any outside text."""
    unmade: Literal[True] | None = None
    """The study asks for this check, and something kept it from being made."""


def outcome_of(holds: bool | None) -> Outcome:
    return "not_checked" if holds is None else "held" if holds else "finding"


def quoted(text: str, longest: int = 120) -> str:
    return f"“{text[: longest - 1]}…”" if len(text) > longest else f"“{text}”"
