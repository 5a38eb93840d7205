"""The numbers that a page shows, apart from its wording and from how its plots were drawn."""

import re
from html.parser import HTMLParser

from answerprobe.rendering.document import Document
from answerprobe.rendering.page.shell import fragment_html

_NUMBER = re.compile(r"[+−]?\d[\d.,]*\d|[+−]?\d")
_SHARE = re.compile(r"\d[\d.]*%")


class _Numbers(HTMLParser):
    """Gathers each number in a table's cells, and each percentage elsewhere in a section."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []
        self._inside = dict.fromkeys(("section", "td", "script", "style"), False)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in self._inside:
            self._inside[tag] = True

    def handle_endtag(self, tag: str) -> None:
        if tag in self._inside:
            self._inside[tag] = False

    def handle_data(self, data: str) -> None:
        inside = self._inside
        if inside["section"] and not (inside["script"] or inside["style"]):
            self.found += (_NUMBER if inside["td"] else _SHARE).findall(data)


def numbers_in(page: str) -> list[str]:
    parser = _Numbers()
    parser.feed(page)
    return parser.found


def numbers_of(document: Document) -> list[str]:
    return numbers_in(fragment_html(document, downloads=False))
