"""What may not be read as its author saw it is refused, and a registered study stays as it is."""

from support.studies import (
    APP,
    amend,
    amend_from_edits,
    archive_of,
    command,
    edit,
    fact,
    question,
    setup_of,
    words,
    write_study,
)
from support.tables import refusal, save, study_of, workbook

HEAD = ["id", "subject", "label", "kind", "value", "source"]


def study_in(folder, name, facts, language="en-GB"):
    questions = save(folder / "q.csv", "id,text\nq,What is there?")
    return study_of(questions, save(folder / name, facts), language=language)


def test_what_a_workbook_hides_is_named(tmp_path):
    rows = [[*HEAD, "Mine"], *([id, "Kiln", id, "text", "x", "y", "z"] for id in "ab")]
    book = workbook(Sheet1=rows)
    book["Sheet1"].row_dimensions[3].hidden = book["Sheet1"].row_dimensions[9].hidden = True
    book["Sheet1"].column_dimensions.group("F", "G", hidden=True)
    study = study_in(tmp_path, "facts.xlsx", book)

    assert 'hides what would be published: column "source", row 3.' in refusal(setup_of, study)


def test_a_registered_study_keeps_its_readings(tmp_path, monkeypatch):
    book = workbook(Sheet1=[HEAD, ["a", "Kiln", "hours", "hours", "Mo-Fr 9:00-5:00", "y"]])
    book["Sheet1"].row_dimensions[2].hidden = True
    study = study_in(tmp_path, "facts.xlsx", book)
    assert "2 mistakes" in refusal(setup_of, study)
    with monkeypatch.context() as earlier:
        earlier.setattr("answerprobe.questions.plan.assemble.file_doubts", lambda *_: ())
        earlier.setattr("answerprobe.questions.plan.readings.doubt_about", lambda *_: None)
        seal = command("register", study).stdout

    assert command("register", study).stdout == seal
    assert "'Mo-Fr 9:00-5:00' is read as 'Mo-Fr 09:00-05:00'" in words(command("check", study))

    edit(study, 'name = "s"', 'name = "s"\nrepeats = 2')
    assert "hides what would be published" in words(amend_from_edits(study, status=2))


def test_an_ambiguous_value_enters_by_no_registration_and_no_amendment(tmp_path):
    ambiguous = fact(0, kind="hours", value="Mo-Fr 9:00-5:00")
    study = write_study(tmp_path, [APP], [question(0)], [ambiguous], "en-GB")
    said = words(command("register", study, status=2))
    assert "'Mo-Fr 09:00-17:00'" in said and "For 'Mo-Fr 09:00-05:00', write that" in said
    assert not archive_of(study).exists()

    edit(tmp_path / "facts.toml", "9:00-5:00", "09:00-04:00")
    command("register", study)

    assert "ambiguous" in words(amend(study, status=2, replace={"facts": [ambiguous]}))
    edit(tmp_path / "facts.toml", "09:00-04:00", "9:00-5:00")
    assert "ambiguous" in words(amend_from_edits(study, status=2))


def test_none_is_an_answer_and_no_missing_value(tmp_path):
    study = study_in(tmp_path, "facts.csv", [HEAD, ["a", "Sea", "shores", "text", "None", "y"]])

    assert setup_of(study).plan.facts[0].value == "None"
