"""A slot's attempts, each put together from its intent, its exchanges and its reading."""

from collections.abc import Iterator
from datetime import UTC
from typing import Any

from answerprobe.archive import Reader, payload_of
from answerprobe.questions.state.attempts import Attempt, Intent
from answerprobe.questions.state.entries import ReadingEntry
from answerprobe.questions.state.state import SlotState

_UNKNOWN = (
    "reason", "started_at", "collected_at", "seconds", "provider", "status", "model",
    "usage", "reserved", "cost", "sent",
)  # fmt: skip


def attempt_rows(
    archive: Reader, state: SlotState, *, judge: bool = False
) -> Iterator[dict[str, Any]]:
    """Yield the calls to the assistant, or else those to the judge about its answer.

    An attempt that was begun and never finished has the outcome "interrupted".
    """
    rows: dict[int, dict[str, Any]] = {}
    prefix = "judge_" * judge
    for entry in map(archive.entry, state.entries):
        if entry.kind == f"{prefix}intent":
            intent = payload_of(archive, entry, Intent)
            begun = intent.model_dump(mode="json", include={"reserved"})
            rows[intent.attempt] = _begun(intent.attempt) | begun | {"started_at": entry.time}
        elif entry.kind == f"{prefix}attempt":
            attempt = payload_of(archive, entry, Attempt)
            row = rows.setdefault(attempt.attempt, _begun(attempt.attempt))
            row |= attempt.model_dump(mode="json", include=set(row))
            row["collected_at"] = f"{attempt.collected_at.astimezone(UTC).isoformat()[:-6]}Z"
            row |= {"imported": attempt.origin == "import", "status": attempt.exchanges[-1].status}
        elif entry.kind in (f"{prefix}reading", f"{prefix}rereading"):
            read = payload_of(archive, entry, ReadingEntry)
            fields = {"outcome", "reason", "model", "usage"}
            row = rows.setdefault(read.attempt, _begun(read.attempt))
            row |= read.reading.model_dump(mode="json", include=fields)
    yield from rows.values()


def _begun(number: int) -> dict[str, Any]:
    begun = {"attempt": number, "outcome": "interrupted", "imported": False, "exchanges": []}
    return begun | dict.fromkeys(_UNKNOWN)
