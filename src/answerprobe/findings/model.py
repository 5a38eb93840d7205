"""The findings of a study. Every report is a rendering of these."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from pydantic import field_serializer

from answerprobe.records.base import Record
from answerprobe.records.conditions import Conditions, Sent
from answerprobe.records.questions import Provenance
from answerprobe.stats import Rate


class SlotCounts(Record):
    """The six outcomes add up to `planned`."""

    planned: int
    observed: int = 0
    refused: int = 0
    truncated: int = 0
    timed_out: int = 0
    failed: int = 0
    not_run: int = 0

    @property
    def excluded(self) -> int:
        return self.refused + self.truncated + self.timed_out + self.failed


class ClaimCounts(Record):
    correct: int = 0
    incorrect: int = 0
    unverifiable: int = 0
    invented: int = 0


class ReturnedModel(Record):
    """A model's name as the responses gave it, and when they did."""

    model: str | None
    answers: int
    first: datetime
    last: datetime


class AssistantFindings(Record):
    id: str
    name: str
    conditions: Conditions
    """As registered."""
    sent: tuple[Sent, ...]
    """As found in the requests."""
    models: tuple[ReturnedModel, ...]
    slots: SlotCounts
    unscored: int
    imported: int
    before_registration: int
    searched: int | None
    """Observations in which a search was seen to run. None when no response could tell."""
    search_failed: int
    other_language: int
    claims: ClaimCounts
    asked: Rate
    accuracy: Rate
    invented: Rate


class QuestionSetCredits(Record):
    language: str
    questions: int
    written: tuple[Provenance, ...]
    checked: tuple[Provenance, ...]


class SettingChange(Record):
    at: datetime
    assistant: str | None
    setting: str
    before: str | None
    after: str | None


class Cost(Record):
    """US dollars, estimated. A call of unknown cost counts at what was reserved for it."""

    dollars: Decimal
    unpriced_calls: int
    """Calls with no known price. They are missing from `dollars`."""
    budget: Decimal | None
    overshoot: Decimal | None


class Findings(Record):
    study: str
    seal: str
    """The archive's newest hash when these findings were computed."""
    registration_seal: str
    registered_at: datetime
    rules: dict[str, str]
    repeats: int
    facts: int
    unchecked_facts: int
    questionsets: tuple[QuestionSetCredits, ...]
    amendments: tuple[()] = ()
    assistants: dict[str, AssistantFindings]
    as_registered: None = None
    setting_changes: tuple[SettingChange, ...]
    cost: Cost
    notes: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()

    @field_serializer("assistants", when_used="json")
    def _listed(self, assistants: dict[str, AssistantFindings]) -> list[AssistantFindings]:
        return list(assistants.values())

    def to_dict(self) -> dict[str, Any]:
        """Return what `report --format json` prints."""
        return self.model_dump(mode="json")
