"""The evidence behind a page's figures, and how it travels inside the page."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict
from urllib.parse import urlencode

from answerprobe.rendering.document import Filter, Tone


class Mark(TypedDict):
    """A ruling on `text[start:end]`, counted in code points."""

    start: int
    end: int
    quote: str
    tone: Tone
    ruling: str
    fields: list[tuple[str, str]]


class Link(TypedDict):
    url: str
    note: str


class Links(TypedDict):
    title: str
    links: list[Link]


class Pair(TypedDict):
    """Words of the exhibit, to be shown beside passages of the page at `url`."""

    tone: Tone
    ruling: str
    url: str
    statement: str
    passages: list[str]
    note: str
    tags: dict[str, str]
    """A filter on any of these picks pairs as well as exhibits."""


class Picture(TypedDict):
    title: str
    image: str
    """A key of the evidence's `images`, or "" for a step that has no picture."""
    fields: list[tuple[str, str]]
    file: NotRequired[tuple[str, str]]
    """The whole file, for the reader to save: its name, and its key in `images`."""


class Count(TypedDict):
    """What a figure counts. A filter with `figure` set to its key lists the exhibits in it."""

    title: str
    unit: str
    """What is counted, in the plural: "asked facts"."""
    hit: str
    """What the hits among them are: "correct". Empty for a plain count, where all are hits."""
    inherits: NotRequired[str]
    """The key of a figure whose counts stand for this one's where an exhibit has none."""
    by: NotRequired[str]
    """A tag whose values are counted apart, as the two sides of a comparison."""
    sides: NotRequired[list[str]]
    """The values of that tag whose exhibits inherit counts, if not all do."""


class Exhibit(TypedDict):
    """One piece of evidence. The page's script sets all of it as text, and none as markup."""

    id: str
    title: str
    about: str
    tone: Tone
    status: str
    language: str
    direction: str
    text: str
    text_direction: str
    marks: list[Mark]
    links: list[Links]
    fields: list[tuple[str, str]]
    tags: dict[str, list[str]]
    """`figure`, `hits`, `id` and `search` are the page's own. With `listed: ["on request"]` it is
    shown only under a figure, its own link, or a filter on `plan` or `round`."""
    counts: NotRequired[Mapping[str, tuple[float, float] | None]]
    """By the key of each figure that it is in: the hits and the total that it adds.
    None keeps it out of a figure whose counts it would inherit."""
    remarks: NotRequired[list[tuple[str, str]]]
    """Who else judged it, and what they said. Unlike `fields`, these are never folded away."""
    spellings: NotRequired[list[str]]
    """Other ways to write words that it shows. A search finds them too."""
    pairs: NotRequired[list[Pair]]
    pictures: NotRequired[list[Picture]]
    """Shown in order, as a timeline."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    noun: str
    """What the exhibits are, in the plural."""
    introduction: str
    menus: Sequence[str]
    """The tags that get a menu of their own."""
    labels: Mapping[str, Mapping[str, str]]
    """By tag: words to show in place of its values."""
    exhibits: Sequence[Exhibit]
    figures: Mapping[str, Count] = field(default_factory=dict)
    sampled_from: int | None = None
    """How many there are in all, if the exhibits that are listed by default are only a sample."""
    images: Mapping[str, str] = field(default_factory=dict)
    """`data:` addresses. They stand apart so that one that is shown twice is stored once."""


def packed(data: object) -> str:
    """Return JSON as gzip in base 64, which is small and has no character that HTML acts on."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def address(picked: Filter) -> str:
    """Return the link within the page to the exhibits that a filter picks."""
    return "#evidence?" + urlencode(picked, doseq=True)
