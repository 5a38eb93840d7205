"""What was changed after the registration: amendments and adjudications."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime

from answerprobe.lifecycle.state import time_of
from answerprobe.questions.findings.adjudications import Change, change_of
from answerprobe.questions.state.reviews import Reviewer
from answerprobe.questions.state.study import QuestionState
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


class AdjudicationSummary(Change):
    id: str
    assistant: str
    at: datetime
    adjudicator: Reviewer
    verdict: str
    reason: str
    applies: bool
    """False once an amendment has withdrawn the answer or changed its facts."""


def amendments_of(study: QuestionState) -> Iterator[AmendmentSummary]:
    for each, effect in zip(study.amendments, study.effects, strict=True):
        yield AmendmentSummary(
            number=each.number,
            at=each.at,
            seal=each.seal,
            reason=each.amendment.reason,
            answers_seen=each.amendment.seen,
            **asdict(effect),
        )


def adjudications_of(study: QuestionState) -> Iterator[AdjudicationSummary]:
    planned = study.ever_planned() if study.round.decisions else {}
    for entry, made, _ in study.round.decisions.values():
        now = study.slots.get(made.slot)
        yield AdjudicationSummary(
            **dict(change_of(study.archive, study.round.decisions[entry.seq])),
            id=made.slot,
            assistant=planned[made.slot][1].slot.assistant.id,
            at=time_of(entry),
            adjudicator=made.adjudication.adjudicator,
            verdict=made.adjudication.verdict,
            reason=made.adjudication.reason,
            applies=bool(now and now.has_decision(entry.seq)),
        )
