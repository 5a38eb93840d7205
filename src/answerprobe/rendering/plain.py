"""Any document as plain text. Folded tables and plots are left to the longer formats."""

from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size

from answerprobe.rendering.document import (
    Block,
    Bullets,
    Cell,
    Document,
    Fields,
    Paragraph,
    Quotation,
    Table,
    Weights,
)
from answerprobe.rendering.layout import WIDTH, bullet, field, page, wrapped
from answerprobe.terminal import escaped


def document_text(document: Document) -> str:
    blocks = [[document.title, *(wrapped(t, "  ") for t in (*document.marks, document.dateline))]]
    for section in document.sections:
        parts = [lines for block in section.blocks if (lines := list(_lines(block)))]
        blocks.append([section.title, *(line for lines in parts for line in ("", *lines))])
        del blocks[-1][1:2]
    return page(*blocks)


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Paragraph(text):
            yield wrapped(text, "  ")
        case Bullets(items):
            yield from map(bullet, items)
        case Fields(pairs):
            yield from (field(name, text) for name, text in pairs)
        case Table(folded=False) if block.rows:
            yield wrapped(block.title, "  ")
            yield from _table(block)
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
