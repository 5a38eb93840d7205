"""Copy a PDF as pictures of its pages, with boxes over the secrets in its text layer."""

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image

from answerprobe.errors import InputError
from answerprobe.shopping.audit.redaction.boxes import Box, require_in_extent
from answerprobe.shopping.audit.redaction.pixels import (
    MOST_MEGAPIXELS,
    MOST_PAGES,
    View,
    burn,
    write_pdf,
)
from answerprobe.shopping.audit.redaction.secrets import PrivateMatter, without

_SCALE = 2
"""Pixels to a point, which makes 144 to an inch."""
_MARGIN = 2

_Place = tuple[int, tuple[float, ...]]
"""A page's number, and a rectangle in the PDF's own coordinates."""


def copy(
    source: Path, target: Path, boxes: Sequence[Box], secrets: PrivateMatter
) -> tuple[int, str]:
    """Return how many secrets were boxed, and the text that is still to be read."""
    try:
        with closing(pdfium.PdfDocument(source)) as pdf:
            if len(pdf) > MOST_PAGES:
                raise InputError(f"has more than the limit of {MOST_PAGES} pages")
            require_in_extent(boxes, pages=len(pdf), seconds=None)
            pdf.init_forms()
            pages = [_flattened(pdf, number) for number in range(len(pdf))]
            turns = [page.get_rotation() for page in pages]
            # The order in which PDFium reads a page depends on which way up it is.
            searches = [_searched(pages, each, secrets) for each in ([0] * len(pages), turns)]
            hidden = [place for _, _, places in searches for place in places]
            write_pdf(target, _pictures(pages, hidden, boxes), len(pages), _SCALE)
    except pdfium.PdfiumError:
        raise InputError("is a damaged PDF, or has a password. Print it to a new PDF") from None
    words = dict.fromkeys(words for _, words, _ in searches)
    return max(found for found, _, _ in searches), "\n".join(words)


def views(path: Path) -> Iterator[View]:
    with closing(pdfium.PdfDocument(path)) as pdf:
        for number, page in enumerate(pdf, 1):
            width, height = map(math.ceil, page.get_size())
            yield View(f"page {number}", page.render(_SCALE).to_pil(), (width, height))


def _flattened(pdf: pdfium.PdfDocument, number: int) -> pdfium.PdfPage:
    """Make notes and filled-in forms part of the page, so that their words are searched too."""
    with closing(pdf[number]) as page:
        pdfium.raw.FPDFPage_Flatten(page, pdfium.raw.FLAT_NORMALDISPLAY)
    return pdf[number]


def _searched(
    pages: Sequence[pdfium.PdfPage], turns: Sequence[int], secrets: PrivateMatter
) -> tuple[int, str, list[_Place]]:
    layers = []
    for page, turn in zip(pages, turns, strict=True):
        page.set_rotation(turn)
        layers.append(page.get_textpage())
    # All pages make one text, since a name may run over the end of one.
    letters = [(n, at) for n, each in enumerate(layers) for at in range(-1, each.count_chars())]
    text = "".join(_letter(layers[n], at) for n, at in letters)
    spans = secrets.spans(text)
    places: list[_Place] = []
    for start, end in spans:
        shown = [(n, at) for n, at in letters[start:end] if at >= 0]
        # The loose box is as high as the line, so that its outline spells nothing.
        for loose in (True, False):
            boxed = [(n + 1, layers[n].get_charbox(at, loose)) for n, at in shown]
            boxed = [(page, area) for page, area in boxed if area[2] > area[0]]
            places += [*boxed, *(_joined(*pair) for pair in pairwise(boxed))]
    return len(spans), without(text, spans).strip(), places


def _joined(first: _Place, second: _Place) -> _Place:
    """Close the gap between neighbours, which would show how wide each letter is."""
    (page, one), (other_page, other) = first, second
    both = (*map(min, one[:2], other[:2]), *map(max, one[2:], other[2:]))
    near = math.dist(both[:2], both[2:]) < 3 * math.dist(one[:2], one[2:])
    return (page, both) if near and page == other_page else first


def _letter(layer: pdfium.PdfTextPage, at: int) -> str:
    code = pdfium.raw.FPDFText_GetUnicode(layer, at)
    if at < 0 or code > sys.maxunicode or 0xD800 <= code <= 0xDFFF:
        return "\n"
    return "\xad" if code == 2 else chr(code)  # PDFium's mark for a hyphen that ends a line


def _pictures(
    pages: Sequence[pdfium.PdfPage], hidden: Sequence[_Place], boxes: Sequence[Box]
) -> Iterator[Image.Image]:
    for number, page in enumerate(pages, 1):
        if math.prod(page.get_size()) * _SCALE**2 > MOST_MEGAPIXELS * 10**6:
            raise InputError(f"page {number} is over the limit of {MOST_MEGAPIXELS} megapixels")
        bitmap = page.render(_SCALE)
        picture, placing = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page)
        for left, bottom, right, top in (area for on, area in hidden if on == number):
            corners = placing.to_bitmap(left, bottom), placing.to_bitmap(right, top)
            (x0, x1), (y0, y1) = map(sorted, zip(*corners, strict=True))
            picture.paste("black", (x0 - _MARGIN, y0 - _MARGIN, x1 + _MARGIN, y1 + _MARGIN))
        burn(picture, (b for b in boxes if b.page in (None, number)), f"page {number}", _SCALE)
        yield picture
