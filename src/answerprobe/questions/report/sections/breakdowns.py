"""The rates by language, kind of fact, subject, returned model and tag."""

from collections.abc import Iterator

from answerprobe.questions.findings.figures import TITLES, Rates
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.findings.names import language_name
from answerprobe.questions.plan.questionsets import TAG_COLUMN
from answerprobe.questions.report.cells import excluded_cell, rates_cell
from answerprobe.questions.report.links import link
from answerprobe.questions.report.wording import (
    MEANINGS,
    labels_of,
    rate_line,
)
from answerprobe.rendering.document import (
    Block,
    Cell,
    Paragraph,
    Plot,
    Plots,
    Section,
    Table,
)
from answerprobe.stats import FEW_CLUSTERS
from answerprobe.terminal import one_line

_TITLES = {
    "language": "language",
    "kind": "kind of fact",
    "subject": "subject",
    "model": "returned model",
}
_CAPTION = f"{TITLES['asked']}, with the 95% interval."
_MOST_PLOTS = 12
_MOST_LINES = 30
_MOST_ROWS = 400  # a browser stalls while it unfolds a table of thousands


def sections(findings: StudyFindings) -> Iterator[Section]:
    if not findings.subjects:
        return
    blocks: list[Block] = [
        Paragraph(
            "Parts rest on fewer answers than the whole, so their intervals are wider, and rough "
            f"with fewer than {FEW_CLUSTERS} subjects or questions. They describe; only the "
            "comparisons test a difference."
        )
    ]
    languages = _parts(findings, "language")
    if by_language := 1 < len(languages) <= _MOST_PLOTS:
        plots = [_language_plot(findings, *each) for each in languages.items()]
        blocks.append(Plots(plots, in_text=True))
    tags = dict.fromkeys(name for each in findings.assistants.values() for name in each.by.tags)
    blocks += [_tag_plots(findings, name) for name in tags]
    every = (*(TAG_COLUMN + name for name in tags), *_TITLES)
    blocks += [table for by in every for table in _tables(findings, by)]
    yield Section("Breakdowns", blocks, in_text=by_language or bool(tags))


def _parts(findings: StudyFindings, by: str) -> dict[str, dict[str, Rates]]:
    parts: dict[str, dict[str, Rates]] = {}
    for each in findings.assistants.values():
        own = getattr(each.by, by) if by in _TITLES else each.by.tags[by.removeprefix(TAG_COLUMN)]
        for part, rates in own.items():
            parts.setdefault(part, {})[each.id] = rates
    return parts


def _cell(own: Rates, name: str, assistant: str, by: str, part: str) -> Cell:
    if by in ("kind", "subject"):
        # Some of an answer's facts and claims can be in one part, and some in another.
        return rates_cell(own, name, {"assistant": assistant}, by, part)
    return rates_cell(own, name, {"assistant": assistant, by: part})


def _language_plot(findings: StudyFindings, language: str, rates: dict[str, Rates]) -> Plot:
    labels = labels_of(findings)
    lines = [
        rate_line(
            labels[assistant], own.asked, link("asked", assistant=assistant, language=language)
        )
        for assistant, own in rates.items()
    ]
    return Plot(language_name(language), _CAPTION, lines)


def _tag_plots(findings: StudyFindings, name: str) -> Block:
    labels, by, plots = labels_of(findings), TAG_COLUMN + name, []
    for id, each in findings.assistants.items():
        if len(parts := each.by.tags[name]) > _MOST_LINES:
            return Paragraph(
                f"The tag {name} has {len(parts):,} values, too many to plot. The HTML, Markdown "
                "and JSON reports list them."
            )
        lines = [
            rate_line(one_line(part, 200), own.asked, {**link("asked", assistant=id), by: part})
            for part, own in parts.items()
        ]
        plots.append(Plot(f"{labels[id]}, by {name}", _CAPTION, lines))
    return Plots(plots, in_text=True)


def _tables(findings: StudyFindings, by: str) -> Iterator[Table]:
    labels, title = labels_of(findings), _TITLES.get(by) or by.replace(":", " ", 1)
    rows = [
        [
            Cell(one_line(part, 200), labels[assistant]),
            *(_cell(own, name, assistant, by, part) for name in MEANINGS),
            excluded_cell(own.slots, {"assistant": assistant, by: part}, own.unscored),
        ]
        for part, rates in _parts(findings, by).items()
        for assistant, own in rates.items()
    ]
    head = [title.capitalize(), *(TITLES[name] for name in MEANINGS), "Excluded"]
    for start in range(0, len(rows), _MOST_ROWS):
        some = rows[start : start + _MOST_ROWS]
        which = f": {some[0][0].text} to {some[-1][0].text}" * (len(rows) > _MOST_ROWS)
        yield Table(f"By {title}{which}", head, some, folded=True)
