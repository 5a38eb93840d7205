"""Find the links and the numbered markers in the text of an answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]{1,500}`", re.DOTALL)

_NUMBER = r"(?:web:|page:|cit(?:e|ation): ?)?\d{1,4}"
_OPENING = rf"\\?[\[［【〔]\^?(?P<numbers>{_NUMBER}(?: ?[,;，、،–-] ?{_NUMBER}){{0,20}})"
_CLOSING = r"\^?\\?[\]］】〕](?!\(http)"
NUMBERS = re.compile(_OPENING + _CLOSING)
# Also `【2†source】`. With lines, as in `【2†L5-L9】`, the number is a browser's and no list's.
MARKERS = re.compile(rf"{_OPENING}(?:†(?!L\d)[^】\]\n]{{0,200}})?{_CLOSING}")
CURSOR = re.compile(r"【(?P<numbers>[0-9]{1,4})†[^】\n]{0,200}】")
_WIDEST_RANGE = 20

LABEL = r"(?:[^\[\]\n]|\[[^\[\]\n]{0,100}\]){0,500}+"
_START = r"(?:https?://|www\.)"
_MARKDOWN = (
    rf"(?P<image>!)?\[(?P<label>{LABEL})\][(（] ?"
    rf"(?:<(?P<spaced>{_START}[^<>\n]{{1,4000}}+)>"
    rf"|(?P<inline>{_START}(?:[^\s()（）]|[(（][^\s()（）]{{0,500}}+[)）]){{1,4000}}+))"
    r"""(?: +(?:"[^\n]{0,500}?"|'[^\n]{0,500}?'))? ?[)）]"""
)
_HTML = (
    rf"""<a [^<>]{{0,200}}?href=["'](?P<href>{_START}[^"<>\s]{{1,4000}}?)["'][^<>]{{0,200}}>"""
    r"(?P<anchor>[^\n]{0,500}?)</a>"
)
# The punctuation of other scripts ends an address, as it needs no space after it.
_IN_ADDRESS = (
    r"[^\s<>\"`|()\[\]{}«»“”„‘’…—"
    r"、-〄〈-】〔-〟！-／：-？［］｡-･،؛؟۔।॥።။\u200b-\u200f\u202a-\u202e]"
)
_BARE = (
    rf"(?<![A-Za-z0-9@/])(?P<bare>{_START}(?=\w)"
    rf"(?:(?![,;]https?://){_IN_ADDRESS}|\((?!https?:){_IN_ADDRESS}{{1,200}}+\)|\[\]){{1,4000}}+)"
)
_LINK = re.compile(rf"{_MARKDOWN}|{_HTML}|<(?P<auto>{_START}[^\s<>]{{1,4000}}+)>|{_BARE}", re.I)
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Where these scripts go on without a space: after Latin letters, or with a Japanese particle.
_PROSE_RESUMES = re.compile(rf"(?<=[A-Za-z0-9])[{_UNSPACED}]|(?<=/)(?:[をにでへがは]|から|より)|を")


class Link(NamedTuple):
    start: int
    end: int
    url: str
    label: str | None = None
    is_bare: bool = False


def without_code(text: str) -> str:
    """Blank out code, where `items[1]` and an address are no citations."""
    return _CODE.sub(lambda code: " " * len(code[0]), text)


def links_in(text: str) -> Iterator[Link]:
    """Yield the links that carry their own address. A picture is none."""
    position = 0
    while found := _LINK.search(text, position):
        position = found.end()
        if found["bare"]:
            url = _without_prose(found["bare"])
            position = found.start() + len(url)
            if "." in url[4:] or "//" in url:
                yield Link(found.start(), position, _unescaped(url), is_bare=True)
        elif not found["image"] or text[found.start() - 1 : found.start()].isalnum():
            url = found["inline"] or found["spaced"] or found["href"] or found["auto"]
            start = found.start() + bool(found["image"])  # that "!" ends a sentence
            yield Link(start, position, _unescaped(url), found["label"] or found["anchor"])


def numbers_in(marker: re.Match[str]) -> Iterator[int]:
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", marker["numbers"]):
        if int(last or first) - int(first) <= _WIDEST_RANGE:
            yield from range(int(first), int(last or first) + 1)


def _without_prose(address: str) -> str:
    # The titles of a wiki mix scripts freely.
    if prose := re.search("を", address) if "/wiki/" in address else _PROSE_RESUMES.search(address):
        address = address[: prose.start()]
    return address.rstrip(".,;:!?*_~'\\¹²³⁴⁵⁶⁷⁸⁹⁰")


def _unescaped(url: str) -> str:
    return re.sub(r"\\(?=[_()&*~#.-])", "", url).replace("&amp;", "&")
