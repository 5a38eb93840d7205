"""What a report says, apart from its format. Every string here is plain text, never markup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Filter = Mapping[str, str | Sequence[str]]
"""Picks the evidence behind a figure: for each tag named, one of the values given."""

Tone = Literal["good", "bad", "worse", "unsure", "plain", "noted", "gone"]
SIGNS: dict[Tone, str] = {
    "good": "✓", "bad": "✗", "worse": "!", "unsure": "?", "plain": "–", "noted": "○", "gone": "·",
}  # fmt: skip
"""Each tone has a sign, and a pattern in plots, so that nothing rests on colour."""


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""
    evidence: Filter | None = None
    strong: bool = False
    language: str | None = None
    signs: Sequence[tuple[Tone, str]] = ()
    """Shown in place of `text` where there is room for colour."""


@dataclass(frozen=True)
class Table:
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    """The first cell of a row names it."""
    folded: bool = False
    prose: bool = False
    """Its cells hold sentences, not figures."""
    key: str = ""
    """What the signs in its cells mean. Such a table is a grid, and can be saved as a picture."""
    caption: str = ""
    """What that picture must say to stand alone, above all which rows it leaves out."""


@dataclass(frozen=True)
class Segment:
    name: str
    tone: Tone
    share: float
    evidence: Filter | None = None


@dataclass(frozen=True, kw_only=True)
class Line:
    """One row of a plot, with an interval, a stack of segments or bars side by side."""

    label: str
    value: str = ""
    note: str = ""
    evidence: Filter | None = None
    interval: tuple[float, float, float] | None = None
    """The lower end, the estimate and the upper end."""
    stack: Sequence[Segment] = ()
    bars: Sequence[Segment] = ()


@dataclass(frozen=True)
class Plot:
    """Shares on an axis from 0 to 100%."""

    title: str
    caption: str
    lines: Sequence[Line]
    legend: Sequence[tuple[str, Tone]] = ()


@dataclass(frozen=True)
class Series:
    name: str
    tone: Tone
    points: Sequence[tuple[float, float, float] | None]
    """For each step, the lower end, the estimate and the upper end."""


@dataclass(frozen=True)
class Trend:
    """Shares from 0 to 100%, step by step in time."""

    title: str
    caption: str
    steps: Sequence[str]
    series: Sequence[Series]
    breaks: Sequence[int] = ()
    """The steps before which a dashed line stands."""


@dataclass(frozen=True)
class Plots:
    """Plots side by side. Formats without pictures skip them, so a table holds their figures."""

    plots: Sequence[Plot | Trend]
    in_text: bool = False
    """Plain text lists their lines, since the table with the same figures is folded."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""
    """Words that open it and stand out, such as the question that it answers."""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Fields:
    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Quotation:
    """Someone's own words, with their line breaks."""

    source: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Weights:
    """Scores whose weights a reader can change: `scale` times the mean weight of a row's counts."""

    formula: str
    weights: Mapping[str, Decimal]
    scale: int
    scores: Table
    """Each row has a name, a count for each weight in their order, and last the score."""

    @property
    def blocks(self) -> tuple[Paragraph, Table]:
        """What stands for it where nothing can be changed."""
        listed = ", ".join(f"{name} = {weight}" for name, weight in self.weights.items())
        return Paragraph(f"{self.formula} The weights are {listed}."), self.scores


Block = Paragraph | Bullets | Fields | Table | Plots | Quotation | Weights


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    in_text: bool = True
    """False for one that is of no use without its grid or its folded tables."""


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    dateline: str
    sections: Sequence[Section]
    """The first one is the summary, and shows no heading."""
    marks: Sequence[str] = ()
    """Warnings that stand above all else, as that this is a draft."""
