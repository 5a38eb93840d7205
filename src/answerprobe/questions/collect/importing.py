"""Archive answers that were collected elsewhere: all rows of a file, or none."""

import sys
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import ExitStack
from datetime import datetime
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, Self

from answerprobe.archive import Draft, Reader, sha256
from answerprobe.calling.exchanges import Exchange
from answerprobe.calling.keys import Scrubber
from answerprobe.inputs.frames import Source
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.lifecycle.entries import payload_of
from answerprobe.progress import tracked
from answerprobe.providers import read
from answerprobe.providers.conditions import Conditions
from answerprobe.providers.readings import SETTLING, Reading
from answerprobe.providers.replies import Reply
from answerprobe.questions.collect.rows import Row, read_rows
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.slots import Slot
from answerprobe.questions.state.attempts import Attempt, ImportEntry
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState

_NOTHING_STORED = ", so nothing from it was stored"
_BYTES_IN_MEMORY = 50 * 10**6

_Asking = tuple[str, str, str]
"""An assistant, a question and a language."""
_Fingerprint = tuple[_Asking, datetime, str | None]


class _Response(NamedTuple):
    """What tells one imported attempt from another."""

    provider: str
    collected_at: datetime
    status: int | None
    hash: str | None
    scrubbed: bool


class _Arrival(NamedTuple):
    place: str
    repeat: int
    """0 until a row that names none is placed."""
    names_repeat: bool
    response: _Response
    settles: bool
    offset: int
    size: int
    """Where its body lies among the spooled ones."""


class Import:
    """A file or a frame whose rows fit the plan. Making one writes nothing to the study.

    Use it as a context manager, which ends by letting go of the rows.
    """

    def __init__(
        self, setup: Setup, source: Source, withdrawn: Container[_Fingerprint] = ()
    ) -> None:
        """Rows in `withdrawn` answered another wording, condition or round, and fill no slot."""
        self._source, self._plan, self._withdrawn = source, setup.plan, withdrawn
        self._mistakes = Mistakes()
        self._scrub = Scrubber(setup.settings.connections)
        self._assistants = {each.id: each for each in setup.plan.assistants}
        self._questions = {(each.id, language) for language, each in setup.plan.questions()}
        self._arrivals: dict[_Asking, list[_Arrival]] = defaultdict(list)
        self.rows = 0
        with ExitStack() as stack:
            self._bodies = stack.enter_context(SpooledTemporaryFile(_BYTES_IN_MEMORY))
            for place, row in tracked("Reading rows", read_rows(source, self._mistakes)):
                self.rows += 1
                self._take(place, row)
            for asking, own in self._arrivals.items():
                own[:] = self._new(asking, _placed(self._plan.repeats, own, (), ()), {}, set())
            self._mistakes.raise_any(str(source), _NOTHING_STORED)
            stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._bodies.close()
        self._arrivals.clear()

    def assistants(self) -> set[str]:
        return {assistant for assistant, _, _ in self._arrivals}

    def drop_held(self, study: QuestionState) -> int:
        """Drop the rows that the archive holds already, and return how many are left."""
        for asking, states in self._states(study).items():
            held = {s.slot.repeat: _responses(study.archive, s) for s in states if s.entries}
            settled = {state.slot.repeat for state in states if state.settled}
            own = self._arrivals[asking]
            if held:
                own[:] = _placed(self._plan.repeats, _matched(own, held, settled), held, settled)
            own[:] = self._new(asking, own, held, settled)
        self._mistakes.raise_any(str(self._source), _NOTHING_STORED)
        return sum(map(len, self._arrivals.values()))

    def drafts(self, study: QuestionState) -> Iterator[Draft]:
        rows, states = sum(map(len, self._arrivals.values())), self._states(study)
        yield ImportEntry(rows=rows).draft()
        numbered = (
            each for key, own in self._arrivals.items() for each in _numbered(states[key], own)
        )
        for slot, number, arrival in tracked("Archiving rows", numbered, rows):
            provider, collected_at, status, hash, scrubbed = arrival.response
            attempt = Attempt(
                slot=slot.id,
                attempt=number,
                origin="import",
                provider=provider,
                collected_at=collected_at,
                exchanges=(Exchange(status=status, response=hash, scrubbed=scrubbed),),
            )
            self._bodies.seek(arrival.offset)
            reply = Reply(status=status, body=self._bodies.read(arrival.size))
            yield from attempt.drafts(_reading(slot.assistant, provider, reply), [reply.body])

    def _states(self, study: QuestionState) -> dict[_Asking, list[SlotState]]:
        """Return the slots that the rows are for, in the order of their repeats."""
        states = defaultdict(list)
        for state in study.slots.values():
            if (asking := _asking(state.slot)) in self._arrivals:
                states[asking].append(state)
        return states

    def _take(self, place: str, row: Row) -> None:
        given, asking = row.reply(), (row.assistant, row.question, row.language)
        body = self._scrub(given.body, error=given.status != 200)
        assistant, hash = self._assistants.get(row.assistant), sha256(body)
        if (asking, row.collected_at, hash) in self._withdrawn:
            return
        if not assistant or asking[1:] not in self._questions:
            self._mistakes.add(place, *self._unknown(row))
        elif assistant.access != "manual":
            self._mistakes.add(place, "assistant", 'takes imports only with access = "manual"')
        elif row.repeat and row.repeat > self._plan.repeats:
            planned = self._plan.repeats
            self._mistakes.add(place, "repeat", f"is above the {planned} that are planned")
        else:
            provider, reply = sys.intern(row.wire_format), Reply(status=given.status, body=body)
            settles = _reading(assistant, provider, reply).outcome in SETTLING
            response = _Response(provider, row.collected_at, given.status, hash, body != given.body)
            offset, size = self._bodies.tell(), self._bodies.write(body)
            self._arrivals[asking].append(
                _Arrival(place, row.repeat or 0, bool(row.repeat), response, settles, offset, size)
            )

    def _unknown(self, row: Row) -> tuple[str, str]:
        assistants = [each.id for each in self._plan.assistants]
        if row.assistant not in assistants:
            hint = self._mistakes.suggestion(row.assistant, assistants)
            return "assistant", f'the study has no "{row.assistant}"{hint}'
        if languages := [tag for tag, each in self._plan.questions() if each.id == row.question]:
            return "language", f"must be {' or '.join(languages)} for this question"
        hint = self._mistakes.suggestion(row.question, (q.id for _, q in self._plan.questions()))
        return "question", f'the study has no question with the id "{row.question}"{hint}'

    def _new(
        self,
        asking: _Asking,
        placed: Iterable[_Arrival],
        held: dict[int, list[_Response]],
        settled: set[int],
    ) -> list[_Arrival]:
        """Return the rows that are not `held`. Both that and `settled` go by repeat."""
        new = []
        for arrival in placed:
            repeat = arrival.repeat
            if arrival.response in held.setdefault(repeat, []):
                continue
            if repeat in settled:
                self._mistakes.add(
                    arrival.place,
                    None,
                    f"repeat {repeat} of {asking[1]} has another answer from "
                    f"{asking[0]} already, and an answer is never replaced. "
                    'For a further repeat, give its number as "repeat"',
                )
            held[repeat].append(arrival.response)
            if arrival.settles:
                settled.add(repeat)
            new.append(arrival)
        return new


def withdrawn_rows(study: QuestionState, *, new_round: bool) -> set[_Fingerprint]:
    """Return what tells each imported row whose slot is withdrawn, or in a round that is over."""
    return {
        (_asking(state.slot), each.collected_at, each.hash)
        for scope, state in study.ever_planned().values()
        if (new_round or scope is not study.scope) and state.slot.assistant.access == "manual"
        for each in _responses(study.archive, state)
    }


def _asking(slot: Slot) -> _Asking:
    return slot.assistant.id, slot.question.id, slot.language


def _matched(
    arrivals: list[_Arrival], held: dict[int, list[_Response]], settled: set[int]
) -> list[_Arrival]:
    """Give each row that names no repeat the one that holds it already, or else none."""
    named = {(each.repeat, each.response) for each in arrivals if each.names_repeat}
    left = [(n, each) for n, own in held.items() for each in own if (n, each) not in named]

    def take(fits: Callable[[int, _Response], bool]) -> int:
        found = next((n for n, each in enumerate(left) if fits(*each)), None)
        return 0 if found is None else left.pop(found)[0]

    def same(row: _Arrival) -> int:
        return row.repeat if row.names_repeat else take(lambda _, old: old == row.response)

    def edited(row: _Arrival) -> int:
        """With the time of an answer that the file lacks, it may be that answer, retyped."""
        at = row.response.collected_at
        return take(lambda repeat, old: repeat in settled and old.collected_at == at)

    known = [each._replace(repeat=same(each)) for each in arrivals]
    return [each._replace(repeat=each.repeat or edited(each)) for each in known]


def _placed(
    repeats: int, arrivals: list[_Arrival], begun: Iterable[int], answered: Iterable[int]
) -> Iterator[_Arrival]:
    """A row with no repeat takes the next free one. With none left, it retries a failed one."""
    named, planned = {*begun, *(each.repeat for each in arrivals)}, range(1, repeats + 1)
    free = (repeat for repeat in planned if repeat not in named)
    settled = {*answered, *(each.repeat for each in arrivals if each.settles)}
    for arrival in arrivals:
        unsettled = (repeat for repeat in planned if repeat not in settled)
        repeat = arrival.repeat or next(free, None) or next(unsettled, repeats)
        if arrival.settles:
            settled.add(repeat)
        yield arrival._replace(repeat=repeat)


def _numbered(
    states: list[SlotState], arrivals: list[_Arrival]
) -> Iterator[tuple[Slot, int, _Arrival]]:
    """Yield each row with its slot, and its number among that slot's attempts."""
    added: dict[int, int] = {}
    for arrival in arrivals:
        added[arrival.repeat] = added.get(arrival.repeat, 0) + 1
        state = states[arrival.repeat - 1]
        yield state.slot, state.attempts + added[arrival.repeat], arrival


def _reading(assistant: Conditions, provider: str, reply: Reply) -> Reading:
    return read(provider, [reply], search_offered=assistant.search)


def _responses(archive: Reader, state: SlotState) -> list[_Response]:
    entries = (entry for entry in map(archive.entry, state.entries) if entry.kind == Attempt.KIND)
    return [
        _Response(made.provider, made.collected_at, first.status, first.response, first.scrubbed)
        for made in (payload_of(archive, entry, Attempt) for entry in entries)
        for first in made.exchanges[:1]
    ]
