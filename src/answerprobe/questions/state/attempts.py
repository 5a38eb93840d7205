"""Attempts: what was sent and what came back."""

from decimal import Decimal
from typing import Literal

from pydantic import AwareDatetime

from answerprobe.calling.exchanges import Exchange
from answerprobe.providers.conditions import Sent
from answerprobe.records import Record


class AboutAttempt(Record):
    """Names an attempt by its slot and its number there, which counts from 1 over all runs."""

    slot: str
    attempt: int
    basis: str | None = None
    """A hash of the facts and rules that an answer is held against. Calls to the judge have one."""


class Intent(AboutAttempt):
    """Archived before a call leaves. With no attempt after it, the call was interrupted."""

    reserved: Decimal | None = None
    """The US dollars set aside for the call."""


class Attempt(AboutAttempt):
    """A finished try at a slot."""

    origin: Literal["api", "import"] = "api"
    provider: str
    """Whose wire format the responses are in."""
    collected_at: AwareDatetime
    seconds: Decimal | None = None
    sent: Sent | None = None
    exchanges: tuple[Exchange, ...]
    cost: Decimal | None = None
    """An estimate in US dollars."""
    retry_due: bool = False
    """Another try was to follow, so a run that stopped here left the slot unfinished."""
