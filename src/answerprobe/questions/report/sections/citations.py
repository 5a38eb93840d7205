"""The cited pages: which links are dead, and which pages support their statements."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from answerprobe.questions.findings.citations import CitationFindings, cause_text
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.report.cells import count_cell
from answerprobe.questions.report.links import link
from answerprobe.questions.report.sections.provenance import dates_text
from answerprobe.questions.report.wording import labels_of, rate_cell, rate_line
from answerprobe.rendering.document import (
    Block,
    Cell,
    Document,
    Filter,
    Line,
    Paragraph,
    Plot,
    Plots,
    Section,
    Table,
)
from answerprobe.rendering.plain import document_text
from answerprobe.terminal import counted

# For each rate: its title, its meaning, and the tags that pick its citations within an answer.
_RATES: dict[str, tuple[str, str, Filter]] = {
    "dead": ("Dead links", "Of the links that are live or dead", {"link": ("live", "dead")}),
    "supported": (
        "Citations that support their statement",
        "Of the citations of live pages that have a verdict",
        {"support": ("supported", "unsupported")},
    ),
    "fully_supported": (
        "Answers whose citations all do",
        "Of the answers whose citations are all judged or dead",
        {},
    ),
}
_COUNTS = {"link": "links", "support": "support", "cause": "causes", "wrong value": "origins"}
"""The figure that counts the citations with each tag."""


def sections(findings: StudyFindings) -> Iterator[Section]:
    if findings.citations:
        yield Section("Cited pages", list(_blocks(findings)))


def summary_text(findings: StudyFindings) -> str:
    """Return what `fetch` prints."""
    if not findings.citations:
        return "No scored answer cites a page that was tried.\n"
    (own,) = sections(findings)
    return document_text(
        Document(title=findings.study, dateline=dates_text(findings), sections=[own])
    )


def advice(findings: StudyFindings) -> Iterator[str]:
    causes = sum((Counter(each.causes) for each in findings.citations), Counter[str]())
    unknown = sum(each.support["unknown"] for each in findings.citations)
    if causes["private"]:
        yield "To fetch addresses that are not public, and that you trust, add --allow-private."
    if causes["terms"]:
        yield "Gemini's redirect links are followed only for an assistant with terms_accepted."
    if any(each.links["unreachable"] for each in findings.citations):
        yield "The same command tries unreachable pages again. It uses no proxy."
    if unknown and not findings.judge:
        yield "A judge, added by an amendment, decides citations that the rules leave unknown."
    elif unknown:
        yield "`export sources` has the reason for each citation whose support is unknown."


def _blocks(findings: StudyFindings) -> Iterator[Block]:
    labels, every = labels_of(findings), findings.citations
    first, last = f"{every[0].first_fetched:%Y-%m-%d}", f"{every[0].last_fetched:%Y-%m-%d}"
    yield Paragraph(
        f"The pages were fetched {f'on {first}' if first == last else f'from {first} to {last}'}, "
        "and may have changed since the assistants read them. A blocked or unreachable page is no "
        "dead link. A page supports a statement only if it bears out all of it. What is unknown "
        "is in no rate, and the intervals do not allow for wrong verdicts."
    )
    yield Plots(
        [
            Plot(
                title,
                f"{meaning}, with the 95% interval.",
                [_line(labels[each.assistant], each, name) for each in every],
            )
            for name, (title, meaning, *_) in _RATES.items()
        ]
    )

    def table(title: str, head: list[str], rows: Mapping[str, list[Cell]]) -> Table:
        return Table(title, ["Assistant", *head], [[Cell(labels[k]), *v] for k, v in rows.items()])

    yield table(
        "Links",
        ["Dead links", "Live", "Dead", "Blocked", "Unreachable", "Not fetched"],
        {e.assistant: [_rate(e, "dead"), *_counts(e, "link", e.links)] for e in every},
    )
    yield table(
        "Support by live pages",
        ["Citations that support", "Supported", "Unsupported", "Unknown", "Answers where all do"],
        {
            e.assistant: [
                _rate(e, "supported"),
                *_counts(e, "support", e.support),
                _rate(e, "fully_supported"),
            ]
            for e in every
        },
    )
    judged, ruled = sum(e.judged for e in every), sum(e.supported.total - e.judged for e in every)
    if judged or ruled:
        yield Paragraph(
            f"The rules decided {counted(ruled, 'citation')}, by the values that they claim for "
            "registered facts. "
            + (f"The judge decided {judged:,}." if judged else "No judge decided any other.")
        )
    if any(sum(each.origins.values()) for each in every):
        yield table(
            "Incorrect claims with a citation",
            ["Same value on the page", "Departed from the page", "Unknown"],
            {e.assistant: _counts(e, "wrong value", e.origins) for e in every},
        )
    rows = [
        [Cell(cause_text(cause), labels[e.assistant]), *_counts(e, "cause", {cause: count})]
        for e in every
        for cause, count in e.causes.items()
    ]
    if rows:
        yield Table("Why links are neither live nor dead", ["Cause", "Links"], rows)


def _picks(each: CitationFindings, rate: str) -> Filter:
    return {**link(rate, assistant=each.assistant), **_RATES[rate][2]}


def _left_out(each: CitationFindings, rate: str) -> str:
    counts = {
        "dead": counted(sum(each.causes.values()), "link"),
        "supported": counted(each.support["unknown"], "citation"),
        "fully_supported": counted(each.answers_left_out, "answer"),
    }
    return f"{counts[rate]} left out"


def _line(label: str, each: CitationFindings, name: str) -> Line:
    line = rate_line(label, getattr(each, name), _picks(each, name))
    return replace(line, note=f"{line.note}, {_left_out(each, name)}")


def _rate(each: CitationFindings, name: str) -> Cell:
    cell = rate_cell(getattr(each, name), _picks(each, name))
    return replace(cell, note=f"{cell.note}\n{_left_out(each, name)}")


def _counts(each: CitationFindings, tag: str, counts: Mapping[Any, int]) -> list[Cell]:
    return [
        count_cell(count, {**link(_COUNTS[tag], value, assistant=each.assistant), tag: value})
        for value, count in counts.items()
    ]
