"""The entry that seals a study's leading figures."""

from typing import Any

from answerprobe.lifecycle.entries import Payload
from answerprobe.lifecycle.versions import FIRST_STATISTICS


class SealedFigures(Payload):
    KIND = "findings"
    ENDS_STEP = True

    seal: str
    statistics: str = FIRST_STATISTICS
    assistants: tuple[dict[str, Any], ...]
    as_registered: tuple[dict[str, Any], ...] | None = None
    earlier_rounds: tuple[dict[str, Any], ...] | None = None
    """The figures of each assistant in each, with the number as `round`."""
    reviews: tuple[dict[str, Any], ...] | None = None
    labels: str | None = None
