"""Turn a provider's offsets into code points."""

from answerprobe.providers.readings import distinct_url
from answerprobe.providers.sources.links import links_in


def code_points(text: str, offset: int, encoding: str) -> int:
    """Convert an offset that counts the code units of `encoding`."""
    width = len("a".encode(encoding))
    return len(text.encode(encoding)[: offset * width].decode(encoding, "ignore"))


def link_at(text: str, url: str, start: int, end: int) -> int | None:
    """Return where the inline link to `url` stands that an annotation's range refers to."""
    wanted = distinct_url(url)
    links = [
        link for link in links_in(text) if not link.is_bare and distinct_url(link.url) == wanted
    ]
    if not links:
        return None
    # No provider documents its unit beyond ASCII, so take the one that fits a link best.
    ranges = [(start, end)] + [
        (code_points(text, start, encoding), code_points(text, end, encoding))
        for encoding in ("utf-16-le", "utf-8")
    ]
    return min(
        links,
        key=lambda link: min(abs(link.start - s) + abs(link.end - e) for s, e in ranges),
    ).start
