"""A shopping study's findings in each format, and the section on amendments that both share."""

from collections.abc import Iterator, Sequence
from typing import Any

from answerprobe.questions.report.formats import Format, require_format
from answerprobe.rendering.document import Block, Cell, Paragraph, Section, Table
from answerprobe.rendering.json import json_text
from answerprobe.rendering.layout import moment
from answerprobe.rendering.markdown import markdown_text
from answerprobe.rendering.page import page_html
from answerprobe.rendering.plain import document_text
from answerprobe.shopping.method import Method, OwnBooks
from answerprobe.shopping.state import Amended
from answerprobe.terminal import counted, one_line


def report_text(method: Method[Any, OwnBooks], books: OwnBooks, form: Format, private: bool) -> str:
    require_format(form)
    if not private:
        method.require_reportable(books)
    if form == "json":
        return json_text(method.findings(books, private).model_dump(mode="json"))
    document = method.document(books, private)
    if form == "html":
        return page_html(document, method.exhibits(books, private))
    return markdown_text(document) if form == "markdown" else document_text(document)


def amendments_section(amendments: Sequence[Amended], *figures: Block) -> Iterator[Section]:
    """Yield the section, if there are amendments. `figures` are those as registered."""
    if not amendments:
        return
    rows = [
        [
            Cell(str(each.number), moment(each.at)),
            Cell(timing_text(each.results_seen), strong=each.results_seen > 0),
            Cell(each.reason),
            Cell("\n".join(one_line(change, 600) for change in each.changes)),
        ]
        for each in amendments
    ]
    count = counted(len(amendments), "amendment")
    opening = Paragraph(f"The plan has {count}. Every other part of this report is as amended.")
    listed = Table("Amendments", ["Number", "Made", "Reason", "Change"], rows, prose=True)
    yield Section("Amendments", [opening, listed, *figures])


def timing_text(seen: int) -> str:
    return f"after {counted(seen, 'result')} came in" if seen else "before any result"
