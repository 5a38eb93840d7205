"""The review sheet: a sample as CSV, with a column for the reviewer's opinions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.tables import read_table
from answerprobe.questions.review.sample import Item, draw, items_of
from answerprobe.questions.state.reviews import OPINIONS, Opinion, Review, Reviewer, Sample
from answerprobe.questions.state.study import QuestionState
from answerprobe.rendering.sheets import csv_lines

_COLUMNS = ("item", "language", "question", "facts", "answer", "verdict", "note", "sample")
_SAMPLE = re.compile(r"(\d{1,9}) up to entry (\d{1,12}) with seed ([\w.-]+)")
_LONGEST_CELL = 30_000


@dataclass
class Sheet:
    sample: Sample
    items: list[Item]
    opinions: dict[str, tuple[Opinion, str | None]] = field(default_factory=dict)
    """For each item's code, the opinion and a note."""

    @classmethod
    def drawn(cls, study: QuestionState, size: int, seed: str | None) -> Self:
        """The registered seed is the default, since nobody chose it with the answers in view."""
        if seed is not None and not re.fullmatch(r"[\w.-]{1,100}", seed):
            raise InputError("A seed may hold only letters, digits and . _ -")
        last = max((state.score.entry for state in study.slots.values() if state.score), default=0)
        sample = Sample(size=size, seed=seed or study.registration.seed, entry=last)
        drawn = draw(study.scope, sample)
        if not (items := items_of(study.archive, study.scope, drawn)):
            raise InputError("Every answer of the sample is withheld.")
        return cls(sample.model_copy(update={"size": len(drawn)}), items)

    @classmethod
    def read(cls, study: QuestionState, path: Path) -> Self:
        """Read a sheet back. Its sample is drawn again, so that no row can be slipped in."""
        rows = list(read_table(path, known=_COLUMNS, required=("item", "verdict", "sample")).rows)
        named = _SAMPLE.fullmatch(rows[0].text("sample")) if rows else None
        if named is None:
            raise InputError(f"{path}: sample: was changed, or this is no review sheet.")
        sample = Sample(size=int(named[1]), entry=int(named[2]), seed=named[3])
        sheet, mistakes = (
            cls(sample, _items(study, sample, rows[0].text("item").lower())),
            Mistakes(),
        )
        unseen = {item.code for item in sheet.items}
        for row in rows:
            code, opinion = row.text("item").lower(), opinion_of(row.text("verdict"))
            if code not in unseen:
                why = "stands twice, is another study's, or its facts were amended since"
                mistakes.add(row.place, "item", why)
            elif opinion:
                sheet.opinions[code] = opinion, row.text("note") or None
            elif row.text("verdict"):
                mistakes.add(row.place, "verdict", f"must be one of {', '.join(OPINIONS)}")
            unseen.discard(code)
        mistakes.raise_any(str(path))
        return sheet

    def save(self, path: Path) -> None:
        partial = path.with_name(path.name + ".partial")
        partial.write_text("".join(csv_lines(_COLUMNS, self._rows())), "utf-8", newline="")
        partial.replace(path)

    def reviews(self, reviewer: Reviewer) -> list[Review]:
        return [
            Review(
                slot=item.slot,
                basis=item.basis,
                sample=self.sample,
                reviewer=reviewer,
                opinion=self.opinions[item.code][0],
                note=self.opinions[item.code][1],
            )
            for item in self.items
            if item.code in self.opinions
        ]

    def _rows(self) -> Iterator[dict[str, Any]]:
        sample = f"{self.sample.size} up to entry {self.sample.entry} with seed {self.sample.seed}"
        for item in self.items:
            verdict, note = self.opinions.get(item.code, (None, None))
            cut = " [cut to fit the cell]" * (len(item.answer) > _LONGEST_CELL)
            own = {"item": item.code, "answer": item.answer[:_LONGEST_CELL] + cut}
            yield vars(item) | own | {"verdict": verdict, "note": note, "sample": sample}


def _items(study: QuestionState, sample: Sample, code: str) -> list[Item]:
    """Return the sample under the plan that has the item `code`, less what is outdated since."""
    for scope in reversed(study.scopes):
        with suppress(InputError):
            items = items_of(study.archive, scope, draw(scope, sample))
            if any(item.code == code for item in items):
                return [item for item in items if study.scope.label_holds(item.slot, item.basis)]
    return items_of(study.archive, study.scope, draw(study.scope, sample))


def opinion_of(typed: str) -> Opinion | None:
    word = re.sub(r"[\s_-]+", "_", typed.strip().lower())
    return next((opinion for opinion in OPINIONS if opinion == word), None)
