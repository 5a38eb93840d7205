import json
import subprocess

import pytest
from redaction.samples import brightest, ffmpeg, frames, marked, require_ffmpeg, shows_red

from answerprobe.errors import InputError
from answerprobe.shopping.audit.redaction import box_from, views_of

BOX, INSIDE = "8,18,34,14", (10, 20, 40, 30)


@pytest.fixture
def film(tmp_path):
    def film(name, options, picture=None):
        (picture or marked()).save(tmp_path / "frame.png")
        ffmpeg("-loop 1 -r 10 -t 2 -i", tmp_path / "frame.png", *options.split(), tmp_path / name)
        return tmp_path / name

    return film


def test_a_copy_has_its_boxes_in_every_frame_and_nothing_but_the_picture(film, copy_of, tmp_path):
    (tmp_path / "words.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nZoe Quill\n")
    video = film(
        "it's -a: [film].mov",
        f"-f lavfi -i sine=d=2 -i {tmp_path / 'words.srt'} -c:s mov_text -timecode 01:00:00:00 "
        "-metadata artist=Quill -metadata location=+30.2-097.7/ -metadata:s:v handler_name=Quill",
    )

    copy = copy_of(video, BOX).path

    asked = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", copy]
    streams = json.loads(subprocess.check_output(asked))["streams"]
    assert [stream["codec_type"] for stream in streams] == ["video"]
    assert [word in video.read_bytes() for word in (b"Quill", b"097.7")] == [True, True]
    assert [word in copy.read_bytes() for word in (b"Quill", b"097.7")] == [False, False]
    assert [brightest(frame, INSIDE) < 12 for frame in frames(copy)] == [True] * 20


def test_boxes_are_measured_on_a_turned_video_as_it_plays(film, copy_of, tmp_path):
    stored = film("stored.mp4", "-vf transpose=clock").read_bytes()
    # The track's matrix is set by hand, since ffmpeg's option for it differs between releases.
    at = stored.index(b"tkhd") + 44
    turn = b"".join((n << 16).to_bytes(4, signed=True) for n in (0, -1, 0, 1, 0))
    turned = stored[:at] + turn + stored[at + len(turn) :]

    assert shows_red(frames(copy_of(turned).path)[0])
    frame = frames(copy_of(turned, BOX, "110,0,10,10").path)[0]
    assert (frame.size, shows_red(frame)) == ((120, 80), False)


@pytest.mark.parametrize(
    ("name", "options", "size"),
    [
        ("odd.mkv", "-c:v ffv1", (121, 81)),
        ("narrow.avi", "-vf scale=60:80,setsar=2 -q:v 2", (120, 80)),
        ("late.ts", "-q:v 2 -r 25 -output_ts_offset 60", (120, 80)),
        ("endless.webm", "-c:v libvpx -live 1", (120, 80)),
    ],
)
def test_boxes_fit_whatever_the_shape_and_clock_of_a_video(film, copy_of, name, options, size):
    video = film(name, options, marked(size))

    copy = frames(copy_of(video, "6,16,38,18 from 1", f"{size[0] - 1},{size[1] - 1},1,1").path)

    half = len(copy) // 2
    assert all(map(shows_red, copy[: half - 3]))
    assert not any(map(shows_red, copy[half:]))


def test_a_box_covers_a_frame_that_was_held_from_before_its_time(film, copy_of):
    video = film("held.mkv", r"-vf select=eq(n\,0)+eq(n\,19) -vsync vfr")

    copy = frames(copy_of(video, f"{BOX} from 0.8 to 1.2").path)

    assert [shows_red(copy[len(copy) * tenth // 20]) for tenth in (2, 8, 10, 12, 17)] == [
        1,
        0,
        0,
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("box", "message"),
    [
        ("0,0,9,81", "outside the picture"),
        (f"{BOX} from 3", "after the end"),
        (f"{BOX} p1", "page"),
    ],
)
def test_a_box_that_would_not_show_is_refused(film, copy_of, box, message):
    with pytest.raises(InputError, match=message):
        copy_of(film("endless.webm", "-c:v libvpx -live 1"), box)


def test_a_playlist_brings_no_other_file_into_a_copy(film, copy_of, tmp_path):
    playlist = f"ffconcat version 1.0\nfile {film('other.mp4', '').name}\n"
    (tmp_path / "list.mp4").write_text(playlist)

    assert copy_of(tmp_path / "list.mp4").path.read_text() == playlist


def test_a_broken_video_and_a_missing_ffmpeg_are_named(copy_of, monkeypatch):
    require_ffmpeg()
    with pytest.raises(InputError, match="could not be copied as a video"):
        copy_of(b"\0\0\0\x18ftypmp42 cut off")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="Install ffmpeg"):
        copy_of(b"\0\0\0\x18ftypmp42 cut off")


def test_the_contact_sheet_shows_the_moments_around_a_timed_box(film, copy_of):
    box = f"{BOX} from 0.8 to 1.2"

    views = views_of(copy_of(film("film.mp4", ""), box).path, [box_from(box)])

    seen = {float(view.label.rpartition(":")[2]): shows_red(view.picture) for view in views}
    assert {0.5, 1.0, 1.5} <= seen.keys()
    assert seen == {at: not 0.7 <= at <= 1.3 for at in seen}
