"""Archives that a released version wrote. Never write these files again."""

import json
import zipfile
from pathlib import Path

import pytest
from support.archives import query, standalone_check
from support.studies import ROOT, command, report, table, words

HERE = Path(__file__).parent
ARCHIVE, PUBLISHED = HERE / "format-1.sqlite", HERE / "format-1.json"
KINDS = {
    "registration", "run", "import", "intent", "attempt", "reading", "judge_intent",
    "judge_attempt", "judge_reading", "verdicts", "amendment", "review", "adjudication", "findings",
}  # fmt: skip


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
    before, content = report(HERE / name), (HERE / name).read_bytes()

    command("bundle", HERE / name, "-o", tmp_path / "b.zip")

    command("verify", tmp_path / "b.zip", "--seal", before["seal"])
    after = report(tmp_path / "b.zip")
    assert all(after.get(key) == before.get(key) for key in ("assistants", "agents", "rounds"))
    assert (HERE / name).read_bytes() == content


def test_the_finished_study_in_the_repository_verifies():
    study = ROOT / "examples/finished.toml"

    command("verify", study)

    assert report(study)["amendments"][0]["answers_seen"] > 0
