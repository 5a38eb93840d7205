"""Call a model from the thread that drives the browser, and archive each call."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from tenacity import Retrying, retry_if_result

from answerprobe.calling.caller import Called, Caller, Send
from answerprobe.calling.control import Control
from answerprobe.calling.embedded import load_embedded
from answerprobe.calling.keys import Scrubber
from answerprobe.calling.network import Network, tls_context
from answerprobe.calling.settings import Collection
from answerprobe.calling.tries import Failure, Tries
from answerprobe.errors import InputError
from answerprobe.providers import EMBEDDED, diagnose, read
from answerprobe.providers.readings import SETTLING, Reading, Usage
from answerprobe.shopping.checkout.agents.readiness import as_assistant
from answerprobe.shopping.checkout.contract.agents import ModelAgent

if TYPE_CHECKING:
    from answerprobe.shopping.checkout.driving.session import Session

_ATTEMPTS = 3
_LONGEST_CALL_SECONDS = 120
"""A model with an `effort` has all the time of the run."""
_engines: dict[str, Send] = {}


def rehearse(agent: ModelAgent, say: Callable[[str], None]) -> None:
    """Build a request without sending it, and load the model if it is an embedded one."""
    if problem := Control().run(lambda: _caller(agent).rehearse("Hello")):
        raise InputError(f"The agent {agent.id} cannot be called, so nothing was run: {problem}")
    if agent.model.startswith(EMBEDDED) and agent.model not in _engines:
        _engines[agent.model] = load_embedded(agent.model, say)


class Line:
    """A run's calls to its model."""

    def __init__(self, session: "Session", agent: ModelAgent) -> None:
        self.was_delayed = False
        """Whether failed calls have used up some of the run's time."""
        self._session, self._caller, self._tls = session, _caller(agent), tls_context()
        self._engine = _engines[agent.model] if agent.model.startswith(EMBEDDED) else None
        self._control = Control()
        longest = _LONGEST_CALL_SECONDS if agent.effort in (None, "none") else agent.max_seconds
        self._seconds = min(longest, agent.max_seconds)

    def ask(self, question: str) -> Reading:
        """Try again after a passing failure, for as long as the run has time."""
        tries, readings = Tries(left=_ATTEMPTS, number=0), []

        def is_due_again() -> bool:
            began = time.monotonic()
            # Playwright has an event loop in this thread, so the call is made in another.
            if (called := self._control.run(lambda: self._call(question))) is None:
                self._session.require_allowance(spare=1)  # ends the run, as interrupted
            assert called is not None
            took, last = time.monotonic() - began, called.replies[-1]
            readings.append(self._record(called, round(1000 * took)))
            if readings[-1].outcome in SETTLING:
                return False
            self.was_delayed = True
            fault = diagnose(last, datetime.now(UTC))
            is_late = Failure.of(fault, readings[-1], last, took, self._seconds).is_late
            # No other call shares the account here, so a rate limit is waited out like the rest.
            fault = replace(fault, kind="passing") if fault.kind == "rate_limit" else fault
            is_due = tries.note(fault, is_late=is_late)
            return is_due and (fault.wait or 0) < self._session.seconds_left

        Retrying(retry=retry_if_result(bool), wait=tries.wait, sleep=self._pause)(is_due_again)
        return readings[-1]

    async def _call(self, question: str) -> Called | None:
        """Return None if the user interrupts it."""
        async with Network(self._tls) as network:
            send = self._engine or network.send
            call = asyncio.create_task(self._caller.attempt(question, send, self._seconds))
            stop = asyncio.create_task(self._control.until(self._session.stopping))
            await asyncio.wait([call, stop], return_when=asyncio.FIRST_COMPLETED)
            return call.result() if call.done() else None

    def _pause(self, seconds: float) -> None:
        with self._session.clock.during("retries"):
            self._session.stopping.wait(seconds)

    def _record(self, called: Called, ms: int) -> Reading:
        reading = read(self._caller.provider, called.replies, search_offered=False)
        blobs, usage = iter(called.blobs), reading.usage or Usage()
        for exchange in (each for each in called.exchanges if each.request):
            spent = usage if exchange is called.exchanges[-1] else Usage()
            self._session.record_call(
                next(blobs),
                next(blobs) if exchange.response else None,
                ms=ms,
                status=exchange.status,
                input_tokens=spent.input_tokens,
                output_tokens=spent.output_tokens,
            )
        return reading


def _caller(agent: ModelAgent) -> Caller:
    assistant = as_assistant(agent)
    connection = assistant.connection(Collection())
    return Caller(assistant.conditions(), connection, Scrubber([connection]))
