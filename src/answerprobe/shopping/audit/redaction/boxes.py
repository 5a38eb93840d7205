"""The boxes that a tester draws, and how they are typed."""

import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal

from answerprobe.errors import InputError
from answerprobe.records import Record

CORNER_AND_SIZE = ("x", "y", "width", "height")
MOST_BOXES = 200

_NUMBER = r"\d{1,6}(?:\.\d+)?"
_TYPED = re.compile(
    r"[\s,;]+".join(rf"(?P<{name}>-?{_NUMBER})" for name in CORNER_AND_SIZE)
    + r"(?:[\s,;]+(?:page|frame|p)\s*(?P<page>\d+))?"
    + r"(?:[\s,;]+from\s*(?P<from>[\d:.]+s?))?(?:[\s,;]+to\s*(?P<to>[\d:.]+s?))?",
    re.IGNORECASE,
)
_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,3}):)?(\d{1,6}(?:[.,]\d+)?) ?s?", re.IGNORECASE)


class Box(Record):
    """Measured from the top left of the picture as it is shown: in pixels, or points for a PDF."""

    x: int
    y: int
    width: int
    height: int
    page: int | None = None
    """A page or frame, counted from 1. Without one, the box is on all."""
    start: Decimal | None = None
    end: Decimal | None = None
    """In seconds. Without them, the box is there from the first moment to the last."""

    def __str__(self) -> str:
        parts = {"page": self.page, "from": self.start, "to": self.end}
        extent = "".join(f" {word} {each}" for word, each in parts.items() if each is not None)
        return f"{self.x},{self.y},{self.width},{self.height}{extent}"

    @property
    def is_timed(self) -> bool:
        return self.start is not None or self.end is not None

    def shows_during(self, start: float, end: float) -> bool:
        return (self.start or 0) < end and (self.end is None or start <= self.end)

    def require_inside(self, size: Iterable[int], what: str) -> None:
        width, height = size
        # A box that sticks out was measured on something else, and so misses what it should cover.
        if self.x + self.width > width or self.y + self.height > height:
            raise InputError(
                f"the box {self} reaches outside {what}, which is {width} wide and {height} high. "
                "A box is X,Y,WIDTH,HEIGHT from the top left"
            )


def require_in_extent(boxes: Iterable[Box], *, pages: int | None, seconds: float | None) -> None:
    """Refuse a box that would never show. None says that the file has no pages, or no time."""
    for box in boxes:
        if box.page and pages is None:
            raise InputError(f"the box {box} names a page, and a video has none. Use from and to")
        if box.page and pages and box.page > pages:
            raise InputError(f"the box {box} is past the last page, which is {pages}")
        if box.is_timed and seconds is None:
            raise InputError(f"the box {box} names a time, and this is no video")
        if box.start and seconds is not None and box.start >= seconds:
            raise InputError(f"the box {box} starts after the end, which is at {seconds:g} seconds")


def box_from(typed: str) -> Box:
    """Read `X,Y,WIDTH,HEIGHT`, with `page N`, or `from TIME`, `to TIME` or both, after it."""
    if not (found := _TYPED.fullmatch(typed.strip())):
        raise InputError(
            f'"{typed}" is no box. Write X,Y,WIDTH,HEIGHT, as in "40,10,300,24", '
            '"40,10,300,24 page 2" or "40,10,300,24 from 0:05 to 0:12".'
        )
    return box_in(found.groupdict(""), f'The box "{typed}"')


def box_in(cells: Mapping[str, str], place: str) -> Box:
    """Read the columns x, y, width, height, page, from and to."""
    try:
        x, y, width, height = (_length(name, cells[name]) for name in CORNER_AND_SIZE)
        start, end = _seconds("from", cells["from"]), _seconds("to", cells["to"])
        if not (width and height):
            raise ValueError("has no width or no height, and so covers nothing")
        if cells["page"] and not re.fullmatch(r"0*[1-9]\d{0,3}(\.0{1,2})?", cells["page"]):
            raise ValueError("page: must be a whole number, counted from 1")
        if end is not None and end <= (start or 0):
            raise ValueError("to: must be later than from")
    except ValueError as error:
        raise InputError(f"{place}: {error}.") from None
    left, top = math.floor(x), math.floor(y)
    return Box(
        x=left,
        y=top,
        width=math.ceil(x + width) - left,
        height=math.ceil(y + height) - top,
        page=int(Decimal(cells["page"])) if cells["page"] else None,
        start=start,
        end=end,
    )


def _length(name: str, text: str) -> Decimal:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        raise ValueError(f"{name}: {text} can be read in two ways; write a plain whole number")
    if not (found := re.fullmatch(rf"({_NUMBER}) ?(px|pt)?", text.replace(",", "."), re.I)):
        raise ValueError(f"{name}: must be a number, 0 or more")
    return Decimal(found[1])


def _seconds(name: str, text: str) -> Decimal | None:
    if not text:
        return None
    if not (found := _TIME.fullmatch(text)):
        raise ValueError(f"{name}: must be seconds, as in 65, or minutes and seconds, as in 1:05")
    hours, minutes, seconds = (Decimal(part.replace(",", ".")) for part in found.groups("0"))
    return hours * 3600 + minutes * 60 + seconds
