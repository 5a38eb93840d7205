"""What an entry's record provides, and the kinds of entry that every method has."""

from collections.abc import Container, Iterable, Mapping
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import PureWindowsPath
from typing import Any, ClassVar, TypeVar

from pydantic import AwareDatetime, ValidationError, field_validator

from answerprobe.archive import WITHHOLDING, Draft, Entry, Reader, sha256
from answerprobe.errors import InputError
from answerprobe.lifecycle.pilots import ListedPilot
from answerprobe.lifecycle.timestamps import time_text
from answerprobe.records import Record

ELSEWHERE = "elsewhere/"
"""What stands for the folder of a file that a study names by its absolute path."""
Labelled = Iterable[tuple[str, str]]
"""Short labels, each with its text."""


class Payload(Record):
    """The content of one kind of entry."""

    KIND: ClassVar[str]
    MAY_BE_BLANK: ClassVar[bool] = False
    """A published copy may withhold it with nothing in its place, so no figure may rest on it."""
    ENDS_STEP: ClassVar[bool] = False
    """In `log`, what follows it belongs to another step."""

    def draft(self, *blobs: bytes) -> Draft:
        return Draft(self.KIND, self.payload(), blobs)

    def stand_in(self) -> dict[str, Any] | None:
        """Return the part that figures count, if a published copy may withhold the rest."""
        return None

    def describe(self) -> Labelled:
        """Give the lines, with nothing private in them, of the step that it begins in `log`."""
        return ()

    def counts(self) -> Mapping[str, int]:
        """Give what it adds to the counts of the current step in `log`."""
        return {}


AnyPayload = TypeVar("AnyPayload", bound=Payload)


class RegisteredFile(Record):
    path: str
    """As the study names it, relative to the study file."""
    blob: str


class Registration(Payload):
    KIND = "registration"

    method: str
    plan: dict[str, Any]
    files: tuple[RegisteredFile, ...]
    rules: dict[str, str]
    """The version of each set of rules that verdicts will rest on."""
    seed: str
    """Fixes the shuffled order of the work."""
    software: str
    libraries: dict[str, str]
    pilots: tuple[ListedPilot, ...] | None = None

    def describe(self) -> Labelled:
        pilot = "a pilot of " if "pilot" in self.plan else ""
        yield "plan", f"{pilot}{self.plan['name']}, by the method {self.method}"
        yield "by", self.software
        yield from ((f"pilot {each.number}", str(each)) for each in self.pilots or ())


class Amendment(Payload):
    KIND = "amendment"

    reason: str
    plan: dict[str, Any]
    """The whole plan as amended, so that no later release has to apply the change again."""
    written: dict[str, Any] | None = None
    """The plan as the author's files had it, if they were not edited to match."""
    rules: dict[str, str]
    seen: int
    """How many results were in."""
    file: RegisteredFile
    """The dated file, named relative to the study's folder of amendments."""
    files: tuple[RegisteredFile, ...]
    """The author's own files."""
    settings: dict[str, Any] | None = None
    """Unregistered settings for what the amendment adds, until the author's files have them."""
    software: str

    def describe(self) -> Labelled:
        yield "reason", self.reason


class Libraries(Payload):
    """The libraries and language files that later results rest on, where those have changed."""

    KIND = "libraries"

    versions: dict[str, str]


class Timestamp(Payload):
    """An authority's token for the entry before it."""

    KIND = "timestamp"
    ENDS_STEP = True

    seal: str
    time: AwareDatetime
    """The token's, repeated so that a report needs no extra."""
    authority: str
    """The host alone, since the rest of an address can hold an account's key."""
    token: str
    """The blob of the whole reply."""

    @field_validator("time")
    @classmethod
    def _in_utc(cls, time: datetime) -> datetime:
        if time.utcoffset():
            raise ValueError("must be in UTC")
        return time.replace(tzinfo=UTC)

    def describe(self) -> Labelled:
        yield "token", f"from {self.authority}, states {time_text(self.time)}; `verify` checks it"
        yield "for the seal", self.seal


class Withholding(Payload):
    KIND = WITHHOLDING

    entries: tuple[int, ...]
    stand_ins: tuple[dict[str, Any], ...]
    reason: str

    def describe(self) -> Labelled:
        yield "entries", f"{len(self.entries):,}"
        yield "reason", self.reason


def table_of_kinds(*own: type[Payload]) -> dict[str, type[Payload]]:
    """Return a method's own kinds of entry and the shared ones, by name."""
    shared: tuple[type[Payload], ...] = (Amendment, Libraries, Timestamp, Withholding)
    return {each.KIND: each for each in shared + own}


def payload_of(archive: Reader, entry: Entry | int, kind: type[AnyPayload]) -> AnyPayload:
    """Return the record of an entry, given as itself or by its number."""
    entry = archive.entry(entry) if isinstance(entry, int) else entry
    try:
        return kind.model_validate(entry.payload)
    except ValidationError as invalid:
        if all(error["type"] == "extra_forbidden" for error in invalid.errors()):
            raise needs_newer_release(archive, "entries") from None
        raise archive.damaged(f"entry {entry.seq} ({entry.kind}) is malformed") from None


def needs_newer_release(archive: Reader, what: str) -> InputError:
    return InputError(f"{archive.path} needs a newer release: this one cannot read its {what}.")


def listed_files(
    files: Mapping[str, bytes], named: Container[str] = ()
) -> tuple[RegisteredFile, ...]:
    """Every bundle has this list, so it has no absolute path but those that a plan `named`."""

    def public(path: str) -> str:
        steps = PureWindowsPath(path.strip())  # it takes both kinds of slash
        return ELSEWHERE + steps.name if steps.anchor and path not in named else path

    return tuple(RegisteredFile(path=public(p), blob=sha256(data)) for p, data in files.items())


@cache
def version(package: str) -> str:
    """Look it up once: that is slow, and what is loaded stays as it was."""
    return metadata.version(package)


def software() -> str:
    return f"answerprobe {version('answerprobe')}"
