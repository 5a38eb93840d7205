"""Break text into lines for a drawing. Nothing is cut, so no two names can come out alike."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from matplotlib import get_data_path
from matplotlib.ft2font import FT2Font, LoadFlags

from answerprobe.terminal import escaped

_BOLD = 1.14
_UNKNOWN_WIDTH = 0.75
_WORD = re.compile(r"[^ /-]*[/-]* ?")


def drawable(text: str) -> str:
    """Return one line with no character that XML forbids."""
    return re.sub("[\ufffe\uffff]", "\ufffd", escaped(re.sub(r"[^\S\xa0]+", " ", text).strip()))


def width_of(text: str, size: float, bold: bool = False) -> float:
    """Return the width in a wide font. The reader's own is not known, and is seldom wider."""
    return sum(map(_ems, text)) * size * (_BOLD if bold else 1)


def wrapped(text: str, room: float, size: float, bold: bool = False) -> list[str]:
    text, room = drawable(text), room / (size * (_BOLD if bold else 1))
    lines, used = [""], 0.0
    for piece in _pieces(text, room):
        if lines[-1] and used + width_of(piece.rstrip(" "), 1) > room:
            lines.append("")
            used = 0
        lines[-1] += piece
        used += width_of(piece, 1)
    lines = [line.replace("\xa0", " ").strip() for line in lines]
    kinds = [kind for each in text if (kind := unicodedata.bidirectional(each)) in ("L", "R", "AL")]
    if set(kinds) <= {"L"}:
        return lines
    # Each line takes the direction of the whole text, whatever word it happens to start with.
    opening = "\u2066" if kinds[0] == "L" else "\u2067"
    return [f"{opening}{line}\u2069" for line in lines]


def _pieces(text: str, room: float) -> Iterator[str]:
    """Words, or the letters of one that is too long or is in a script without spaces."""
    for word in filter(None, _WORD.findall(text)):
        if width_of(word.rstrip(" "), 1) <= room:
            yield word
            continue
        letter = ""
        for each in word:
            if letter and not _belongs_to(letter, each):
                yield letter
                letter = ""
            letter += each
        yield letter


def _belongs_to(letter: str, following: str) -> bool:
    is_joined = letter[-1] == "\u200d" or unicodedata.combining(letter[-1]) == 9  # a virama
    return is_joined or unicodedata.category(following) in ("Mn", "Mc", "Cf", "Pe", "Po", "Zs")


@cache
def _ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25 if unicodedata.category(character) == "So" else 1  # emoji are wider
    if not _font().get_char_index(ord(character)):
        return _UNKNOWN_WIDTH
    return _font().load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


@cache
def _font() -> FT2Font:
    font = FT2Font(str(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")))
    font.set_size(100, 72)
    return font
