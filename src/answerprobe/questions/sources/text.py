"""From a page's bytes to its text, and to any notice that stands in place of its content."""

import re
import tomllib
import warnings
from email.message import Message
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any, NamedTuple

import chardet

from answerprobe.questions.sources.layout import Layout
from answerprobe.questions.sources.passages import BREAK
from answerprobe.questions.state.pages import Notice

MOST_CHARACTERS = 2_000_000

_PAID = re.compile(
    r"""isAccessibleForFree["']?\s*(:|content=)\s*["']?false|content_tier"\s+content="locked""",
    re.IGNORECASE,
)
_REFRESH = re.compile(r"""\s*(?:\d|10)(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.I)
_EXPLAINS = re.compile(
    r"(\b[45]0\d\b|error|fehler|erreur).{0,80}\b(status|code|means|occurs|bedeutet|signifi)"
    r"|\bhttp (status|response)|how to fix",
    re.IGNORECASE,
)
_TITLE_PARTS = re.compile(r"\s[|–—·:-]\s|\s*[|｜]\s*")
_NOTICE, _TEASER = 400, 1500
"""The most characters of main text on a page that is only a notice, and on one that is the start
of an article or a notice with suggestions."""
_ARTICLE = 3000
"""A page with more main text than this is no notice, whatever its title."""
_WORDS_BESIDE_A_NOTICE, _LARGEST_FORWARDER = 2, 200_000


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
    if is_pdf(body):
        return PageText(_lines(_pdf_text(body)))
    kind, decoded = _decoded(body, content_type)
    if "html" in kind:
        return _html_text(decoded)
    text = _lines(decoded)
    return PageText(text, _notice_in(text.split("\n")) if len(text) <= _NOTICE else None)


def refresh_target(body: bytes, content_type: str) -> str | None:
    """Return where a meta tag soon sends the visitors of a page that has nothing else to say."""
    kind, markup = _decoded(body, content_type) if len(body) < _LARGEST_FORWARDER else ("", "")
    if "html" not in kind or (tree := _tree(markup)) is None:
        return None
    tags = "//meta[translate(@http-equiv, 'REFSH', 'refsh') = 'refresh'][not(ancestor::noscript)]"
    found = next(filter(None, map(_REFRESH.match, tree.xpath(f"{tags}/@content"))), None)
    text, notice = _html_text(markup) if found else PageText()
    return found[1].strip() if found and len(text) <= _NOTICE and not notice else None


def _decoded(body: bytes, content_type: str) -> tuple[str, str]:
    """Return the media type, and the text if that is a type of text."""
    header = Message()
    header["content-type"] = content_type or "text/html"
    kind = header.get_content_type()
    if not kind.startswith("text/") and not kind.endswith(("json", "xml")):
        return kind, ""
    try:
        return kind, body.decode(header.get_content_charset(""), "replace")
    except (LookupError, ValueError):
        return kind, body.decode(chardet.detect(body)["encoding"] or "utf-8", "replace")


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


def _tree(markup: str) -> Any:
    with warnings.catch_warnings(action="ignore"):  # about proxies of a kind that is never used
        import trafilatura

    # The first tag lets a bare fragment be read as a page.
    return trafilatura.load_html(markup if "<html" in markup[:2000] else f"<html>{markup}")


def _html_text(markup: str) -> PageText:
    """Keep all that a visitor can see, since hours and addresses often stand in a footer."""
    if (tree := _tree(markup)) is None:
        return PageText()
    import trafilatura

    layout = Layout(tree)
    text = _lines(layout.text()).removeprefix(f"{BREAK}\n").removesuffix(f"\n{BREAK}")
    is_paid = bool(_PAID.search(markup))
    lines = [line.lstrip("# ") for line in text[:100_000].split("\n")]
    parts = [part for line in lines[:200] for part in _TITLE_PARTS.split(line)]
    if not (is_paid or _notice_in(lines + parts)):
        return PageText(text)
    # Only the main text, without menus and hidden blocks, tells a notice from a mention of one.
    headings, main = layout.cut_to_main()
    titles = [part for each in headings for part in _TITLE_PARTS.split(_lines(each))]
    main, is_walled = _lines(main), _notice_in(_lines(layout.text()).split("\n")) == "wall"
    explains_errors = len(main) > _TEASER and _EXPLAINS.search(main)
    if len(main) > _NOTICE:
        main = min(main, trafilatura.extract(tree, include_comments=False) or main, key=len)
    if not explains_errors and (notice := _notice_of(titles, main)):
        return PageText(text, notice)
    # A page that is marked as paid may still have come whole.
    is_cut = (is_paid or is_walled) if len(main) <= _TEASER else is_paid and is_walled
    return PageText(text, "wall" if is_cut else None)


def _notice_of(titles: list[str], main: str) -> Notice | None:
    lines, short = main.split("\n"), len(main) <= _TEASER
    if len(main) > _ARTICLE:
        return None
    for notice, pattern in _patterns().items():
        for title in filter(pattern.search, map(str.lower, titles)):
            beside = pattern.sub("", title).split()
            # A long page is a notice only if its title says so and nothing else, as a heading may.
            if len(beside) <= _WORDS_BESIDE_A_NOTICE and (short or title == titles[0].lower()):
                return notice
    return _notice_in(lines[:3]) if len(main) <= _NOTICE else None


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
