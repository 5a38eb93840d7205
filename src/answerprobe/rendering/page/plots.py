"""Draw plots. Labels stand above their marks, so that one drawing fits a phone and a page."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from answerprobe.rendering.document import Filter, Line, Plot, Tone, Trend
from answerprobe.rendering.page.evidence import address
from answerprobe.rendering.page.lettering import Origin, Text, draw_all, heading, height_of
from answerprobe.rendering.page.svg import COLOURS, canvas, sheet, svg_of
from answerprobe.rendering.page.wrapping import width_of

_ACCENT, _FAINT, _TRACK = COLOURS["accent"], COLOURS["faint"], COLOURS["track"]
_FILLS: dict[Tone, tuple[str, str]] = {
    "good": (_ACCENT, ""),
    "bad": (COLOURS["bad"], "////"),
    "worse": (COLOURS["worse"], "xxxx"),
    "unsure": (COLOURS["unsure"], "|||||"),
    "plain": (COLOURS["plain"], ""),
    "noted": (COLOURS["plain"], "----"),
    "gone": (COLOURS["gone"], "\\\\\\\\"),
}
_WIDTH, _MARGIN, _AXIS = 290, 6, 20
_ROOM = _WIDTH - 2 * _MARGIN
_MARK, _GAP, _SWATCH = 14, 11, 28
_TREND, _MOST_STEPS = 170, 12


def plot_svg(plot: Plot | Trend, linked: bool = False, origin: Origin | None = None) -> str:
    """A picture that leaves the page is given its `origin`, and shows its title and caption."""
    caption = plot.caption
    if isinstance(plot, Trend) or any(line.interval for line in plot.lines):
        caption += " A point marks the estimate, and the pale bar through it the interval."
    above = heading(plot.title, caption, origin, _ROOM)
    top = 2 * _MARGIN + height_of(above) if above else 3
    if isinstance(plot, Trend):
        return _trend_svg(plot, above, top)
    labels = [_label(line) for line in plot.lines]
    below = _MARK + _GAP + max((_note(line).height for line in plot.lines), default=0)
    body = top + sum(label.height + below for label in labels)
    keys = list(_keys([name for name, _ in plot.legend], body + _AXIS + 2))
    height = max((y + text.height + 4 for _, y, text in keys), default=body + _AXIS)
    with canvas(_WIDTH, height, repr(plot)) as figure:
        side, bottom = _MARGIN / _WIDTH, 1 - body / height
        axes = figure.add_axes((side, bottom, 1 - 2 * side, body / height))
        _scale(axes, body)
        draw_all(above, axes, 0, _MARGIN)
        links: dict[str, str] = {}
        for line, label in zip(plot.lines, labels, strict=True):
            _draw(axes, line, label, top, links if linked else None)
            top += label.height + below
        for (_, tone), (x, y, text) in zip(plot.legend, keys, strict=True):
            swatch = Rectangle((x / _ROOM, y + 3), 22 / _ROOM, 9, clip_on=False, **_fill(tone))
            axes.add_patch(swatch)
            text.draw(axes, (x + _SWATCH) / _ROOM, y)
        return svg_of(figure, plot.title, links, themed=not origin)


def _trend_svg(trend: Trend, above: Sequence[Text], top: int) -> str:
    keys = list(_keys([series.name for series in trend.series], top + _TREND + _AXIS + 2))
    height = max((y + text.height + 4 for _, y, text in keys), default=top + _TREND + _AXIS)
    with canvas(_WIDTH, height, repr(trend)) as figure:
        box = 0.14, 1 - (top + _TREND) / height, 0.84, (_TREND - 8) / height
        axes = figure.add_axes(box, xlim=(-0.5, len(trend.steps) - 0.5), ylim=(0, 1))
        around = sheet(figure)
        draw_all(above, around, _MARGIN, _MARGIN)
        axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0", "25", "50", "75", "100%"])
        shown = range(len(trend.steps) - 1, -1, -math.ceil(len(trend.steps) / _MOST_STEPS))
        axes.set_xticks(shown, [trend.steps[each] for each in shown])
        axes.tick_params(labelsize=10, colors=_FAINT, length=3, pad=3)
        axes.spines[["right", "top"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(_FAINT)
        for step in trend.breaks:
            axes.axvline(step - 0.5, color=COLOURS["ink"], linewidth=1, linestyle="--")
        for number, (series, marker) in enumerate(zip(trend.series, cycle("osD^"))):
            shift, colour = 0.1 * (number - (len(trend.series) - 1) / 2), _FILLS[series.tone][0]
            places = [step + shift for step in range(len(series.points))]
            low, value, high = zip(
                *(each or (math.nan,) * 3 for each in series.points), strict=True
            )
            axes.vlines(places, low, high, color=colour, linewidth=3, alpha=0.4, clip_on=False)
            axes.plot(places, value, marker=marker, color=colour, clip_on=False)
            x, y, text = keys[number]
            key = [_MARGIN + x + along for along in (0, 11, 22)]
            around.plot(key, [y + 7] * 3, marker=marker, markevery=[1], color=colour)
            text.draw(around, _MARGIN + x + _SWATCH, y)
        return svg_of(figure, trend.title, themed=not above)


def _keys(names: Sequence[str], top: float) -> Iterator[tuple[float, float, Text]]:
    """Place a legend's entries, in two columns if they all fit."""
    half = _ROOM / 2
    columns = 2 if all(_SWATCH + width_of(name, 11) <= half for name in names) else 1
    for number, name in enumerate(names):
        text = Text(name, _ROOM - _SWATCH, colour="ink")
        yield half * (number % columns), top, text
        if number % columns == columns - 1:
            top += text.height + 3


def _label(line: Line) -> Text:
    value = width_of(f" {line.value}", 14, bold=True) if line.value else 0
    return Text(line.label, _ROOM - value, 13, "ink")


def _note(line: Line) -> Text:
    """Break a note after its commas where possible, so that a count stays with its word."""
    parts = [
        part.replace(" ", "\xa0") if width_of(f"{part},", 11) <= _ROOM else part
        for part in line.note.split(", ")
    ]
    return Text(", ".join(parts), _ROOM)


def _scale(axes: Axes, height: int) -> None:
    axes.set(xlim=(0, 1), ylim=(height, 0), yticks=[])
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "25", "50", "75", "100%"])
    axes.tick_params(labelsize=10, colors=_FAINT, length=3, pad=3)
    axes.get_xticklabels()[-1].set_horizontalalignment("right")
    axes.spines[["left", "right", "top"]].set_visible(False)
    axes.spines["bottom"].set_color(_FAINT)


def _draw(axes: Axes, line: Line, label: Text, top: float, links: dict[str, str] | None) -> None:
    def link(picked: Filter | None, box: Sequence[float], name: str) -> None:
        if picked and links is not None:
            links[address(picked)] = name
            x, y, width, height = box
            area: dict[str, Any] = {"facecolor": _ACCENT, "alpha": 0.1, "clip_on": False}
            axes.add_patch(Rectangle((x, y), width, height, url=address(picked), zorder=9, **area))

    marks, note = top + label.height, _note(line)
    label.draw(axes, 0, top)
    Text(line.value, _ROOM, 14, "ink", bold=True).draw(axes, 1, marks - 18, ha="right")
    middle = marks + _MARK / 2
    if line.interval:
        low, value, high = line.interval
        axes.barh(middle, 1, 2, color=_TRACK)
        axes.hlines(middle, low, high, color=_ACCENT, linewidth=4, alpha=0.55, clip_on=False)
        edge = COLOURS["paper"]
        axes.plot(value, middle, "o", color=_ACCENT, markersize=10, mec=edge, clip_on=False)
    if line.stack:
        axes.barh(middle, 1, 10, color=_TRACK)
    left = 0.0
    for segment in line.stack:
        axes.barh(middle, segment.share, 10, left=left, **_fill(segment.tone))
        box = left, top, segment.share, label.height + _MARK + 9
        link(segment.evidence, box, f"{line.label}: {segment.name}")
        left += segment.share
    for index, bar in enumerate(line.bars):
        axes.barh(middle - 3 + 7 * index, bar.share, 6, **_fill(bar.tone))
    note.draw(axes, 0, marks + _MARK if line.interval or line.stack or line.bars else marks)
    whole = (-0.015, top - 1, 1.03, label.height + _MARK + note.height + 4)
    link(line.evidence, whole, f"{line.label}: {line.value} {line.note}")


def _fill(tone: Tone) -> dict[str, Any]:
    colour, hatch = _FILLS[tone]
    return {"facecolor": colour, "hatch": hatch, "edgecolor": COLOURS["paper"], "linewidth": 0}
