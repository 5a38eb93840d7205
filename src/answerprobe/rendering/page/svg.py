"""Matplotlib's figures as SVG that can stand in a page or in a file."""

import base64
import io
import re
import unicodedata
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup
from matplotlib import style
from matplotlib.figure import Figure

from answerprobe.terminal import escaped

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


def svg_of(figure: Figure, title: str, links: Mapping[str, str] | None) -> str:
    """`links` gives each link's name for screen readers."""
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


def drawable(text: str) -> str:
    """Return one line with no character that XML forbids."""
    return re.sub("[\ufffe\uffff]", "\ufffd", escaped(" ".join(text.split())))


def columns(text: str) -> int:
    """Return about how many Latin letters the text is wide."""
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def shortened(text: str, most: int) -> str:
    """Cut from the middle, since names that begin alike often end differently."""
    short = text = drawable(text)
    kept = min(len(text), most)
    while columns(short) > most:
        short = f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"
        kept -= 1
    right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL") for each in short)
    return f"\u2068{short}\u2069" if right_to_left else short  # in its own direction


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
