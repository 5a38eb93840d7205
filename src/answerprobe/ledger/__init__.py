"""The state of each slot, derived from the archive's entries and from nothing else."""

from answerprobe.archive import payload_of
from answerprobe.ledger.entries import (
    ReadingEntry,
    VerdictsEntry,
    attempt_drafts,
    call_kind,
    reading_entry,
    replies_of,
)
from answerprobe.ledger.opening import reading
from answerprobe.ledger.scope import Effect, Scope
from answerprobe.ledger.stand_ins import stand_in
from answerprobe.ledger.state import Collected, Score, SlotState
from answerprobe.ledger.study import METHOD, Ledger

__all__ = [
    "METHOD",
    "Collected",
    "Effect",
    "Ledger",
    "ReadingEntry",
    "Scope",
    "Score",
    "SlotState",
    "VerdictsEntry",
    "attempt_drafts",
    "call_kind",
    "payload_of",
    "reading",
    "reading_entry",
    "replies_of",
    "stand_in",
]
