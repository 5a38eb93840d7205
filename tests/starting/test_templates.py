import pytest
import tomli_w
from support.studies import APP, CREDITS, command, edit, fact, setup_of, words, write_study

PRICE = {"label": "Adult Ticket", "text": "How much is {subject}?"}


def study_with(folder, templates, facts, **keys):
    study = write_study(folder, [APP], [], facts)
    content = {"language": "en", **CREDITS, "templates": templates} | keys
    (folder / "questions.toml").write_text(tomli_w.dumps(content), "utf-8")
    return study


def asked(study):
    return [(each.id, each.text, *each.facts) for _, each in setup_of(study).plan.questions()]


def test_each_wording_is_asked_of_each_subject_with_the_label(tmp_path):
    templates = [PRICE, PRICE | {"text": "{subject} fee"}, PRICE | {"id": "again"}]
    own = [{"id": "own", "text": "Where to go?"}]
    study = study_with(tmp_path, templates, [fact(0), fact(1, label="parking")], questions=own)

    assert asked(study) == [
        ("own", "Where to go?"),
        ("f0", "How much is Museum 0?", "f0"),
        ("f0.2", "Museum 0 fee", "f0"),
        ("f0.again", "How much is Museum 0?", "f0"),
    ]


def test_a_later_version_of_a_fact_adds_no_question(tmp_path):
    later = fact(0, id="dearer", value="16 EUR", valid_from="2026-02-01")
    study = study_with(tmp_path, [PRICE], [later, fact(0, valid_until="2026-01-31")])

    assert asked(study) == [("f0", "How much is Museum 0?", "f0")]


def test_registration_freezes_the_questions(tmp_path):
    study = study_with(tmp_path, [PRICE], [fact(0)])
    command("register", study)
    edit(tmp_path / "questions.toml", "How much", "How dear")

    assert "question f0 (en)" in words(command("check", study, status=2))


def test_a_set_of_templates_is_checked_without_a_study(tmp_path):
    study_with(tmp_path, [PRICE], [fact(0), fact(1)])
    files = (tmp_path / "questions.toml", "--references", tmp_path / "facts.toml")

    assert "2 questions" in words(command("questionset", "check", *files))


@pytest.mark.parametrize(
    ("changes", "other", "cause"),
    [
        ({"label": "adult tickets"}, {}, 'did you mean "adult ticket"'),
        ({"text": "How much?"}, {}, "needs {subject}"),
        ({"text": "{subject} in {town}?"}, {}, "has {town}"),
        ({}, {"subject": "Museum 0", "subject_id": "branch"}, "would ask the same"),
        ({}, {"value": "dear"}, "is not a price"),
    ],
)
def test_a_template_that_cannot_be_asked_is_one_mistake(tmp_path, changes, other, cause):
    study = study_with(tmp_path, [PRICE | changes], [fact(0), fact(1, **other)])

    said = words(command("check", study, status=2))
    assert cause in said and "has 1 mistake" in said
