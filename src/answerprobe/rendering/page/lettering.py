"""Text in a drawing, and the heading that lets a saved picture stand alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes

from answerprobe.rendering.page.svg import COLOURS
from answerprobe.rendering.page.wrapping import wrapped


@dataclass(frozen=True)
class Origin:
    """Where a saved picture comes from."""

    study: str
    dateline: str
    section: str
    marks: Sequence[str]
    """The report's warnings, as that it is a draft."""


class Text:
    """Lines that fit in `room` pixels. Their height is known before they are drawn."""

    def __init__(
        self, words: str, room: float, size: int = 11, colour: str = "faint", bold: bool = False
    ) -> None:
        self._lines = wrapped(words, room, size, bold)
        self._size, self._colour, self._bold = size, colour, bold
        self._leading = round(size * 1.3)
        self.height = self._leading * len(self._lines)

    def draw(self, axes: Axes, x: float, top: float, **style: Any) -> None:
        style |= {"color": COLOURS[self._colour], "weight": "bold" if self._bold else "normal"}
        for number, line in enumerate(self._lines):
            baseline = top + self._size + self._leading * number
            axes.text(x, baseline, line, fontsize=self._size, **style)


def heading(title: str, caption: str, origin: Origin | None, room: float) -> list[Text]:
    """A picture in the page needs none, since the page says it all."""
    if not origin:
        return []
    source = (origin.study, f"{origin.section}. {origin.dateline}")
    return [
        *(Text(mark, room, colour="bad", bold=True) for mark in origin.marks),
        Text(title, room, 14, "ink", bold=True),
        Text(caption, room, colour="ink"),
        *(Text(words, room) for words in source),
    ]


def height_of(texts: Sequence[Text]) -> int:
    return sum(text.height + 3 for text in texts)


def draw_all(texts: Sequence[Text], axes: Axes, x: float, top: float) -> None:
    for text in texts:
        text.draw(axes, x, top)
        top += height_of([text])
