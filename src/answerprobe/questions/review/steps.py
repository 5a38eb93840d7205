"""Each step of a review or an adjudication, from an open study to what came of it.

A study that is opened from its archive or a bundle alone records nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from answerprobe.errors import InputError
from answerprobe.inputs.frames import Source
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.review import recording
from answerprobe.questions.review.asking import guide
from answerprobe.questions.review.disputes import dispute_rows, read_disputes, write_disputes
from answerprobe.questions.review.entered import Entered
from answerprobe.questions.review.label_files import read_labels
from answerprobe.questions.review.results import Reviewed, results_of
from answerprobe.questions.review.sheet import Sheet
from answerprobe.questions.state.reviews import Reviewer
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import Adjudicated, Adjudication

_Study = OpenStudy[QuestionState, Setup]


@dataclass(frozen=True, kw_only=True)
class ToFillIn:
    """The rows of a sheet. They do not name an answer's assistant."""

    answers: int
    rows: list[dict[str, Any]] = field(repr=False)
    guide: str = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Decisions:
    made: list[Adjudicated] = field(repr=False)
    unchanged: int = 0
    """Rows that changed nothing."""

    @property
    def results(self) -> dict[str, str | None]:
        """By its id, the result that each adjudicated answer has now."""
        return {each.slot: each.assessment.opinion for each in self.made}


def reviewer_of(name: str | None, by: Any) -> Reviewer:
    if not (name and name.strip() and name.isprintable() and by in ("person", "model")):
        raise InputError('Say who you are, with a name, and with "person" or "model" for `by`.')
    return Reviewer(name=name, by=by)


def require_new_csv(option: str, path: Path) -> None:
    if path.exists() or path.suffix.lower() != ".csv" or not path.parent.is_dir():
        raise InputError(f"{option} needs the name of a new .csv file, in a folder that exists.")


def draw(
    opened: _Study, size: int | None, seed: str | None, reviewer: Reviewer | None, to: Path | None
) -> ToFillIn:
    with opened.reading() as state:
        sheet = Sheet.drawn(state, size, seed, reviewer)
    record_draw(opened, state, sheet)
    if to:
        sheet.save(to)
    return ToFillIn(answers=sheet.sample.size, rows=sheet.rows(), guide=guide(sheet))


def record_draw(opened: _Study, state: QuestionState, sheet: Sheet) -> None:
    if not opened.is_read_only:
        with opened.locked(state):
            recording.record_draw(state, sheet.sample)


def review(opened: _Study, source: Source, reviewer: Reviewer, *, is_sheet: bool) -> Reviewed:
    """Take in a filled-in sheet, or else labels that were made elsewhere."""
    with opened.reading() as state:
        if is_sheet:
            entered, skipped = Sheet.read(state, source, reviewer).entered, 0
        else:
            entered, skipped = read_labels(state.scope, source, reviewer)
    assert entered is not None
    return conclude(opened, state, entered, source, skipped)


def conclude(
    opened: _Study, state: QuestionState, entered: Entered, source: Source, skipped: int = 0
) -> Reviewed:
    if not entered.entries:
        but = f", but for {skipped:,} without a scored answer" if skipped else ""
        raise InputError(f"{source}: verdict: no row has one{but}.")
    archived = None
    if not opened.is_read_only:
        with opened.locked(state):
            archived = recording.record_labels(state, entered)
    return results_of(state, entered, archived, skipped)


def disputes(opened: _Study, to: Path | None) -> ToFillIn:
    with opened.reading() as state:
        rows = dispute_rows(state)
    if to:
        write_disputes(rows, to)
    how = "Give a verdict and a reason where you decide."
    return ToFillIn(answers=len({row["answer_id"] for row in rows}), rows=rows, guide=how)


def adjudicate(opened: _Study, answer_id: str, decided: Mapping[str, Any]) -> Decisions:
    """`decided` has the fields of an Adjudication."""
    with opened.reading() as state:  # a writer would create an archive that is not there
        mistakes, place = Mistakes(), "The adjudication"
        decision = mistakes.parse(Adjudication, decided, place)
        mistakes.raise_any(place)
    assert decision is not None
    with opened.locked(state):
        return Decisions(made=[recording.adjudicate(state, answer_id, decision)])


def adjudicate_rows(
    opened: _Study, source: Source, adjudicator: Reviewer, reason: str | None
) -> Decisions:
    """Archive all rows or none."""
    with opened.reading() as state:
        pass
    with opened.locked(state):
        made, unchanged = read_disputes(state, source, adjudicator, reason)
        recording.record_decisions(state, made)
    return Decisions(made=made, unchanged=unchanged)
