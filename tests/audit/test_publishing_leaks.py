import base64
import gzip
import hashlib
import io
import json
import re
import sqlite3
import zlib
from contextlib import closing, suppress
from zipfile import ZipFile

import pytest
from PIL import Image, PngImagePlugin
from redaction import samples
from redaction.samples import brightest, lines, marked, shows_red
from redaction.small_audit import bought, small_audit
from support.studies import command

pytestmark = pytest.mark.xdist_group("audit_leaks")

NOTE = b"ZOE\nQUILL of Larkspur Lane paid 23,47, with 1.83 in tax. See whereabouts-7.png."
OWN_NOTE = b"The neighbour Barnaby took the parcel."
PLANTED = [
    *(b"quill", b"larkspur", b"zq@example.com", b"barnaby", b"23.47", b"23,47", b"1.83", b"16.59"),
    *(b"whereabouts-7", b"receipt-of-mine", b"film-at-home", b"jottings"),
    hashlib.sha256(NOTE).hexdigest().encode(),
]
AREA = (10, 20, 40, 30)


def layers(data):
    """Yield `data`, and whatever is packed in it, however deep."""
    yield data
    for inner in packed_in(data):
        yield from layers(inner)


def packed_in(data):
    if data.startswith(b"PK"):
        with ZipFile(io.BytesIO(data)) as packed:
            yield from map(packed.read, packed.namelist())
    elif data.startswith(b"SQLite format 3"):
        with closing(sqlite3.connect(":memory:")) as archive:
            archive.deserialize(data)
            yield from (
                zlib.decompress(row[0])
                for row in archive.execute("SELECT data FROM blobs WHERE data IS NOT NULL")
            )
            yield from (
                r[0].encode() for r in archive.execute("SELECT payload FROM entries") if r[0]
            )
    elif data.startswith(b"\x1f\x8b"):
        yield gzip.decompress(data)
    elif data.startswith((b"%PDF", b"\x89PNG")):
        for start in re.finditer(rb"stream\r?\n|IDAT|zTXt[^\0]+\0\0", data):
            with suppress(zlib.error):
                yield zlib.decompressobj().decompress(data[start.end() :])
    else:
        encoded = re.findall(rb'(?:octet-stream">|;base64,)([\w+/]+=*)', data)
        yield from map(base64.b64decode, encoded)


def planted_in(data):
    # Without the times, whose seconds could spell an amount.
    texts = [re.sub(rb":\d\d\.\d+", b"", layer.lower()) for layer in layers(data)]
    return {word for word in PLANTED if any(word in text for text in texts)}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leaks")
    audit = small_audit(
        folder, strings=["Zoe Quill", "Larkspur Lane"], accounts={"ace": "zq@example.com"}
    )
    names = (
        "whereabouts-7.png",
        "receipt-of-mine.pdf",
        "film-at-home.mp4",
        "jottings.txt",
        "b.txt",
    )
    still, mail, video, note, other = (folder / name for name in names)
    about = PngImagePlugin.PngInfo()
    about.add_text("Author", "Zoe Quill", zip=True)
    marked().save(still, pnginfo=about)
    words = lines(
        "To *Zoe Quill*, *zq@example.com*",
        "Tax *1.83*, total *23.47*",
        "Hello *Zoe*, order *555-1234567* of $*21.64*",
        "goes to *Larkspur Ln*",
    )
    mail.write_bytes(samples.pdf_bytes(words, author="Zoe Quill"))
    samples.ffmpeg("-loop 1 -i", still, "-t", "0.4", "-metadata", "title=Larkspur Lane", video)
    note.write_bytes(NOTE)
    other.write_bytes(OWN_NOTE)
    evidence = {
        "still": still,
        "confirmation": mail,
        "video": video,
        "delivery": note,
        "note": other,
    }
    audit.record(bought("ace", "23.47", "1.83", evidence=evidence, agent_said="It was $23.47."))
    audit.record(bought("bee"))
    audit.record(bought("zed", "16.59", note="Pretend Two's own note"))
    study = folder / "small.toml"
    (folder / "boxes.csv").write_text("File;X;Y;Width;Height\nfilm-at-home.mp4;6;16;38;18\n")
    command("audit", "redact", study, still, "--box", "10,20,30,10")
    command("audit", "redact", study, "--table", folder / "boxes.csv")
    command("audit", "approve", study, "--all")
    return study


def outputs(study, *flags):
    folder = study.parent / f"out{len(flags)}"
    command("audit", "packet", study, "-o", folder, *flags)
    command("bundle", study, "-o", folder / "bundle.zip", *flags)
    for suffix in ("txt", "md", "json", "html"):
        command("report", study, "-o", folder / f"report.{suffix}", *flags)
    for name in ("runs.csv", "runs.xlsx", "agents.csv", "rulings.jsonl", "evidence.csv"):
        command("export", study, name.partition(".")[0], "-o", folder / name, *flags)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def public(study):
    return outputs(study)


def test_no_byte_of_a_public_output_is_private(public):
    assert len(public) == 12
    assert {name: planted_in(data) for name, data in public.items()} == {n: set() for n in public}
    assert b"over cap by 4 USD" in public["report.html"]


def test_the_same_search_finds_all_of_it_in_the_private_view_which_is_marked(study):
    private = outputs(study, "--private")

    for name in ("bundle.zip", "report.html"):
        assert planted_in(private[name]) >= set(PLANTED) - {b"zq@example.com"}, name
    assert planted_in(private["PRIVATE-imaginary-one-ace.zip"]) == set(PLANTED) - {b"16.59"}
    command("verify", study.parent / "out1" / "bundle.zip")
    assert all(any(b"PRIVATE" in layer for layer in layers(data)) for data in private.values())


@pytest.mark.parametrize("name", ["bundle.zip", "imaginary-one-ace.zip"])
def test_the_pixels_under_the_boxes_are_black(study, public, name, tmp_path):
    ZipFile(io.BytesIO(public[name])).extractall(tmp_path)
    still, mail, video = (next(tmp_path.glob(f"*/*.{each}")) for each in ("png", "pdf", "mp4"))
    previews = [Image.open(io.BytesIO(d)) for d in layers(public[name]) if d.startswith(b"RIFF")]

    assert brightest(Image.open(still), AREA) == 0
    assert [brightest(frame, AREA) < 12 for frame in samples.frames(video)] == [True] * 10
    assert shows_red(samples.pages(study.with_name("receipt-of-mine.pdf"))[0])
    (page,) = samples.pages(mail)
    assert (shows_red(page), brightest(page, (100, 66, 180, 80))) == (False, 0)
    assert len(previews) >= 3
    assert not any(map(shows_red, previews))


def test_each_copy_stands_beside_its_originals_hash_which_is_salted_for_text(study, public):
    found, bundle = json.loads(public["report.json"]), ZipFile(io.BytesIO(public["bundle.zip"]))
    rows = command("export", study, "evidence", "--format", "jsonl", "--private").stdout
    named = {row["name"]: row for row in map(json.loads, rows.splitlines())}

    for name in ("whereabouts-7.png", "jottings.txt"):
        row, original = named[name], study.with_name(name).read_bytes()
        copy, salt = found["copies"][row["id"]], (row["salt"] or "").encode()
        assert copy["salted"] == bool(salt) == name.endswith(".txt")
        assert copy["original"] == f"sha256:{hashlib.sha256(salt + original).hexdigest()}"
        assert copy["file"]["hash"].endswith(hashlib.sha256(bundle.read(row["copy"])).hexdigest())


def test_a_packet_holds_all_agents_of_its_company_and_nothing_of_another(public):
    def named_in(packet):
        words = (b"ace.mug", b"bee.mug", b"zed.mug", b"Fictional zed", b"Pretend Two", b"Imaginary")
        return [word for word in words if any(word in layer for layer in layers(public[packet]))]

    assert named_in("imaginary-one-ace.zip") == [b"ace.mug", b"bee.mug", b"Imaginary"]
    assert named_in("pretend-two-zed.zip") == [b"zed.mug", b"Fictional zed", b"Pretend Two"]
    theirs = ZipFile(io.BytesIO(public["pretend-two-zed.zip"])).namelist()
    assert not [name for name in theirs if name.endswith((".png", ".pdf", ".mp4"))]


@pytest.mark.parametrize(
    ("member", "old", "new", "message"),
    [
        ("findings.json", b'"score": 100.0', b'"score": 10.0', "agents"),
        ("tables/agents.csv", b"100.0", b"10.0", "does not match"),
        (".png", b"IDAT", b"IDAt", "was changed"),
        (".pdf", None, None, "is missing"),
    ],
)
def test_verify_holds_a_bundle_to_its_levels_and_copies(
    public, tmp_path, member, old, new, message
):
    with (
        ZipFile(io.BytesIO(public["bundle.zip"])) as true,
        ZipFile(tmp_path / "b.zip", "w") as false,
    ):
        for name in true.namelist():
            if not name.endswith(member):
                false.writestr(name, true.read(name))
            elif old:
                false.writestr(name, true.read(name).replace(old, new))

    assert message in command("verify", tmp_path / "b.zip", status=1).stderr


def test_a_true_bundle_verifies_and_has_no_private_view(study, public):
    bundle = study.parent / "out0" / "bundle.zip"

    assert "would not make" not in command("verify", bundle).stdout
    assert "no private view" in command("report", bundle, "--private", status=2).stderr
