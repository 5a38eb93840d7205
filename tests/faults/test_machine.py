"""Faults of the machine that a run is on."""

import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
import time_machine
from support.forks import forked
from support.provider import RIGHT, Reply, chat
from support.soak import soak
from support.studies import (
    APP,
    archive_of,
    assistant,
    command,
    outcomes,
    process,
    table,
    tickets,
    write_rows,
)

from answerprobe.questions.scoring import workers

unix = pytest.mark.skipif(sys.platform == "win32", reason="uses Unix limits and permissions")
forks = pytest.mark.xdist_group("forks")


@forks
def test_a_short_soak_keeps_every_promise(tmp_path):
    counts = soak(tmp_path, questions=50, stops=3, seed=7)

    assert counts["faulty replies"] > 20 and counts["stops by KILL"] > 0


@unix
@forks
def test_when_the_disk_is_full_no_more_calls_are_made_and_the_archive_holds(tmp_path, provider):
    import resource

    provider.answer = lambda _: Reply(RIGHT.body | {"padding": os.urandom(20_000).hex()})
    study = tickets(tmp_path, 60, assistant(provider), concurrency=2)
    small_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (500_000, 500_000))

    with forked("run", study, preexec_fn=small_disk) as run:
        said = run.stderr.read()

    assert run.wait() == 1
    assert b"s.sqlite could not be written" in said and b"Traceback" not in said
    kept = outcomes(study)["observed"]
    assert kept <= len(provider.requests) <= kept + 2 < 60
    if kept < len(provider.requests):
        (rescued,) = study.parent.glob("archive/s.rescued-*")
        assert str(rescued) in command("run", study, status=1).stderr
        rescued.rename(tmp_path / "aside.sqlite")
    command("run", study)
    assert outcomes(study) == {"observed": 60}
    command("verify", study)


@unix
def test_a_read_only_folder_can_be_read_and_costs_no_call(tmp_path, provider):
    # Root ignores permissions unless it gives that power up.
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if plain and not shutil.which("setpriv"):
        pytest.skip("root cannot give up its power here")
    study = tickets(tmp_path, 1, assistant(provider))
    command("register", study)
    archive_of(study).chmod(0o444)
    archive_of(study).parent.chmod(0o555)

    def as_a_user(name):
        arguments = [*plain, sys.executable, "-m", "answerprobe", name, study]
        return subprocess.run(arguments, capture_output=True, text=True)

    refused = as_a_user("run")

    assert refused.returncode == 1
    assert "could not be written: Permission denied" in refused.stderr
    assert provider.requests == []
    assert as_a_user("verify").returncode == 0


def test_a_clock_that_steps_back_harms_nothing(tmp_path, provider):
    study = tickets(tmp_path, 4, assistant(provider), concurrency=1)
    with time_machine.travel(datetime.now(UTC)) as clock:
        provider.answer = lambda _: clock.shift(timedelta(days=-1)) or RIGHT
        command("run", study)

    assert outcomes(study) == {"observed": 4}
    assert len({row["collected_at"][:10] for row in table(study, "answers")}) == 4
    command("verify", study)
    command("log", study)


@forks
def test_a_run_goes_on_when_nobody_reads_its_output(tmp_path, provider):
    study = tickets(tmp_path, 5, assistant(provider), concurrency=1)

    with forked("run", study) as run:
        run.stdout.close()
        run.stderr.close()

    assert outcomes(study) == {"observed": 5}
    assert len(list(study.parent.glob("archive/*"))) == 1
    command("verify", study)


def test_a_closed_pipe_ends_an_export_quietly(tmp_path):
    study = tickets(tmp_path, 1, APP, repeats=1000)
    command("register", study)

    with process("export", study, "answers") as run:
        run.stdout.readline()
        run.stdout.close()
        assert run.stderr.read() == b""


def test_a_console_without_unicode_gets_no_traceback(tmp_path, provider):
    provider.answer = chat("入場料は€14.50です 🎟")
    study = tickets(tmp_path, 1, assistant(provider, name="博物館"))

    with process("run", study, env=os.environ | {"PYTHONIOENCODING": "cp1252"}) as run:
        out, _ = run.communicate()

    assert run.returncode == 0
    assert "博物館" in out.decode()


@pytest.mark.skipif(sys.platform != "linux", reason="file names are always Unicode there")
def test_a_name_that_the_system_cannot_spell_gets_no_traceback(tmp_path, provider):
    study = tickets(tmp_path, 1, assistant(provider), keys={"name": "musées"})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    with process("check", study, env=os.environ | ascii_only) as check:
        _, said = check.communicate()

    assert (check.returncode, b"PYTHONUTF8=1" in said) == (2, True)


@pytest.mark.parametrize(
    ("levels", "outcome"), [(99, "observed"), (100, "failed"), (10**6, "failed")]
)
def test_a_body_nested_past_the_limit_fails_and_the_run_goes_on(
    tmp_path, provider, levels, outcome
):
    deep = RIGHT.content[:-1] + b', "deep": ' + b"[" * levels + b"]" * levels + b"}"
    provider.answer = lambda request: RIGHT if request.number else Reply(deep)
    study = tickets(tmp_path, 2, assistant(provider), attempts=1)

    command("run", study)

    assert [row["outcome"] for row in table(study, "answers")] == [outcome, "observed"]


def test_scoring_on_several_cores_gives_the_verdicts_of_one(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_LEAST_SHARED", 1)
    monkeypatch.setattr(workers, "_BATCH", 2)
    study = tickets(tmp_path, 41, APP)
    answers = [f"An adult ticket costs €{number}.50." for number in range(41)]

    command("import", study, write_rows(study, *answers))

    assert [row["value"] for row in table(study, "claims")][13:15] == ["13.50 EUR", "14.50 EUR"]
    command("verify", study)


def test_a_scorers_file_that_goes_in_mid_command_was_read_already(tmp_path):
    code = tmp_path / "grade.py"
    code.write_text(
        f"import pathlib\npathlib.Path({str(code)!r}).unlink()\ndef grade(case): return 'correct'"
    )
    scoring = {"scorers": [{"use": "python", "function": "grade.py:grade"}]}
    study = tickets(tmp_path, 3, APP, keys={"scoring": scoring})

    command("import", study, write_rows(study, "One.", "Two.", "Three."))

    assert [row["result"] for row in table(archive_of(study), "answers")] == ["correct"] * 3
