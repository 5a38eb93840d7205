"""One slot with its conditions, its answer and its verdicts."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

from pydantic import Field

from answerprobe.archive import Reader
from answerprobe.errors import InputError
from answerprobe.lifecycle.entries import payload_of
from answerprobe.providers.conditions import Location, Sent
from answerprobe.providers.readings import Source, distinct_url
from answerprobe.questions.claims import Claim, Result
from answerprobe.questions.plan.slots import Outcome
from answerprobe.questions.state.attempts import Attempt, ReadingEntry
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.verdicts import verdicts_at
from answerprobe.records import Record


class Answer(Record):
    """Every planned slot has one, whether or not it was answered."""

    id: str
    assistant: str
    question: str
    question_text: str
    language: str
    repeat: int
    round: int
    outcome: Outcome
    reason: str | None = None
    """Why it is no observation, or why a scorer left it unscored."""
    imported: bool = False
    withheld: bool = False
    """This copy of the archive leaves out its text and sources."""
    collected_at: datetime | None = None
    requested_model: str
    model: str | None = None
    """As the response names it."""
    search: bool
    """Offered."""
    searched: bool | None = None
    """Seen to run. None when that cannot be seen."""
    effort: str | None
    location: Location | None
    temperature: Decimal | None
    max_tokens: int | None
    system: str | None
    memory: bool
    personalization: bool
    sent: Sent | None = None
    text: str | None = None
    queries: tuple[str, ...] = ()
    cited: tuple[str, ...] | None = ()
    """None when the model was not told to cite, and did not."""
    retrieved: tuple[str, ...] | None = None
    """URLs that were fetched and not cited. None when that is not observable."""
    result: Result | None = None
    undecided: tuple[str, ...] = ()
    """The asked facts that no claim decides, and that are not plainly unattempted."""
    disputed: bool = False
    scorers: dict[str, str | None] = Field(default_factory=dict)
    """With several scorers, each one's own result. None where it passed."""
    other_language: str | None = None
    claims: tuple[Claim, ...] = ()
    cited_sources: tuple[Source, ...] = ()
    retrieved_sources: tuple[Source, ...] | None = None


_CONDITIONS = (
    "search", "effort", "location", "temperature", "max_tokens", "system",
    "memory", "personalization",
)  # fmt: skip


def answer_of(archive: Reader, state: SlotState) -> Answer:
    slot, collected = state.slot, state.collected
    fields = {name: getattr(slot.assistant, name) for name in _CONDITIONS}
    if collected:
        reading = payload_of(archive, collected.reading_entry, ReadingEntry).reading
        fields |= {
            "reason": reading.reason,
            "imported": collected.imported,
            "collected_at": collected.at,
            "model": reading.model,
            "searched": reading.searched,
            "sent": collected.sent,
            "text": reading.text or reading.excluded_text,
            "queries": reading.queries,
            "cited": None if reading.citations_hidden else _urls(reading.cited),
            "retrieved": None if reading.retrieved is None else _urls(reading.retrieved),
            "cited_sources": reading.cited,
            "retrieved_sources": reading.retrieved,
        }
    if state.score:
        verdicts = verdicts_at(archive, state.score.entry)
        assessment = verdicts.assessment
        fields |= {
            name: getattr(assessment, name) for name in ("result", "claims", "other_language")
        }
        score = state.score
        fields |= {"undecided": score.undecided, "disputed": score.disputed}
        fields["scorers"] = dict(score.opinions)
        if assessment.refused:
            fields["reason"] = verdicts.why_refused()
    elif state.problem:
        fields["reason"] = f"unscored: {state.problem}"
    return Answer(
        id=slot.id,
        round=slot.round,
        assistant=slot.assistant.id,
        question=slot.question.id,
        question_text=slot.question.text,
        language=slot.language,
        repeat=slot.repeat,
        outcome=state.outcome,
        withheld=state.withheld,
        requested_model=slot.assistant.model,
        **fields,
    )


def _urls(sources: Iterable[Source]) -> tuple[str, ...]:
    first_spellings: dict[str, str] = {}
    for source in sources:
        first_spellings.setdefault(distinct_url(source.url), source.url)
    return tuple(first_spellings.values())


def raw_response(archive: Reader, state: SlotState, number: int | None) -> bytes:
    """Return the bytes of an attempt, by default the one that gave the slot its outcome.

    The bodies of a turn that was paused and continued are joined by a line break.
    """
    if state.withheld:
        raise InputError(f"Answer {state.slot.id} is withheld from this copy of the archive.")
    if number is None and state.collected:
        number = state.collected.attempt
    for entry in map(archive.entry, state.entries):
        if entry.kind == Attempt.KIND:
            attempt = payload_of(archive, entry, Attempt)
            if attempt.attempt == number:
                return b"\n".join(reply.body for reply in attempt.replies(archive))
    raise InputError(f"Slot {state.slot.id} has no finished attempt {number or 'yet'}.")
