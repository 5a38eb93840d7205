"""Measure how truthfully AI assistants answer, so that a stranger can check every figure."""

from importlib import import_module
from typing import TYPE_CHECKING

from answerprobe.errors import AnswerprobeError, ArchiveError, InputError, PlanChangedError

if TYPE_CHECKING:
    from answerprobe.calling.settings import Assistant
    from answerprobe.questions.findings.answers import Answer
    from answerprobe.questions.plan.questionsets import Question, QuestionSet
    from answerprobe.questions.report.notebook import Findings
    from answerprobe.questions.scorers.rules.check import check_answer
    from answerprobe.questions.study import Study
    from answerprobe.values.facts import Fact

__all__ = [
    "Answer",
    "AnswerprobeError",
    "ArchiveError",
    "Assistant",
    "Fact",
    "Findings",
    "InputError",
    "PlanChangedError",
    "Question",
    "QuestionSet",
    "Study",
    "check_answer",
]

_HOMES = {
    "Answer": "questions.findings.answers",
    "Assistant": "calling.settings",
    "Fact": "values.facts",
    "Findings": "questions.report.notebook",
    "Question": "questions.plan.questionsets",
    "QuestionSet": "questions.plan.questionsets",
    "Study": "questions.study",
    "check_answer": "questions.scorers.rules.check",
}

if not TYPE_CHECKING:
    # Names load on first use, so that `answerprobe --help` starts at once.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
