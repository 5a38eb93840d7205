"""Cells that several tables share, each with the link to its answers."""

from dataclasses import replace

from answerprobe.questions.findings.figures import Rates, SlotCounts
from answerprobe.questions.report.links import NOW, link
from answerprobe.questions.report.wording import cell_of, exclusions_text
from answerprobe.rendering.document import Cell, Filter


def count_cell(number: int, evidence: Filter, note: str = "") -> Cell:
    """A count of nothing has no answers to lead to."""
    return Cell(f"{number:,}", note, evidence if number else None)


def rates_cell(rates: Rates, name: str, picked: Filter, *about: str, view: str = NOW) -> Cell:
    """Return the cell of one of the five rates, or of the span that stands for an accuracy."""
    if name == "accuracy" and rates.accuracy.value is None and rates.undecided:
        span = {**link("accuracy_span", *about, view=view), **picked}
        return replace(cell_of(rates, name, None), evidence=span)
    return cell_of(rates, name, {**link(name, *about, view=view), **picked})


def excluded_cell(slots: SlotCounts, picked: Filter, unscored: int = 0) -> Cell:
    notes = exclusions_text(slots), f"and {unscored:,} unscored" if unscored else ""
    evidence = {**link("excluded"), **picked} if slots.planned else None
    return Cell(
        f"{slots.excluded:,} of {slots.planned:,}", "\n".join(filter(None, notes)), evidence
    )
