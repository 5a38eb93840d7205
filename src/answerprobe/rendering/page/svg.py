"""Matplotlib's figures as SVG that can stand in a page or in a file."""

import base64
import io
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from answerprobe.rendering.page.wrapping import drawable

COLOURS = {
    "paper": "#ffffff", "ink": "#1c2430", "faint": "#566070", "line": "#dde1e7", "track": "#e9ecf0",
    "accent": "#14628c", "bad": "#c2410c", "worse": "#7a2e8e", "unsure": "#b98a1c",
    "plain": "#98a1ad", "gone": "#6b7480",
}  # fmt: skip
"""The light colours, by the names that report.css gives them."""
_VARIABLES = {colour: f"var(--{name}, {colour})" for name, colour in COLOURS.items()}
_SVG, _XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"
_FONT = "DejaVu Sans"
_SETTINGS: dict[Any, Any] = {
    # Text stays text, so that the reader's own fonts draw every script and direction.
    "svg.fonttype": "none",
    "font.family": _FONT,
    "text.parse_math": False,
    "hatch.linewidth": 1.2,
}


@contextmanager
def canvas(width: float, height: float, salt: str) -> Iterator[Figure]:
    """Give a figure measured in pixels, under settings that no matplotlibrc changes."""
    settings = _SETTINGS | {"svg.hashsalt": ascii(salt)}
    with style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure(figsize=(width / 72, height / 72), dpi=72)


def sheet(figure: Figure) -> Axes:
    """Give blank axes over the whole figure, in pixels from its top left corner."""
    width, height = figure.bbox.size
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return axes


def svg_of(
    figure: Figure, title: str, links: Mapping[str, str] | None = None, themed: bool = False
) -> str:
    """`links` names each link for screen readers. A `themed` picture takes the page's colours."""
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None})
    root = ElementTree.fromstring(text.getvalue())
    for parent in list(root.iter()):
        # A style element would act on the whole page.
        parent[:] = [
            child for child in parent if child.tag not in (f"{_SVG}metadata", f"{_SVG}style")
        ]
    for element in root.iter():
        _tidy(element, links or {})
        if themed:
            _follow_theme(element.attrib)
    root.attrib |= {
        "xmlns": _SVG.strip("{}"),
        "role": "group",
        "aria-label": drawable(title),
        "font-family": "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif",
    }
    return ElementTree.tostring(root, encoding="unicode")


def inline(svg: str) -> Markup:
    return Markup(svg)


def download_address(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def _tidy(element: ElementTree.Element, links: Mapping[str, str]) -> None:
    element.tag = element.tag.removeprefix(_SVG)
    element.tail = None
    attributes = element.attrib
    if element.tag == "g":
        attributes.pop("id", None)  # every figure numbers its groups alike
    if element.tag == "text":
        attributes["style"] = attributes["style"].replace(f"font-family: '{_FONT}'; ", "")
    else:
        element.text = None
    if target := attributes.pop(f"{_XLINK}href", None):
        attributes["href"] = target
    if element.tag == "a":
        attributes.pop("target", None)
        attributes["aria-label"] = drawable(links[attributes["href"]])


def _follow_theme(attributes: dict[str, str]) -> None:
    # A hatch's ground has its colour in an attribute, where a variable is not certain to work.
    if fill := attributes.pop("fill", None):
        attributes["style"] = f"fill: {fill}; {attributes.get('style', '')}"
    if "style" in attributes:
        attributes["style"] = re.sub(
            r"#[0-9a-f]{6}", lambda hex: _VARIABLES.get(hex[0], hex[0]), attributes["style"]
        )
