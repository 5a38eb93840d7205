"""How attempts, readings and verdicts go into entries and come out again."""

from typing import TypeVar

from pydantic import ValidationError

from answerprobe import providers
from answerprobe.archive import Draft, Entry, Reader
from answerprobe.records.attempts import AboutAttempt, Attempt, Reply
from answerprobe.records.base import Record
from answerprobe.records.claims import Assessment
from answerprobe.records.readings import Reading

Payload = TypeVar("Payload", bound=Record)


class ReadingEntry(AboutAttempt):
    version: str
    reading: Reading


class VerdictsEntry(AboutAttempt):
    version: str
    basis: str
    """A hash of the facts and rules that the answer was held against."""
    assessment: Assessment


def attempt_drafts(attempt: Attempt, reading: Reading, blobs: list[bytes]) -> list[Draft]:
    """An attempt and its reading are appended together, so neither exists without the other."""
    entry = ReadingEntry(
        slot=attempt.slot, attempt=attempt.attempt, version=providers.VERSION, reading=reading
    )
    return [Draft("attempt", attempt.payload(), tuple(blobs)), Draft("reading", entry.payload())]


def payload_of(archive: Reader, entry: Entry | int, model: type[Payload]) -> Payload:
    """Return the payload of an entry, given as itself or by its number."""
    entry = archive.entry(entry) if isinstance(entry, int) else entry
    try:
        return model.model_validate(entry.payload)
    except ValidationError:
        raise archive.damaged(f"entry {entry.seq} ({entry.kind}) is malformed") from None


def replies_of(archive: Reader, attempt: Attempt) -> list[Reply]:
    return [
        Reply(
            status=exchange.status,
            headers=exchange.response_headers or {},
            body=archive.blob(exchange.response) if exchange.response else b"",
            breakdown=exchange.breakdown,
        )
        for exchange in attempt.exchanges
    ]
