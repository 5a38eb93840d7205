"""The rules, as a scorer."""

from typing import Literal

from answerprobe.questions.claims import Assessment
from answerprobe.questions.scorers.base import Case, Resources, Scorer
from answerprobe.questions.scorers.rules.check import check_answer


class Rules(Scorer):
    use: Literal["rules"] = "rules"

    def score(self, case: Case, resources: Resources | None = None) -> Assessment:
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
