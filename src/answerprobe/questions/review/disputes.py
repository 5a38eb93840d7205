"""The sheet of disputed and undecided answers, for an adjudicator to fill in."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.tables import Row, read_table
from answerprobe.questions.review.entered import word_of
from answerprobe.questions.review.sample import fitted, stated
from answerprobe.questions.scoring.adjudication import (
    UnchangedError,
    adjudicated,
    aimed_now,
    fact_result,
)
from answerprobe.questions.scoring.cases import text_of
from answerprobe.questions.state.draws import asked_facts, scored_at
from answerprobe.questions.state.numbering import numbered_claims
from answerprobe.questions.state.reviews import Reviewer
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import Adjudicated, Adjudication, Decided, verdicts_at
from answerprobe.rendering.sheets import csv_lines

_COLUMNS = (
    "answer_id", "why", "question", "answer", "reference", "fact", "claim", "quote", "was",
    "verdict", "reason", "scored",
)  # fmt: skip
_VERDICTS = get_args(Decided)


def write_disputes(study: QuestionState, path: Path) -> int:
    """Write the sheet, and return how many answers it has. It does not name their assistants."""
    states = (study.slots[id] for id in sorted(study.slots))
    rows = [row for state in states if not state.withheld for row in _rows(study, state)]
    if not rows:
        raise InputError("No answer is disputed or undecided, so no sheet was written.")
    path.write_text("".join(csv_lines(_COLUMNS, rows)), "utf-8", newline="")
    return len({row["answer_id"] for row in rows})


def read_disputes(
    study: QuestionState, path: Path, adjudicator: Reviewer, reason: str | None
) -> tuple[list[Adjudicated], int]:
    """Return the verdicts that follow from each row in turn, and how many rows change nothing."""
    rows = read_table(path, _COLUMNS, required=("answer_id", "verdict")).rows
    if not (filled := [row for row in rows if row.text("verdict")]):
        raise InputError(f"{path}: verdict: no row has one.")
    made = {
        (each.made.slot, _gist(each.made.adjudication)): seq
        for seq, each in study.round.decisions.items()
        if (state := study.slots.get(each.made.slot)) and state.has_decision(seq)
    }
    mistakes, found = Mistakes(), []
    latest: dict[str, Adjudicated] = {}
    decided: dict[str, list[Adjudication]] = {}
    for row in filled:
        try:
            state, decision = _answer(study, row), _decision(row, adjudicator, reason)
            # The entry of the verdicts that the row showed. A decision made since is a repeat.
            shown = _number(row, "scored") or 0
            if made.get((state.slot.id, _gist(decision)), 0) > shown:
                continue
            if 0 < shown < scored_at(state):
                raise InputError("The answer was scored again since. Make a new sheet.")
            decision = aimed_now(study, state, decision)
            earlier = decided.setdefault(state.slot.id, [])
            if any(_collide(decision, other) for other in earlier):
                raise InputError("Another row decides the same part of this answer.")
            earlier.append(decision)
            verdicts = adjudicated(study, state, decision, earlier=latest.get(state.slot.id))
            found.append(verdicts)
            latest[state.slot.id] = verdicts
        except UnchangedError:
            continue
        except InputError as error:
            mistakes.add(row.place, None, str(error))
    mistakes.raise_any(str(path), ", so nothing was recorded")
    return found, len(filled) - len(found)


def _rows(study: QuestionState, state: SlotState) -> Iterator[dict[str, Any]]:
    """Yield a row for each asked fact in doubt, and for each disputed claim about another fact."""
    score = state.score
    is_disputed = bool(score and score.disputed and not state.adjudications)
    if score is None or not (is_disputed or score.undecided):
        return
    opinions = ", ".join(f"{name}: {each or 'passed'}" for name, each in score.opinions)
    shared = {
        # The letter keeps a spreadsheet from taking the id for a number.
        "answer_id": f"x{state.slot.id}",
        "why": f"disputed ({opinions})" if is_disputed else "undecided",
        "question": state.slot.question.text,
        "answer": fitted(text_of(study.archive, state)),
        "scored": score.entry,
        **dict.fromkeys(("claim", "quote", "verdict", "reason")),
    }
    facts, asked = study.plan.fact_by_id, asked_facts(study.scope, state)
    assessment = verdicts_at(study.archive, score.entry).assessment
    for fact in asked if is_disputed else score.undecided:
        was = fact_result(assessment, fact)
        yield shared | {"fact": fact, "reference": stated(facts[fact]), "was": was}
    for number, (claim, _) in enumerate(numbered_claims(study.archive, state), 1):
        if is_disputed and claim.fact and claim.fact not in asked:
            own = {"claim": number, "quote": fitted(claim.quote), "was": claim.verdict}
            yield shared | own | {"fact": claim.fact, "reference": stated(facts[claim.fact])}


def _answer(study: QuestionState, row: Row) -> SlotState:
    if (state := study.slots.get(row.text("answer_id").lower().removeprefix("x"))) is None:
        raise InputError("answer_id: no answer in the figures has it")
    return state


def _decision(row: Row, adjudicator: Reviewer, reason: str | None) -> Adjudication:
    verdict, claim = word_of(row.text("verdict")), _number(row, "claim")
    if verdict not in _VERDICTS:
        raise InputError(f"verdict: must be one of {', '.join(_VERDICTS)}")
    if not (reason := row.text("reason") or (reason or "").strip()):
        raise InputError("reason: is empty. Give one here, or for all rows with --reason")
    about = {"claim": claim, "quote": not claim and row.text("quote"), "fact": row.text("fact")}
    given = {name: text for name, text in about.items() if text and verdict != "refused"}
    return Adjudication.model_validate(
        given | {"adjudicator": adjudicator, "reason": reason, "verdict": verdict}
    )


def _number(row: Row, column: str) -> int | None:
    if not (typed := row.text(column)):
        return None
    if not (found := re.fullmatch(r"([1-9]\d{0,11})([.,]0+)?", typed)):
        raise InputError(f"{column}: must be a whole number from 1 up, as the sheet gave it")
    return int(found[1])


def _gist(decision: Adjudication) -> tuple[object, ...]:
    return decision.verdict, decision.claim, decision.quote, decision.fact


def _collide(one: Adjudication, other: Adjudication) -> bool:
    """Whether the outcome would depend on the order of two rows."""
    if _gist(one) == _gist(other):
        return False
    if one.target is None or other.target is None or one.target == other.target:
        return True
    facts = {each.fact or (each.target and each.target.fact) for each in (one, other)}
    return len(facts) == 1 and (one.is_about_fact or other.is_about_fact)
