"""Archive answers that were collected elsewhere: all rows of a file, or none."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from answerprobe.archive import Draft, Reader, sha256
from answerprobe.calling.exchanges import Exchange
from answerprobe.calling.keys import Scrubber
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.lifecycle.entries import payload_of
from answerprobe.progress import tracked
from answerprobe.providers import read
from answerprobe.providers.readings import SETTLING, Reading
from answerprobe.providers.replies import Reply
from answerprobe.questions.collect.rows import Row, read_rows
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.slots import Slot, slots_of
from answerprobe.questions.state.attempts import Attempt, ImportEntry
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState

_NOTHING_STORED = ", so nothing from it was stored"

_Asking = tuple[str, str, str]
"""An assistant, a question and a language."""
_Fingerprint = tuple[_Asking, datetime, str | None]


@dataclass(frozen=True, slots=True)
class _Arrival:
    place: str
    repeat: int | None
    provider: str
    collected_at: datetime
    reply: Reply
    scrubbed: bool
    settles: bool

    def attempt(self, slot: Slot, number: int = 0) -> Attempt:
        response = sha256(self.reply.body)
        return Attempt(
            slot=slot.id,
            attempt=number,
            origin="import",
            provider=self.provider,
            collected_at=self.collected_at,
            exchanges=(
                Exchange(status=self.reply.status, response=response, scrubbed=self.scrubbed),
            ),
        )


_Placed = tuple[Slot, _Arrival]


class Import:
    """A file whose rows fit the plan. Making one writes nothing."""

    def __init__(self, setup: Setup, path: Path, withdrawn: Container[_Fingerprint] = ()) -> None:
        """Rows in `withdrawn` answered another wording, condition or round, and fill no slot."""
        self._path, self._plan, self._withdrawn = path, setup.plan, withdrawn
        self._mistakes = Mistakes()
        self._scrub = Scrubber(setup.settings.connections)
        self._slots: dict[_Asking, list[Slot]] = defaultdict(list)
        for slot in slots_of(setup.plan):
            self._slots[_asking(slot)].append(slot)
        self.rows = 0
        arrivals: dict[_Asking, list[_Arrival]] = defaultdict(list)
        for place, row in tracked("Reading rows", read_rows(path, self._mistakes)):
            self.rows += 1
            asking = row.assistant, row.question, row.language
            if arrival := self._arrival(place, row, asking):
                arrivals[asking].append(arrival)
        placed = (each for key, own in arrivals.items() for each in _placed(self._slots[key], own))
        self._placed = self._new(placed, defaultdict(list), set())

    def assistants(self) -> set[str]:
        return {slot.assistant.id for slot, _ in self._placed}

    def new_rows(self, study: QuestionState) -> list[_Placed]:
        """Return the rows that the archive does not hold yet."""
        own = {(_asking(s.slot), s.slot.repeat): s.slot for s in study.slots.values()}
        placed = [(own[_asking(slot), slot.repeat], each) for slot, each in self._placed]
        states = [study.slots[id] for id in {slot.id for slot, _ in placed}]
        held = {state.slot.id: _attempts(study.archive, state) for state in states}
        settled = {state.slot.id for state in states if state.settled}
        return self._new(iter(placed), held, settled)

    def _arrival(self, place: str, row: Row, asking: _Asking) -> _Arrival | None:
        given, repeats = row.reply(), self._slots.get(asking)
        reply = replace(given, body=self._scrub(given.body, error=given.status != 200))
        if (asking, row.collected_at, sha256(reply.body)) in self._withdrawn:
            return None
        if not repeats:
            self._mistakes.add(place, *self._unknown(row))
        elif repeats[0].assistant.access != "manual":
            self._mistakes.add(place, "assistant", 'takes imports only with access = "manual"')
        elif row.repeat and row.repeat > len(repeats):
            self._mistakes.add(place, "repeat", f"is above the {len(repeats)} that are planned")
        else:
            settles = _reading(repeats[0], row.wire_format, reply).outcome in SETTLING
            about = place, row.repeat, row.wire_format, row.collected_at
            return _Arrival(*about, reply, scrubbed=reply != given, settles=settles)
        return None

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
        self, placed: Iterator[_Placed], held: dict[str, list[Attempt]], settled: set[str]
    ) -> list[_Placed]:
        new = []
        for slot, arrival in placed:
            if (attempt := arrival.attempt(slot)) in held[slot.id]:
                continue
            if slot.id in settled:
                self._mistakes.add(
                    arrival.place,
                    None,
                    f"repeat {slot.repeat} of {slot.question.id} has another answer from "
                    f"{slot.assistant.id} already, and an answer is never replaced. "
                    'For a further repeat, give its number as "repeat"',
                )
            held[slot.id].append(attempt)
            settled.update([slot.id] * arrival.settles)
            new.append((slot, arrival))
        self._mistakes.raise_any(str(self._path), _NOTHING_STORED)
        return new


def withdrawn_rows(study: QuestionState, *, new_round: bool) -> set[_Fingerprint]:
    """Return what tells each imported row whose slot is withdrawn, or in a round that is over."""
    return {
        (_asking(state.slot), attempt.collected_at, attempt.exchanges[0].response)
        for scope, state in study.ever_planned().values()
        if (new_round or scope is not study.scope) and state.slot.assistant.access == "manual"
        for attempt in _attempts(study.archive, state)
    }


def _asking(slot: Slot) -> _Asking:
    return slot.assistant.id, slot.question.id, slot.language


def _placed(repeats: list[Slot], arrivals: list[_Arrival]) -> Iterator[_Placed]:
    """A row with no repeat takes the next free one. With none left, it retries a failed one."""
    named = {each.repeat for each in arrivals}
    free = (slot for slot in repeats if slot.repeat not in named)
    settled = {each.repeat for each in arrivals if each.settles}
    for arrival in arrivals:
        unsettled = (slot for slot in repeats if slot.repeat not in settled)
        own = repeats[arrival.repeat - 1] if arrival.repeat else next(free, None)
        slot = own or next(unsettled, repeats[-1])
        settled.update([slot.repeat] * arrival.settles)
        yield slot, arrival


def import_drafts(placed: list[_Placed], study: QuestionState) -> Iterator[Draft]:
    yield ImportEntry(rows=len(placed)).draft()
    added: Counter[str] = Counter()
    for slot, each in tracked("Archiving rows", placed, len(placed)):
        added[slot.id] += 1
        attempt = each.attempt(slot, study.slots[slot.id].attempts + added[slot.id])
        reading = _reading(slot, each.provider, each.reply)
        yield from attempt.drafts(reading, [each.reply.body])


def _reading(slot: Slot, provider: str, reply: Reply) -> Reading:
    return read(provider, [reply], search_offered=slot.assistant.search)


def _attempts(archive: Reader, state: SlotState) -> list[Attempt]:
    """Return a slot's archived attempts, unnumbered like arriving ones."""
    entries = (entry for entry in map(archive.entry, state.entries) if entry.kind == Attempt.KIND)
    return [payload_of(archive, e, Attempt).model_copy(update={"attempt": 0}) for e in entries]
