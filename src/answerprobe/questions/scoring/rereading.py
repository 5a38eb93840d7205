"""Read archived attempts again, when an amendment moves the study to a newer reader."""

from collections.abc import Iterator
from dataclasses import replace

from answerprobe import providers
from answerprobe.archive import Draft, Entry
from answerprobe.lifecycle.entries import payload_of
from answerprobe.providers.body import at
from answerprobe.questions.state.attempts import Attempt, ReadingEntry, Rereading
from answerprobe.questions.state.rounds import Round
from answerprobe.questions.state.study import QuestionState


def unread_attempts(study: QuestionState) -> Iterator[Entry]:
    """Yield the attempts that have no reading under the rules in force.

    The one that had settled a slot comes first, so that it stays the answer that people labelled,
    even if an earlier failure can now be read.
    """
    for round, state in ((r, s) for r in study.rounds for s in r.scope.slots.values()):
        if state.collected is None:
            entries = map(study.archive.entry, state.entries)
            attempts = [entry for entry in entries if entry.kind == Attempt.KIND]
            settling = _settling_attempt(round, state.slot.id) if len(attempts) > 1 else None
            yield from sorted(attempts, key=lambda entry: at(entry.payload, "attempt") != settling)


def _settling_attempt(round: Round, slot: str) -> int | None:
    earlier = (scope.slots[slot] for scope in reversed(round.scopes[:-1]) if slot in scope.slots)
    last = next(earlier, None)
    return last.collected.attempt if last and last.collected and last.settled else None


def read_again(study: QuestionState, attempt: Attempt) -> ReadingEntry:
    """Return this release's reading of an archived call."""
    slot = study.round_of(attempt).scope.slots[attempt.slot].slot
    offered = slot.assistant.search and type(attempt) is Attempt
    replies = attempt.replies(study.archive)
    if (request := attempt.exchanges[-1].request) and request not in study.archive.omitted:
        replies[-1] = replace(replies[-1], request=study.archive.blob(request))
    return attempt.reading_entry(providers.read(attempt.provider, replies, search_offered=offered))


def rereadings(study: QuestionState) -> Iterator[Draft]:
    for entry in unread_attempts(study):
        again = read_again(study, payload_of(study.archive, entry, Attempt))
        yield Rereading(**dict(again) | {"attempt_entry": entry.seq}).draft()
