"""Tell what a file is by its content, and make the copy that fits it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from answerprobe.errors import InputError
from answerprobe.inputs.text import decode, read_bytes
from answerprobe.shopping.audit.redaction.boxes import MOST_BOXES, Box
from answerprobe.shopping.audit.redaction.secrets import PrivateMatter, without

if TYPE_CHECKING:
    from answerprobe.shopping.audit.redaction.pixels import View

Medium = Literal["image", "pdf", "text", "video"]

_TEXT_MEGABYTES = 2
_MARKS: tuple[tuple[bytes, Medium], ...] = (
    (rb"\s*%PDF-", "pdf"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|RIFF.{4}WEBP|BM.{4}\0", "image"),
    (rb".{4}ftyp(avi[fs]|hei[cx]|mif1)", "image"),
    (rb"\0.{3}(ftyp|moov|mdat|wide|free)|\x1a\x45\xdf\xa3|RIFF.{4}AVI |G[\0@]", "video"),
)
# Each can hold pictures, or words in an encoding that no search sees through.
_ENCODED = re.compile(
    r"\A\s*\{\\rtf|^content-transfer-encoding:|;base64,|<(!doctype html|html|svg)\b",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True, kw_only=True)
class Redacted:
    path: Path
    medium: Medium
    found: int = 0
    """How many private strings and amounts were taken out, beside the boxes."""
    words: str = ""
    """What is left of the text that could be searched."""


def redact(source: Path, folder: Path, boxes: Sequence[Box], secrets: PrivateMatter) -> Redacted:
    """Write a copy into `folder`. An InputError leaves it to the caller to name the file."""
    if len(boxes) > MOST_BOXES:
        raise InputError(f"has more than the limit of {MOST_BOXES} boxes")
    medium, target = _medium_of(source), folder / "copy"
    if medium == "text":
        return _text_copy(source, target.with_suffix(".txt"), boxes, secrets)
    _require_extra()
    from answerprobe.shopping.audit.redaction import images, pdfs, videos

    if medium == "pdf":
        found, words = pdfs.copy(source, target := target.with_suffix(".pdf"), boxes, secrets)
        return Redacted(path=target, medium=medium, found=found, words=words)
    module = images if medium == "image" else videos
    return Redacted(path=module.copy(source, target, boxes), medium=medium)


def views_of(copy: Path, boxes: Sequence[Box] = ()) -> Iterator["View"]:
    """Yield pictures of a copy that is not text. The first one stands for it."""
    _require_extra()
    from answerprobe.shopping.audit.redaction import images, pdfs, videos

    if copy.suffix == ".mp4":
        return videos.views(copy, boxes)
    return pdfs.views(copy) if copy.suffix == ".pdf" else images.views(copy)


def _medium_of(source: Path) -> Medium:
    with source.open("rb") as file:
        head = file.read(64)
    return next((medium for mark, medium in _MARKS if re.match(mark, head, re.DOTALL)), "text")


def plain_text(source: Path) -> str:
    """Return a file's text, if all that it holds can be searched."""
    text = decode(read_bytes(source, _TEXT_MEGABYTES), source)
    if _medium_of(source) != "text" or re.search(r"[\0-\x08]", text):
        raise InputError("is not a text file")
    if _ENCODED.search(text):
        raise InputError("is a mail, a web page or rich text, which can hold what no search finds")
    return text


def _text_copy(
    source: Path, target: Path, boxes: Sequence[Box], secrets: PrivateMatter
) -> Redacted:
    try:
        text = plain_text(source)
    except InputError as error:
        raise InputError(f"{error}. Add it as PNG, JPEG, PDF, MP4 or plain text") from None
    if boxes:
        raise InputError("is text, which takes no boxes. List what must go as private strings")
    spans = secrets.spans(text)
    target.write_bytes((words := without(text, spans)).encode())
    return Redacted(path=target, medium="text", found=len(spans), words=words)


def _require_extra() -> None:
    try:
        import PIL  # noqa: F401
        import pypdfium2  # noqa: F401
    except ModuleNotFoundError as error:
        raise InputError(
            f"needs the extra 'redact', and {error.name} is missing. Install answerprobe again "
            'with it; in its source folder that is: pip install ".[redact]"'
        ) from None
