"""Archive answers that were collected elsewhere: all rows of a file, or none."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from answerprobe.archive import Draft, Writer, sha256
from answerprobe.collect.keys import Scrubber
from answerprobe.collect.rows import Row, read_rows
from answerprobe.ledger import Ledger, SlotState, attempt_drafts, payload_of
from answerprobe.plan import Setup, slots_of
from answerprobe.plan.mistakes import Mistakes
from answerprobe.providers import read
from answerprobe.records.attempts import Attempt, Exchange, Reply
from answerprobe.records.readings import Reading
from answerprobe.records.slots import SETTLING, Slot
from answerprobe.ticker import ticking

_NOTHING_STORED = ", so nothing from it was stored"


@dataclass(frozen=True, slots=True)
class _Arrival:
    place: str
    slot: Slot
    attempt: Attempt
    reply: Reply
    settles: bool


class Import:
    """A file whose rows fit the plan. Making one writes nothing."""

    def __init__(self, setup: Setup, path: Path) -> None:
        self._path = path
        self._mistakes = Mistakes()
        self._plan = setup.plan
        self._scrub = Scrubber(setup.settings.connections)
        self._slots: dict[tuple[str, str, str], list[Slot]] = defaultdict(list)
        for slot in slots_of(setup.plan):
            self._slots[slot.assistant.id, slot.question.id, slot.language].append(slot)
        self._settled_rows: Counter[str] = Counter()
        found = read_rows(path, self._mistakes)
        rows = (self._arrival(place, row) for place, row in ticking("Reading rows", found))
        self._arrivals = list(filter(None, rows))
        self.rows = len(self._arrivals)
        self._arrivals = self._new(self._arrivals, defaultdict(list), set())

    def store(self, archive: Writer, ledger: Ledger) -> int:
        """Append the rows that the archive does not hold yet, and return how many those are."""
        states = [ledger.slots[slot] for slot in {each.slot.id for each in self._arrivals}]
        held = {state.slot.id: _attempts(archive, state) for state in states}
        new = self._new(self._arrivals, held, {state.slot.id for state in states if state.settled})
        if new:
            archive.append(self._drafts(new, ledger))
            ledger.catch_up(archive)
        return len(new)

    def _arrival(self, place: str, row: Row) -> _Arrival | None:
        repeats = self._slots.get((row.assistant, row.question, row.language))
        if not repeats:
            self._mistakes.add(place, *self._unknown(row))
            return None
        if repeats[0].assistant.access != "manual":
            self._mistakes.add(place, "assistant", 'takes imports only with access = "manual"')
            return None
        if row.repeat and row.repeat > len(repeats):
            self._mistakes.add(place, "repeat", f"is above the {len(repeats)} that are planned")
            return None
        given = row.reply()
        reply = replace(given, body=self._scrub(given.body, error=given.status != 200))
        # With no repeat given, rows fill the repeats in the order of the file.
        filled = self._settled_rows[repeats[0].id]
        slot = repeats[row.repeat - 1 if row.repeat else min(filled, len(repeats) - 1)]
        exchange = Exchange(
            status=reply.status, response=sha256(reply.body), scrubbed=reply != given
        )
        attempt = Attempt(
            slot=slot.id,
            attempt=0,
            origin="import",
            provider=row.wire_format,
            collected_at=row.collected_at,
            exchanges=(exchange,),
        )
        settles = _reading(slot, attempt, reply).outcome in SETTLING
        self._settled_rows[repeats[0].id] += settles
        return _Arrival(place, slot, attempt, reply, settles)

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
        self, arrivals: list[_Arrival], held: dict[str, list[Attempt]], settled: set[str]
    ) -> list[_Arrival]:
        new = []
        for arrival in arrivals:
            slot = arrival.slot
            if arrival.attempt in held[slot.id]:
                continue
            if slot.id in settled:
                self._mistakes.add(
                    arrival.place,
                    None,
                    f"repeat {slot.repeat} of {slot.question.id} has another answer from "
                    f"{slot.assistant.id} already, and an answer is never replaced. "
                    'For a further repeat, give its number as "repeat"',
                )
            held[slot.id].append(arrival.attempt)
            settled.update([slot.id] * arrival.settles)
            new.append(arrival)
        self._mistakes.raise_any(str(self._path), _NOTHING_STORED)
        return new

    def _drafts(self, arrivals: list[_Arrival], ledger: Ledger) -> Iterator[Draft]:
        yield Draft("import", {"rows": len(arrivals)})
        added: Counter[str] = Counter()
        for each in ticking("Archiving rows", arrivals, len(arrivals)):
            added[each.slot.id] += 1
            number = ledger.slots[each.slot.id].attempts + added[each.slot.id]
            attempt = each.attempt.model_copy(update={"attempt": number})
            reading = _reading(each.slot, attempt, each.reply)
            yield from attempt_drafts(attempt, reading, [each.reply.body])


def _reading(slot: Slot, attempt: Attempt, reply: Reply) -> Reading:
    return read(attempt.provider, [reply], search_offered=slot.assistant.search)


def _attempts(archive: Writer, state: SlotState) -> list[Attempt]:
    """Return a slot's archived attempts, unnumbered like arriving ones."""
    entries = (entry for entry in map(archive.entry, state.entries) if entry.kind == "attempt")
    return [payload_of(archive, e, Attempt).model_copy(update={"attempt": 0}) for e in entries]
