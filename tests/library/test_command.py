import os

import pytest
from support.studies import APP, assistant, command, process, tickets, write_rows

from answerprobe.cli import main


def imported_by(*words):
    with process(*words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}) as run:
        _, listing = run.communicate()
    assert run.returncode == 0
    return {line.rpartition("|")[2].strip() for line in listing.decode().splitlines()}


@pytest.mark.parametrize("name", main.commands)
def test_each_command_has_help_with_an_example(name):
    assert f"answerprobe {name} " in command(name, "--help").stdout.partition("Example:")[2]


def test_help_imports_nothing_heavy():
    imported = imported_by("--help")

    assert "click" in imported
    assert not imported & {"litellm", "pydantic", "sqlalchemy", "rich", "babel"}


def test_commands_that_send_nothing_never_import_litellm(tmp_path, provider):
    study = tickets(tmp_path, 1, APP, assistant(provider, model="openai/gpt-5"))
    rows = write_rows(study, "It costs €14.50.")

    for words in (["check", study], ["import", study, rows], ["verify", study]):
        assert "litellm" not in imported_by(*words)


def test_init_writes_the_four_folders_and_replaces_no_file(tmp_path):
    study = command("init", tmp_path / "my museums").stdout.strip()

    folders = {path.name for path in (tmp_path / "my museums").iterdir() if path.is_dir()}
    assert folders == {"questionsets", "references", "archive", "amendments"}
    assert "no mistakes" in command("check", study).stdout
    assert "Nothing was written" in command("init", tmp_path / "my museums", status=2).stderr


def test_an_output_never_replaces_the_archive(tmp_path):
    study = tickets(tmp_path, 1, APP)
    command("register", study)

    command("report", study, "-o", tmp_path / "archive/s.sqlite", status=2)

    command("verify", study)
