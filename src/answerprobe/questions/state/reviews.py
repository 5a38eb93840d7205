"""Second opinions on answers."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from answerprobe.lifecycle.entries import Labelled
from answerprobe.questions.claims import Result
from answerprobe.questions.state.attempts import AboutSlot
from answerprobe.records import Record, Text

Opinion = Result | Literal["refused"]
"""What a whole answer comes to, in a reviewer's view or in ours."""
OPINIONS: tuple[Opinion, ...] = (*get_args(Result), "refused")


class Reviewer(Record):
    name: Text
    by: Literal["person", "model"]

    def __str__(self) -> str:
        return f"{self.name} (a {self.by})"


class Sample(Record):
    """All that is needed to draw a sample again."""

    size: int
    seed: str
    entry: int
    """It was drawn from the answers that had verdicts up to this entry."""


class Review(AboutSlot):
    """One reviewer's blind opinion of one answer. It changes no figure."""

    KIND = "review"

    basis: str
    sample: Sample
    reviewer: Reviewer
    opinion: Opinion
    note: str | None = None

    def describe(self) -> Labelled:
        yield "by", str(self.reviewer)

    def counts(self) -> Mapping[str, int]:
        return {"reviewed": 1}

    def stand_in(self) -> dict[str, Any]:
        return self._kept("sample", "reviewer", "opinion")
