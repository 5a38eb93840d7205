"""Measure how truthfully AI assistants answer, so that a stranger can check every figure."""

from importlib import import_module
from typing import TYPE_CHECKING

from answerprobe.errors import AnswerprobeError, ArchiveError, InputError, PlanChangedError

if TYPE_CHECKING:
    from answerprobe.claims import check_answer
    from answerprobe.findings import Answer, Findings
    from answerprobe.plan import Assistant
    from answerprobe.records.facts import Fact
    from answerprobe.records.questions import Question, QuestionSet
    from answerprobe.study import Study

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
    "Answer": "findings",
    "Assistant": "plan",
    "Fact": "records.facts",
    "Findings": "findings",
    "Question": "records.questions",
    "QuestionSet": "records.questions",
    "Study": "study",
    "check_answer": "claims",
}

if not TYPE_CHECKING:
    # Names load on first use, so that `answerprobe --help` starts at once.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
