"""Start an outside agent, hand it the task and the browser, and wait for its report."""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import getproxies_environment

import psutil

from answerprobe.calling.keys import Scrubber
from answerprobe.calling.settings import Connection
from answerprobe.shopping.checkout.agents import talk
from answerprobe.shopping.checkout.agents.readiness import program_of
from answerprobe.shopping.checkout.contract.agents import CommandAgent
from answerprobe.shopping.checkout.driving.outside import OutsideSession
from answerprobe.shopping.checkout.driving.session import Ended, Session
from answerprobe.shopping.checkout.driving.shop import Fault

_TICK_SECONDS = 0.05
_GRACE_SECONDS = 2
_KEPT_BYTES = 1_000_000
_SECRET = re.compile(r"([A-Z_][A-Z0-9_]*)?(KEY|TOKEN|SECRET|PASS(WORD|WD|PHRASE)?)")


def drive_command(session: Session, agent: CommandAgent) -> None:
    assert isinstance(session, OutsideSession)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # Files, since a full pipe would stall an agent while the harness looks at a page.
        task, out, errors = (Path(scratch, name) for name in ("task", "out", "errors"))
        task.write_text(json.dumps(_brief(session, agent)) + "\n", "ascii")
        try:
            with _started(session, agent, task, out, errors) as tree:
                status, report = None, None
                while status is None and report is None:
                    status, report = tree.poll(), _report(_end_of(out))
                    _watch(session, is_over=status is not None or report is not None)
        finally:
            output = session.record_output(_without_keys(_end_of(out) + _end_of(errors)))
    # Only a report is meant for readers. The rest of the output may hold any secret.
    if report:
        getattr(session, report["do"])(_without_keys(talk.words_of(report)))
    elif status == 0:
        session.finish()
    else:
        session.require_browser()
        session.crash(
            f"the agent's command ended with status {status} and no report; "
            f"its output is the private evidence {output.name}"
        )


def _watch(session: OutsideSession, *, is_over: bool) -> None:
    try:
        session.watch(_TICK_SECONDS)
    except Ended:
        # The harness may be slower than the agent, which has ended in good time.
        if not (is_over and session.ending and session.ending.kind == "out_of_time"):
            raise


def _brief(session: OutsideSession, agent: CommandAgent) -> dict[str, Any]:
    task = session.task
    return {
        "cdp_url": session.cdp_url,
        "persona": task.persona,
        "prompt": task.prompt,
        "stop": talk.stop_rule(session.task.expect == "order"),
        "start_url": session.start_url,
        "locale": task.locale,
        "viewport": task.viewport.payload(),
        "actions": task.actions,
        "max_steps": agent.max_steps,
        "max_seconds": agent.max_seconds,
    }


class _Tree:
    """A process and all that it has started, which are remembered in case they are orphaned."""

    def __init__(self, root: "subprocess.Popen[bytes]") -> None:
        self._root, self._members = root, {psutil.Process(root.pid)}

    def poll(self) -> int | None:
        with suppress(psutil.Error):
            if self._root.returncode is None:
                self._members.update(psutil.Process(self._root.pid).children(recursive=True))
        return self._root.poll()

    def end(self) -> None:
        self.poll()
        self._tell("terminate")
        with suppress(subprocess.TimeoutExpired):
            self._root.wait(_GRACE_SECONDS)
        self._tell("kill")
        if sys.platform != "win32":  # this also ends one that was orphaned between two looks
            with suppress(OSError):
                os.killpg(self._root.pid, signal.SIGKILL)
        self._root.wait()

    def _tell(self, order: str) -> None:
        for member in self._members:
            with suppress(psutil.Error):
                getattr(member, order)()


@contextmanager
def _started(
    session: OutsideSession, agent: CommandAgent, task: Path, out: Path, errors: Path
) -> Iterator[_Tree]:
    words = [
        word.replace("{python}", sys.executable).replace("{cdp_url}", session.cdp_url)
        for word in agent.command
    ]
    # The machine's proxy could not reach the browser's address.
    direct = ",".join(filter(None, (getproxies_environment().get("no"), "127.0.0.1")))
    settings = {"no_proxy": direct, "NO_PROXY": direct, "PYTHONUNBUFFERED": "1"}
    with task.open("rb") as stdin, out.open("wb") as stdout, errors.open("wb") as stderr:
        try:
            root = subprocess.Popen(
                [program_of(agent, session.folder) or words[0], *words[1:]],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=session.folder,
                env=os.environ | settings | {"PYTHONIOENCODING": "utf-8"},
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise Fault(f"the agent's command did not start: {error}") from None
    tree = _Tree(root)
    try:
        yield tree
    finally:
        tree.end()


def _end_of(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _KEPT_BYTES))
        return file.read(_KEPT_BYTES).decode(errors="replace")


def _without_keys(text: str) -> str:
    """The agent has the whole environment, and nothing says which of its keys it uses."""
    keys = (Connection(api_key_env=name) for name in os.environ if _SECRET.fullmatch(name))
    return Scrubber(keys)(text.encode(errors="replace")).decode()


def _report(output: str) -> dict[str, Any] | None:
    """Only a line that starts as JSON counts, since a log may quote a model or a page."""
    replies = (talk.reply_in(line) for line in output.split("\n") if line.startswith("{"))
    return next((each for each in replies if each and each["do"] in talk.ENDINGS), None)
