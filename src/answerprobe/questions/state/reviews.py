"""Second opinions on answers, and the decisions that change a verdict."""

from typing import Literal, get_args

from answerprobe.questions.claims import Result
from answerprobe.records import Record, Text
from answerprobe.values.kinds.base import Verdict

Opinion = Result | Literal["refused"]
"""What a whole answer comes to, in a reviewer's view or in ours."""
OPINIONS: tuple[Opinion, ...] = (*get_args(Result), "refused")


class Reviewer(Record):
    name: Text
    by: Literal["person", "model"]


class Sample(Record):
    """All that is needed to draw a sample again."""

    size: int
    seed: str
    entry: int
    """It was drawn from the answers that had verdicts up to this entry."""


class Review(Record):
    """One reviewer's blind opinion of one answer. It changes no figure."""

    slot: str
    basis: str
    sample: Sample
    reviewer: Reviewer
    opinion: Opinion
    note: str | None = None


class Adjudication(Record):
    """A decision on a claim, given by its number or its quote, or else on the whole answer."""

    adjudicator: Reviewer
    reason: Text
    verdict: Verdict | Literal["no_claim", "refused", "not_attempted"]
    claim: int | None = None
    quote: Text | None = None
    fact: str | None = None
