"""The contact sheet: one page on which to look over copies, and to measure boxes."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from jinja2 import StrictUndefined, Template

from answerprobe.shopping.audit.redaction.boxes import Box
from answerprobe.shopping.audit.redaction.copies import views_of

_WIDTH = 1400


@dataclass(frozen=True, kw_only=True)
class Proof:
    title: str
    about: str
    copy: Path
    boxes: Sequence[Box]


def contact_sheet(proofs: Iterable[Proof]) -> Iterator[str]:
    """Yield a page whose every picture is read back from the copy itself."""
    source = files(__package__).joinpath("sheet.html.j2").read_text("utf-8")
    page = Template(source, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    yield from page.generate(proofs=proofs, tiles=_tiles, marks=_marks)


def webp_address(content: bytes) -> str:
    return "data:image/webp;base64," + base64.b64encode(content).decode()


def _tiles(proof: Proof) -> list[tuple[str, str, tuple[int, int]]]:
    views = views_of(proof.copy, proof.boxes)
    tiles = [(view.label, webp_address(view.webp(_WIDTH)), view.size) for view in views]
    return tiles[1:] + tiles[:1] if proof.copy.suffix == ".mp4" else tiles


def _marks(length: int) -> range:
    steps = (digit * 10**power for power in range(1, 7) for digit in (1, 2, 5))
    return range(0, length, next(step for step in steps if length <= 8 * step))
