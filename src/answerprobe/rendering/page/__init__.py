"""The HTML frame: any document, with its plots and evidence, as one file that needs no network."""

from answerprobe.rendering.page.evidence import Evidence, Exhibit, Link, Links, Mark, Picture
from answerprobe.rendering.page.numbers import numbers_in, numbers_of
from answerprobe.rendering.page.shell import fragment_html, page_html

__all__ = [
    "Evidence",
    "Exhibit",
    "Link",
    "Links",
    "Mark",
    "Picture",
    "fragment_html",
    "numbers_in",
    "numbers_of",
    "page_html",
]
