"""Copy a video through ffmpeg, which streams it: the picture alone, upright, as H.264."""

import json
import math
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from PIL import Image

from answerprobe.errors import InputError
from answerprobe.shopping.audit.redaction.boxes import Box, require_in_extent
from answerprobe.shopping.audit.redaction.pixels import View
from answerprobe.terminal import one_line

_MOST_HOURS = 4
_LONGEST_SIDE = 8192
_SLOWEST, _FASTEST = 10, 30
_MOMENTS = 8
_AT_ONCE = 3
"""Each moment of one call to ffmpeg has a decoder of its own, with its memory."""
# Playlists, and other formats that name further files or addresses, are not among these.
_ONE_FILE = "-protocol_whitelist file -format_whitelist mov,matroska,avi,mpegts"
_BARE = (
    "-map 0:V:0 -an -sn -dn -map_metadata -1 -map_chapters -1 -fflags +bitexact -flags +bitexact "
    "-c:v libx264 -preset veryfast -crf 20 -a53cc 0 -bsf:v filter_units=remove_types=6 "
    "-movflags +faststart -f mp4 -y"
)


@dataclass(frozen=True)
class _Picture:
    """As a player shows it."""

    width: int
    height: int
    rate: int
    seconds: float
    """Infinite when the file does not say, as a browser's recording does not."""


def copy(source: Path, target: Path, boxes: Sequence[Box]) -> Path:
    shown, target = _probed(source), target.with_suffix(".mp4")
    if max(shown.width, shown.height) > _LONGEST_SIDE:
        raise InputError(f"is wider or higher than the limit of {_LONGEST_SIDE} pixels")
    for box in boxes:
        # H.264 needs even sides, and a box may have been measured on a copy.
        box.require_inside((n + n % 2 for n in (shown.width, shown.height)), "the picture")
    _require_length(shown, boxes)
    filters = [
        # A screen recorder holds one frame while nothing moves, which may be from before a box.
        f"fps={shown.rate}:start_time=0",
        f"scale={shown.width}:{shown.height},setsar=1,format=yuv444p",
        *(_drawn(box, shown.rate) for box in boxes),
        "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p,sidedata=delete",
    ]
    limit = str(_MOST_HOURS * 3600 + 1)
    options = ["-vf", ",".join(filters), "-t", limit, *_BARE.split(), f"file:{target.absolute()}"]
    _run("ffmpeg", source, *options)
    _require_length(_probed(target), boxes)
    return target


def views(path: Path, boxes: Sequence[Box]) -> Iterator[View]:
    """Yield the end, moments at even steps, and those just before and after each timed box."""
    shown = _probed(path)
    step = 1 / shown.rate
    last = max(0, shown.seconds - 1.5 * step)
    moments = {last * number / _MOMENTS for number in range(_MOMENTS)}
    for box in (box for box in boxes if box.is_timed):
        start, end = float(box.start or 0), float(box.end or last)
        moments |= {start - 3 * step, (start + min(end, last)) / 2, end + 3 * step}
    others = sorted({round(at, 1) for at in moments if 0 <= round(at, 1) < last})
    # The end is taken alone, since it is often all that is wanted.
    for batch in ([last], *(others[n : n + _AT_ONCE] for n in range(0, len(others), _AT_ONCE))):
        for at, frame in zip(batch, _frames_at(path, batch, shown), strict=False):
            yield View(f"at {at // 60:.0f}:{at % 60:04.1f}", frame, frame.size)


def _frames_at(path: Path, moments: Sequence[float], shown: _Picture) -> Iterator[Image.Image]:
    firsts = "".join(f"[{n}]trim=end_frame=1[{n}f];" for n in range(len(moments)))
    joined = (
        "".join(f"[{n}f]" for n in range(len(moments))) + f"concat=n={len(moments)},setpts=N/TB"
    )
    raw = [
        "-filter_complex",
        firsts + joined,
        "-r",
        "1",
        "-pix_fmt",
        "rgb24",
        "-f",
        "rawvideo",
        "-",
    ]
    pixels, size = _run("ffmpeg", path, *raw, starts=moments), 3 * shown.width * shown.height
    for start in range(0, len(pixels), size):
        yield Image.frombytes("RGB", (shown.width, shown.height), pixels[start : start + size])


def _require_length(shown: _Picture, boxes: Sequence[Box]) -> None:
    if _MOST_HOURS * 3600 < shown.seconds < math.inf:
        raise InputError(f"is longer than the limit of {_MOST_HOURS} hours")
    require_in_extent(boxes, pages=None, seconds=shown.seconds)


def _drawn(box: Box, rate: int) -> str:
    drawn = f"drawbox={box.x}:{box.y}:{box.width}:{box.height}:black:fill"
    # A frame more at each end, because a moment falls between two.
    start, end = float(box.start or 0) - 1 / rate, float(box.end or 10**6) + 1 / rate
    return f"{drawn}:enable='between(t,{start:.3f},{end:.3f})'" if box.is_timed else drawn


def _probed(path: Path) -> _Picture:
    asked = ["-select_streams", "V:0", "-show_streams", "-show_format", "-of", "json"]
    told = json.loads(_run("ffprobe", path, *asked).decode(errors="replace"))
    stream = (told["streams"] or [{}])[0]
    if not stream.get("width"):
        raise InputError("has no picture, and sound is never published")
    width = round(stream["width"] * (_ratio(stream.get("sample_aspect_ratio")) or 1))
    turn = sum(each.get("rotation", 0) for each in stream.get("side_data_list", ()))
    sides = (stream["height"], width) if turn % 180 == 90 else (width, stream["height"])
    rate = min(max(math.ceil(_ratio(stream.get("avg_frame_rate")) or _FASTEST), _SLOWEST), _FASTEST)
    return _Picture(*sides, rate, float(told["format"].get("duration", math.inf)))


def _ratio(text: str | None) -> Fraction | None:
    above, _, below = (text or "").replace(":", "/").partition("/")
    return Fraction(int(above), int(below)) if below.isdigit() and int(below) else None


def _run(program: str, source: Path, *options: str, starts: Sequence[float] = ()) -> bytes:
    if not (found := shutil.which(program)):
        raise InputError(f"is a video, which needs {program} on PATH. Install ffmpeg (ffmpeg.org)")
    file = [*_ONE_FILE.split(), "-i", f"file:{source.absolute()}"]
    reading = [word for at in starts for word in ("-ss", f"{at:.3f}", *file)] or file
    command = [found, "-v", "error", *reading, *options]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode:
        said = done.stderr.decode(errors="replace").replace(f"file:{source.absolute()}: ", "")
        raise InputError(f"could not be copied as a video; {program} says: {one_line(said, 300)}")
    return done.stdout
