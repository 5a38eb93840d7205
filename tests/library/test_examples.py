import re
import runpy
import shutil
import subprocess

import pytest
from support import bodies
from support.studies import KEY, ROOT, command, report, setup_of

from answerprobe import Study
from answerprobe.calling.models import retirement
from answerprobe.providers import ROUTES

STUDIES = sorted((ROOT / "examples").glob("*.toml"))


@pytest.fixture
def examples(tmp_path):
    for folder in ("examples", "questionsets", "references"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path / "examples"


@pytest.mark.parametrize("study", STUDIES, ids=lambda path: path.name)
def test_an_example_has_no_mistakes(examples, study):
    assert "has no mistakes" in command("check", examples / study.name).stdout


def test_no_model_that_we_suggest_has_a_day_of_retirement():
    named = re.compile(rf"\b(?:{'|'.join(ROUTES)})/[\w./:@-]*\w")
    patterns = ("README.md", "docs/**/*.md", "examples/*.*", "src/**/*.toml", "src/**/*.py")
    texts = (path.read_text("utf-8") for each in patterns for path in ROOT.glob(each))
    models = {model for text in texts for model in named.findall(text)}

    assert {each.model for each in setup_of(STUDIES[0]).plan.assistants} <= models
    assert {model: day for model in models if (day := retirement(model))} == {}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
@pytest.mark.parametrize("name", ["quickstart", "assistants", "sources"])
def test_running_an_example_leaves_the_tree_clean(name):
    archive = Study.load(ROOT / "examples" / f"{name}.toml").archive

    assert subprocess.run(["git", "check-ignore", "--quiet", archive], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("name", ["assistants", "sources"])
def test_a_hosted_example_runs_against_a_stand_in(examples, provider, name):
    def answer(request):
        if "generateContent" in request.path:
            return bodies.grounded()
        return bodies.message() if "messages" in request.path else bodies.web_search()

    provider.answer = answer
    study = examples / f"{name}.toml"
    reached = f'[[assistants]]\napi_base = "{provider.url}"\napi_key_env = "TEST_KEY"'
    study.write_text(study.read_text().replace("[[assistants]]", reached))

    assert KEY not in command("run", study).output

    slots = [each["slots"] for each in report(study)["assistants"]]
    assert sum(each["observed"] for each in slots) == len(provider.requests)
    assert all(each["observed"] == each["planned"] for each in slots)


@pytest.mark.model
def test_the_example_script_questions_a_real_model(examples, capsys):
    runpy.run_path(str(examples / "script.py"))

    assert re.search(r"[1-4] of [1-4] stated rightly.*Verified at", capsys.readouterr().out, re.S)
