"""Fold a shopping study's entries, in order, into its state."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import ValidationError

from answerprobe.archive import WITHHOLDING, Draft, Entry, Reader, Writer, payload_of
from answerprobe.lifecycle.amend import Amendment
from answerprobe.lifecycle.compare import differences
from answerprobe.lifecycle.freeze import RegisteredFile
from answerprobe.lifecycle.opening import NotRegisteredError, registration_in
from answerprobe.records import Record
from answerprobe.shopping.evidence import EvidenceFolder
from answerprobe.shopping.plans import Plan

Payload = TypeVar("Payload", bound=Record)


class Amended(Record):
    """An amendment as findings tell it."""

    number: int
    at: datetime
    seal: str
    reason: str
    results_seen: int
    changes: tuple[str, ...]


class Books(ABC, Generic[Plan]):
    """An open archive. It starts at the registration, and `catch_up` takes in the rest."""

    METHOD: ClassVar[str]
    PRIVATE: ClassVar[frozenset[str]] = frozenset()
    """The kinds of entry that a bundle withholds. No figure may rest on one."""
    REPLACEABLE: ClassVar[frozenset[str]] = frozenset()
    """The kinds that it may withhold too, once a later entry has replaced one."""
    model: type[Plan]

    def __init__(self, archive: Reader, study_file: Path | None = None) -> None:
        first = next(archive.entries(), None)
        if first is None:
            raise NotRegisteredError(archive.path)
        self.archive, self.study_file, self.last = archive, study_file, first
        self.evidence = EvidenceFolder(archive.path)
        self.registration = registration_in(archive, first, self.METHOD)
        self.registered_at, self.registration_seal = time_of(first), first.hash
        self.plans = [self.plan_of(self.registration.plan)]
        """The registered plan, and then each amended one."""
        self.rules = self.registration.rules
        self.amendments: list[Amended] = []
        self.amendment_entries: list[Amendment] = []
        self.copied_at: datetime | None = None
        """When this was made as a copy for publishing, if it is one."""

    @abstractmethod
    def take(self, entry: Entry) -> None:
        """Fold in one of the method's own entries, or an amendment that is already in `plans`.

        A withheld entry comes too, with an empty payload.
        """

    @abstractmethod
    def results_seen(self) -> int:
        """Return how many runs have a result, which each amendment records."""

    @property
    def plan(self) -> Plan:
        """The plan in force."""
        return self.plans[-1]

    @property
    def seal(self) -> str:
        return self.last.hash

    @property
    def as_of(self) -> datetime:
        """The present, or when a copy was made: it cannot know what came later."""
        return self.copied_at or datetime.now(UTC)

    @property
    def amendment_files(self) -> list[RegisteredFile]:
        return [each.file for each in self.amendment_entries]

    def withholds(self, entry: Entry) -> bool:
        """Whether a bundle leaves the entry's payload out."""
        return entry.kind in self.PRIVATE

    def payload(self, entry: Entry | int, model: type[Payload]) -> Payload:
        return payload_of(self.archive, entry, model)

    def plan_of(self, payload: dict[str, Any]) -> Plan:
        try:
            return self.model.model_validate(payload)
        except ValidationError:
            raise self.archive.damaged("its plan is malformed") from None

    def append(self, drafts: Iterable[Draft]) -> None:
        """Archive all of `drafts` or none, and take them in."""
        assert isinstance(self.archive, Writer)
        self.archive.append(drafts)
        self.catch_up()

    def catch_up(self) -> Self:
        for _ in self.replay():
            pass
        return self

    def replay(self) -> Iterator[Entry]:
        """Yield each entry that is new, just before it is taken in."""
        for entry in self.archive.entries(after=self.last):
            # No seal covers a stand-in, so none may say anything.
            kinds = self.PRIVATE | self.REPLACEABLE
            if entry.withheld and (entry.kind not in kinds or entry.payload != {}):
                raise self.archive.damaged(f"entry {entry.seq} ({entry.kind}) cannot be withheld")
            if self.copied_at and entry.kind != WITHHOLDING:
                raise self.archive.damaged(f"entry {entry.seq} was added to a published copy")
            yield entry
            try:
                self._take(entry)
            except (LookupError, ValueError) as error:
                raise self.archive.damaged(f"entry {entry.seq} does not fit the plan") from error
            self.last = entry

    def _take(self, entry: Entry) -> None:
        if entry.kind == WITHHOLDING:
            self.copied_at = self.copied_at or time_of(entry)
            return
        if entry.kind == "amendment":
            self._amend(entry, self.payload(entry, Amendment))
        self.take(entry)

    def _amend(self, entry: Entry, amendment: Amendment) -> None:
        plan = self.plan_of(amendment.plan)
        self.amendments.append(
            Amended(
                number=len(self.plans),
                at=time_of(entry),
                seal=entry.hash,
                reason=amendment.reason,
                results_seen=self.results_seen(),
                changes=self.changes_to(plan, amendment.rules),
            )
        )
        self.amendment_entries.append(amendment)
        self.plans.append(plan)
        self.rules = amendment.rules

    def changes_to(self, plan: Plan, rules: dict[str, str]) -> tuple[str, ...]:
        versions = "rule versions"
        before, after = {**self.plan.outline(), versions: self.rules}, dict(plan.outline())
        return tuple(differences(before, after | {versions: rules}))


def time_of(entry: Entry) -> datetime:
    return datetime.fromisoformat(entry.time)
