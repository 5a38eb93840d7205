"""Fold an archive's entries, in order, into the state of a study."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import ValidationError

from answerprobe.archive import Draft, Entry, Reader, Writer
from answerprobe.errors import InputError
from answerprobe.lifecycle.entries import (
    Amendment,
    Labelled,
    Libraries,
    Payload,
    RegisteredFile,
    Registration,
    Timestamp,
    Withholding,
    needs_newer_release,
    payload_of,
)
from answerprobe.lifecycle.plans import AnyPlan, differences
from answerprobe.lifecycle.setup import METHODS, require_method
from answerprobe.terminal import counted

Replay = Iterator[tuple[Entry, Payload]]
"""Each entry with its record, while the state still stands just before it."""


class NotRegisteredError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"Nothing is registered in {path} yet. Register or run the study first.")


class MisfitEntryError(Exception):
    """An entry contradicts those before it. The message goes on from "entry 7 (run) "."""


@dataclass(frozen=True, kw_only=True)
class Amended:
    number: int
    at: datetime
    seal: str
    amendment: Amendment
    changes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Stamped:
    """A timestamp, with how the study stood when it came."""

    entry: int
    archived_at: datetime
    seal: str
    time: datetime
    authority: str
    token: str
    last_entry: int
    """The newest that it covers, other timestamps aside."""
    results_seen: int
    amendments: int


class StudyState(ABC, Generic[AnyPlan]):
    """An open archive. It starts at the registration, and `catch_up` takes in the rest."""

    METHOD: ClassVar[str]
    KINDS: ClassVar[Mapping[str, type[Payload]]]
    RESULT: ClassVar[str] = "result"
    """The method's word for what `results_seen` counts."""
    plan_type: type[AnyPlan]

    def __init__(self, archive: Reader, study_file: Path | None = None) -> None:
        first, self.registration = registration_in(archive)
        require_method(archive.path, self.registration.method, self.METHOD)
        self.archive, self.study_file = archive, study_file
        self.head = first
        """The newest entry."""
        self.last = first
        """The newest entry but for timestamps, which change nothing in a study."""
        self.timestamps: list[Stamped] = []
        self.registered_at, self.registration_seal = time_of(first), first.hash
        self.plans = [self.plan_of(self.registration.plan)]
        """The registered plan, and then each amended one."""
        self.rules, self.libraries = self.registration.rules, self.registration.libraries
        self.amendments: list[Amended] = []
        self.copied_at: datetime | None = None
        """When this was made as a copy that withholds something, if it is one."""
        self.blank: list[Entry] = []
        """The entries that this copy withholds with nothing in their place."""
        self.is_scratch = False
        """`archive` is a throwaway copy, on which `verify` tries today's rules."""

    @abstractmethod
    def take(self, entry: Entry, payload: Payload) -> None:
        """Fold in an entry, or raise MisfitEntryError. An amendment is in `plans` already."""

    @abstractmethod
    def results_seen(self) -> int:
        """Return how many results are in, which each amendment records."""

    @abstractmethod
    def effect_of(self, plan: AnyPlan, rules: dict[str, str]) -> Labelled:
        """Say what amending to `plan` and `rules` would do to the results."""

    def results_before(self, at: datetime) -> int:
        """Return how many results are dated before `at`, where they are made elsewhere."""
        return 0

    @property
    def plan(self) -> AnyPlan:
        """The plan in force."""
        return self.plans[-1]

    @property
    def seal(self) -> str:
        return self.head.hash

    @property
    def writer(self) -> Writer:
        assert isinstance(self.archive, Writer)
        return self.archive

    def select(self, round: int | None) -> None:
        """Choose the round that reports and reviews are of, or with None the latest."""
        if round is not None:
            raise InputError("--round is for question studies.")

    def of_copy(self, copy: Reader) -> Self:
        """Return the state of a copy of this archive."""
        return type(self)(copy).catch_up()

    def authors_files(self) -> list[RegisteredFile]:
        amended = (file for each in self.amendments for file in each.amendment.files)
        return [*self.registration.files, *amended]

    def page_blobs(self) -> set[str]:
        """Return those that hold the words of fetched pages, which a bundle may leave out."""
        return set()

    def plan_of(self, payload: dict[str, Any]) -> AnyPlan:
        try:
            return self.plan_type.model_validate(payload)
        except ValidationError:
            raise needs_newer_release(self.archive, "plan") from None

    def changes_to(self, plan: AnyPlan, rules: dict[str, str]) -> tuple[str, ...]:
        part = "the rule versions"
        before, after = {**self.plan.outline(), part: self.rules}, {**plan.outline(), part: rules}
        return tuple(differences(before, after))

    def append(self, drafts: Iterable[Draft]) -> None:
        """Archive all of `drafts` or none, and take them in."""
        self.writer.append(drafts)
        self.catch_up()

    def catch_up(self) -> Self:
        for _ in self.replay():
            pass
        return self

    def replay(self, label: str = "Reading entries") -> Replay:
        """Take in the entries that are new. `label` names the work in a display of progress."""
        return self._replay(self.archive.entries(self.head, label))

    def _replay(self, entries: Iterable[Entry]) -> Replay:
        for entry in entries:
            try:
                if payload := self._read(entry):
                    yield entry, payload
                    self._take(entry, payload)
                else:
                    self.blank.append(entry)
            except MisfitEntryError as misfit:
                raise self.archive.damaged(f"entry {entry.seq} ({entry.kind}) {misfit}") from None
            self.head = entry
            if entry.kind != Timestamp.KIND:
                self.last = entry

    def _read(self, entry: Entry) -> Payload | None:
        if entry.payload is None:
            raise self.archive.damaged(f"the payload of entry {entry.seq} was removed")
        if (kind := self.KINDS.get(entry.kind)) is None:
            raise needs_newer_release(self.archive, "entries")
        if not entry.withheld:
            return payload_of(self.archive, entry, kind)
        if kind.MAY_BE_BLANK and not entry.payload:
            return None
        # No seal covers a stand-in, so it may say no more than its kind allows.
        try:
            if (payload := kind.model_validate(entry.payload)).stand_in() == entry.payload:
                return payload
        except ValidationError:
            pass
        raise MisfitEntryError("cannot be withheld like that")

    def _take(self, entry: Entry, payload: Payload) -> None:
        match payload:
            case Amendment():
                self._amend(entry, payload)
            case Libraries():
                self.libraries = payload.versions
            case Timestamp():
                self._stamp(entry, payload)
            case Withholding():
                self.copied_at = self.copied_at or time_of(entry)
        self.take(entry, payload)

    def _stamp(self, entry: Entry, timestamp: Timestamp) -> None:
        if timestamp.seal != self.seal:
            raise MisfitEntryError("is not for the seal before it")
        self.timestamps.append(
            Stamped(
                **dict(timestamp),
                entry=entry.seq,
                archived_at=time_of(entry),
                last_entry=self.last.seq,
                results_seen=self.results_seen(),
                amendments=len(self.amendments),
            )
        )

    def _require_seen(self, seen: int) -> None:
        if seen != self.results_seen():
            raise MisfitEntryError(f"miscounts the {self.RESULT}s that had been seen")

    def _amend(self, entry: Entry, amendment: Amendment) -> None:
        self._require_seen(amendment.seen)
        plan = self.plan_of(amendment.plan)
        self.amendments.append(
            Amended(
                number=len(self.plans),
                at=time_of(entry),
                seal=entry.hash,
                amendment=amendment,
                changes=self.changes_to(plan, amendment.rules),
            )
        )
        self.plans.append(plan)
        self.rules = amendment.rules


State = TypeVar("State", bound=StudyState[Any])


def registered_archive(path: Path) -> Reader:
    # A command that was killed at its very start leaves an empty file, or empty tables.
    if not path.is_file() or not path.stat().st_size:
        raise NotRegisteredError(path)
    return Reader(path)


def registration_in(archive: Reader) -> tuple[Entry, Registration]:
    if archive.is_empty():
        raise NotRegisteredError(archive.path)
    first = archive.entry(1)
    if first.withheld or first.kind != Registration.KIND:
        raise archive.damaged("entry 1 is not a whole registration")
    registration = payload_of(archive, first, Registration)
    if registration.method not in METHODS:
        raise needs_newer_release(archive, "kind of study")
    return first, registration


def time_of(entry: Entry) -> datetime:
    at = datetime.fromisoformat(entry.time)
    return at if at.tzinfo else at.replace(tzinfo=UTC)


def timing_text(seen: int, noun: str) -> str:
    if not seen:
        return f"before any {noun}"
    return f"after {counted(seen, noun)} {'was' if seen == 1 else 'were'} in"


def archived_text(seen: int, noun: str) -> str:
    """As `timing_text`, but it leaves open whether results existed outside the archive."""
    return timing_text(seen, noun) if seen else f"before any {noun} was archived"
