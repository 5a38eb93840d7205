"""The plan: everything about a study that is registered."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from answerprobe.archive import canonical
from answerprobe.lifecycle.plans import STUDY, BasePlan, Outline
from answerprobe.providers.conditions import Conditions
from answerprobe.questions.plan.judge import JudgeConditions
from answerprobe.questions.plan.questionsets import Question, QuestionSet
from answerprobe.values.facts import Fact

JUDGE_PART = "the judge"


class Plan(BasePlan):
    """Holds no rule about content, so that a registered plan loads in every later release."""

    repeats: int
    assistants: tuple[Conditions, ...]
    questionsets: tuple[QuestionSet, ...]
    facts: tuple[Fact, ...]
    judge: JudgeConditions | None = None
    contact: str | None = None
    """Where to send a correction."""

    def questions(self) -> Iterator[tuple[str, Question]]:
        """Yield each question with its language."""
        for questionset in self.questionsets:
            for question in questionset.questions:
                yield questionset.language, question

    @cached_property
    def fact_by_id(self) -> dict[str, Fact]:
        return {fact.id: fact for fact in self.facts}

    def facts_about(self, question: Question) -> list[Fact]:
        """Return every fact of the subjects that a question asks about."""
        subjects = {self.fact_by_id[asked].cluster for asked in question.facts}
        return [fact for subject in sorted(subjects) for fact in self._facts_by_subject[subject]]

    def outline(self) -> Outline:
        parts = {STUDY: self.model_dump(include={"name", "repeats", "contact"}, exclude_none=True)}
        parts |= {JUDGE_PART: self.judge.payload()} if self.judge else {}
        parts |= {f"assistant {each.id}": each.payload() for each in self.assistants}
        parts |= {f"fact {fact.id}": fact.payload() for fact in self.facts}
        for questionset in self.questionsets:
            shared = questionset.payload()
            for question in shared.pop("questions"):
                parts[f"question {question['id']} ({questionset.language})"] = question | shared
        return parts

    @staticmethod
    def data_of(parts: Outline) -> dict[str, Any]:
        def of_kind(kind: str) -> list[Mapping[str, Any]]:
            return [fields for part, fields in parts.items() if part.startswith(f"{kind} ")]

        sets: dict[str, dict[str, Any]] = {}
        for fields in map(dict, of_kind("question")):
            shared = {key: fields.pop(key) for key in ("language", "written", "checked")}
            questionset = sets.setdefault(canonical(shared), shared | {"questions": []})
            questionset["questions"].append(fields)
        lists = {"assistants": of_kind("assistant"), "facts": of_kind("fact")}
        rest = {"questionsets": list(sets.values()), "judge": parts.get(JUDGE_PART)}
        return {**parts[STUDY], **lists, **rest}

    @cached_property
    def _facts_by_subject(self) -> dict[str, list[Fact]]:
        subjects = defaultdict(list)
        for fact in sorted(self.facts, key=lambda fact: fact.id):
            subjects[fact.cluster].append(fact)
        return subjects
