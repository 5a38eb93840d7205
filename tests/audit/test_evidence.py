import hashlib
import tracemalloc
from pathlib import Path
from zipfile import ZipFile

import pytest
from support.archives import forge, payloads, query
from support.audits import PROMPTS, command, lamp

from answerprobe.archive import Draft, Writer
from answerprobe.errors import ArchiveError, InputError
from answerprobe.shopping import Audit


def file(name, content=b"bytes"):
    Path(name).write_bytes(content)
    return name


def test_a_changed_or_missing_original_is_found(small):
    small.record(lamp(evidence={"video": file("screen.MP4")}))
    digest = hashlib.sha256(b"bytes").hexdigest()
    kept = Path("archive/small.evidence") / f"{digest}.mp4"
    assert small.findings().runs[0].evidence[1].hash == f"sha256:{digest}"
    assert small.verify().evidence == 2
    kept.write_bytes(b"other")
    assert "was changed" in command("verify", "small.toml", status=1)
    kept.unlink()
    assert "is missing" in command("verify", "small.toml", status=1)
    assert "gone from the evidence folder\n  one.lamp.1  e2, video" in small.status()


def test_public_entries_hold_no_private_fact(small):
    note = file("secret-name.txt", b"ok")
    small.record(lamp(note="At Elm Street", agent_said="Paid 43.17", evidence={"note": note}))
    rows = query(small.archive, "SELECT kind, payload FROM entries")
    private = [text for kind, text in rows if kind in ("seed", "record", "original")]
    public = [text for _, text in rows if text not in private]
    plain = [hashlib.sha256(text).hexdigest() for text in (b"ok", f"{PROMPTS['lamp']}\n".encode())]
    for secret in ("43.17", "Elm Street", "secret-name", "45 cm", "0123456789abcdef", *plain):
        assert secret in "".join(private) and secret not in "".join(public)


def test_the_status_lists_missing_evidence_until_it_is_added(small):
    small.record(lamp())
    assert "one.lamp.1  video, still, confirmation, cancellation" in small.status()
    command("audit", "evidence", "small.toml", "one.lamp.1", file("a.mov"), file("b.png", b"b"))
    with pytest.raises(InputError, match="kind of evidence must be given"):
        small.add_evidence("one.lamp.1", file("mail.pdf"))
    for kind in ("confirmation", "cancellation", "cancellation"):
        run = small.add_evidence("one.lamp.1", "mail.pdf", kind=kind)
    assert (len(run.evidence), run.missing_evidence) == (5, ())
    assert "Missing evidence" not in command("audit", "status", small.archive)
    assert "mail.pdf" in small.status("one.lamp.1", private=True)
    assert "mail.pdf" not in small.status("one.lamp.1")


def test_an_empty_or_reused_recording_does_not_pass_unnoticed(small):
    small.record(lamp(evidence={"video": file("a.mp4")}))
    run = small.record(lamp("one.lamp.2", evidence={"video": file("b.mp4")}))
    assert run.slips == ("its video is also that of one.lamp.1",)
    for name, fault in ((file("c.mp4", b""), "is empty"), (file("d.png"), "is no video")):
        with pytest.raises(InputError, match=fault):
            small.add_evidence("one.lamp.2", name, kind="video")


def test_a_video_is_streamed(small):
    small.record(lamp())
    with Path("long.mp4").open("wb") as video:
        video.truncate(40 * 2**20)
    tracemalloc.start()
    small.add_evidence("one.lamp.1", "long.mp4")
    small.verify()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10 * 2**20


@pytest.mark.parametrize(
    ("kind", "forged"), [("result", {"level": "S0"}), ("evidence", {"hash": "sha256:" + "0" * 64})]
)
def test_a_public_entry_must_follow_from_the_private_ones(small, kind, forged):
    small.record(lamp(total="77.77"))
    (payload,) = payloads(small.archive, kind)
    with Writer(small.archive) as archive:
        archive.append([Draft(kind, payload | forged)])
    with pytest.raises(ArchiveError, match="does not follow"):
        small.verify()


def test_a_published_level_must_follow_from_the_published_rulings(small):
    small.record(lamp(total="77.77"))
    small.bundle("bundle.zip")
    with ZipFile("bundle.zip") as bundle:
        copy = Path(bundle.extract("archive.sqlite", "unpacked"))
    Audit.open(copy).verify()
    forge(copy, "result", '"level":"S3"', '"level":"S0"')
    with pytest.raises(ArchiveError, match="does not follow"):
        Audit.open(copy).verify()


def test_a_result_that_a_crash_left_out_is_never_stale_and_is_added_later(small):
    small.record(lamp())
    (decision,) = payloads(small.archive, "decision")
    with Writer(small.archive) as archive:
        archive.append([Draft("decision", decision | {"friction": True})])
    assert small.findings().runs[0].outcome == "unscored"
    small.register()
    assert small.findings().runs[0].level == "S1"
