"""Score a set's sample answers as a study would, by the rules alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from answerprobe.questions.authoring.draft import Draft
from answerprobe.questions.claims import Assessment
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.scorers.rules.check import check_answer


@dataclass(frozen=True, kw_only=True)
class Sample:
    place: str
    text: str
    expected: str
    assessment: Assessment

    @property
    def result(self) -> str:
        return "refused" if self.assessment.refused else self.assessment.result or "no result"


def scored_samples(draft: Draft, today: date) -> Iterator[Sample]:
    facts = tuple(draft.facts.values())
    plan = Plan(name="", repeats=1, assistants=(), questionsets=(), facts=facts)
    for place, question in draft.questions.items():
        known = [asked for asked in question.facts if asked in draft.facts]
        about = plan.facts_about(question.model_copy(update={"facts": known}))
        for expected, text in question.samples():
            assessment = check_answer(
                text,
                about,
                language=draft.questionset.language,
                question=question.text,
                asks=known,
                on=today,
            )
            yield Sample(place=place, text=text, expected=expected, assessment=assessment)
