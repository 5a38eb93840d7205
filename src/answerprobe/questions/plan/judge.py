"""The judge, as a study names it."""

from answerprobe.calling.settings import Assistant, Connection
from answerprobe.providers.conditions import Effort, MaxTokens, Temperature
from answerprobe.records import Record, Text

JUDGE = "judge"
"""The id under which the judge is called."""


class JudgeConditions(Record):
    """The judge as registered."""

    model: Text
    effort: Effort | None = None
    temperature: Temperature | None = None
    max_tokens: MaxTokens | None = None


class Judge(Connection, JudgeConditions):
    """The `judge` of `[scoring]`: registered conditions, and connection settings of its own."""

    def conditions(self) -> JudgeConditions:
        return JudgeConditions(**self.model_dump(include=set(JudgeConditions.model_fields)))

    def as_assistant(self) -> Assistant:
        return Assistant(id=JUDGE, search=False, **dict(self))


class Scoring(Record):
    judge: Judge | None = None
