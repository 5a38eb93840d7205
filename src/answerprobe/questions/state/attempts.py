"""The entries of a call: its intent, the attempt, and the reading of its bytes."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Literal

from pydantic import AwareDatetime, Field

from answerprobe import providers
from answerprobe.archive import Draft, Reader
from answerprobe.calling.exchanges import Exchange
from answerprobe.calling.settings import RunSettings
from answerprobe.lifecycle.entries import Labelled, Payload
from answerprobe.providers.conditions import Sent
from answerprobe.providers.readings import Reading
from answerprobe.providers.replies import Reply


class RunEntry(RunSettings, Payload):
    KIND = "run"

    def describe(self) -> Labelled:
        yield "by", ", ".join(self.software)


class ImportEntry(Payload):
    KIND = "import"

    rows: int

    def describe(self) -> Labelled:
        yield "rows", f"{self.rows:,}"


class AboutSlot(Payload):
    slot: str

    def _kept(self, *keys: str) -> dict[str, Any]:
        return kept(self.payload(), "slot", "attempt", "basis", "about", "version", *keys)


class AboutAttempt(AboutSlot):
    attempt: int
    """Its number in its slot, which counts from 1 over all runs."""
    basis: str | None = None
    """A hash of the facts and rules that an answer is held against. Calls to a judge have one."""
    about: str | None = None
    """Which judge was asked, and about which fact if not all. Release 0.1.0 had only one."""


class Intent(AboutAttempt):
    """Archived before a call leaves. With no attempt after it, the call was interrupted."""

    KIND = "intent"

    reserved: Decimal | None = None
    """The US dollars set aside for the call."""

    def counts(self) -> Mapping[str, int]:
        return {"interrupted": 1}


class Attempt(AboutAttempt):
    """A finished try at a slot."""

    KIND = "attempt"

    origin: Literal["api", "import"] = "api"
    provider: str
    """Whose wire format the responses are in."""
    collected_at: AwareDatetime
    seconds: Decimal | None = None
    sent: Sent | None = None
    exchanges: tuple[Exchange, ...] = Field(min_length=1)
    cost: Decimal | None = None
    """An estimate in US dollars."""
    cost_is_partial: bool | None = None
    """The cost of a part of the call is unknown, and the reservation stands in for it."""
    retry_due: bool = False
    """Another try was to follow, so a run that stopped here left the slot unfinished."""

    def counts(self) -> Mapping[str, int]:
        return {"interrupted": -1}

    def stand_in(self) -> dict[str, Any]:
        call = ("origin", "provider", "collected_at", "seconds", "sent", "cost", "retry_due")
        exchanges = [kept(each.payload(), "status") for each in self.exchanges]
        return self._kept(*call, "cost_is_partial") | {"exchanges": exchanges}

    def replies(self, archive: Reader) -> list[Reply]:
        return [
            Reply(
                status=exchange.status,
                headers=exchange.response_headers or {},
                body=archive.blob(exchange.response) if exchange.response else b"",
                breakdown=exchange.breakdown,
            )
            for exchange in self.exchanges
        ]

    def drafts(self, reading: Reading, blobs: list[bytes]) -> list[Draft]:
        """An attempt and its reading are appended together, so neither exists without the other."""
        return [self.draft(*blobs), self.reading_entry(reading).draft()]

    def reading_entry(self, reading: Reading) -> "ReadingEntry":
        kind = JudgeReading if isinstance(self, JudgeAttempt) else ReadingEntry
        about = {field: getattr(self, field) for field in AboutAttempt.model_fields}
        return kind(**about, version=providers.VERSION, reading=reading)


class ReadingEntry(AboutAttempt):
    KIND = "reading"

    version: str
    reading: Reading
    attempt_entry: int | None = None
    """Set in a rereading alone."""

    def counts(self) -> Mapping[str, int]:
        return {self.reading.outcome: 1}

    def stand_in(self) -> dict[str, Any]:
        reading = kept(self.reading.payload(), "outcome", "model", "searched", "usage")
        blank: dict[str, Any] = {"cited": [], "search_errors": []}
        return self._kept("attempt_entry") | {"reading": reading | blank}


class Rereading(ReadingEntry):
    """A newer reader's reading of an earlier attempt."""

    KIND = "rereading"

    attempt_entry: int

    def counts(self) -> Mapping[str, int]:
        return {"read again": 1}


class JudgeIntent(Intent):
    KIND = "judge_intent"


class JudgeAttempt(Attempt):
    KIND = "judge_attempt"


class JudgeReading(ReadingEntry):
    KIND = "judge_reading"

    def counts(self) -> Mapping[str, int]:
        return {"from the judge": 1}


def kept(fields: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: fields[key] for key in keys if key in fields}
