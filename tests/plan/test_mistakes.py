import pytest
from support.studies import APP, assistant, command, edit, fact, question, tickets, write_study


def test_all_mistakes_are_listed_at_once_and_nothing_is_sent_or_written(tmp_path, provider):
    study = write_study(
        tmp_path,
        [assistant(provider, serach=True)],
        [question(0), question(0), question(1) | {"facts": ["f11"]}],
        [fact(0, value="cheap"), fact(1)],
    )
    before = sorted(tmp_path.rglob("*"))

    said = command("run", study, status=2).stderr

    assert 's.toml: assistant 1 (a): serach: unknown key; did you mean "search"?' in said
    assert "facts.toml: fact 1 (f0): value: " in said
    assert "questions.toml: question 2 (q0): id: is already used" in said
    assert 'question 3 (q1): facts: no reference has the fact "f11"; did you mean "f1"?' in said
    assert provider.requests == []
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("s", 'name = "s"', 'name = "../s"', "s.toml: name: names the archive"),
        ("s", "repeats = 1", "repeats = 0", "repeats: must be greater than or equal to 1"),
        ("s", "repeats = 1", "repeats = 1999999", "the limit is 2,000,000"),
        ("s", "search = true", "memory = true", "(app): search: is missing"),
        ("s", "facts.toml", "gone.toml", "gone.toml: there is no such file"),
        ("s", "[collection]", "[collection]\ntimout = 3", 'did you mean "timeout"?'),
        ("s", "[collection]", "[collection", "s.toml: is not valid TOML"),
        ("questions", '"en"', '"English (UK)"', "language: is not a language tag"),
        ("questions", "[checked]", "[chekced]", "checked: is missing"),
        ("facts", '"money"', '"price"', "(f0): kind: must be 'text'"),
        ("facts", 'value = "14.50 EUR"', "", "value: is missing; give it, or write published"),
        ("facts", 'source = "made up"', "", "source: is missing"),
        ("facts", 'id = "f0"', 'id = "f0", published = false', "value: must be left out"),
    ],
)
def test_a_mistake_names_its_place(tmp_path, file, old, new, message):
    study = tickets(tmp_path, 2, APP)
    path = tmp_path / f"{file}.toml"
    edit(path, old, new.replace(", ", "\n") if "[[facts]]" in path.read_text() else new)

    assert message in command("check", study, status=2).stderr


def test_only_a_manual_assistant_can_have_memory(tmp_path, provider):
    command("check", tickets(tmp_path, 1, APP | {"memory": True}))

    study = tickets(tmp_path, 1, assistant(provider, memory=True))

    assert (
        'memory: can be true only with access = "manual"'
        in command("check", study, status=2).stderr
    )


@pytest.mark.parametrize(
    "setting",
    [
        {"api_key_env": "sk-secret-1234"},
        {"api_key": "sk-secret-1234"},
        {"api_base": "http://me:sk-secret-1234@127.0.0.1/v1"},
        {"api_base": "http://127.0.0.1/v1?key=sk-secret-1234"},
    ],
)
def test_a_key_typed_into_the_study_is_refused_and_not_repeated(tmp_path, provider, setting):
    study = tickets(tmp_path, 1, assistant(provider, **setting))

    assert "sk-secret" not in command("check", study, status=2).output


@pytest.mark.parametrize("name", ["check", "run", "report", "verify"])
def test_a_file_that_is_no_study_gets_a_message(tmp_path, name):
    picture = tmp_path / "picture.png"
    picture.write_bytes(bytes(range(256)))

    assert "picture.png" in command(name, picture, status=2).stderr
    assert "missing.toml" in command(name, tmp_path / "missing.toml", status=2).stderr
