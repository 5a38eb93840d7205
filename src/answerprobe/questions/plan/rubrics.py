"""A question with fixed choices, which reviewers answer about each answer."""

import unicodedata
from collections.abc import Iterator, Sequence

from answerprobe.archive import digest
from answerprobe.inputs.tables.header import column_name
from answerprobe.records import Id, Record, Text

SHEET_COLUMNS = (
    "item", "language", "question", "facts", "answer", "sources", "fact", "verdict", "other_claim",
    "rubrics", "note", "sample",
)  # fmt: skip
LABEL_COLUMNS = (
    "id", "assistant", "question", "language", "repeat", "fact", "verdict", "other_claim", "note",
)  # fmt: skip
"""Each rubric is a column beside these, in a review sheet and in a file of labels."""


class Rubric(Record):
    id: Id
    question: Text
    choices: tuple[Text, ...]

    def __str__(self) -> str:
        return f"{self.id}: {self.question} ({' / '.join(self.choices)})"

    @property
    def column(self) -> str:
        return column_name(self.id)

    @property
    def wording(self) -> str:
        return digest(self.payload())

    def choice(self, typed: str) -> str | None:
        """Return the choice that is meant, in whatever letter case and spacing."""
        return next((each for each in self.choices if _plain(each) == _plain(typed)), None)


def rubric_mistakes(rubrics: Sequence[Rubric]) -> Iterator[tuple[str, str]]:
    """Yield the field and the message of each."""
    taken = {*SHEET_COLUMNS, *LABEL_COLUMNS}
    for number, rubric in enumerate(rubrics, 1):
        place = f"rubric {number} ({rubric.id})"
        if rubric.column in taken:
            yield f"{place}: id", "names another column of a review sheet; choose another"
        taken.add(rubric.column)
        if len(set(map(_plain, rubric.choices))) < max(len(rubric.choices), 2):
            yield f"{place}: choices", "must be two or more, and all different"


def _plain(text: str) -> str:
    # A spreadsheet needs an apostrophe before a choice such as "+1".
    text = unicodedata.normalize("NFKC", text).casefold().removeprefix("'")
    return " ".join(text.replace("_", " ").split())
