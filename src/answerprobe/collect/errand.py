"""A question to put to a model."""

from dataclasses import dataclass

from answerprobe.records.slots import Slot


@dataclass(frozen=True, kw_only=True, slots=True)
class Errand:
    callee: str
    """The id of the slot's assistant, or the judge's."""
    slot: str
    text: str
    attempts: int = 0
    """Those begun in earlier runs."""
    basis: str | None = None
    """For the judge: what the slot's answer is held against."""


def asking(slot: Slot, attempts: int = 0) -> Errand:
    return Errand(
        callee=slot.assistant.id, slot=slot.id, text=slot.question.text, attempts=attempts
    )
