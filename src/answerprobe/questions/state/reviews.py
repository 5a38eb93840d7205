"""What reviewers add: draws, labels and the choices of rubrics."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from answerprobe.lifecycle.entries import Labelled, Payload
from answerprobe.questions.claims import Result
from answerprobe.questions.state.attempts import AboutSlot
from answerprobe.records import Record, Text
from answerprobe.terminal import counted

Opinion = Result | Literal["refused"]
"""What an answer or one of its asked facts comes to, in a reviewer's view or in ours."""
OPINIONS: tuple[Opinion, ...] = (*get_args(Result), "refused")
Wrong = Literal["incorrect", "invented"]
WRONG: tuple[Wrong, ...] = get_args(Wrong)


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
    even: Literal[True] | None = None
    """Spread evenly over the assistants. Release 0.1.0 drew by our verdicts instead."""


class Draw(Payload):
    """A sample that was handed out, whether or not anyone labels it."""

    KIND = "draw"

    sample: Sample
    answers: tuple[str, ...]
    with_labels: Literal[True] | None = None
    """It was drawn from a copy of the archive, and is on record only since its labels came in."""

    def describe(self) -> Labelled:
        yield "sample", f"{counted(self.sample.size, 'answer')}, with the seed {self.sample.seed}"


class ByReviewer(AboutSlot):
    basis: str
    sample: Sample | None = None
    """None for what was read from a file of labels."""
    reviewer: Reviewer
    note: str | None = None

    def describe(self) -> Labelled:
        yield "by", str(self.reviewer)


class Review(ByReviewer):
    """One reviewer's label for one asked fact of an answer."""

    KIND = "review"

    fact: str | None = None
    """None when no asked fact held on the answer's date, and in a sample of release 0.1.0."""
    opinion: Opinion
    other_claim: Wrong | None = None
    """The answer also has such a claim about a fact that was not asked for."""

    @property
    def is_of_whole_answer(self) -> bool:
        """Release 0.1.0 asked for one opinion of an answer. That gives agreement alone."""
        return self.sample is not None and not self.sample.even

    @property
    def row(self) -> tuple[object, ...]:
        """What a reviewer can give only one label."""
        return self.reviewer, self.slot, self.fact, self.is_of_whole_answer

    @property
    def meaning(self) -> tuple[Opinion, Wrong | None]:
        return self.opinion, self.other_claim

    def counts(self) -> Mapping[str, int]:
        return {"reviewed": 1}

    def stand_in(self) -> dict[str, Any]:
        return self._kept("sample", "reviewer", "fact", "opinion", "other_claim")


class Coding(ByReviewer):
    """One reviewer's choice under one rubric, for one answer."""

    KIND = "coding"

    rubric: str
    wording: str
    """A hash of the rubric, so that the choice lapses if that is amended."""
    choice: str

    @property
    def row(self) -> tuple[object, ...]:
        return self.reviewer, self.slot, self.wording

    @property
    def meaning(self) -> tuple[str]:
        return (self.choice,)

    def counts(self) -> Mapping[str, int]:
        return {"coded": 1}

    def stand_in(self) -> dict[str, Any]:
        return self._kept("sample", "reviewer", "rubric", "wording", "choice")
