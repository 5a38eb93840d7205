"""Ask one assistant its slots. Each assistant has a lane of its own, so none holds up another."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

from tenacity import AsyncRetrying, retry_if_result

from answerprobe.archive import Draft
from answerprobe.calling.budget import Budget
from answerprobe.calling.caller import Called, Caller, Send
from answerprobe.calling.meter import Meter
from answerprobe.calling.pacing import Account, Spacing
from answerprobe.calling.settings import RunSettings
from answerprobe.calling.tries import LONGEST_WAIT, Streak, Tries
from answerprobe.providers import Fault, diagnose, read
from answerprobe.providers.readings import SETTLING, Reading
from answerprobe.questions.collect.journal import Journal
from answerprobe.questions.collect.pending_call import PendingCall
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.state.attempts import Attempt, Intent, JudgeAttempt, JudgeIntent

DEFAULT_CONCURRENCY = 8

FollowUp = Callable[[Attempt, Reading], Draft | None]
"""Derives an entry from an archived attempt, while other calls are still being waited for."""


@dataclass(frozen=True)
class Shared:
    """What the lanes of a run have in common."""

    settings: RunSettings
    journal: Journal
    budget: Budget
    progress: Progress
    follow_up: FollowUp | None


class Lane:
    def __init__(
        self, caller: Caller, send: Send, account: Account, meter: Meter, shared: Shared
    ) -> None:
        self.stopped: str | None = None
        """Why the lane ended early."""
        self._caller, self._send, self._account = caller, send, account
        self._meter, self._shared = meter, shared
        self._connection = shared.settings.connection(caller.conditions.id)
        self._spacing = Spacing(self._connection)
        self._streak = Streak()
        self._starting = asyncio.Lock()
        self._workers: set[asyncio.Task[None]] = set()
        self._calling: set[object] = set()

    async def run(self, due: list[PendingCall]) -> None:
        queue = deque(due)
        async with asyncio.TaskGroup() as group:
            for _ in range(min(len(due), self._connection.concurrency or DEFAULT_CONCURRENCY)):
                self._workers.add(group.create_task(self._work(queue)))

    def stop(self, reason: str) -> None:
        """Start no more calls. Those in flight are paid for, so they finish."""
        self.stopped = self.stopped or reason
        for worker in self._workers - self._calling:
            worker.cancel()

    async def _work(self, queue: deque[PendingCall]) -> None:
        while queue and not self.stopped:
            call = queue.popleft()
            tries = Tries(left=self._shared.settings.attempts, number=call.attempts)
            retrying = AsyncRetrying(retry=retry_if_result(bool), wait=tries.wait)
            await retrying(self._try, call, tries)

    async def _try(self, call: PendingCall, tries: Tries) -> bool:
        """Make and archive one attempt. Return whether to try again in this run."""
        reserved = self._meter.reservation(call.text)
        slowdowns = await self._wait_for_turn(call, reserved or Decimal(0))
        if slowdowns is None:
            return False
        self._calling.add(asyncio.current_task())
        tries.number += 1
        intent_kind, attempt_kind = (JudgeIntent, JudgeAttempt) if call.basis else (Intent, Attempt)
        intent = intent_kind(
            slot=call.slot,
            attempt=tries.number,
            basis=call.basis,
            about=call.about,
            reserved=reserved,
        )
        await self._shared.journal.append([intent.draft()])
        started, timeout = time.monotonic(), float(self._shared.settings.timeout)
        called = await self._caller.attempt(call.text, self._send, timeout)
        seconds, now = Decimal(f"{time.monotonic() - started:.3f}"), datetime.now(UTC)

        offered = self._caller.conditions.search
        reading = read(self._caller.provider, called.replies, search_offered=offered)
        fault = None if reading.outcome in SETTLING else diagnose(called.replies[-1], now)
        cost = self._meter.cost(reading, called.replies[-1])
        self._account.leave(slowdowns, fault)
        self._shared.budget.settle(reserved or Decimal(0), cost)
        attempt = attempt_kind(
            slot=call.slot,
            attempt=tries.number,
            basis=call.basis,
            about=call.about,
            provider=self._caller.provider,
            collected_at=now,
            seconds=seconds,
            sent=called.sent,
            exchanges=tuple(called.exchanges),
            cost=cost,
            retry_due=tries.note(fault),
        )
        if cause := self._cause_to_stop(called, reading, fault, attempt.retry_due):
            self.stop(f"{cause} ({reading.reason})")
        await self._shared.journal.append(attempt.drafts(reading, called.blobs))
        if self._shared.follow_up and (derived := self._shared.follow_up(attempt, reading)):
            self._shared.journal.queue([derived])
        self._shared.progress.attempted(call, reading, retry_due=attempt.retry_due)
        self._calling.discard(asyncio.current_task())
        return attempt.retry_due and not self.stopped

    async def _wait_for_turn(self, call: PendingCall, reserved: Decimal) -> int | None:
        budget = self._shared.budget
        async with self._starting:
            await self._spacing.wait()
            if not await budget.reserve(reserved):
                self.stop(f"the budget of ${budget.limit} is spent")
                return None
            try:
                slowdowns = await self._account.enter()
            except asyncio.CancelledError:
                budget.settle(reserved, Decimal(0))
                raise
            self._spacing.take(self._meter.tokens(call.text))
            return slowdowns

    def _cause_to_stop(
        self, called: Called, reading: Reading, fault: Fault | None, retry_due: bool
    ) -> str | None:
        settings = self._shared.settings
        if not retry_due and self._streak.is_hopeless(called.replies[-1], fault, reading.reason):
            return "slot after slot fails in the same way"
        if fault and (fault.wait or 0) > LONGEST_WAIT:
            return f"the provider asks for a wait of {fault.wait:.0f} s"
        if self._account.limited_beyond(settings.attempts, float(settings.timeout)):
            return "the rate limit does not lift"
        return fault.cause if fault else None
