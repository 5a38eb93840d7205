import asyncio
import os
import signal
import sys
import threading
import time
from functools import partial

import pytest
from support.forks import forked
from support.provider import RIGHT
from support.studies import archive_of, assistant, command, outcomes, process, table, tickets
from support.terminals import attach_to

from answerprobe import Study, signals
from answerprobe.questions.scorers.by_rules import Rules

pytestmark = pytest.mark.xdist_group("forks")
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")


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
    if sys.platform != "win32":
        archive_of(study).with_suffix(".sqlite.lock").unlink()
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


@needs_signals
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_stop_signal_keeps_the_calls_in_flight_even_if_it_comes_twice(running, provider, name):
    study, run = running
    run.send_signal(getattr(signal, name))
    assert any(b"Stopping" in line for line in run.stderr)
    run.send_signal(getattr(signal, name))
    time.sleep(0.2)
    provider.released.set()

    assert run.wait() == 1
    assert list(study.parent.glob("archive/*")) == [archive_of(study)]
    assert outcomes(study) == {"observed": 6, "not_run": 6}
    assert len(provider.requests) == 6


@needs_signals
def test_a_closed_terminal_loses_no_call_in_flight(tmp_path, provider):
    provider.answer = lambda _: provider.hold()
    study = tickets(tmp_path, 6, assistant(provider), concurrency=2)
    window, terminal = os.openpty()

    with forked("run", study, preexec_fn=partial(attach_to, os.ttyname(terminal))) as run:
        provider.wait_for(2)
        os.close(terminal)
        os.close(window)
        run.send_signal(signal.SIGHUP)
        time.sleep(0.5)
        provider.released.set()

    assert outcomes(study)["observed"] == len(provider.requests) < 6
    assert list(study.parent.glob("archive/*")) == [archive_of(study)]


@pytest.fixture
def signalling(tmp_path, provider, monkeypatch):
    """Return a study of three slots whose provider sends this process a signal."""
    monkeypatch.setattr(signals, "_REPEAT_SECONDS", 0)

    def study(number):
        provider.answer = lambda _: os.kill(os.getpid(), number) or time.sleep(0.4) or RIGHT
        return tickets(tmp_path, 3, assistant(provider), concurrency=1)

    return study


@needs_signals
@pytest.mark.parametrize("run", [Study.run, lambda study: asyncio.run(study.arun())])
def test_the_library_keeps_the_calls_in_flight_and_gives_the_handlers_back(signalling, run):
    study = signalling(signal.SIGTERM)

    with pytest.raises(KeyboardInterrupt):
        run(Study.load(study))

    assert outcomes(study) == {"observed": 1, "not_run": 2}
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@needs_signals
@pytest.mark.parametrize("handler", [signal.SIG_IGN, lambda *_: None], ids=["nohup", "own"])
def test_a_signal_that_the_host_ignores_or_handles_stops_nothing(signalling, handler):
    study, before = signalling(signal.SIGHUP), signal.signal(signal.SIGHUP, handler)
    try:
        command("run", study)
    finally:
        assert signal.signal(signal.SIGHUP, before) is handler

    assert outcomes(study) == {"observed": 3}


def test_calls_go_on_while_an_answer_is_being_scored(tmp_path, provider, monkeypatch):
    scoring, overlapped, score = threading.Event(), [], Rules.score

    def slowly(*arguments):
        scoring.set()
        overlapped.append(provider.released.wait(20))
        return score(*arguments)

    def answer(request):
        if len(provider.requests) == 2:
            scoring.wait(20)
        elif len(provider.requests) == 3:
            provider.released.set()
        return RIGHT

    monkeypatch.setattr(Rules, "score", slowly)
    provider.answer = answer
    study = tickets(tmp_path, 3, assistant(provider), concurrency=1)

    command("run", study)

    assert overlapped == [True] * 3
    assert [row["result"] for row in table(study, "answers")] == ["correct"] * 3
