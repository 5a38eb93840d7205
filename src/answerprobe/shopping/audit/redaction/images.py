"""Copy an image: upright, opaque, and made of its pixels alone."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence

from answerprobe.errors import InputError
from answerprobe.shopping.audit.redaction.boxes import Box, require_in_extent
from answerprobe.shopping.audit.redaction.pixels import (
    MOST_MEGAPIXELS,
    MOST_PAGES,
    View,
    burn,
    write_pdf,
)

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP", "AVIF")
_TOO_LARGE = (
    f"has more than the limit of {MOST_MEGAPIXELS} megapixels in all, or of {MOST_PAGES} frames"
)


def copy(source: Path, target: Path, boxes: Sequence[Box]) -> Path:
    """Write a PNG, animated if the image is, or a PDF if it has pages. Return its path."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(source, formats=_FORMATS) as image,
        ):
            frames, milliseconds = zip(*_frames(image), strict=True)
            animated = len(frames) > 1 and image.format != "TIFF"
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except InputError:
        raise
    except Exception:  # a damaged file makes Pillow's decoders raise nearly anything
        raise InputError("is a damaged image, or HEIC. Save it as PNG or JPEG") from None
    if animated and len({frame.size for frame in frames}) > 1:
        raise InputError("is a damaged animation: its frames differ in size")
    times = [each / 1000 for each in accumulate(milliseconds, initial=0)]
    require_in_extent(boxes, pages=len(frames), seconds=times[-1] if animated else None)
    for at, frame in enumerate(frames):
        here = (box for box in boxes if box.page in (None, at + 1))
        burn(frame, (box for box in here if box.shows_during(*times[at : at + 2])), "the picture")
    if len(frames) > 1 and not animated:
        write_pdf(target := target.with_suffix(".pdf"), frames, len(frames), scale=1)
        return target
    timing = {"append_images": frames[1:], "duration": list(milliseconds)} if animated else {}
    frames[0].save(target := target.with_suffix(".png"), save_all=animated, **timing)
    return target


def views(path: Path) -> Iterator[View]:
    with Image.open(path, formats=["PNG"]) as image:
        start = 0.0
        for frame in ImageSequence.Iterator(image):
            # Like frames are joined when they are saved, so only the time still names one.
            label = f"at {start:g} s" if "duration" in frame.info else ""
            yield View(label, frame.convert("RGB"), frame.size)
            start += frame.info.get("duration", 0) / 1000


def _frames(image: Image.Image) -> Iterator[tuple[Image.Image, float]]:
    # The further pictures in a phone's JPEG are depth and gain maps, which nobody sees.
    count, pixels = 1 if image.format == "MPO" else getattr(image, "n_frames", 1), 0
    for number in range(count):
        image.seek(number)
        pixels += image.width * image.height
        if pixels > MOST_MEGAPIXELS * 10**6 or count > MOST_PAGES:
            raise InputError(_TOO_LARGE)
        yield _as_seen(image), image.info.get("duration") or 100


def _as_seen(image: Image.Image) -> Image.Image:
    """Return a new image, which has no metadata and no colour hidden under transparency."""
    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I;16"):
        upright = upright.convert("I").point(lambda level: level / 256)
    shown, bare = upright.convert("RGBA"), Image.new("RGB", upright.size, "white")
    bare.paste(shown, mask=shown)
    return bare
