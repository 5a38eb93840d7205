"""What the states of both shopping methods have: evidence files, and private entries."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from answerprobe.archive import Entry, Reader
from answerprobe.lifecycle.entries import Payload, Withholding
from answerprobe.lifecycle.state import MisfitEntryError, StudyState
from answerprobe.records import Record
from answerprobe.shopping.evidence import EvidenceFolder
from answerprobe.shopping.plans import Plan


class AmendmentSummary(Record):
    number: int
    at: datetime
    seal: str
    reason: str
    results_seen: int
    changes: tuple[str, ...]


class ShoppingState(StudyState[Plan]):
    def __init__(self, archive: Reader, study_file: Path | None = None) -> None:
        super().__init__(archive, study_file)
        self.evidence = EvidenceFolder(archive.path)

    @property
    def as_of(self) -> datetime:
        """The present, or when a copy was made: it cannot know what came later."""
        return self.copied_at or datetime.now(UTC)

    def amendment_summaries(self) -> tuple[AmendmentSummary, ...]:
        return tuple(
            AmendmentSummary(
                number=each.number,
                at=each.at,
                seal=each.seal,
                reason=each.amendment.reason,
                results_seen=each.amendment.seen,
                changes=each.changes,
            )
            for each in self.amendments
        )

    def of_copy(self, copy: Reader) -> Self:
        state = super().of_copy(copy)
        state.evidence = self.evidence
        return state

    def withholds(self, entry: Entry) -> bool:
        """Whether a bundle leaves the entry's payload out."""
        return False

    def take(self, entry: Entry, payload: Payload) -> None:
        if self.copied_at and not (self.is_scratch or isinstance(payload, Withholding)):
            raise MisfitEntryError("was added to a published copy")
