"""A document as Markdown, in which no text can act as markup."""

import re
from collections.abc import Iterable, Iterator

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
from answerprobe.terminal import escaped

_ACTIVE = re.compile(
    r"""[\\`*_\[\]<>|~&$#@{}]          # emphasis, links, HTML, cells, maths, mentions
    | :(?=//) | (?<=www)\.             # what makes a bare address a link""",
    re.VERBOSE | re.IGNORECASE,
)
_LIST_OR_RULE = re.compile(r"^(\d*)([-+.)])(?![\d.])")


def markdown_text(document: Document) -> str:
    marks = (f"**{_plain(mark)}**" for mark in document.marks)
    parts = [f"# {_plain(document.title)}", *marks, _plain(document.dateline)]
    for index, section in enumerate(document.sections):
        parts += [f"## {_plain(section.title)}"] * bool(index)
        parts += filter(None, ("\n".join(_lines(block)) for block in section.blocks))
    return "\n\n".join(parts) + "\n"


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Paragraph(text, lead):
            yield f"**{_plain(lead)}** {_plain(text)}" if lead else _plain(text)
        case Bullets(items):
            yield from (f"- {_plain(item)}" for item in items)
        case Fields(pairs):
            yield from (f"- **{_plain(name)}**: {_plain(text)}" for name, text in pairs)
        case Table():
            yield f"### {_plain(block.title)}\n"
            yield _row(map(_plain, block.head))
            yield _row("---" for _ in block.head)
            yield from (_row(map(_cell, row)) for row in block.rows)
        case Quotation(source, text):
            fence = "`" * max(3, 1 + max(map(len, re.findall("`*", text))))
            yield from (f"{_plain(source)}\n", fence, escaped(text), fence)
        case Weights():
            yield "\n\n".join("\n".join(_lines(part)) for part in block.blocks)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(cell: Cell) -> str:
    text = " ".join(sign for _, sign in cell.signs) or cell.text
    text, note = (_plain(each.replace("\n", "; ")) for each in (text, cell.note))
    text = f"**{text}**" if cell.strong else text
    return f"{text} ({note})" if text and note else text or note


def _plain(text: str) -> str:
    line = _ACTIVE.sub(r"\\\g<0>", escaped(" ".join(text.split())))
    return _LIST_OR_RULE.sub(r"\1\\\2", line)
