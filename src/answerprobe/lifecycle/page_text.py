"""A report's page without the bytes that depend on a library: drawing and compression."""

import base64
import zlib
from contextlib import suppress
from html.parser import HTMLParser

_SVG = "data:image/svg+xml;base64,"
_GZIP = "H4sI"
_MOST_BYTES = 2 * 10**9


class _Parts(HTMLParser):
    """Gathers all markup and text, but of a plot only the words."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[object] = []
        self._in_plot = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_plot |= tag == "svg"
        if not self._in_plot:
            self.found.append((tag, [(name, _attribute(value or "")) for name, value in attrs]))

    def handle_endtag(self, tag: str) -> None:
        if not self._in_plot:
            self.found.append((tag,))
        self._in_plot &= tag != "svg"

    def handle_data(self, data: str) -> None:
        if words := " ".join(data.split()):
            self.found.append(_unpacked(words))

    def handle_comment(self, data: str) -> None:
        """A browser may end a comment earlier, and show the rest."""
        if not self._in_plot:
            self.found.append(data)


def page_parts(page: bytes) -> list[object]:
    parser = _Parts()
    parser.feed(page.decode(errors="replace"))
    parser.close()
    return parser.found


def _attribute(value: str) -> object:
    """A plot is also there as a file to save."""
    if value.startswith(_SVG):
        with suppress(ValueError, RecursionError):
            return page_parts(base64.b64decode(value.removeprefix(_SVG), validate=True))
    return value


def _unpacked(text: str) -> str | bytes:
    if text.startswith(_GZIP):
        with suppress(ValueError, zlib.error):
            packed = base64.b64decode(text, validate=True)
            return zlib.decompressobj(wbits=31).decompress(packed, _MOST_BYTES)
    return text
