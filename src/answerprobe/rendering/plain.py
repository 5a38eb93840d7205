"""Any document as plain text. Plots and most of a folded table are left to longer formats."""

from collections.abc import Iterator
from dataclasses import replace

from rich.cells import cell_len, set_cell_size

from answerprobe.rendering.document import (
    Block,
    Bullets,
    Cell,
    Document,
    Fields,
    Paragraph,
    Plot,
    Plots,
    Quotation,
    Section,
    Table,
    Weights,
)
from answerprobe.rendering.layout import WIDTH, bullet, field, page, wrapped
from answerprobe.terminal import escaped


def document_text(document: Document) -> str:
    head = [document.title, *(wrapped(t, "  ") for t in (*document.marks, document.dateline))]
    return page(head, *(_section(each) for each in document.sections if each.in_text))


def section_text(section: Section) -> str:
    return page(_section(section))


def _section(section: Section) -> list[str]:
    parts = [lines for block in section.blocks if (lines := list(_lines(block)))]
    return [section.title, *[line for lines in parts for line in ("", *lines)][1:]]


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Paragraph(text, lead):
            yield wrapped(f"{lead} {text}" if lead else text, "  ")
        case Bullets(items):
            yield from map(bullet, items)
        case Fields(pairs):
            yield from (field(name, text) for name, text in pairs)
        case Table():
            rows = [row for row in block.rows if not block.folded or any(c.strong for c in row)]
            if rows:
                yield wrapped(block.title, "  ")
                yield from _table(replace(block, rows=rows))
        case Plots(plots, in_text=True):
            for plot in (each for each in plots if isinstance(each, Plot)):
                rows = [[Cell(each.label), Cell(each.value, each.note)] for each in plot.lines]
                yield wrapped(f"{plot.title}. {plot.caption}", "  ")
                yield from (wrapped(": ".join(map(_cell, row)), "    ") for row in rows)
        case Quotation(source, text):
            yield wrapped(source, "  ")
            yield from (f"  > {line}" for line in text.split("\n"))
        case Weights():
            yield from (line for part in block.blocks for line in _lines(part))


def _table(table: Table) -> Iterator[str]:
    rows = [[_flat(name) for name in table.head], *([*map(_cell, row)] for row in table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    if sum(widths) + 2 * len(widths) + 2 <= WIDTH:
        for row in rows:
            yield "    " + "  ".join(map(set_cell_size, row, widths)).rstrip()
        return
    # Too wide for a terminal, so each row becomes a list.
    label = min(WIDTH // 3, max(map(cell_len, rows[0][1:]), default=0))
    for name, *cells in rows[1:]:
        yield wrapped(name, "    ")
        for head, text in zip(rows[0][1:], cells, strict=True):
            yield from [wrapped(text, f"      {head:<{label}}  ")] if text else ()


def _cell(cell: Cell) -> str:
    text, note = _flat(cell.text), _flat(cell.note)
    return f"{text} ({note})" if text and note else text or note


def _flat(text: str) -> str:
    return escaped(" ".join(text.replace("\n", "; ").split()))
