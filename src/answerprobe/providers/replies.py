"""A response as it came off the wire."""

from dataclasses import dataclass, field
from typing import Literal

from answerprobe.records import Record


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
    request: bytes = b""
    """The body of the request that it answers. An imported response has none."""
