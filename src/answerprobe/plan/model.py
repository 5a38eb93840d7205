"""The plan: everything about a study that is registered."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from answerprobe.records.base import Record
from answerprobe.records.conditions import Conditions, JudgeConditions
from answerprobe.records.facts import Fact
from answerprobe.records.questions import Question, QuestionSet
from answerprobe.registration import Outline


class Plan(Record):
    """Holds no rule about content, so that a registered plan loads in every later release."""

    name: str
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
        parts = {"study": self.model_dump(include={"name", "repeats", "contact"})}
        parts |= {"the judge": self.judge.payload()} if self.judge else {}
        parts |= {f"assistant {each.id}": each.payload() for each in self.assistants}
        parts |= {f"fact {fact.id}": fact.payload() for fact in self.facts}
        for questionset in self.questionsets:
            credits = questionset.payload()
            language = credits.pop("language")
            for question in credits.pop("questions"):
                parts[f"question {question['id']} ({language})"] = question | credits
        return parts

    @cached_property
    def _facts_by_subject(self) -> dict[str, list[Fact]]:
        subjects = defaultdict(list)
        for fact in sorted(self.facts, key=lambda fact: fact.id):
            subjects[fact.cluster].append(fact)
        return subjects
