"""The study as it would stand without its author's changes."""

from collections.abc import Sequence
from dataclasses import replace

from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState


def as_registered(study: QuestionState) -> Scope | None:
    """Return the round without amendments and adjudications, if it has either."""
    if not (len(study.round.scopes) > 1 or study.round.decisions):
        return None
    first = study.round.scopes[0]
    return first.with_slots(map(_unadjudicated, first.slots.values()))


def late_amendments(study: QuestionState) -> int:
    """Count those since the round's first answer, but for any that left it as it was."""
    scopes = study.round.since_first_answer
    first, last = scopes[0], scopes[-1]
    if study.round is not study.rounds[-1] and _is_as_it_was(first, last):
        return 0
    return last.amendments - first.amendments


def _is_as_it_was(first: Scope, last: Scope) -> bool:
    return (first.plan.outline(), first.rules) == (last.plan.outline(), last.rules)


def before_changes(study: QuestionState) -> Scope | None:
    """Return the study without all that its author did after the first answer, if that is any.

    It has the plan in force at that answer, each slot's first verdicts, and each replaced
    failure. An assistant that was added later has the plan that added it.
    """
    late = late_amendments(study)
    if not (
        late or study.round.decisions or any(each.is_replaced for each in study.slots.values())
    ):
        return None
    scopes = study.round.since_first_answer if late else [study.scope]
    first_plans: dict[str, Scope] = {}
    states = []
    for number, scope in enumerate(scopes):
        for id, state in scope.slots.items():
            if first_plans.setdefault(state.slot.assistant.id, scope) is scope:
                versions = [each.slots[id] for each in scopes[number:] if id in each.slots]
                states.append(_first_result(versions))
    return scopes[0].with_slots(states, _joined([each.plan for each in scopes]))


def _first_result(versions: Sequence[SlotState]) -> SlotState:
    state = next((each for each in versions if each.score), None)
    state = state or max(versions, key=lambda each: len(each.entries))
    if state.is_replaced and state.collected:
        return replace(state, collected=state.collected.replaces, score=None)
    return _unadjudicated(state)


def _unadjudicated(state: SlotState) -> SlotState:
    if state.overruled is None:
        return state
    return replace(state, score=state.overruled, overruled=None, adjudications=())


def _joined(plans: Sequence[Plan]) -> Plan:
    """Return the first plan, with the assistants and facts that only later ones have."""

    def earliest(name: str) -> tuple[object, ...]:
        found: dict[str, object] = {}
        for each in (each for plan in plans for each in getattr(plan, name)):
            found.setdefault(each.id, each)
        return tuple(found.values())

    return plans[0].changed(assistants=earliest("assistants"), facts=earliest("facts"))
