"""What was changed after the registration: amendments and adjudications."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime

from answerprobe.errors import ArchiveError
from answerprobe.questions.state.entries import VerdictsEntry
from answerprobe.questions.state.reviews import Reviewer
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.study import Ledger
from answerprobe.records import Record


class AmendmentSummary(Record):
    number: int
    at: datetime
    seal: str
    reason: str
    answers_seen: int
    """Above zero, the amendment was made after results were in."""
    changes: tuple[str, ...]
    new_slots: int
    rescored: int
    withdrawn: int
    lapsed: int


class AdjudicationSummary(Record):
    id: str
    assistant: str
    at: datetime
    adjudicator: Reviewer
    verdict: str
    reason: str
    applies: bool
    """False once an amendment has withdrawn the answer or had it scored again."""
    applies_as_registered: bool
    """Whether it counts in the figures as registered, where those are given apart."""


def amendments_of(ledger: Ledger) -> Iterator[AmendmentSummary]:
    for number, each in enumerate(ledger.amendments, 1):
        yield AmendmentSummary(
            number=number,
            at=each.at,
            seal=each.seal,
            reason=each.amendment.reason,
            answers_seen=each.amendment.seen,
            **asdict(each.effect),
        )


def adjudications_of(ledger: Ledger) -> Iterator[AdjudicationSummary]:
    planned = ledger.ever_planned() if ledger.adjudications else {}
    for entry, verdicts in ledger.adjudications:
        (_, state), decision = planned[verdicts.slot], verdicts.adjudication
        if decision is None:
            raise ArchiveError(f"Entry {entry.seq} is an adjudication that holds no decision.")
        yield AdjudicationSummary(
            id=verdicts.slot,
            assistant=state.slot.assistant.id,
            at=datetime.fromisoformat(entry.time),
            adjudicator=decision.adjudicator,
            verdict=decision.verdict,
            reason=decision.reason,
            applies=_applies(ledger.scope, verdicts),
            applies_as_registered=bool(ledger.amendments) and _applies(ledger.scopes[0], verdicts),
        )


def _applies(scope: Scope, verdicts: VerdictsEntry) -> bool:
    state = scope.slots.get(verdicts.slot)
    return bool(state and state.overruled and scope.basis(state.slot) == verdicts.basis)
