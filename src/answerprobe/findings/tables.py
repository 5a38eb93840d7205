"""Tidy tables, as rows of JSON data."""

from collections.abc import Callable, Iterator
from typing import Any

from answerprobe.archive import Reader
from answerprobe.findings.answers import answer_of
from answerprobe.ledger import Ledger, ReadingEntry, SlotState, payload_of
from answerprobe.records.attempts import Attempt, Intent
from answerprobe.records.readings import Source
from answerprobe.records.slots import Slot

Row = dict[str, Any]

_OWN_TABLES = {"claims", "cited_sources", "retrieved_sources"}


def answer_rows(archive: Reader, ledger: Ledger, state: SlotState) -> Iterator[Row]:
    yield answer_of(archive, state).model_dump(mode="json", exclude=_OWN_TABLES)


def claim_rows(archive: Reader, ledger: Ledger, state: SlotState) -> Iterator[Row]:
    answer = answer_of(archive, state)
    for claim in answer.claims:
        fact = ledger.plan.fact_by_id.get(claim.fact or "")
        against = {"subject": fact and fact.subject, "reference": fact and fact.value}
        yield _slot(state.slot, answer.imported) | claim.model_dump(mode="json") | against


def source_rows(archive: Reader, ledger: Ledger, state: SlotState) -> Iterator[Row]:
    """Only observations have rows. Hidden fetches get one that says so, and no URL."""
    if state.outcome != "observed":
        return
    answer = answer_of(archive, state)
    slot, text = _slot(state.slot, answer.imported), answer.text or ""
    for role, sources in (("cited", answer.cited_sources), ("retrieved", answer.retrieved_sources)):
        for source in sources or ():
            statement = None if source.start is None else text[source.start : source.end]
            yield slot | {"role": role} | source.model_dump() | {"statement": statement}
    if answer.retrieved_sources is None:
        yield slot | {"role": "not_observable"} | dict.fromkeys([*Source.model_fields, "statement"])


def attempt_rows(archive: Reader, ledger: Ledger, state: SlotState) -> Iterator[Row]:
    """An attempt that was begun and never finished has the outcome "interrupted"."""
    rows: dict[int, Row] = {}
    for entry in map(archive.entry, state.entries):
        if entry.kind == "intent":
            intent = payload_of(archive, entry, Intent)
            begun = intent.model_dump(mode="json", include={"reserved"})
            rows[intent.attempt] = _begun(state.slot, intent.attempt) | begun
            rows[intent.attempt]["started_at"] = entry.time
        elif entry.kind == "attempt":
            attempt = payload_of(archive, entry, Attempt)
            row = rows.setdefault(attempt.attempt, _begun(state.slot, attempt.attempt))
            row |= attempt.model_dump(mode="json", include=set(row) - {"attempt"})
            row |= {"imported": attempt.origin == "import", "status": attempt.exchanges[-1].status}
        elif entry.kind == "reading":
            read = payload_of(archive, entry, ReadingEntry)
            fields = {"outcome", "reason", "model", "usage"}
            rows[read.attempt] |= read.reading.model_dump(mode="json", include=fields)
    yield from rows.values()


TABLES: dict[str, Callable[[Reader, Ledger, SlotState], Iterator[Row]]] = {
    "answers": answer_rows,
    "claims": claim_rows,
    "sources": source_rows,
    "attempts": attempt_rows,
}


def _slot(slot: Slot, imported: bool) -> Row:
    return {
        "id": slot.id,
        "assistant": slot.assistant.id,
        "question": slot.question.id,
        "language": slot.language,
        "repeat": slot.repeat,
        "imported": imported,
    }


def _begun(slot: Slot, number: int) -> Row:
    unknown = (
        "reason", "started_at", "collected_at", "seconds", "provider", "status", "model",
        "usage", "reserved", "cost", "sent",
    )  # fmt: skip
    begun = {"attempt": number, "outcome": "interrupted"}
    return _slot(slot, imported=False) | begun | dict.fromkeys(unknown) | {"exchanges": []}
