"""A small page made straight from a document and exhibits, as every kind of study makes one."""

from answerprobe.rendering.document import Cell, Document, Paragraph, Section, Table
from answerprobe.rendering.page import Evidence, Exhibit, page_html


def exhibit(id, text="", **given):
    blank = Exhibit(
        id=id, title="A question", about="", tone="good", status="correct", language="en",
        direction="ltr", text=text, text_direction="auto", marks=[], links=[], fields=[], tags={},
    )  # fmt: skip
    return blank | given


def small_page(path, exhibits, blocks=(), marks=(), **given):
    rows = [[Cell(key), Cell(f"see {key}", evidence={"figure": key})] for key in FIGURES]
    sections = [
        Section("Summary", [Paragraph("Words to scroll past.")] * 40),
        Section("Figures", [Table("Rates", ["Rate", "Value"], rows), *blocks]),
    ]
    given = {"menus": ["assistant"], "labels": {"assistant": NAMES}, "figures": FIGURES} | given
    evidence = Evidence(noun="answers", introduction="", exhibits=exhibits, **given)
    document = Document(
        title="A small study", dateline="1 May 2026", sections=sections, marks=marks
    )
    path.write_text(page_html(document, evidence), encoding="utf-8")
    return path


NAMES = {"a": "Alder", "b": "Birch"}
FIGURES = {
    "invented": {"title": "Made up", "unit": "asked facts", "hit": "invented"},
    "searched": {"title": "Searched", "unit": "answers", "hit": "searched"},
    "paired": {"title": "Compared", "unit": "answers", "hit": "correct", "by": "assistant"},
}
