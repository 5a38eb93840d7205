import pytest
from support import audits
from support.archives import payloads
from support.studies import (
    APP,
    CREDITS,
    amend,
    amend_from_edits,
    archive_of,
    command,
    edit,
    question,
    report,
    tickets,
    words,
    write_rows,
)

from answerprobe import Study
from answerprobe.shopping import Audit

KEYS = {
    "authors": ["First Author", "<b>Second</b> Author"],
    "licence": "CC-BY-4.0",
    "hypotheses": ["Over 50% of the prices are right."],
}


def test_every_report_has_the_authors_and_says_how_to_cite(tmp_path):
    study = tickets(tmp_path, 1, APP, keys=KEYS)
    command("import", study, write_rows(study, "It costs €14.50."))

    found = report(study)

    assert {key: found[key] for key in KEYS} == KEYS
    year, software = found["registered_at"][:4], payloads(archive_of(study), "registration")[0]
    assert found["citation"] == {
        "authors": KEYS["authors"],
        "name": "s",
        "year": int(year),
        "software": software["software"],
        "seal": found["seal"],
    }
    for form in ("text", "markdown", "html"):
        said = words(command("report", study, "--format", form))
        assert f"Author ({year}). s. Study made with answerprobe" in said.replace("\\", "")
        assert "CC-BY-4.0" in said and "Stated before any answer" in said and "Over 50%" in said
        assert form == "text" or "<b>Second" not in said
    command("bundle", study, "-o", tmp_path / "b.zip")
    command("verify", tmp_path / "b.zip", "--strict")


@pytest.mark.parametrize("keys", [{}, {"authors": [], "hypotheses": []}])
def test_a_study_without_them_registers_no_such_key(tmp_path, keys):
    study = tickets(tmp_path, 1, APP, keys=keys)
    command("register", study)

    plan = payloads(archive_of(study), "registration")[0]["plan"]

    assert set(plan) == {"name", "repeats", "assistants", "questionsets", "facts"}


def test_they_change_only_by_amendment_and_a_late_hypothesis_is_marked(tmp_path):
    study = tickets(tmp_path, 1, APP, keys=KEYS)
    command("import", study, write_rows(study, "It costs €14.50."))
    edit(study, "First Author", "Another Author")
    assert "authors was" in command("run", study, status=2).stderr

    amend_from_edits(study)
    assert report(study)["hypotheses_after"] == 0
    amend(study, hypotheses="Every price is right.", unset="licence")

    found = report(study)
    assert (found["authors"][0], found["licence"]) == ("Another Author", None)
    assert (found["hypotheses"], found["hypotheses_after"]) == (["Every price is right."], 1)
    assert "Amended after 1 answer was in" in words(command("report", study))
    command("run", study)
    command("verify", study, "--strict")


def test_a_script_and_an_audit_register_them_too(tmp_path):
    questionset = {"language": "en", **CREDITS, "questions": [question(0) | {"facts": []}]}
    study = Study(
        name="s",
        assistants=[APP],
        questionsets=[questionset],
        archive=tmp_path / "s.sqlite",
        authors="Only Author",
    )
    audits.small_audit(tmp_path)
    edit(tmp_path / "small.toml", "name =", 'authors = "Only Author"\nname =')

    for each in (study, Audit.load(tmp_path / "small.toml")):
        each.register()
        assert each.findings().citation.authors == ("Only Author",)
        assert "Only Author (" in each.report()


def test_the_other_spelling_of_licence_is_pointed_out(tmp_path):
    study = tickets(tmp_path, 1, APP, keys={"license": "MIT"})

    assert "licence" in command("check", study, status=2).stderr
