"""Read archived attempts again, when an amendment moves the study to a newer reader."""

from collections.abc import Iterator

from answerprobe import providers
from answerprobe.archive import Entry, Reader, payload_of
from answerprobe.questions.state.attempts import Attempt
from answerprobe.questions.state.entries import ReadingEntry, reading_entry, replies_of
from answerprobe.questions.state.scope import Scope


def unread_attempts(archive: Reader, scope: Scope) -> Iterator[Entry]:
    """Yield the attempts that have no reading under a new scope's rules."""
    for state in scope.slots.values():
        if state.collected is None:
            yield from (e for e in map(archive.entry, state.entries) if e.kind == "attempt")


def read_again(archive: Reader, scope: Scope, entry: Entry) -> ReadingEntry:
    """Return this release's reading of an archived call."""
    attempt = payload_of(archive, entry, Attempt)
    offered = scope.slots[attempt.slot].slot.assistant.search and entry.kind == "attempt"
    replies = replies_of(archive, attempt)
    return reading_entry(attempt, providers.read(attempt.provider, replies, search_offered=offered))
