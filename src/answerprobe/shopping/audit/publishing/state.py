"""The entries that publishing adds to an audit, and the state that they fold into."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal

from pydantic import AwareDatetime

from answerprobe.archive import Entry
from answerprobe.lifecycle.entries import Labelled, Payload
from answerprobe.lifecycle.state import time_of
from answerprobe.shopping.audit.entries import Private
from answerprobe.shopping.audit.plan import Level
from answerprobe.shopping.audit.redaction import Box, Medium
from answerprobe.shopping.evidence import Stored


class PrivateStrings(Private):
    """The tester's list, kept here so that it guards an archive whose study file is elsewhere."""

    KIND = "private_strings"
    strings: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()


class Struck(Private):
    """What reports, tables and packets take out of the plan. Only `strings` is still written."""

    KIND = "struck"
    strings: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    amounts: tuple[Decimal, ...] = ()


class Redaction(Private):
    KIND = "redaction"
    evidence: str
    file: Stored
    preview: Stored | None = None
    medium: Medium
    boxes: tuple[Box, ...]
    found: int
    words: str
    """The blob with the text that is left, to search for what becomes private later."""


class Replacing(Payload):
    replaces: tuple[int, ...] = ()
    """Earlier entries of its kind. A bundle withholds them, for what they may give away."""


class Approval(Replacing):
    KIND = "approval"
    MAY_BE_BLANK = True
    evidence: str
    file: Stored
    preview: Stored | None = None

    def describe(self) -> Labelled:
        yield "what", f"the copy of {self.evidence}, {self.file.hash}"


class Withdrawal(Replacing):
    KIND = "approval_withdrawn"
    evidence: str

    def describe(self) -> Labelled:
        yield "what", f"the copy of {self.evidence} is no longer approved"


class Sent(Payload):
    KIND = "packet_sent"
    company: str
    day: date
    by: AwareDatetime
    """The last moment at which it can have been sent on that day."""
    levels: tuple[tuple[str, Level | None], ...]
    """Of each of the company's recorded runs, by its slot."""

    def describe(self) -> Labelled:
        yield "what", f"to {self.company}, on {self.day}"


class Reply(Replacing):
    KIND = "reply"
    MAY_BE_BLANK = True
    company: str
    text: str
    removed: int = 0
    """In how many places private matter was taken out."""

    def describe(self) -> Labelled:
        yield "what", f"from {self.company}, {len(self.text):,} characters"


class PublishingState:
    def __init__(self) -> None:
        self.approved: dict[str, Approval] = {}
        self.sendings: list[tuple[datetime, Sent]] = []
        self.replies: dict[int, tuple[datetime, Reply]] = {}
        self.replaced: set[int] = set()
        self.approval_entries: dict[str, tuple[int, ...]] = defaultdict(tuple)
        # A published copy has none of the rest.
        self.listed, self.struck = PrivateStrings(), Struck()
        self.copies: dict[str, Redaction] = {}

    def take(self, entry: Entry, told: Payload) -> None:
        for seq in told.replaces if isinstance(told, Replacing) else ():
            self.replaced.add(seq)
            self.replies.pop(seq, None)
        match told:
            case PrivateStrings():
                self.listed = told
            case Struck():
                self.struck = told
            case Redaction():
                self.copies[told.evidence] = told
            case Approval():
                self.approved[told.evidence] = told
                self.approval_entries[told.evidence] += (entry.seq,)
            case Withdrawal():
                self.approved.pop(told.evidence, None)
            case Sent():
                self.sendings.append((time_of(entry), told))
            case Reply():
                self.replies[entry.seq] = (time_of(entry), told)

    def files(self, private: bool) -> Iterator[Stored]:
        copies: list[Approval | Redaction] = [*self.approved.values()]
        copies += self.copies.values() if private else ()
        for copy in copies:
            yield from filter(None, (copy.file, copy.preview))
