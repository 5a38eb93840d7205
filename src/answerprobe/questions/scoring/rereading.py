"""Read archived attempts again, when an amendment moves the study to a newer reader."""

from collections.abc import Iterator
from dataclasses import replace

from answerprobe import providers
from answerprobe.archive import Draft, Entry
from answerprobe.lifecycle.entries import payload_of
from answerprobe.questions.state.attempts import Attempt, ReadingEntry, Rereading
from answerprobe.questions.state.study import QuestionState


def unread_attempts(study: QuestionState) -> Iterator[Entry]:
    """Yield the attempts that have no reading under the rules in force."""
    for state in study.slots.values():
        if state.collected is None:
            entries = map(study.archive.entry, state.entries)
            yield from (entry for entry in entries if entry.kind == Attempt.KIND)


def read_again(study: QuestionState, attempt: Attempt) -> ReadingEntry:
    """Return this release's reading of an archived call."""
    offered = study.slots[attempt.slot].slot.assistant.search and type(attempt) is Attempt
    replies = attempt.replies(study.archive)
    if request := attempt.exchanges[-1].request:
        replies[-1] = replace(replies[-1], request=study.archive.blob(request))
    return attempt.reading_entry(providers.read(attempt.provider, replies, search_offered=offered))


def rereadings(study: QuestionState) -> Iterator[Draft]:
    for entry in unread_attempts(study):
        again = read_again(study, payload_of(study.archive, entry, Attempt))
        yield Rereading(**dict(again) | {"attempt_entry": entry.seq}).draft()
