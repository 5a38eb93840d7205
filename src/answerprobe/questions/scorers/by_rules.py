"""The rules, as a scorer."""

from typing import Literal

from answerprobe.questions.claims import Assessment
from answerprobe.questions.scorers.base import Case, Resources, Scorer


class Rules(Scorer):
    use: Literal["rules"] = "rules"

    def score(self, case: Case, resources: Resources | None = None) -> Assessment:
        # A plan names this class, and commands that only read start faster without the rules.
        from answerprobe.questions.scorers.rules.check import check_answer

        return check_answer(
            case.answer,
            [*case.facts, *case.outdated],
            language=case.language,
            question=case.question,
            asks=case.asks,
            on=case.day,
            language_file=case.language_file,
        )

    def describe(self) -> str:
        return "the rules"
