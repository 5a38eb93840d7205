"""Score answers by the rules in claims/."""

from collections.abc import Callable, Iterable, Sequence

from answerprobe import claims
from answerprobe.archive import Draft, Reader, Writer
from answerprobe.ledger import Ledger, ReadingEntry, SlotState, VerdictsEntry, payload_of
from answerprobe.records.claims import Assessment

_PER_COMMIT = 500


def assess(archive: Reader, ledger: Ledger, state: SlotState) -> Assessment:
    """Return the rules' verdicts on the observation that settled a slot."""
    assert state.collected is not None
    text = payload_of(archive, state.collected.reading_entry, ReadingEntry).reading.text
    assert text is not None
    question = state.slot.question
    return claims.check_answer(
        text,
        ledger.plan.facts_about(question),
        language=state.slot.language,
        question=question.text,
        asks=question.facts,
        on=state.collected.at.date(),
    )


def score_pending(
    archive: Writer, ledger: Ledger, track: Callable[[Sequence[SlotState]], Iterable[SlotState]]
) -> int:
    """Archive verdicts for every observation that has none, and return how many that was."""
    pending = [state for state in ledger.slots.values() if state.unscored]
    drafts = []
    for state in track(pending):
        assert state.collected is not None
        verdicts = VerdictsEntry(
            slot=state.slot.id,
            attempt=state.collected.attempt,
            version=claims.VERSION,
            basis=ledger.basis(state.slot),
            assessment=assess(archive, ledger, state),
        )
        drafts.append(Draft("verdicts", verdicts.payload()))
        if len(drafts) == _PER_COMMIT:
            archive.append(drafts)
            drafts = []
    archive.append(drafts)
    ledger.catch_up(archive)
    return len(pending)
