"""A slot's attempts, each put together from its intent, its exchanges and its reading."""

from collections.abc import Iterator
from datetime import UTC
from typing import Any

from answerprobe.archive import Reader
from answerprobe.lifecycle.entries import payload_of
from answerprobe.questions.state.attempts import (
    Attempt,
    Intent,
    JudgeAttempt,
    JudgeIntent,
    JudgeReading,
    ReadingEntry,
    Rereading,
)
from answerprobe.questions.state.slots import SlotState

_OWN = (Intent, Attempt, ReadingEntry, Rereading)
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
    kinds = (JudgeIntent, JudgeAttempt, JudgeReading) if judge else _OWN
    names = {kind.KIND: kind for kind in kinds}
    for entry in map(archive.entry, state.entries):
        payload = payload_of(archive, entry, names[entry.kind]) if entry.kind in names else None
        if isinstance(intent := payload, Intent):
            begun = intent.model_dump(mode="json", include={"reserved"})
            rows[intent.attempt] = _begun(intent.attempt) | begun | {"started_at": entry.time}
        elif isinstance(attempt := payload, Attempt):
            row = rows.setdefault(attempt.attempt, _begun(attempt.attempt))
            row |= attempt.model_dump(mode="json", include=set(row))
            row["collected_at"] = f"{attempt.collected_at.astimezone(UTC).isoformat()[:-6]}Z"
            row |= {"imported": attempt.origin == "import", "status": attempt.exchanges[-1].status}
        elif isinstance(read := payload, ReadingEntry):
            fields = {"outcome", "reason", "model", "usage"}
            row = rows.setdefault(read.attempt, _begun(read.attempt))
            row |= read.reading.model_dump(mode="json", include=fields)
    yield from rows.values()


def _begun(number: int) -> dict[str, Any]:
    begun = {"attempt": number, "outcome": "interrupted", "imported": False, "exchanges": []}
    return begun | dict.fromkeys(_UNKNOWN)
