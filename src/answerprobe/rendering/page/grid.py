"""Draw a table of signs as a picture to save."""

from collections.abc import Sequence

from answerprobe.rendering.document import Cell, Table, Tone
from answerprobe.rendering.page.lettering import Origin, Text, draw_all, heading, height_of
from answerprobe.rendering.page.svg import COLOURS, canvas, sheet, svg_of
from answerprobe.rendering.page.wrapping import width_of

_MARGIN, _NAMES, _CELL, _GAP = 10, 400, 130, 12
_SIGN, _SIGN_ROW = 13, 18
# The ochre of the plots is too pale for a letter.
_INKS: dict[Tone, str] = {"good": "accent", "bad": "bad", "worse": "worse", "unsure": "ink"}


def grid_svg(table: Table, origin: Origin) -> str:
    lefts = [_MARGIN + _NAMES + _CELL * column for column in range(len(table.head) - 1)]
    width = 2 * _MARGIN + _NAMES + _CELL * len(lefts)
    above = heading(table.title, f"{table.caption} Key: {table.key}.", origin, width - 2 * _MARGIN)
    head = [Text(table.head[0], _NAMES - _GAP, colour="ink", bold=True)]
    head += [Text(name, _CELL - _GAP, colour="ink", bold=True) for name in table.head[1:]]
    rows = [(_name(first), [_placed(cell) for cell in cells]) for first, *cells in table.rows]
    heights = [
        max([height_of(name), *(y + _SIGN_ROW for signs in cells for _, y, _ in signs)]) + 4
        for name, cells in rows
    ]
    head_top = _MARGIN + height_of(above) + 8
    top = head_top + max(each.height for each in head) + 4
    with canvas(width, top + sum(heights) + _MARGIN, table.title) as figure:
        axes = sheet(figure)
        draw_all(above, axes, _MARGIN, _MARGIN)
        for left, text in zip([_MARGIN, *lefts], head, strict=True):
            text.draw(axes, left, head_top)
        for (name, cells), height in zip(rows, heights, strict=True):
            axes.plot((_MARGIN, width - _MARGIN), (top, top), color=COLOURS["line"], linewidth=1)
            draw_all(name, axes, _MARGIN, top + 3)
            for left, signs in zip(lefts, cells, strict=True):
                for x, y, sign in signs:
                    sign.draw(axes, left + x, top + 3 + y)
            top += height
        return svg_of(figure, table.title)


def _name(cell: Cell) -> list[Text]:
    note = [Text(cell.note, _NAMES - _GAP, 9)] if cell.note else []
    return [Text(cell.text, _NAMES - _GAP, colour="ink"), *note]


def _placed(cell: Cell) -> Sequence[tuple[float, int, Text]]:
    """Set signs side by side, on further lines where they would run into the next cell."""
    placed, x, y = [], 0.0, 0
    for tone, sign in cell.signs:
        width = max(width_of(sign, _SIGN, bold=True), _SIGN)
        if x and x + width > _CELL - _GAP:
            x, y = 0, y + _SIGN_ROW
        placed.append((x, y, Text(sign, _CELL, _SIGN, _INKS.get(tone, "faint"), bold=True)))
        x += width + 6
    return placed
