"""Score a set's sample answers as a study would, by the rules alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from answerprobe.questions.authoring.draft import Draft
from answerprobe.questions.claims import Assessment
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.scoring.standing import Standing, assess_sample, result_of


@dataclass(frozen=True, kw_only=True)
class Sample:
    place: str
    text: str
    expected: str
    assessment: Assessment

    @property
    def result(self) -> str:
        return result_of(self.assessment)


def scored_samples(draft: Draft, today: date) -> Iterator[Sample]:
    facts, own = tuple(draft.facts.values()), draft.language_file
    plan = Plan(
        name="", repeats=1, assistants=(), questionsets=(), facts=facts, languages=own and (own,)
    )
    # Samples that a study would register get the day that they would have there.
    tag, day = draft.questionset.language, None if own else today
    for place, question in draft.questions.items():
        known = question.model_copy(
            update={"facts": [f for f in question.facts if f in draft.facts]}
        )
        for expected, text in question.samples():
            assessment = assess_sample(plan, known, tag, text, day)
            yield Sample(place=place, text=text, expected=expected, assessment=assessment)


def standing_by(draft: Draft, samples: Iterable[Sample]) -> Standing:
    asked = (draft.facts.get(fact) for each in draft.questions.values() for fact in each.facts)
    scored = ((each.text, each.expected, each.result) for each in samples)
    return Standing.of(scored, any(fact and not fact.published for fact in asked))
