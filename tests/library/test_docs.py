"""The examples in the manual run, its links lead somewhere, and it stays short.

The guides for the command line and for question sets are run in tests/starting and
tests/questionsets, and each shopping page by the tests of its method.
"""

import csv
import os
import re
import shutil
from importlib.metadata import version
from pathlib import Path

import pytest
from support import bodies
from support.manual import blocks, commands
from support.studies import KEY, ROOT, command, edit, process, report, table
from support.tables import save

MANUAL = sorted(ROOT.glob("docs/**/*.md"))
WITH_PYTHON = [p for p in MANUAL if p.parent.name != "shopping" and blocks(p, "python")]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def museums(provider, monkeypatch):
    """The study that files.md shows, with a provider on loopback and an answer to import."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    provider.answer = bodies.responses(text="Erwachsene zahlen 14,50 € Eintritt.")
    study, questions, _, facts = blocks("reference/files.md", "toml")
    (row,) = blocks("reference/files.md", "json")
    for name, text in {
        "museums.toml": study + f'api_base = "{provider.url}"\n',
        "questionsets/museums.de.toml": questions,
        "references/museums.toml": facts,
        "rows.jsonl": row,
    }.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")
    return Path("museums.toml")


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def test_the_files_make_a_study_that_runs_imports_and_is_amended(museums):
    Path("change.toml").write_text(*blocks("reference/amendments.md", "toml"), "utf-8")
    command("run", museums)
    command("import", museums, "rows.jsonl")
    assert [each["asked"]["hits"] for each in report(museums)["assistants"]] == [3, 1]
    edit(Path("references/museums.toml"), "14.50", "15")

    for typed in commands("reference/amendments.md"):
        if typed[0] == "amend":
            command(*typed)

    assert len(report(museums)["amendments"]) == 2


def test_a_run_and_an_import_share_a_new_round(museums):
    command("run", museums)
    command("import", museums, "rows.jsonl")
    edit(shutil.copy(Path("rows.jsonl"), Path("february.jsonl")), "Erwachsene", "Sie")

    for typed in commands("reference/amendments.md"):
        if typed[0] != "amend":
            command(*typed)

    answered = [row for row in table(museums, "answers") if row["outcome"] == "observed"]
    assert sorted(row["round"] for row in answered) == [1] * 4 + [2] * 4


def test_a_template_adds_a_question(museums):
    append(Path("questionsets/museums.de.toml"), blocks("reference/files.md", "toml")[2])

    assert "2 questions" in command("check", museums).stdout


def test_the_judge_can_be_added_as_shown(museums):
    append(museums, blocks("reference/judge.md", "toml")[0])

    assert "judge" in command("check", museums).stdout


def test_the_steps_of_a_review():
    Path("archive").mkdir()
    shutil.copy(ROOT / "archive/finished.sqlite", "archive")
    answer = table("archive/finished.sqlite", "answers")[0]["id"]
    said = {}

    for typed in commands("guides/reviewing.md"):
        if "--read" in typed:
            with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
                rows = [row | {"verdict": "correct"} for row in csv.DictReader(file)]
            save(Path("sheet.csv"), [list(rows[0]), *(list(row.values()) for row in rows)])
        if "STUDY" not in typed:
            arguments = [answer if word == "ID" else word for word in typed]
            in_terminal = typed[0] == "review" and not {"--draw", "--read"} & set(typed)
            said[typed[0]] = command(*arguments, input="q\n", status=int(in_terminal)).stdout

    assert list(said)[:2] == ["bundle", "verify"]
    assert "THE AUTHOR'S CHANGES AND CHOICES" in said["verify"]
    assert "of 10" in said["review"] and answer in said["show"]


def test_an_author_adds_a_rubric_and_adjudicates(museums):
    append(museums, *blocks("guides/reviewing.md", "toml"))
    command("import", museums, "rows.jsonl")
    (answer,) = (row["id"] for row in table(museums, "answers") if row["result"] == "correct")
    (typed,) = (each for each in commands("guides/reviewing.md") if "STUDY" in each)

    command(*({"STUDY": museums, "ID": answer}.get(word, word) for word in typed))
    command("review", museums, "--draw", "sheet.csv")

    assert "correct" not in {row["result"] for row in table(museums, "answers")}
    assert "sourcing" in Path("sheet.csv").read_text("utf-8-sig").splitlines()[0]


@pytest.mark.parametrize("page", WITH_PYTHON, ids=name_of)
def test_the_python_examples(museums, page):
    command("run", museums)
    names = {}

    for block in blocks(page, "python"):
        exec(block, names)

    assert {"Study", "check_answer"} & names.keys()


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *MANUAL], ids=name_of)
def test_each_link_leads_to_a_file_and_a_heading(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    prose = re.sub(r"`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_manual_has_at_most_30_000_words():
    words = {name_of(page): len(page.read_text("utf-8").split()) for page in MANUAL}

    assert 0 < sum(words.values()) <= 30_000, words


def test_the_citation_names_this_version():
    lines = (ROOT / "CITATION.cff").read_text("utf-8").splitlines()

    assert f"version: {version('answerprobe')}" in lines


def test_the_shell_completes_commands():
    typed = {"_ANSWERPROBE_COMPLETE": "bash_complete", "COMP_WORDS": "answerprobe ver"}

    with process(env=os.environ | typed | {"COMP_CWORD": "1"}) as shell:
        assert shell.stdout.read().split() == [b"plain,verify"]
