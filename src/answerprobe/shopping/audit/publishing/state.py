"""The entries that publishing adds to an audit's books, and the state that they fold into."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from pydantic import AwareDatetime

from answerprobe.archive import Entry
from answerprobe.shopping.audit.entries import Payload
from answerprobe.shopping.audit.plan import Level
from answerprobe.shopping.evidence import Stored
from answerprobe.shopping.redaction import Box, Medium
from answerprobe.shopping.state import Books, time_of


class PrivateStrings(Payload):
    """The tester's list, kept here so that it guards an archive whose study file is elsewhere."""

    KIND = "private_strings"
    strings: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()


class Struck(Payload):
    """What reports, tables and packets take out of the records that they quote."""

    KIND = "struck"
    strings: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    amounts: tuple[Decimal, ...] = ()


class Redaction(Payload):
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
    evidence: str
    file: Stored
    preview: Stored | None = None


class Withdrawal(Replacing):
    KIND = "approval_withdrawn"
    evidence: str


class Sent(Payload):
    KIND = "packet_sent"
    company: str
    day: date
    by: AwareDatetime
    """The last moment at which it can have been sent on that day."""
    levels: tuple[tuple[str, Level | None], ...]
    """Of each of the company's recorded runs, by its slot."""


class Reply(Replacing):
    KIND = "reply"
    company: str
    text: str
    removed: int = 0
    """In how many places private matter was taken out."""


_PRIVATE = (PrivateStrings, Struck, Redaction)
_MODELS = {model.KIND: model for model in (*_PRIVATE, Approval, Withdrawal, Sent, Reply)}
PRIVATE = frozenset(model.KIND for model in _PRIVATE)
REPLACEABLE = frozenset((Approval.KIND, Reply.KIND))


class PublishingState:
    def __init__(self) -> None:
        self.approved: dict[str, Approval] = {}
        self.sendings: list[tuple[datetime, Sent]] = []
        self.replies: dict[int, tuple[datetime, Reply]] = {}
        self.replaced: set[int] = set()
        self.withheld: set[int] = set()
        self.approval_entries: dict[str, tuple[int, ...]] = defaultdict(tuple)
        # A published copy has none of the rest.
        self.listed, self.struck = PrivateStrings(), Struck()
        self.copies: dict[str, Redaction] = {}

    def take(self, books: Books[Any], entry: Entry) -> None:
        if entry.withheld and entry.kind in REPLACEABLE:
            self.withheld.add(entry.seq)
        told = read(books, entry)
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


def read(books: Books[Any], entry: Entry) -> Payload | None:
    model = None if entry.withheld else _MODELS.get(entry.kind)
    return books.payload(entry, model) if model else None
