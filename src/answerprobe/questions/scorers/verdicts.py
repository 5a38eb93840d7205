"""Score answers by the rules, and by the judge's archived reply if there is a judge."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from answerprobe.archive import Draft, Reader
from answerprobe.lifecycle.entries import payload_of
from answerprobe.progress import tracked
from answerprobe.providers.readings import Reading
from answerprobe.questions.claims import Assessment
from answerprobe.questions.plan.slots import Slot
from answerprobe.questions.scorers import judge, rules
from answerprobe.questions.scorers.merge import merged
from answerprobe.questions.scorers.versions import rule_versions
from answerprobe.questions.scorers.workers import Case, assessments
from answerprobe.questions.state.attempts import Attempt, ReadingEntry
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import VerdictsEntry
from answerprobe.values.facts import Fact

_PER_COMMIT = 500
_LONGEST_AT_ONCE = 20_000

Ruled = dict[tuple[str, str], Assessment]
"""What the rules alone found, by slot id and basis."""


def verdicts_on(archive: Reader, scope: Scope, state: SlotState) -> VerdictsEntry | None:
    """Return the verdicts on the observation that settled a slot, or None if the judge is due."""
    return _verdicts(archive, scope, state, _case(archive, scope, state).assess())


def score_at_once(scope: Scope, attempt: Attempt, reading: Reading) -> Draft | None:
    """Score an answer as it arrives, unless it needs the judge or would hold up other calls."""
    if scope.plan.judge or reading.text is None or len(reading.text) > _LONGEST_AT_ONCE:
        return None
    slot = scope.slots[attempt.slot].slot
    ruled = _case_of(scope, slot, reading.text, attempt.collected_at.date()).assess()
    return _by_rules(scope, slot, attempt.attempt, ruled).draft()


def _case(archive: Reader, scope: Scope, state: SlotState) -> Case:
    assert state.collected is not None
    return _case_of(scope, state.slot, text_of(archive, state), state.collected.day)


def _case_of(scope: Scope, slot: Slot, text: str, day: date) -> Case:
    return Case(text, scope.plan.facts_about(slot.question), slot.language, slot.question, day)


def _by_rules(scope: Scope, slot: Slot, attempt: int, ruled: Assessment) -> VerdictsEntry:
    about = {"slot": slot.id, "attempt": attempt, "basis": scope.basis(slot)}
    return VerdictsEntry(**about, version=rules.VERSION, assessment=ruled)


def _verdicts(
    archive: Reader, scope: Scope, state: SlotState, ruled: Assessment
) -> VerdictsEntry | None:
    assert state.collected is not None
    verdicts = _by_rules(scope, state.slot, state.collected.attempt, ruled)
    if scope.plan.judge is None or ruled.refused:
        return verdicts
    found = judge.read_reply(_text(archive, state.judge_reading)) if state.judge_reading else None
    if found is None:
        return None
    text, facts = text_of(archive, state), facts_held(scope, state)
    assessment, rejected = merged(ruled, found, text, facts, state.slot.question.facts)
    judged = {"assessment": assessment, "judge_reading": state.judge_reading, "rejected": rejected}
    return verdicts.model_copy(update=judged)


def score_pending(
    study: QuestionState, waiting: Ruled | None = None
) -> list[tuple[SlotState, str]]:
    """Archive verdicts where none are yet. Return the answers that need the judge, with briefs.

    `waiting` keeps what the rules found in those answers, for the call after the judge's replies.
    """
    waiting, for_judge = {} if waiting is None else waiting, []
    archive = study.writer
    for scope in study.reported:
        if scope is not study.scope and scope.rules != rule_versions(scope.plan):
            continue  # the registered plan, under rules that this release no longer has
        drafts = []
        for state, ruled in _ruled(archive, scope, waiting):
            if verdicts := _verdicts(archive, scope, state, ruled):
                drafts.append(verdicts.draft())
            elif scope is study.scope:
                waiting[state.slot.id, scope.basis(state.slot)] = ruled
                brief = judge.brief(state.slot, facts_held(scope, state), text_of(archive, state))
                for_judge.append((state, brief))
            if len(drafts) == _PER_COMMIT:
                archive.append(drafts)
                drafts = []
        study.append(drafts)
    # By slot id, so that a budget that runs out leaves no one assistant's answers unscored.
    return sorted(for_judge, key=lambda pair: pair[0].slot.id)


def _ruled(archive: Reader, scope: Scope, known: Ruled) -> Iterator[tuple[SlotState, Assessment]]:
    """Yield each unscored answer with what the rules find in it."""
    pending = [state for state in scope.slots.values() if state.unscored]
    # The rules keep recent facts parsed, so one question's answers are scored together.
    pending.sort(key=lambda state: (state.slot.language, state.slot.question.id))
    new = []
    for state in pending:
        if ruled := known.get((state.slot.id, scope.basis(state.slot))):
            yield state, ruled
        else:
            new.append(state)
    found = assessments(map(partial(_case, archive, scope), new), len(new))
    yield from zip(new, tracked("Scoring", found, len(new)), strict=True)


def text_of(archive: Reader, state: SlotState) -> str:
    assert state.collected is not None
    return _text(archive, state.collected.reading_entry)


def _text(archive: Reader, reading_entry: int) -> str:
    return payload_of(archive, reading_entry, ReadingEntry).reading.text or ""


def facts_held(scope: Scope, state: SlotState) -> list[Fact]:
    assert state.collected is not None
    day = state.collected.day
    return [fact for fact in scope.plan.facts_about(state.slot.question) if fact.holds_on(day)]
