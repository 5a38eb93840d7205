from datetime import UTC, date, datetime

import pytest
from support.studies import APP, command, edit, fact, question, setup_of, write_study

CHECKED = {"checked": datetime.now(UTC).date()}


def check(folder, status=0):
    words = [
        "questionset",
        "check",
        folder / "questions.toml",
        "--references",
        folder / "facts.toml",
    ]
    result = command(*words, status=status)
    return result.stdout + result.stderr


def written(folder, asked=None, known=None, language="en"):
    questions = [question(0), question(1) | (asked or {})]
    facts = [fact(0, **CHECKED), fact(1, **CHECKED | (known or {}))]
    write_study(folder, [APP], questions, facts, language)
    return folder


def test_a_sound_set_has_no_warnings_and_is_not_called_native(tmp_path):
    said = check(written(tmp_path))

    assert "No mistakes, 0 warnings" in said and "only a native reader can" in said


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[written]", "[author]", "written: is missing"),
        ('by = "nobody"', 'by = "person"', "checked: needs the name of the person"),
        ('"en"', '"English"', "language: is not a language tag"),
        ('"en"', '"jp"', 'did you mean "ja"?'),
        ('"en"', '"ger"', 'did you mean "de"?'),
        ('"en"', '"en-UK"', 'did you mean "en-GB"?'),
        ('"q1"', '"q0"', "id: is already used"),
        ('"q1"', '"q 1"', "id: may hold only"),
        ('"f1"', '"f11"', 'no reference has the fact "f11"'),
    ],
)
def test_missing_provenance_bad_tags_and_broken_ids_are_errors(tmp_path, old, new, message):
    edit(written(tmp_path) / "questions.toml", old, new)

    assert message in check(tmp_path, status=2)


@pytest.mark.parametrize(
    ("asked", "known", "warning"),
    [
        ({"text": "Wie viel kostet denn eine Karte für das Museum?"}, {}, "seems to be in German"),
        ({"text": "大人の入館料はいくらですか？"}, {}, "seems to be in Japanese"),
        ({"text": question(0)["text"].lower()[:-1]}, {}, "(q1): is a duplicate of q0"),
        ({"facts": ["f0"]}, {}, "(q1): is nearly a duplicate of q0"),
        ({"text": "Is a ticket still €14,50?"}, {}, "gives away its answer"),
        ({"text": "Where is Tokyo Tower?"}, {"kind": "text", "value": "Tokyo"}, "gives away"),
        ({"text": "How much is the cafÃ©?"}, {}, "looks garbled"),
        ({}, {"checked": date(2020, 1, 1)}, "fact 2 (f1): may be stale"),
        ({}, {"valid_until": date(2020, 1, 1)}, "fact 2 (f1): is stale"),
    ],
)
def test_a_quality_hint_is_only_a_warning(tmp_path, asked, known, warning):
    said = check(written(tmp_path, asked, known))

    assert warning in said and "No mistakes, 1 warning." in said


@pytest.mark.parametrize(
    ("asked", "known"),
    [
        ({"text": "Is bus 114 or 14.5a the one to take?"}, {"value": "14 EUR"}),
        ({"text": "Where do the Romans park?"}, {"kind": "text", "value": "Roman"}),
        ({"text": "When does the Musée des Arts et Métiers open?"}, {}),
        ({}, {"kind": "date", "value": "1889", "checked": date(2020, 1, 1)}),
    ],
)
def test_a_look_alike_gets_no_warning(tmp_path, asked, known):
    assert "0 warnings" in check(written(tmp_path, asked, known))


def test_a_set_in_another_language_is_warned_of_until_a_writer_is_native(tmp_path):
    said = check(written(tmp_path, language="fi"))
    assert "native speaker of Finnish" in said and "questionset language fi" in said

    edit(tmp_path / "questions.toml", 'by = "model"', 'by = "person"\nnative = true')
    assert "native speaker of Finnish" not in check(tmp_path)


def test_a_sample_with_another_result_fails_the_check_and_shows_what_was_read(tmp_path):
    samples = {"sample_correct": ["It costs €14.50.", "It costs €9.\x1b[2J"]}

    said = check(written(tmp_path, samples | {"sample_refused": "I can't help."}), status=1)

    assert "question 2 (q1): expected correct, and got incorrect" in said
    assert 'read "€9" as incorrect' in said and "2 of 3 sample answers" in said
    assert "\x1b" not in said


def test_samples_are_no_part_of_the_plan(tmp_path):
    plain = setup_of(written(tmp_path) / "s.toml").plan

    assert setup_of(written(tmp_path, {"sample_correct": "€14.50"}) / "s.toml").plan == plain


def test_a_set_whose_facts_are_not_found_says_that_they_are_unchecked(tmp_path):
    said = command("questionset", "check", written(tmp_path) / "questions.toml").stdout

    assert "No facts were found" in said
