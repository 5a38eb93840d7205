import re
from pathlib import Path

import pytest
import tomli_w
from support.studies import APP, ROOT, command, setup_of

SHIPPED = sorted((ROOT / "questionsets").glob("*.toml"))
LANGUAGE_SAMPLES = sorted((Path(__file__).parent / "languages").glob("*.toml"))
PLACES = [f"shipped:places.{tag}" for tag in ("en-GB", "de-DE", "fr-FR", "es-ES", "ja-JP")]


def study_naming(folder, questionsets, references):
    study = {"name": "s", "questionsets": questionsets, "references": references}
    (folder / "s.toml").write_text(tomli_w.dumps(study | {"assistants": [APP]}), "utf-8")
    return folder / "s.toml"


@pytest.mark.parametrize("path", SHIPPED + LANGUAGE_SAMPLES, ids=lambda path: path.stem)
def test_every_set_passes_its_check(path):
    said = command("questionset", "check", path).stdout

    assert "No mistakes" in said
    assert not re.search("duplicate|gives away|garbled|seems to be in|No facts were found", said)


def test_the_list_shows_every_set_with_its_references():
    said = command("questionset", "list").stdout

    assert re.findall(r"(?m)^shipped:(\S+):", said) == [path.stem for path in SHIPPED]
    assert 'references = ["shipped:places", "shipped:places.ja-JP"]' in said


def test_a_study_anywhere_can_compare_the_five_languages(tmp_path):
    setup = setup_of(study_naming(tmp_path, PLACES, ["shipped:places", *PLACES]))

    ids = [{question.id for question in each.questions} for each in setup.plan.questionsets]
    assert min(map(len, ids)) >= 20 and len(set.intersection(*ids)) == 5
    for folder in ("questionsets", "references"):
        registered = setup.files[f"shipped/{folder}/places.de-DE.toml"]
        assert registered == (ROOT / folder / "places.de-DE.toml").read_bytes()


def test_a_recalled_fact_is_never_marked_as_checked(tmp_path):
    plan = setup_of(study_naming(tmp_path, PLACES, ["shipped:places", *PLACES])).plan

    assert {fact.checked for fact in plan.facts if "Recalled" in fact.source} == {None}


def test_an_unknown_shipped_name_lists_the_known_ones(tmp_path):
    said = command("check", study_naming(tmp_path, ["shipped:places.de"], []), status=2).stderr

    assert "s.toml: questionsets: " in said and "shipped:places.de-DE" in said
