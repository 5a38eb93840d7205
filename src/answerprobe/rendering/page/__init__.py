"""The HTML frame: any document, with its plots and evidence, as one file that needs no network."""

from answerprobe.rendering.page.evidence import (
    Count,
    Evidence,
    Exhibit,
    Link,
    Links,
    Mark,
    Pair,
    Picture,
)
from answerprobe.rendering.page.numbers import numbers_in, numbers_of
from answerprobe.rendering.page.shell import fragment_html, page_html

__all__ = [
    "Count",
    "Evidence",
    "Exhibit",
    "Link",
    "Links",
    "Mark",
    "Pair",
    "Picture",
    "fragment_html",
    "numbers_in",
    "numbers_of",
    "page_html",
]
