"""Claims, and what the claims of one answer come to."""

from typing import Any, Literal

from answerprobe.records import Record
from answerprobe.values.facts import Kind, Verdict

Result = Literal["correct", "incorrect", "unverifiable", "invented", "not_attempted"]


class Claim(Record):
    """One checkable statement. `quote` is `text[start:end]`, counted in code points."""

    quote: str
    start: int
    end: int
    fact: str | None = None
    """The id of the fact it was checked against; None when no fact covers it."""
    kind: Kind
    value: str
    verdict: Verdict
    reason: str
    by: str = "rule"
    """`rule`, `judge`, `python` or `adjudication`."""

    def overlaps(self, other: "Claim") -> bool:
        return self.start < other.end and other.start < self.end

    @classmethod
    def quoting(cls, text: str, offsets: tuple[int, int], **fields: Any) -> "Claim":
        start, end = offsets
        return cls(quote=text[start:end], start=start, end=end, **fields)


class Assessment(Record):
    """The verdicts on one answer."""

    refused: bool = False
    """The text declines to answer. Such an answer has no claims and is in no rate."""
    result: Result | None = None
    """None for a refusal, and when no fact was asked for."""
    claims: tuple[Claim, ...] = ()
    asked: tuple[str, ...] = ()
    """Ids of the asked facts that held on the answer's date."""
    stated_rightly: tuple[str, ...] = ()
    """Those of `asked` with a right value and no wrong one, or rightly called unpublished."""
    unattempted: tuple[str, ...] = ()
    """Those of `asked` that the answer plainly leaves open: it says that it does not know, asks
    back, or gives less than was asked for. Any other without a deciding claim is undecided."""
    unpublished: tuple[str, ...] = ()
    """Ids of the unpublished facts that the answer was checked against, asked for or not."""
    asked_only: bool = False
    """Nothing but `asked` was looked at, as when a scorer gives bare results."""
    other_language: str | None = None
    """The language that the answer seems to be in, when that is not the question's."""

    @property
    def opinion(self) -> Result | Literal["refused"] | None:
        return "refused" if self.refused else self.result

    @property
    def undecided(self) -> tuple[str, ...]:
        """The asked facts that no claim decides, and that are not plainly unattempted."""
        decided = {claim.fact for claim in self.claims if claim.verdict != "unverifiable"}
        return tuple(f for f in self.asked if f not in decided and f not in self.unattempted)
