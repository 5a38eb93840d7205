"""The plan of a round that is over. What was asked stays, and what it is scored by may change."""

from collections.abc import Iterator
from datetime import date

from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.questionsets import QuestionSet
from answerprobe.values.facts import Fact


def closed_plan(asked: Plan, now: Plan, last_day: date | None) -> Plan:
    """Return `now` with the assistants, questions and repeats of the plan that was `asked`."""
    newest = {(language, each.id, each.text): each for language, each in now.questions()}
    sets = tuple(
        own.model_copy(
            update={
                "questions": tuple(
                    newest.get((own.language, q.id, q.text), q) for q in own.questions
                )
            }
        )
        for own in asked.questionsets
    )
    kept = {name: getattr(asked, name) for name in ("assistants", "repeats", "primary")}
    return now.changed(**kept, questionsets=sets, facts=tuple(_facts(asked, now, sets, last_day)))


def without_withdrawn_questions(asked: Plan, now: Plan) -> Plan:
    kept = {(language, each.id) for language, each in now.questions()}
    sets = (
        own.model_copy(
            update={"questions": tuple(q for q in own.questions if (own.language, q.id) in kept)}
        )
        for own in asked.questionsets
    )
    left = tuple(each for each in sets if each.questions)
    return asked.changed(questionsets=left or asked.questionsets)


def _facts(
    asked: Plan, now: Plan, sets: tuple[QuestionSet, ...], last_day: date | None
) -> Iterator[Fact]:
    """A change that is dated after the round leaves its verdicts and reviews as they are."""
    needed = {fact for own in sets for question in own.questions for fact in question.facts}
    subjects = {fact.cluster for fact in now.facts}
    for id, fact in (asked.fact_by_id | now.fact_by_id).items():
        old = asked.fact_by_id.get(id)
        if id not in now.fact_by_id:
            if id in needed or fact.cluster not in subjects:
                yield fact
        elif last_day and fact.valid_from and fact.valid_from > last_day:
            if old or id in needed:
                yield old or fact
        elif old and last_day and _ends_later(old, fact, last_day):
            yield old
        else:
            yield fact


def _ends_later(old: Fact, new: Fact, day: date) -> bool:
    same = new.model_copy(update={"valid_until": old.valid_until}).grounds() == old.grounds()
    return same and old.holds_on(day) and new.holds_on(day)
