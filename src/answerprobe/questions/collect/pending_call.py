"""A question to put to a model."""

from dataclasses import dataclass

from answerprobe.questions.plan.slots import Slot


@dataclass(frozen=True, kw_only=True, slots=True)
class PendingCall:
    callee: str
    """The id of the slot's assistant, or the judge's."""
    slot: str
    text: str
    attempts: int = 0
    """Those begun in earlier runs."""
    basis: str | None = None
    about: str | None = None
    """For a judge: what the slot's answer is held against, and which request this is."""


def asking(slot: Slot, attempts: int = 0) -> PendingCall:
    return PendingCall(
        callee=slot.assistant.id, slot=slot.id, text=slot.question.text, attempts=attempts
    )
