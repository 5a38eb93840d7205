"""A call as it is archived."""

from answerprobe.providers.replies import Breakdown
from answerprobe.records import Record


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
