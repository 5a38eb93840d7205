import pytest
from support.studies import amend, command, edit, outcomes, report


@pytest.fixture
def dated(study):
    amend(study, repeats=2)
    (path,) = study.parent.glob("amendments/s/*")
    return path


def test_amending_rewrites_no_file_of_the_users(study):
    before = {path: path.read_bytes() for path in study.parent.glob("*.toml")}

    amend(study, repeats=2)

    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("change", "noticed"),
    [(lambda path: path.unlink(), "is missing"), (lambda p: edit(p, "had to", "might"), "edited")],
)
def test_an_edited_or_deleted_file_is_noticed(study, dated, provider, change, noticed):
    change(dated)

    assert noticed in command("run", study, status=2).stderr
    assert noticed in command("verify", study, status=1).stderr
    assert noticed in command("report", study).stderr
    assert len(provider.requests) == 3


def test_other_line_ends_are_no_edit(study, dated):
    dated.write_text("# a note\n" + dated.read_text(), "utf-8-sig", newline="\r\n")

    command("verify", study)


def test_a_deleted_file_is_restored_and_an_edited_one_is_left_alone(study, dated):
    original = dated.read_bytes()
    dated.write_text("my own words")
    command("amend", study, "--restore", status=2)
    assert dated.read_text() == "my own words"

    dated.unlink()
    command("amend", study, "--restore")

    assert dated.read_bytes() == original


def test_an_amendment_whose_file_cannot_be_written_is_not_recorded(study):
    study.with_name("amendments").write_text("a file where the folder must go")

    amend(study, status=2, repeats=2)

    assert report(study)["amendments"] == []


def test_a_crash_between_the_archive_and_the_file_loses_nothing(study, dated):
    content = dated.read_bytes()
    dated.rename(dated.with_suffix(".partial"))

    assert "an interrupted amendment" in command("run", study).stderr

    assert outcomes(study) == {"observed": 6}
    assert [path.read_bytes() for path in dated.parent.iterdir()] == [content]
    command("verify", study)
