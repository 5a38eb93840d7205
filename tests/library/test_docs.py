"""The examples in the docs run, and their links lead somewhere."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import bodies
from support.studies import KEY, ROOT, command, edit, process, report

from answerprobe.cli import main

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
# The tests of each shopping method run the examples on its own pages.
QUESTION_PAGES = [p for p in PAGES[3:] if not p.name.startswith(("audit", "cart", "checkout"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    assert lines
    return [shlex.split(line)[1:] for line in lines]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch, provider):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    provider.answer = bodies.responses(text="Erwachsene zahlen 14,50 € Eintritt.")


@pytest.fixture
def museums(provider):
    """The study that files.md shows, with a provider on loopback."""
    study, questions, facts = blocks("files.md", "toml")
    for name, text in {
        "museums.toml": study + f'api_base = "{provider.url}"\n',
        "questionsets/museums.de.toml": questions,
        "references/museums.toml": facts,
    }.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")
    return Path("museums.toml")


def test_the_files_make_a_study_that_runs_imports_and_is_amended(museums):
    Path("rows.jsonl").write_text(*blocks("files.md", "json"), "utf-8")
    Path("change.toml").write_text(*blocks("amendments.md", "toml"), "utf-8")
    command("run", museums)
    command("import", museums, "rows.jsonl")
    assert [each["asked"]["hits"] for each in report(museums)["assistants"]] == [3, 1]
    edit(Path("references/museums.toml"), "14.50", "15")

    for typed in commands("amendments.md"):
        command(*typed)

    assert len(report(museums)["amendments"]) == 2


def test_the_judge_can_be_added_as_shown(museums):
    museums.write_text(museums.read_text() + blocks("judge.md", "toml")[0])

    assert "judge" in command("check", museums).stdout


def test_the_steps_of_a_study(provider):
    first, *rest = commands("running.md")
    command(*first)
    edit(
        Path("museums/museums.toml"),
        "\n[collection]",
        f'\n[collection]\napi_base = "{provider.url}"',
    )

    for typed in rest:
        command(*typed)

    assert Path("museums.html").exists() and Path("museums.zip").exists()


def test_the_steps_of_a_review():
    Path("archive").mkdir()
    shutil.copy(ROOT / "archive/finished.sqlite", "archive")

    for typed in commands("reviewing.md"):
        command(*typed)

    assert Path("sheet.csv").exists()


@pytest.mark.parametrize("page", [p.name for p in QUESTION_PAGES if blocks(p.name, "python")])
def test_the_python_examples(museums, page):
    command("run", museums)
    names = {}

    for block in blocks(page, "python"):
        exec(block, names)

    assert {"Study", "check_answer"} & names.keys()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    prose = re.sub(r"`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_page_of_commands_has_them_all():
    listed = re.findall(
        r"^\| `(\w+)", (ROOT / "docs/reference/commands.md").read_text("utf-8"), re.MULTILINE
    )

    assert list(dict.fromkeys(listed)) == list(main.commands)
    page = (ROOT / "docs/reference/commands.md").read_text("utf-8")
    assert all(f"{name}`" in page for name in main.commands["audit"].commands)


def test_the_shell_completes_commands():
    typed = {"_ANSWERPROBE_COMPLETE": "bash_complete", "COMP_WORDS": "answerprobe ver"}

    with process(env=os.environ | typed | {"COMP_CWORD": "1"}) as shell:
        assert shell.stdout.read().split() == [b"plain,verify"]
