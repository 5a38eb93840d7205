"""How attempts, readings and verdicts go into entries and come out again."""

from answerprobe import providers
from answerprobe.archive import Draft, Reader, payload_of
from answerprobe.providers.readings import Reading
from answerprobe.providers.replies import Reply
from answerprobe.questions.claims import Assessment
from answerprobe.questions.state.attempts import AboutAttempt, Attempt, Intent
from answerprobe.questions.state.reviews import Adjudication
from answerprobe.records import Record


class ReadingEntry(AboutAttempt):
    version: str
    reading: Reading
    attempt_entry: int | None = None
    """Set in a rereading: a newer version's reading of that earlier attempt."""


class VerdictsEntry(AboutAttempt):
    version: str
    assessment: Assessment
    judge_reading: int | None = None
    """The entry of the judge's reply that went into the assessment."""
    rejected: int | None = None
    """How many of that reply's claims quoted no part of the answer, or fitted no fact."""
    adjudication: Adjudication | None = None
    """The decision that led from the verdicts before to these."""


def call_kind(step: str, about: AboutAttempt) -> str:
    """Calls to the judge have the same three entries as any call, under kinds of their own."""
    return f"judge_{step}" if about.basis else step


def attempt_drafts(attempt: Attempt, reading: Reading, blobs: list[bytes]) -> list[Draft]:
    """An attempt and its reading are appended together, so neither exists without the other."""
    return [
        Draft(call_kind("attempt", attempt), attempt.payload(), tuple(blobs)),
        Draft(call_kind("reading", attempt), reading_entry(attempt, reading).payload()),
    ]


def reading_entry(attempt: Attempt, reading: Reading) -> ReadingEntry:
    about = {field: getattr(attempt, field) for field in AboutAttempt.model_fields}
    return ReadingEntry(**about, version=providers.VERSION, reading=reading)


def require_well_formed(archive: Reader) -> None:
    """The ledger takes payloads unchecked, for speed. This finds one that it should not have."""
    models: dict[str, type[Record]] = {
        "intent": Intent,
        "attempt": Attempt,
        "reading": ReadingEntry,
        "rereading": ReadingEntry,
        "verdicts": VerdictsEntry,
        "adjudication": VerdictsEntry,
    }
    for entry in archive.entries():
        if model := models.get(entry.kind.removeprefix("judge_")):
            payload_of(archive, entry, model)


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
