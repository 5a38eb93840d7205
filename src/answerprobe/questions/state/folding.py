"""Fold each entry about a slot into that slot's state."""

from bisect import bisect_right
from datetime import UTC

from answerprobe.archive import Entry, Reader
from answerprobe.lifecycle.entries import (
    payload_of,
)
from answerprobe.lifecycle.state import MisfitEntryError
from answerprobe.providers.conditions import Sent
from answerprobe.questions.scorers.judge import JUDGE
from answerprobe.questions.state.attempts import (
    AboutSlot,
    Attempt,
    Intent,
    JudgeAttempt,
    JudgeIntent,
    JudgeReading,
    ReadingEntry,
    Rereading,
)
from answerprobe.questions.state.reviews import Coding, Review
from answerprobe.questions.state.rounds import Decision, Round
from answerprobe.questions.state.slots import Collected, SlotState, shared
from answerprobe.questions.state.spending import Spending
from answerprobe.questions.state.verdicts import Adjudicated, Unscored, VerdictsEntry


class SlotFolder:
    def __init__(self) -> None:
        self.spending = Spending()
        self.commands = [0]
        """The entry that began each run and import."""
        self._sent: dict[Sent | None, Sent | None] = {}

    def take(self, archive: Reader, round: Round, entry: Entry, payload: AboutSlot) -> None:
        scopes = round.reported
        if not (states := [s.slots[payload.slot] for s in scopes if payload.slot in s.slots]):
            raise MisfitEntryError("does not fit the plan")
        first = states[0]
        if type(payload) is Attempt and not first.collected:
            for state in states:
                state.withheld = entry.withheld
        if entry.withheld != first.withheld and not isinstance(payload, Intent):
            raise MisfitEntryError("is not withheld together with its answer")
        for state in states:
            state.entries.append(entry.seq)
        match payload:
            case JudgeIntent() | JudgeAttempt():
                self._count_cost(JUDGE, payload)
                first.judge_attempts = max(first.judge_attempts, payload.attempt)
            case Intent() | Attempt():
                self._count_cost(first.slot.assistant.id, payload)
                for state in states:
                    self._take_call(state, entry.seq, payload)
            case JudgeReading() | VerdictsEntry() | Unscored():
                if isinstance(payload, Adjudicated) and payload.carried_from is None:
                    before = first.score.entry if first.score else 0
                    round.decisions[entry.seq] = Decision(entry, payload, before)
                for scope in scopes:
                    scope.take_verdicts(entry.seq, payload)
            case Rereading():
                made = payload.attempt_entry
                self._take_call(first, made, payload_of(archive, made, Attempt))
                _take_reading(first, entry, payload)
            case ReadingEntry():
                for state in states:
                    _take_reading(state, entry, payload)
                if first.settled or round.answered_under:
                    round.note_answer()
            case Review():
                round.reviews.append(payload)
            case Coding():
                round.codings.append(payload)

    def _take_call(self, state: SlotState, seq: int, call: Intent | Attempt) -> None:
        state.attempts = max(state.attempts, call.attempt)
        if not isinstance(call, Attempt):
            return
        held = state.collected
        new = Collected(
            attempt=call.attempt,
            at=call.collected_at.astimezone(UTC),
            day=shared(call.collected_at.date()),
            imported=call.origin == "import",
            sent=self._sent.setdefault(call.sent, call.sent),  # figures tell them by identity
            retry_due=call.retry_due,
            command=self.commands[bisect_right(self.commands, seq) - 1],
        )
        if not state.settled:
            new.replaces = held and (held.replaces or _if_given_up(held, new))
            state.collected = new
        elif held:  # a newer reader takes the answer first
            held.replaces = held.replaces or _if_given_up(new, held)

    def _count_cost(self, callee: str, call: Intent | Attempt) -> None:
        if isinstance(call, Intent):
            self.spending.begin((callee, call.slot, call.attempt), call.reserved)
        else:
            self.spending.finish((callee, call.slot, call.attempt), call.cost, call.cost_is_partial)


def _if_given_up(failed: Collected, later: Collected) -> Collected | None:
    is_retry = failed.retry_due or failed.command == later.command
    is_over = failed.attempt < later.attempt and (failed.imported or not is_retry)
    return failed if is_over else None


def _take_reading(state: SlotState, entry: Entry, payload: ReadingEntry) -> None:
    collected = state.collected
    if collected and collected.attempt == payload.attempt and not collected.reading_entry:
        collected.take_reading(entry.seq, payload.reading)
