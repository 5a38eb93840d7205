import signal
import sys

import pytest
from support.forks import forked
from support.provider import RIGHT
from support.studies import assistant, command, outcomes, process, table, tickets

pytestmark = pytest.mark.xdist_group("forks")
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT to a child")


@pytest.fixture
def running(request, tmp_path, provider):
    """A run of twelve slots with four archived and two in flight."""
    provider.answer = lambda call: RIGHT if call in provider.requests[:4] else provider.hold()
    study = tickets(tmp_path, 12, assistant(provider), concurrency=2)
    with getattr(request, "param", forked)("run", study) as run:
        provider.wait_for(6)
        yield study, run
        run.kill()


def interrupt(run):
    run.send_signal(signal.SIGINT)
    assert any(b"Stopping" in line for line in run.stderr)


def test_after_a_kill_only_what_was_in_flight_or_not_begun_is_asked(running, provider):
    study, run = running
    run.kill()
    run.wait()
    provider.released.set()

    assert outcomes(study) == {"observed": 4, "not_run": 8}
    command("run", study)

    assert len(provider.requests) == 14
    assert outcomes(study) == {"observed": 12}
    assert [row["outcome"] for row in table(study, "attempts")].count("interrupted") == 2
    command("verify", study)


def test_a_second_writer_is_turned_away_and_a_reader_is_not(running, provider):
    study, _ = running

    assert "Another command is writing" in command("run", study, status=1).stderr
    assert outcomes(study)["observed"] == 4
    assert len(provider.requests) == 6


@needs_signals
@pytest.mark.parametrize("running", [process], indirect=True)  # to see Python itself end cleanly
def test_ctrl_c_keeps_the_calls_in_flight(running, provider):
    study, run = running
    interrupt(run)
    provider.released.set()

    assert run.wait() == 1
    assert b"Traceback" not in run.stderr.read()
    assert outcomes(study) == {"observed": 6, "not_run": 6}
    assert len(list(study.parent.glob("archive/*"))) == 1


@needs_signals
def test_a_second_ctrl_c_does_not_wait_for_them(running):
    study, run = running
    interrupt(run)
    run.send_signal(signal.SIGINT)

    assert run.wait(60) == 1
    assert outcomes(study) == {"observed": 4, "not_run": 8}
    command("verify", study)
