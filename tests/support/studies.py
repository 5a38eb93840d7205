"""Write studies as a user would, and drive the command."""

import json
import subprocess
import sys
from pathlib import Path

import tomli_w
from click.testing import CliRunner

from answerprobe.cli import main
from answerprobe.lifecycle.setup import StudyFile
from answerprobe.questions.plan.files import read_setup

ROOT = Path(__file__).parents[2]
KEY = "sk-made-up-0123456789abcdefghij"
CREDITS = {"written": {"by": "model", "name": "a test"}, "checked": {"by": "nobody"}}
APP = {"id": "app", "access": "manual", "model": "as shown", "search": True}


def assistant(server, **settings):
    reached = {"api_base": server.url + "/v1", "api_key_env": "TEST_KEY"}
    return {"id": "a", "model": "hosted_vllm/fake", "search": False} | reached | settings


def question(number):
    text = f"How much is an adult ticket to Museum {number}?"
    return {"id": f"q{number}", "text": text, "facts": [f"f{number}"]}


def fact(number, **fields):
    about = {"id": f"f{number}", "subject": f"Museum {number}", "label": "adult ticket"}
    return about | {"kind": "money", "value": "14.50 EUR", "source": "made up"} | fields


def write_study(folder, assistants, questions, facts=(), language="en", **keys):
    folder.mkdir(exist_ok=True)
    study = {"name": "s", "questionsets": ["questions.toml"], "assistants": assistants} | keys
    files = {"questions": {"language": language, **CREDITS, "questions": questions}, "s": study}
    if facts:
        study["references"], files["facts"] = ["facts.toml"], {"facts": facts}
    for name, content in files.items():
        (folder / f"{name}.toml").write_text(tomli_w.dumps(content), "utf-8")
    return folder / "s.toml"


def tickets(folder, count, *assistants, repeats=1, keys=None, **collection):
    """Write a study that asks for the ticket of `count` museums. Each costs 14.50 EUR."""
    questions, facts = list(map(question, range(count))), list(map(fact, range(count)))
    keys = {"repeats": repeats, "collection": collection} | (keys or {})
    return write_study(folder, list(assistants), questions, facts, **keys)


def write_rows(study, *rows):
    """Write answers to import. A string is the text of the answer to the next question."""
    shared = {"assistant": "app", "language": "en", "collected_at": "2026-01-02T10:00:00Z"}
    path = study.with_name("rows.jsonl")
    with path.open("w", encoding="utf-8") as file:
        for number, row in enumerate(rows):
            fields = {"text": row} if isinstance(row, str) else row
            print(json.dumps(shared | {"question": f"q{number}"} | fields), file=file)
    return path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def archive_of(study):
    return study.parent / "archive" / "s.sqlite"


def command(*typed, status=0, input=None):
    result = CliRunner().invoke(main, list(map(str, typed)), input, catch_exceptions=False)
    assert status in (None, result.exit_code), result.output
    return result


def process(*typed, **options):
    arguments = [sys.executable, "-m", "answerprobe", *map(str, typed)]
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(arguments, **piped | options)


def report(study):
    return json.loads(command("report", study, "--format", "json").stdout)


def outcomes(study, position=0):
    slots = report(study)["assistants"][position]["slots"]
    return {outcome: count for outcome, count in slots.items() if count and outcome != "planned"}


def table(study, name):
    lines = command("export", study, name, "--format", "jsonl").stdout.split("\n")
    return [json.loads(line) for line in lines if line]


def amend(study, status=0, **changes):
    """Amend a study by a file."""
    file = study.with_name("change.toml")
    file.write_text(tomli_w.dumps({"reason": "It had to change."} | changes), "utf-8")
    return command("amend", study, file, status=status)


def amend_from_edits(study, *options, status=0):
    return command("amend", study, "--from-edits", "--reason", "A slip.", *options, status=status)


def words(result):
    """Return a command's output with its line breaks and padding undone."""
    return " ".join(result.output.split())


def setup_of(study):
    """Return what a study's files say, without registering it."""
    return read_setup(StudyFile.read(study))
