"""From a page's bytes to its text, and to any notice that stands in place of its content."""

import re
import tomllib
import warnings
from collections.abc import Iterator
from email.message import Message
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any, NamedTuple

import chardet

from answerprobe.questions.state.pages import Notice

MOST_CHARACTERS = 2_000_000

_BLOCKS = (
    "address", "article", "aside", "blockquote", "br", "caption", "dd", "details", "div", "dl",
    "dt", "figcaption", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li",
    "main", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "title", "tr", "ul",
)  # fmt: skip
# Words that are struck out are an old price more often than not.
_UNSEEN = {"script", "style", "template", "noscript", "svg", "iframe", "del", "s", "strike"}
_SPACE = re.compile(r"[\x00-\x1f]")
_PAID = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
_HOME_REFRESH = re.compile(r"""\s*\d\s*;\s*url\s*=\s*['"]?/['"]?\s*""", re.IGNORECASE)
_TITLE_PARTS = re.compile(r"\s[|–—·:-]\s|\s*[|｜]\s*")
_NOTICE, _TEASER = 400, 1500
"""The most characters of main text on a page that is only a notice, and on one that is the start
of an article or a notice with suggestions."""
_WORDS_BESIDE_A_NOTICE = 2


class PageText(NamedTuple):
    text: str = ""
    notice: Notice | None = None


@cache
def software() -> str:
    libraries = ("trafilatura", "lxml", "pypdfium2", "chardet")
    return ", ".join(f"{name} {version(name)}" for name in libraries)


def is_pdf(body: bytes) -> bool:
    return body[:1024].lstrip().startswith(b"%PDF-")


def text_of_page(body: bytes, content_type: str) -> PageText:
    """Return no text for a kind of file that is not read, such as a picture."""
    header = Message()
    header["content-type"] = content_type or "text/html"
    kind = header.get_content_type()
    if is_pdf(body):
        return PageText(_lines(_pdf_text(body)))
    if not kind.startswith("text/") and not kind.endswith(("json", "xml")):
        return PageText()
    try:
        decoded = body.decode(header.get_content_charset(""), "replace")
    except (LookupError, ValueError):
        decoded = body.decode(chardet.detect(body)["encoding"] or "utf-8", "replace")
    if "html" in kind:
        return _html_text(decoded)
    text = _lines(decoded)
    return PageText(text, _notice_in(text.split("\n")) if len(text) <= _NOTICE else None)


def _pdf_text(body: bytes) -> str:
    import pypdfium2

    pages, size = [], 0
    with pypdfium2.PdfDocument(body) as document:
        for page in document:
            pages.append(page.get_textpage().get_text_bounded())
            page.close()
            if (size := size + len(pages[-1])) > MOST_CHARACTERS:
                break
    return "\n".join(pages)


def _html_text(markup: str) -> PageText:
    """Keep all that a visitor sees, since hours and addresses often stand in a footer."""
    with warnings.catch_warnings(action="ignore"):  # about proxies of a kind that is never used
        import trafilatura

    # The first tag lets a bare fragment be read as a page.
    tree: Any = trafilatura.load_html(markup if "<html" in markup[:2000] else f"<html>{markup}")
    if tree is None:
        return PageText()
    headings = [*tree.xpath("(//title)[1]"), *tree.xpath("(//h1)[position() <= 2]")]
    titles = [p for each in headings for p in _TITLE_PARTS.split(_lines(each.text_content()))]
    refreshes = tree.xpath("//meta[translate(@http-equiv, 'REFSH', 'refsh') = 'refresh']/@content")
    text = _lines("".join(_visible(tree)))
    if len(text) <= _NOTICE and any(map(_HOME_REFRESH.fullmatch, refreshes)):
        return PageText(text, "to_home")
    is_paid = bool(_PAID.search(markup))
    if not (is_paid or _notice_in([*titles, *text[:100_000].split("\n")])):
        return PageText(text)
    # Only the main text, without menus, tells a notice from a page that mentions one.
    main = trafilatura.extract(markup, include_comments=False) or text
    return PageText(text, _notice_of(titles, main, is_paid=is_paid))


def _visible(tree: Any) -> Iterator[str]:
    """Yield the pieces of a page's text, with a line break around each block."""
    pending = [tree]
    while pending:
        if isinstance(node := pending.pop(), str):
            yield node
            continue
        gap = "\n" if node.tag in _BLOCKS else " " if node.tag in ("td", "th") else ""
        pending.append(gap + _SPACE.sub(" ", node.tail or ""))
        if isinstance(node.tag, str) and node.tag not in _UNSEEN:
            pending += [*reversed(node), gap + _SPACE.sub(" ", node.text or "")]


def _notice_of(titles: list[str], main: str, *, is_paid: bool) -> Notice | None:
    short = len(main) <= _TEASER
    for notice, pattern in _patterns().items():
        for title in filter(pattern.search, map(str.lower, titles)):
            beside = pattern.sub("", title).split()
            # A long page is a notice only if its title says so and nothing else, as a heading may.
            if len(beside) <= _WORDS_BESIDE_A_NOTICE and (short or title == titles[0].lower()):
                return notice
    if len(main) <= _NOTICE and (shown := _notice_in(main.split("\n")[:3])):
        return shown
    walled = is_paid or _notice_in(main.split("\n")) == "wall"
    return "wall" if short and walled else None


def _notice_in(lines: list[str]) -> Notice | None:
    short = [line.lower() for line in lines if len(line) <= _NOTICE]
    return next((name for name, each in _patterns().items() if any(map(each.search, short))), None)


@cache
def _patterns() -> dict[Notice, re.Pattern[str]]:
    listed = tomllib.loads(files(__package__).joinpath("notices.toml").read_text("utf-8"))
    order: tuple[Notice, ...] = ("wall", "outage", "not_found")  # a block is never a dead link
    return {name: re.compile("|".join(listed[name])) for name in order}


def _lines(text: str) -> str:
    lines = (" ".join(line.split()) for line in text[: 2 * MOST_CHARACTERS].splitlines())
    return "\n".join(filter(None, lines))[:MOST_CHARACTERS].encode(errors="replace").decode()
