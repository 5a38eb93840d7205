"""What a plan holds about its own languages: their codes, and the samples that test them."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from answerprobe.questions.plan.questionsets import language_tag
from answerprobe.records import Id, Record, Text, listed

_Answers = Annotated[tuple[Text, ...] | None, BeforeValidator(listed)]


class Samples(Record):
    """A question's sample answers, under the results that its author expects."""

    id: Id
    language: Annotated[str, AfterValidator(language_tag)]
    correct: _Answers = None
    incorrect: _Answers = None
    invented: _Answers = None
    unverifiable: _Answers = None
    not_attempted: _Answers = None
    refused: _Answers = None

    def answers(self) -> Iterator[tuple[str, str]]:
        for expected, answers in self.model_dump(exclude={"id", "language"}).items():
            yield from ((expected, answer) for answer in answers or ())


def code_of(tag: str) -> str:
    return tag.partition("-")[0]


def kept_as(code: str) -> str:
    """The name is fixed, so moving a file is no change of plan and no bundle shows its path."""
    return f"language files/{code}.toml"
