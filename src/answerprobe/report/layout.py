"""Plain-text layout, and the wording that several reports share."""

import textwrap
from datetime import datetime
from decimal import Decimal

from answerprobe.records.conditions import Conditions, Location, Sent
from answerprobe.terminal import escaped

WIDTH = 96
_LABEL = 16


def field(label: str, text: str) -> str:
    """Return an indented line with its label in a column of its own."""
    return wrapped(text, f"  {label:<{_LABEL - 3}} ")


def bullet(text: str) -> str:
    return wrapped(text, "  - ")


def page(*blocks: list[str]) -> str:
    """Join blocks of lines. A block with nothing under its heading is left out."""
    return escaped("\n\n".join("\n".join(block) for block in blocks if len(block) > 1)) + "\n"


def conditions_text(conditions: Conditions) -> str:
    return ", ".join(
        [
            conditions.model,
            f"search {_state(conditions.search)}",
            *_options(conditions),
            *["a system prompt"] * bool(conditions.system),
            f"memory {_state(conditions.memory)}",
            f"personalization {_state(conditions.personalization)}",
        ]
    )


def sent_text(sent: Sent) -> str:
    engine = f" ({sent.search_engine} engine)" if sent.search_engine else ""
    storage = "storage off" if sent.store is False else "no storage setting"
    return ", ".join([f"search {_state(sent.search)}{engine}", *_options(sent), storage])


def moment(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} UTC"


def dollars(amount: Decimal) -> str:
    return f"${amount:,.4f}" if 0 < amount < 1 else f"${amount:,.2f}"


def wrapped(text: str, first: str) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _state(on: bool) -> str:
    return "on" if on else "off"


def _options(conditions: Conditions | Sent) -> list[str]:
    options = {
        "effort": conditions.effort,
        "location": conditions.location and _place(conditions.location),
        "temperature": conditions.temperature,
        "max_tokens": conditions.max_tokens,
    }
    return [f"{name} {value}" for name, value in options.items() if value is not None]


def _place(location: Location) -> str:
    return "/".join(location.payload().values())
