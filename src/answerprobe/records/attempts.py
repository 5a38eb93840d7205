"""Attempts: what was sent and what came back."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from pydantic import AwareDatetime

from answerprobe.records.base import Record
from answerprobe.records.conditions import Sent


class Breakdown(Record):
    """Why no whole response arrived."""

    kind: Literal["timeout", "unreachable", "connection", "too_large", "not_sent"]
    message: str


@dataclass(frozen=True, kw_only=True)
class Reply:
    """One response, or as much of it as arrived. The body is HTTP-decoded."""

    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    breakdown: Breakdown | None = None


class Exchange(Record):
    """One request and its reply as archived. `request` and `response` are hashes of blobs."""

    url: str | None = None
    request_headers: dict[str, str] | None = None
    request: str | None = None
    status: int | None = None
    response_headers: dict[str, str] | None = None
    response: str | None = None
    breakdown: Breakdown | None = None
    scrubbed: bool = False
    """A key was cut out, so the blobs differ from the wire at that place."""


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
