"""The review sheet: a sample as CSV, with columns for the reviewer's labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.tables import Row, read_table
from answerprobe.questions.findings.labels import FEWEST
from answerprobe.questions.plan.rubrics import SHEET_COLUMNS, Rubric
from answerprobe.questions.review.entered import Entered
from answerprobe.questions.review.recording import new_entries
from answerprobe.questions.review.sample import Item, fitted, items_of, stated
from answerprobe.questions.state.draws import answers_in, draw_of, sample_now
from answerprobe.questions.state.reviews import Coding, Review, Reviewer, Sample
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.study import QuestionState
from answerprobe.rendering.sheets import csv_lines

_SAMPLE = re.compile(r"(\d{1,9})( evenly)? up to entry (\d{1,12}) with seed ([\w.-]+)")
_SMALLEST_DEFAULT = 50


@dataclass
class Sheet:
    scope: Scope
    """The plan under which it was drawn."""
    sample: Sample
    items: list[Item]
    entered: Entered | None = None

    @classmethod
    def drawn(
        cls, study: QuestionState, size: int | None, seed: str | None, reviewer: Reviewer | None
    ) -> Self:
        """By default it is large enough to correct the figures, and under the registered seed.

        What `reviewer` has archived about its answers is filled in.
        """
        if seed is not None and not re.fullmatch(r"[\w.-]{1,100}", seed):
            raise InputError("A seed may hold only letters, digits and . _ -")
        size = size or max(FEWEST * len(study.plan.assistants), _SMALLEST_DEFAULT)
        sample = sample_now(study, size, seed or study.registration.seed)
        if not sample.size:
            raise InputError(
                "There is no scored answer to review. A review needs a question with facts, or a "
                "[[rubric]] in the study."
            )
        sheet = cls._of(study, study.scope, sample)
        if not sheet.items:
            raise InputError("Every answer of the sample is withheld.")
        if reviewer:
            sheet.entered = Entered(study.scope, reviewer, sample)
            sheet.fill_in(study, [*study.round.reviews, *study.round.codings])
        return sheet

    @classmethod
    def read(cls, study: QuestionState, path: Path, reviewer: Reviewer) -> Self:
        """Read a sheet back. Its sample is drawn again, so that no row can be slipped in."""
        rubrics = (each.column for plan in study.plans for each in plan.rubrics or ())
        rows = read_table(path, known={*SHEET_COLUMNS, *rubrics}, required=("item", "sample")).rows
        sheet, mistakes = cls._named_in(study, path, rows), Mistakes()
        sheet.entered = entered = Entered(sheet.scope, reviewer, sheet.sample)
        unseen = {item.code: item for item in sheet.items}
        sheet.items = [
            each for each in sheet.items if study.scope.label_holds(each.slot, each.basis)
        ]
        for row in rows:
            if (item := unseen.pop(row.text("item").lower(), None)) is None:
                mistakes.add(row.place, "item", "stands twice, or is not of this study and sample")
                continue
            entered.take(row, *item.key, mistakes)
            is_filled = item.key in entered.reviews or any(
                row.text(r.column) for r in sheet.rubrics
            )
            if is_filled and not study.scope.label_holds(item.slot, item.basis):
                why = "was withdrawn, or its facts were amended since; delete the row"
                mistakes.add(row.place, "item", why)
        mistakes.raise_any(str(path))
        return sheet

    @classmethod
    def resumed(
        cls,
        study: QuestionState,
        path: Path,
        size: int | None,
        seed: str | None,
        reviewer: Reviewer,
    ) -> Self:
        """Go on with the sheet at `path`. Draw anew if it is done, or another is asked for."""
        if not path.exists():
            return cls.drawn(study, size, seed, reviewer)
        kept = cls.read(study, path, reviewer)
        assert kept.entered is not None
        unarchived = new_entries(study, kept.entered)
        kept.fill_in(study, [*study.round.reviews, *study.round.codings])
        is_asked_for = size in (None, kept.sample.size) and seed in (None, kept.sample.seed)
        if is_asked_for and (kept.open_items() or unarchived):
            return kept
        sheet = cls.drawn(study, size or kept.sample.size, seed, reviewer)
        assert sheet.entered is not None
        sheet.fill_in(study, unarchived)
        if {each.row for each in unarchived} - {each.row for each in sheet.entered.entries}:
            raise InputError(
                f"{path} holds labels of another sample, which are not archived. Go on without "
                "--size and --seed, or move it away."
            )
        return sheet

    @property
    def rubrics(self) -> tuple[Rubric, ...]:
        return self.scope.plan.rubrics or ()

    def fill_in(self, study: QuestionState, earlier: Sequence[Review | Coding]) -> None:
        """Take over what the reviewer has said of the same rows before, and still holds."""
        assert self.entered is not None
        slots, rubrics = {item.slot for item in self.items}, {r.wording: r for r in self.rubrics}
        for each in earlier:
            is_own = each.reviewer == self.entered.reviewer and each.slot in slots
            if not (is_own and study.scope.label_holds(each.slot, each.basis)):
                continue
            if isinstance(each, Coding) and each.wording in rubrics:
                self.entered.code(each.slot, rubrics[each.wording], each.choice, each.note)
            elif isinstance(each, Review) and each.is_of_whole_answer != bool(self.sample.even):
                self.entered.label(each.slot, each.fact, *each.meaning, each.note)

    def open_items(self) -> list[Item]:
        """Return the rows that lack a verdict or a rubric's choice."""
        assert self.entered is not None
        reviews, codings = self.entered.reviews, self.entered.codings
        return [
            item
            for item in self.items
            if (item.needs_verdict and item.key not in reviews)
            or any((item.slot, rubric.id) not in codings for rubric in self.rubrics)
        ]

    def save(self, path: Path) -> None:
        unused = set() if self.rubrics else {"sources", "rubrics"}
        if not any(item.needs_verdict for item in self.items):
            unused |= {"facts", "fact", "verdict", "other_claim"}
        *first, note, sample = (name for name in SHEET_COLUMNS if name not in unused)
        columns = [*first, *(rubric.id for rubric in self.rubrics), note, sample]
        partial = path.with_name(path.name + ".partial")
        partial.write_text("".join(csv_lines(columns, self._rows())), "utf-8", newline="")
        partial.replace(path)

    @classmethod
    def _of(cls, study: QuestionState, scope: Scope, sample: Sample) -> Self:
        """Withheld answers are drawn and then skipped, so that every copy gives the same sample."""
        states = (scope.slots[id] for id in answers_in(study, scope, sample))
        items = [
            item
            for state in states
            if not state.withheld
            for item in items_of(study.archive, scope, state, by_fact=bool(sample.even))
        ]
        return cls(scope, sample, items)

    @classmethod
    def _named_in(cls, study: QuestionState, path: Path, rows: Sequence[Row]) -> Self:
        named = _SAMPLE.fullmatch(rows[0].text("sample"))
        if named is None:
            raise InputError(f"{path}: sample: was changed, or this is no review sheet.")
        size, even, entry, seed = named.groups()
        sample = Sample(size=int(size), entry=int(entry), seed=seed, even=True if even else None)
        if sample.entry > study.last.seq or (even and draw_of(study, sample).sample != sample):
            raise InputError(
                f"{path}: sample: is of another study, or of a later copy of this one."
            )
        # A sheet of release 0.1.0 does not tell under which version of the plan it was drawn.
        scopes = [study.round.scope_at(sample.entry)] if even else study.round.scopes
        codes = {row.text("item").lower() for row in rows}
        sheets = (cls._of(study, scope, sample) for scope in scopes)
        return max(sheets, key=lambda sheet: sum(item.code in codes for item in sheet.items))

    def _rows(self) -> Iterator[dict[str, Any]]:
        size, seed, entry, even = (value for _, value in self.sample)
        shared = {
            "sample": f"{size}{' evenly' if even else ''} up to entry {entry} with seed {seed}",
            "rubrics": "\n".join(map(str, self.rubrics)),
        }
        reviews = self.entered.reviews if self.entered else {}
        codings = self.entered.codings if self.entered else {}
        seen = set()
        for item in self.items:
            review = reviews.get(item.key)
            # A rubric is about the whole answer, so its choice stands in the first row alone.
            slot = "" if item.slot in seen else item.slot
            seen.add(item.slot)
            coded = {rubric.id: codings.get((slot, rubric.id)) for rubric in self.rubrics}
            yield {
                **vars(item),
                **shared,
                **{name: fitted(getattr(item, name)) for name in ("facts", "answer", "sources")},
                **{id: coding and coding.choice for id, coding in coded.items()},
                "item": item.code,
                "fact": item.fact and stated(item.fact),
                "verdict": review and review.opinion,
                "other_claim": review and review.other_claim,
                "note": next((each.note for each in (review, *coded.values()) if each), None),
            }
