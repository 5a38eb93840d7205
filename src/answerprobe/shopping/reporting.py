"""The section on amendments, which the reports of both shopping methods have."""

from collections.abc import Iterator, Sequence

from answerprobe.lifecycle.state import timing_text
from answerprobe.rendering.document import Block, Cell, Paragraph, Section, Table
from answerprobe.rendering.layout import moment
from answerprobe.shopping.state import AmendmentSummary
from answerprobe.terminal import counted, one_line


def amendments_section(
    amendments: Sequence[AmendmentSummary], *figures: Block
) -> Iterator[Section]:
    """Yield the section, if there are amendments. `figures` are those as registered."""
    if not amendments:
        return
    rows = [
        [
            Cell(str(each.number), moment(each.at)),
            Cell(timing_text(each.results_seen, "result"), strong=each.results_seen > 0),
            Cell(each.reason),
            Cell("\n".join(one_line(change, 600) for change in each.changes)),
        ]
        for each in amendments
    ]
    count = counted(len(amendments), "amendment")
    opening = Paragraph(f"The plan has {count}. Every other part of this report is as amended.")
    listed = Table("Amendments", ["Number", "Made", "Reason", "Change"], rows, prose=True)
    yield Section("Amendments", [opening, listed, *figures])
