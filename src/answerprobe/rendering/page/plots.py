"""Draw plots. Labels stand above their marks, so that one drawing fits a phone and a page."""

import math
import textwrap
from collections.abc import Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from answerprobe.rendering.document import Filter, Line, Plot, Table, Tone, Trend
from answerprobe.rendering.page.evidence import address
from answerprobe.rendering.page.svg import canvas, columns, drawable, shortened, svg_of

_INK, _FAINT, _TRACK, _ACCENT = "#1c2430", "#566070", "#e9ecf0", "#14628c"
_FILLS: dict[Tone, tuple[str, str]] = {
    "good": (_ACCENT, ""),
    "bad": ("#c2410c", "////"),
    "worse": ("#7a2e8e", "xxxx"),
    "unsure": ("#b98a1c", "|||||"),
    "plain": ("#98a1ad", ""),
    "noted": ("#98a1ad", "----"),
    "gone": ("#6b7480", "\\\\\\\\"),
}
_WIDTH, _MARGIN, _AXIS = 290, 6, 20
_LABEL, _MARK, _NOTE, _GAP = 17, 14, 14, 11
_LABEL_COLUMNS, _NOTE_COLUMNS = 38, 50
_TREND, _MOST_STEPS = 170, 12
_GRID_ROW, _GRID_CELL, _GRID_NAMES = 22, 130, 430


def plot_svg(plot: Plot | Trend, linked: bool = False, origin: Sequence[str] = ()) -> str:
    """A picture that leaves the page is given its `origin`, and shows its title and caption."""
    caption = textwrap.wrap(drawable(plot.caption), _NOTE_COLUMNS)
    caption += [shortened(each, _NOTE_COLUMNS) for each in origin]
    top = 30 + _NOTE * len(caption) if origin else 3
    if isinstance(plot, Trend):
        return _trend_svg(plot, top, caption if origin else None)
    legend = 18 * -(-len(plot.legend) // 2)
    step = _LABEL + _MARK + _GAP + _NOTE * max(map(len, map(_notes, plot.lines)), default=0)
    body = top + step * len(plot.lines)
    height = body + _AXIS + legend
    with canvas(_WIDTH, height, repr(plot)) as figure:
        side, bottom = _MARGIN / _WIDTH, 1 - body / height
        axes = figure.add_axes((side, bottom, 1 - 2 * side, body / height))
        _scale(axes, body)
        if origin:
            _write_heading(axes, plot.title, caption)
        links: dict[str, str] = {}
        for line in plot.lines:
            _draw(axes, line, top, links if linked else None)
            top += step
        if plot.legend:
            keys = [Patch(label=name, **_fill(tone)) for name, tone in plot.legend]
            figure.legend(
                handles=keys, loc="lower left", ncols=2, frameon=False, fontsize=11, borderpad=0
            )
        return svg_of(figure, plot.title, links)


def _trend_svg(trend: Trend, top: int, caption: Sequence[str] | None) -> str:
    legend = 16 * len(trend.series) + 6
    height = top + _TREND + _AXIS + legend
    with canvas(_WIDTH, height, repr(trend)) as figure:
        if caption is not None:
            heading = figure.add_axes((_MARGIN / _WIDTH, 0, 1, 1), ylim=(height, 0))
            heading.set_axis_off()
            _write_heading(heading, trend.title, caption)
        box = 0.14, (_AXIS + legend) / height, 0.84, (_TREND - 8) / height
        axes = figure.add_axes(box, xlim=(-0.5, len(trend.steps) - 0.5), ylim=(0, 1))
        axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0", "25", "50", "75", "100%"])
        shown = range(len(trend.steps) - 1, -1, -math.ceil(len(trend.steps) / _MOST_STEPS))
        axes.set_xticks(shown, [trend.steps[each] for each in shown])
        axes.tick_params(labelsize=10, colors=_FAINT, length=3, pad=3)
        axes.spines[["right", "top"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(_FAINT)
        for step in trend.breaks:
            axes.axvline(step - 0.5, color=_INK, linewidth=1, linestyle="--")
        for number, (series, marker) in enumerate(zip(trend.series, cycle("osD^"))):
            shift, colour = 0.1 * (number - (len(trend.series) - 1) / 2), _FILLS[series.tone][0]
            places = [step + shift for step in range(len(series.points))]
            low, value, high = zip(
                *(each or (math.nan,) * 3 for each in series.points), strict=True
            )
            axes.vlines(places, low, high, color=colour, linewidth=3, alpha=0.4, clip_on=False)
            axes.plot(places, value, marker=marker, color=colour, label=series.name, clip_on=False)
        figure.legend(loc="lower left", frameon=False, fontsize=11, borderpad=0, labelspacing=0.3)
        return svg_of(figure, trend.title, {})


def _write_heading(axes: Axes, title: str, caption: Sequence[str]) -> None:
    _write(axes, 0, 14, shortened(title, _LABEL_COLUMNS), 14, weight="bold")
    for index, words in enumerate(caption):
        _write(axes, 0, 30 + _NOTE * index, words, 11, _FAINT)


def grid_svg(table: Table, origin: Sequence[str]) -> str:
    width = _GRID_NAMES + _GRID_CELL * (len(table.head) - 1)
    height = _GRID_ROW * (len(table.rows) + 3)
    with canvas(width, height, table.title) as figure:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        for column, name in enumerate(table.head[1:]):
            x = _GRID_NAMES + _GRID_CELL * column
            _write(axes, x, 15, shortened(name, 20), 11, weight="bold")
        for number, (first, *cells) in enumerate(table.rows, 1):
            y = _GRID_ROW * number + 15
            _write(axes, _MARGIN, y, shortened(first.text, 66), 11)
            for column, cell in enumerate(cells):
                x = _GRID_NAMES + _GRID_CELL * column
                for tone, sign in cell.signs:
                    _write(axes, x, y, sign, 13, _FILLS[tone][0], weight="bold")
                    x += 8 + 8 * len(sign)
        _write(axes, _MARGIN, height - 24, drawable(table.key), 11, _FAINT)
        _write(axes, _MARGIN, height - 8, shortened(". ".join(origin), 90), 11, _FAINT)
        return svg_of(figure, table.title, None)


def _notes(line: Line) -> list[str]:
    """Break a note after its commas alone, so that a count stays with its word."""
    parts = (part.replace(" ", "\xa0") for part in drawable(line.note).split(", "))
    lines = textwrap.wrap(", ".join(parts), _NOTE_COLUMNS, break_long_words=False)
    return [each.replace("\xa0", " ") for each in lines] or [""]


def _scale(axes: Axes, height: int) -> None:
    axes.set(xlim=(0, 1), ylim=(height, 0), yticks=[])
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "25", "50", "75", "100%"])
    axes.tick_params(labelsize=10, colors=_FAINT, length=3, pad=3)
    axes.get_xticklabels()[-1].set_horizontalalignment("right")
    axes.spines[["left", "right", "top"]].set_visible(False)
    axes.spines["bottom"].set_color(_FAINT)


def _draw(axes: Axes, line: Line, top: float, links: dict[str, str] | None) -> None:
    def link(picked: Filter | None, box: Sequence[float], name: str) -> None:
        if picked and links is not None:
            links[address(picked)] = name
            x, y, width, height = box
            area: dict[str, Any] = {"facecolor": _ACCENT, "alpha": 0.1, "clip_on": False}
            axes.add_patch(Rectangle((x, y), width, height, url=address(picked), zorder=9, **area))

    room = _LABEL_COLUMNS - columns(line.value) + 3 * (not line.value)
    _write(axes, 0, top + 13, shortened(line.label, room), 13)
    _write(axes, 1, top + 13, line.value, 14, weight="bold", ha="right")
    middle = top + _LABEL + _MARK / 2
    if line.interval:
        low, value, high = line.interval
        axes.barh(middle, 1, 2, color=_TRACK)
        axes.hlines(middle, low, high, color=_ACCENT, linewidth=4, alpha=0.55, clip_on=False)
        axes.plot(value, middle, "o", color=_ACCENT, markersize=10, mec="white", clip_on=False)
    if line.stack:
        axes.barh(middle, 1, 10, color=_TRACK)
    left = 0.0
    for segment in line.stack:
        axes.barh(middle, segment.share, 10, left=left, **_fill(segment.tone))
        link(segment.evidence, (left, top, segment.share, 40), f"{line.label}: {segment.name}")
        left += segment.share
    for index, bar in enumerate(line.bars):
        axes.barh(middle - 3 + 7 * index, bar.share, 6, **_fill(bar.tone))
    first = top + _LABEL + 11 + _MARK * bool(line.interval or line.stack or line.bars)
    for index, words in enumerate(_notes(line)):
        _write(axes, 0, first + _NOTE * index, words, 11, _FAINT)
    whole = (-0.015, top - 1, 1.03, _LABEL + _MARK + _NOTE * len(_notes(line)) + 4)
    link(line.evidence, whole, f"{line.label}: {line.value} {line.note}")


def _write(
    axes: Axes, x: float, y: float, text: str, size: int, colour: str = _INK, **style: Any
) -> None:
    axes.text(x, y, text, fontsize=size, color=colour, **style)


def _fill(tone: Tone) -> dict[str, Any]:
    colour, hatch = _FILLS[tone]
    return {"facecolor": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0}
