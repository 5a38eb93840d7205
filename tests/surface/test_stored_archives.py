"""Archives that a released version wrote. Never write these files again."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from support.archives import payloads, query, standalone_check
from support.studies import ROOT, command, edit, report, table, words

from answerprobe import Study
from answerprobe.questions.state.study import QuestionState
from answerprobe.shopping import Audit, Checkout
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.checkout.state import CheckoutState

HERE = Path(__file__).parent
ARCHIVE, PUBLISHED = HERE / "format-1.sqlite", HERE / "format-1.json"
KINDS = {
    "registration", "run", "import", "intent", "attempt", "reading", "judge_intent",
    "judge_attempt", "judge_reading", "verdicts", "amendment", "review", "adjudication", "findings",
}  # fmt: skip

# Each zip has archive.sqlite and its published findings.json. "Continued" ones began in format 1.
FORMAT_2 = {
    "format-2.sqlite": "answers",
    "format-2.zip": "answers",
    "format-1-continued.zip": "answers",
    "audit-2-whole.zip": "audit",
    "audit-2.zip": "audit",
    "audit-1-continued.zip": "audit",
    "checkout-2.zip": "checkout",
    "checkout-1-continued.zip": "checkout",
}
BUNDLES = ["format-2.zip", "audit-2.zip", "checkout-2.zip", "checkout-1-continued.zip"]
TABLES = {
    "answers": "answers claims sources domains mentions labels attempts withdrawn",
    "audit": "runs agents rulings evidence",
    "checkout": "runs steps assertions responses console gate calls checks",
}
ROOTS = HERE / "format-2-root.pem"
"""The root of the made-up authority that signed the timestamps."""


@pytest.fixture(autouse=True)
def no_stored_file_changes():
    def stored():
        return {path.name: path.read_bytes() for path in HERE.glob("*-[12]*")}

    before = stored()
    yield
    assert stored() == before


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """By name, the SQLite file and the published report of each archive of format 2."""
    found = {"format-2.sqlite": (HERE / "format-2.sqlite", HERE / "format-2.json")}
    for name in FORMAT_2.keys() - found.keys():
        folder = tmp_path_factory.mktemp("stored")
        shutil.unpack_archive(HERE / name, folder)
        found[name] = folder / "archive.sqlite", folder / "findings.json"
    return found


@pytest.fixture(params=FORMAT_2)
def stored(request, unpacked):
    """What a reviewer would open, its published report, and its method."""
    archive, published = unpacked[request.param]
    opened = HERE / request.param if request.param in BUNDLES else archive
    return opened, published, FORMAT_2[request.param]


def read(published):
    return json.loads(published.read_text("utf-8"))


@pytest.mark.parametrize("name", ["format-1.sqlite", "format-1.zip"])
def test_format_1_verifies_against_its_published_report(name):
    seal = json.loads(PUBLISHED.read_text("utf-8"))["seal"]

    command("verify", HERE / name, "--seal", seal, "--report", PUBLISHED)

    assert standalone_check(ARCHIVE, seal).returncode == 0


def test_format_1_opens_whole():
    assert {kind for (kind,) in query(ARCHIVE, "SELECT kind FROM entries")} == KINDS
    assert [each["unscored"] for each in report(ARCHIVE)["assistants"]] == [0, 0]
    assert "amendment" in command("log", ARCHIVE).stdout
    for row in table(ARCHIVE, "answers") + table(ARCHIVE, "withdrawn"):
        assert row["question_text"] in words(command("show", ARCHIVE, row["id"]))


@pytest.mark.parametrize(
    ("name", "kinds", "result"),
    [("audit-1-whole.zip", 20, "S3"), ("audit-1.zip", 21, "S3"), ("checkout-1.zip", 8, "passed")],
)
def test_a_shopping_study_of_format_1_opens_whole_and_verifies(tmp_path, name, kinds, result):
    zipfile.ZipFile(HERE / name).extractall(tmp_path)
    archive = tmp_path / "archive.sqlite"

    for each in (archive, HERE / name):
        command("verify", each)

    assert len(query(archive, "SELECT DISTINCT kind FROM entries")) == kinds
    assert "amendment" in command("log", archive).stdout
    assert result in table(archive, "runs")[0].values()


@pytest.mark.parametrize(
    "name",
    ["format-1.sqlite", "format-1.zip", "audit-1-whole.zip", "audit-1.zip", "checkout-1.zip"],
)
def test_a_stored_archive_is_bundled_anew_with_its_seal_and_its_figures(tmp_path, name):
    before = report(HERE / name)

    command("bundle", HERE / name, "-o", tmp_path / "b.zip")

    command("verify", tmp_path / "b.zip", "--seal", before["seal"])
    after = report(tmp_path / "b.zip")
    assert all(after.get(key) == before.get(key) for key in ("assistants", "agents", "rounds"))


@pytest.mark.parametrize(
    ("method", "state"),
    [("answers", QuestionState), ("audit", AuditState), ("checkout", CheckoutState)],
)
def test_every_kind_of_entry_is_in_a_stored_archive(unpacked, method, state):
    """A new kind needs a new stored archive."""
    archives = [unpacked[name][0] for name, own in FORMAT_2.items() if own == method]

    held = {kind for each in archives for (kind,) in query(each, "SELECT kind FROM entries")}

    assert held == {"registration", *state.KINDS}
    assert all(query(each, "PRAGMA user_version") == [(2,)] for each in archives)


def test_format_2_verifies_against_its_seal_and_its_published_report(stored):
    archive, published, _ = stored

    command("verify", archive, "--seal", read(published)["seal"], "--report", published)


def test_format_2_opens_whole(stored):
    archive, published, method = stored
    study = {"answers": Study, "audit": Audit, "checkout": Checkout}[method].open(archive)

    first, *_ = (list(study.rows(name)) for name in TABLES[method].split())

    assert first
    assert read(published)["seal"] in command("log", archive).stdout
    if method == "checkout":
        assert len(study.findings().rounds) == len(read(published)["rounds"])
    if method == "answers":
        assert {row["round"] for row in first} == {1, 2}
        assert all(command("report", archive, "--round", number).stdout for number in (1, 2))
        for row in (*first, *study.rows("withdrawn")):
            assert row["question_text"] in words(command("show", archive, row["id"]))


def test_format_2_is_bundled_anew_with_its_seal_and_its_figures(stored, tmp_path):
    archive, published, _ = stored
    before = report(archive)

    command("bundle", archive, "-o", tmp_path / "b.zip")

    shutil.unpack_archive(tmp_path / "b.zip", tmp_path)
    assert standalone_check(tmp_path / "archive.sqlite", read(published)["seal"]).returncode == 0
    after = read(tmp_path / "findings.json")
    assert all(after.get(key) == before.get(key) for key in ("assistants", "agents", "rounds"))


def test_format_2_keeps_what_is_no_kind_of_its_own(unpacked):
    findings = report(HERE / "format-2.sqlite")
    bundled, continued = unpacked["format-2.zip"][0], unpacked["format-1-continued.zip"][0]

    assert len(findings["pilots"]) == 1
    assert table(HERE / "format-2.sqlite", "mentions")
    assert query(bundled, "SELECT hash FROM blobs WHERE data IS NULL")
    assert query(bundled, "SELECT seq FROM entries WHERE payload IS NULL")
    assert "carried_from" in payloads(continued, "adjudication")[-1]
    assert standalone_check(bundled, findings["seal"]).returncode == 0
    assert standalone_check(continued, read(PUBLISHED)["seal"]).returncode == 0


@pytest.mark.parametrize(
    ("name", "opener"),
    [("format-2.zip", Study), ("audit-2.zip", Audit), ("checkout-2.zip", Checkout)],
)
def test_stored_timestamps_hold_under_their_root(name, opener):
    dates = opener.open(HERE / name).verify(roots=ROOTS).dates

    assert {"plan", "results"} <= dates.existed_by.keys()


def test_the_files_that_registered_format_2_do_not_read_as_edited(tmp_path):
    shutil.unpack_archive(HERE / "format-2-study.zip", tmp_path)
    (tmp_path / "archive").mkdir()
    shutil.copy(HERE / "format-2.sqlite", tmp_path / "archive/s.sqlite")
    study = tmp_path / "s.toml"

    command("check", study)

    edit(tmp_path / "facts.toml", "14.50", "15.50")
    assert "differs from the plan registered" in words(command("check", study, status=2))


def test_the_finished_study_in_the_repository_verifies():
    study = ROOT / "examples/finished.toml"

    command("verify", study)

    assert report(study)["amendments"][0]["answers_seen"] > 0
