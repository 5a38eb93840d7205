import hashlib
import shutil
import sys
import zlib
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import certifi
import pytest
import time_machine
from cryptography import x509
from support import audits
from support.archives import files_of, forge, payloads, query, repack, standalone_check, unguarded
from support.authority import Authority, openssl
from support.provider import RIGHT, Provider, Reply
from support.studies import (
    APP,
    amend,
    archive_of,
    assistant,
    command,
    edit,
    report,
    tickets,
    words,
    write_rows,
)

from answerprobe import AnswerprobeError, Study
from answerprobe.lifecycle.timestamps import authority as client
from answerprobe.shopping import Audit

PRICE = "An adult ticket costs €14.50."

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")


@pytest.fixture
def authority(tmp_path):
    with Authority(tmp_path / "authority") as server:
        yield server


@pytest.fixture
def study(tmp_path, authority):
    return tickets(tmp_path / "author", 2, APP, keys={"timestamp_authority": authority.url})


@pytest.fixture
def stamped(study):
    """Registered, and then given two answers."""
    assert "existed by" in command("register", study).stderr
    import_now(study, 2)
    return study


def import_now(study, count):
    row = {"text": PRICE, "collected_at": datetime.now(UTC).isoformat()}
    return command("import", study, write_rows(study, *[row] * count))


def kinds(study):
    return [kind for (kind,) in query(archive_of(study), "SELECT kind FROM entries ORDER BY seq")]


def verified(study, authority, *options, status=0):
    return words(command("verify", study, "--roots", authority.root, *options, status=status))


def test_the_plan_is_stamped_before_any_call_and_again_after_each_step(
    tmp_path, authority, provider
):
    tokens_at_call = []
    provider.answer = lambda _: tokens_at_call.append(len(authority.requests)) or RIGHT
    keys = {"timestamp_authority": authority.url}
    study = tickets(tmp_path / "author", 2, assistant(provider), keys=keys)

    printed = command("run", study).stdout
    assert report(study)["seal"] in printed
    amend(study, contact="desk@example.org")

    assert tokens_at_call == [1, 1]
    tokens = report(study)["timestamps"]
    assert [(each["results_seen"], each["amendments"]) for each in tokens] == [
        (0, 0),
        (2, 0),
        (2, 1),
    ]
    done = Study.load(study).verify(roots=authority.root)
    first, _, last = (datetime.fromisoformat(each["time"]) for each in tokens)
    assert done.dates.existed_by == {"plan": first, "amendment 1": last, "results": last}
    said = verified(study, authority, "--strict")
    assert f"plan existed by {first:%Y-%m-%d %H:%M:%S} UTC, before any answer was archived" in said
    assert tokens[0]["seal"].encode() not in authority.requests[0].body


def test_a_finished_study_stays_finished_after_a_token(stamped, authority):
    command("timestamp", stamped)
    before = archive_of(stamped).read_bytes(), len(authority.requests)

    for step in ("run", "register"):
        command(step, stamped)
    assert (archive_of(stamped).read_bytes(), len(authority.requests)) == before
    command("score", stamped)
    assert kinds(stamped)[-3:] == ["findings", "timestamp", "timestamp"]


def test_an_authority_is_no_part_of_the_plan_and_a_late_token_is_called_late(tmp_path, authority):
    study = tickets(tmp_path / "author", 2, APP)
    import_now(study, 1)
    assert "there is none, so every date rests" in words(command("verify", study, "--strict"))
    assert "Timestamps None" in words(command("report", study))
    assert "timestamp_authority" in command("timestamp", study, status=2).stderr

    edit(study, "name =", f'timestamp_authority = "{authority.url}"\nname =')
    done = Study.load(study).timestamp()

    assert done.seal == query(archive_of(study), "SELECT previous FROM entries")[-1][0]
    assert "earliest token came only after 1 answer was in" in verified(study, authority)
    said = words(command("report", study))
    assert "came after 1 answer was in" in said and "has checked none" in said


def test_a_token_does_not_put_the_plan_before_answers_that_are_dated_earlier(study, authority):
    command("import", study, write_rows(study, PRICE, PRICE))

    said = verified(study, authority)

    assert "But 2 answers are dated earlier" in said and "before any answer" not in said


def test_what_came_after_the_last_token_is_not_said_to_be_proved(study, authority):
    import_now(study, 1)
    authority.answer = Reply(b"", 503)
    late = {"text": PRICE, "question": "q1"}
    command("import", study, write_rows(study, late))
    amend(study, repeats=2)

    said = verified(study, authority)

    assert "1 of 2 answers existed by" in said and "amendment 1 no trusted token covers" in said
    assert set(Study.load(study).verify(roots=authority.root).dates.existed_by) == {"plan"}


def flipped(reply):
    return Reply(reply.content[:-1] + bytes([reply.content[-1] ^ 1]))


def with_query_changed(authority, request, at):
    request.body = request.body[:at] + bytes([request.body[at] ^ 1]) + request.body[at + 1 :]
    return authority.grant(request)


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        (lambda a, r: None, "connection broke"),
        (lambda a, r: Reply(b"", 302, {"location": a.url}), "HTTP 302"),
        (lambda a, r: Reply(b"<html>Welcome</html>"), "the token"),
        (lambda a, r: Reply(b""), "no well-formed"),
        (lambda a, r: Reply(b"0" * 300_000), "over the limit"),
        (lambda a, r: Reply(bytes.fromhex("30053003020102")), "not granted"),
        (lambda a, r: Reply(a.grant(r).content[:700]), "no well-formed"),
        (lambda a, r: flipped(a.grant(r)), "signature that does not hold"),
        (lambda a, r: with_query_changed(a, r, 40), "for another seal"),
        (lambda a, r: with_query_changed(a, r, -5), "another request"),
    ],
)
def test_rubbish_from_an_authority_is_not_archived_and_stops_nothing(
    study, authority, fault, named
):
    authority.answer = lambda request: fault(authority, request)

    assert named in import_now(study, 2).stderr

    assert "timestamp" not in kinds(study) and report(study)["assistants"][0]["asked"]["hits"] == 2
    assert len(authority.requests) == 2
    with pytest.raises(AnswerprobeError, match=named):
        Study.load(study).timestamp()


def test_a_token_with_a_twin_of_its_signers_certificate_is_refused(study, authority):
    twin = ["x509", "-in", "signer.pem", "-key", "signer.key", "-subj", "/CN=Twin", "-set_serial"]
    signer = x509.load_pem_x509_certificate((authority.folder / "signer.pem").read_bytes())
    made = openssl(*twin, signer.serial_number, folder=authority.folder).stdout
    with (authority.folder / "others.pem").open("ab") as others:
        others.write(made)

    assert "no well-formed" in command("register", study).stderr


def test_a_slow_or_absent_authority_is_given_up_and_asked_again_later(
    study, authority, monkeypatch
):
    authority.answer = Reply(b"0" * 5000, drip=0.02)
    with monkeypatch.context() as patch:
        patch.setattr(client, "TIMEOUT_SECONDS", 0.2)
        assert "no answer within" in command("register", study).stderr
    with Provider() as gone:
        pass
    said = command("timestamp", study, "--authority", gone.url, status=1).stderr
    assert "could not connect" in said

    authority.answer = authority.grant
    import_now(study, 1)

    assert kinds(study)[:3] == ["registration", "timestamp", "import"]


@pytest.mark.parametrize(
    "address", ["tsa.example", "ftp://127.0.0.1", "http://me:secret@127.0.0.1"]
)
def test_a_bad_address_is_refused_before_anything_is_registered(tmp_path, address):
    study = tickets(tmp_path, 1, APP, keys={"timestamp_authority": address})

    said = command("register", study, status=2).stderr

    assert "timestamp_authority" in said and "secret" not in said
    assert not archive_of(study).exists()


def test_a_root_that_the_archive_brings_is_not_trusted(tmp_path, authority, monkeypatch):
    study = tickets(tmp_path / "author", 1, APP)
    command("register", study)
    with Authority(tmp_path / "own", sends_root=True, uses_rsa=True) as own:
        command("timestamp", study, "--authority", own.url + "/?account=hush")

    for roots in ([], ["--roots", authority.root]):
        said = words(command("verify", study, "--strict", *roots, status=1))
        assert "Nothing is proved by 1 token" in said and "existed by" not in said
    assert "plan existed by" in verified(study, own, "--strict")
    monkeypatch.setattr(certifi, "where", lambda: own.root)
    assert "under one of Mozilla's roots" in words(command("verify", study, "--strict"))
    assert "no file of PEM" in command("verify", study, "--roots", study, status=2).stderr
    assert b"hush" not in archive_of(study).read_bytes()


def replace_token(archive, change):
    """Change the last token, and make the chain hold again."""
    old = payloads(archive, "timestamp")[-1]["token"]
    ((packed,),) = query(archive, "SELECT data FROM blobs WHERE hash = ?", old)
    content = change(zlib.decompress(packed))
    new = "sha256:" + hashlib.sha256(content).hexdigest()
    with unguarded(archive) as db:
        db.execute("DELETE FROM blobs WHERE hash = ?", (old,))
        db.execute("INSERT OR IGNORE INTO blobs VALUES (?, ?)", (new, zlib.compress(content)))
    forge(archive, "timestamp", old, new)


@pytest.mark.parametrize("has_root", [True, False])
def test_a_forged_or_moved_token_fails(stamped, authority, tmp_path, has_root):
    original, copy = archive_of(stamped), tmp_path / "copy.sqlite"
    first, last = payloads(original, "timestamp")
    ((packed,),) = query(original, "SELECT data FROM blobs WHERE hash = ?", first["token"])
    stated = f"{datetime.fromisoformat(last['time']):%Y%m%d%H%M%S}Z".encode()
    entry = f'{last["time"]}","token":"{last["token"]}'

    for cheat, named in [
        (lambda: replace_token(copy, lambda _: zlib.decompress(packed)), "is for another seal"),
        (lambda: replace_token(copy, lambda t: t.replace(stated, b"2021" + stated[4:])), "signat"),
        (lambda: forge(copy, "timestamp", entry, "2021" + entry[4:]), "another time"),
        (lambda: forge(copy, "registration", "made up", "a source"), "not for the seal before it"),
    ]:
        shutil.copy(original, copy)
        cheat()
        roots = ["--roots", authority.root] if has_root else []
        assert named in command("verify", copy, *roots, status=1).stderr


@pytest.mark.parametrize(("days", "named"), [(-30, "was written after"), (30, "existed by")])
def test_a_clock_that_the_token_contradicts_is_told_first(study, authority, days, named):
    with time_machine.travel(datetime.now(UTC) + timedelta(days=days)):
        assert "Check this machine's clock" in command("register", study).stderr

    said = verified(study, authority)

    assert said.startswith("DATES CONTRADICTED") and f"shows that it {named}" in said
    verified(study, authority, "--strict", status=1)


def test_a_bundle_that_withholds_answers_is_checked_with_openssl_as_its_page_says(
    stamped, authority, tmp_path
):
    bundle, folder = tmp_path / "b.zip", tmp_path / "unpacked"
    command("bundle", stamped, "-o", bundle, "--withhold", "app", "--reason", "Privacy.")
    with ZipFile(bundle) as packed:
        packed.extractall(folder)
    shutil.copy(authority.root, folder / "ROOT.pem")
    lines = [line.split() for line in (folder / "README.md").read_text().splitlines()]
    check, show = (line[1:] for line in lines if line[:2] == ["openssl", "ts"])

    assert b"Verification: OK" in openssl(*check, folder=folder).stdout
    assert b"Time stamp:" in openssl(*show, folder=folder).stdout
    assert (
        standalone_check(folder / "archive.sqlite", (folder / check[3]).read_text()).returncode == 0
    )
    assert set(Study.open(bundle).verify(roots=authority.root).dates.existed_by) == {
        "plan",
        "results",
    }
    repack(bundle, files_of(bundle) | {check[5]: b"another"})
    assert "does not match" in command("verify", bundle, status=1).stderr


def test_without_the_extra_a_study_is_read_and_not_continued(stamped, monkeypatch):
    monkeypatch.setitem(sys.modules, "rfc3161_client", None)

    assert "No token was checked" in words(command("verify", stamped, "--strict", status=1))
    assert len(report(stamped)["timestamps"]) == 2
    assert "[timestamp]" in command("check", stamped, status=2).stderr


def test_an_audit_is_stamped_with_its_seed_and_after_each_run(tmp_path, authority):
    audits.small_audit(tmp_path)
    edit(tmp_path / "small.toml", "name =", f'timestamp_authority = "{authority.url}"\nname =')
    audit = Audit.load(tmp_path / "small.toml")

    seal = audit.register()
    with time_machine.travel(audits.NOW):
        audit.record(audits.lamp())
        audit.bundle(tmp_path / "b.zip")

    first, second = audit.findings().timestamps
    assert (first.results_seen, second.results_seen) == (0, 1)
    done = Audit.open(tmp_path / "b.zip").verify(seal, roots=authority.root)
    assert done.dates.existed_by == {"plan": first.time, "results": second.time}
