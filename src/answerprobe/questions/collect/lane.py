"""Ask one assistant its slots. Each assistant has a lane of its own, so none holds up another."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal

from tenacity import AsyncRetrying, retry_if_result

from answerprobe.calling.budget import Budget, Permit
from answerprobe.calling.caller import Caller, Send
from answerprobe.calling.meter import Meter
from answerprobe.calling.pacing import Account, Spacing
from answerprobe.calling.settings import RunSettings
from answerprobe.calling.streak import Streak
from answerprobe.calling.tries import LONGEST_WAIT, Failure, Tries
from answerprobe.providers import diagnose, read
from answerprobe.providers.readings import SETTLING, Reading
from answerprobe.questions.collect.journal import Journal
from answerprobe.questions.collect.pending_call import PendingCall
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.state.attempts import Attempt, Intent, JudgeAttempt, JudgeIntent
from answerprobe.terminal import counted

DEFAULT_CONCURRENCY = 8


@dataclass(frozen=True)
class Shared:
    """What the lanes of a run have in common."""

    settings: RunSettings
    journal: Journal
    budget: Budget
    progress: Progress
    follow_up: Callable[[Attempt, Reading], None]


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
        self._timeout = float(shared.settings.timeout)
        self._streak = Streak(self._timeout)
        self._queue: deque[tuple[PendingCall, Tries]] = deque()
        """The slots not yet begun, and behind them those that a streak of failures put back."""
        self._timed_out = 0
        self._starting, self._probing = asyncio.Lock(), asyncio.Lock()
        self._call_ended = asyncio.Event()
        self._workers: set[asyncio.Task[None]] = set()
        self._calling: set[object] = set()

    async def run(self, due: list[PendingCall]) -> None:
        attempts = self._shared.settings.attempts
        self._queue.extend((call, Tries(left=attempts, number=call.attempts)) for call in due)
        async with asyncio.TaskGroup() as group:
            for _ in range(min(len(due), self._connection.concurrency or DEFAULT_CONCURRENCY)):
                self._workers.add(group.create_task(self._work()))
        if self._streak.probes or not self._streak.answers:
            self._give_up()
        if self._timed_out and not self.stopped:
            name, count = self._caller.conditions.id, counted(self._timed_out, "slot")
            self._shared.progress.say(
                f"{name}: {count} took over {self._timeout:g} s. "
                "Raise timeout under [collection], and run with --retry-failed."
            )

    def stop(self, reason: str) -> None:
        """Start no more calls. Those in flight are paid for, so they finish."""
        self.stopped = self.stopped or reason
        for worker in self._workers - self._calling:
            worker.cancel()

    async def _work(self) -> None:
        while self._queue and not self.stopped:
            if self._is_failing():
                async with self._probing:
                    await self._probe()
            else:
                call, tries = self._queue.popleft()
                retrying = AsyncRetrying(retry=retry_if_result(bool), wait=tries.wait)
                await retrying(self._try, call, tries)

    def _is_failing(self) -> bool:
        """Whether only probes may start. The last few slots of a good run just use their tries."""
        streak = self._streak
        if streak.failure is None:
            return False
        has_new_slots = bool(self._queue) and self._queue[0][1].fault is None
        return has_new_slots or streak.probes > 0 or streak.outweighs_answers

    async def _probe(self) -> None:
        # Failures often come back sooner than answers, so the calls in flight are heard first.
        while self._is_failing() and self._calling:
            self._call_ended.clear()
            await self._call_ended.wait()
        if (failure := self._streak.failure) and failure.kind == "outage" and self._queue:
            if not self._streak.probes:
                name = self._caller.conditions.id
                self._shared.progress.say(f"{name} is waiting for its provider ({failure.reason}).")
            await asyncio.sleep(self._streak.pause)
        if self._is_failing() and self._queue:
            # A slot that has failed before, in any run, may be a hard one.
            slot = min(self._queue, key=lambda each: each[1].number)
            self._queue.remove(slot)
            if await self._try(*slot, is_probe=True):
                self._queue.append(slot)
            if self._streak.is_hopeless:
                self._give_up()

    def _give_up(self) -> None:
        if failure := self._streak.failure:
            self.stop(f"slot after slot fails in the same way ({failure.reason}). {failure.advice}")

    async def _try(self, call: PendingCall, tries: Tries, *, is_probe: bool = False) -> bool:
        """Make and archive one attempt. Return whether to try again in this run."""
        async with self._starting:
            if self._is_failing() and not is_probe:
                self._queue.insert(len(self._queue) if tries.fault else 0, (call, tries))
                return False
            if (turn := await self._wait_for_turn(call)) is None:
                return False
        permit, slowdowns = turn
        reserved = self._meter.reservation(call.text)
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
        started = time.monotonic()
        called = await self._caller.attempt(call.text, self._send, self._timeout)
        seconds, now = time.monotonic() - started, datetime.now(UTC)

        offered, last = self._caller.conditions.search, called.replies[-1]
        reading = read(self._caller.provider, called.replies, search_offered=offered)
        fault = None if reading.outcome in SETTLING else diagnose(last, now)
        failure = Failure.of(fault, reading, last, seconds, self._timeout) if fault else None
        rejected = failure.is_rejected if failure else (last.status or 0) >= 300
        cost, is_partial = self._meter.cost(reading, called.replies, reserved, rejected=rejected)
        is_free = rejected and cost == 0
        failure = failure and replace(failure, is_rejected=is_free)
        self._account.leave(slowdowns, fault)
        self._shared.budget.settle(permit, reserved if cost is None else cost)
        self._shared.budget.has_unknown |= cost is None or is_partial
        self._streak.note(call.slot, failure, is_probe=is_probe)
        attempt = attempt_kind(
            slot=call.slot,
            attempt=tries.number,
            basis=call.basis,
            about=call.about,
            provider=self._caller.provider,
            collected_at=now,
            seconds=Decimal(f"{seconds:.3f}"),
            sent=called.sent,
            exchanges=tuple(called.exchanges),
            cost=cost,
            cost_is_partial=is_partial or None,
            retry_due=tries.note(fault, is_late=bool(failure and failure.is_late), is_free=is_free),
        )
        if reading.outcome == "timed_out" and not attempt.retry_due:
            self._timed_out += 1
        if failure and (cause := self._cause_to_stop(failure)):
            self.stop(f"{cause} ({reading.reason})")
        elif reading.text and cost is reserved is None and self._shared.budget.limit is not None:
            self.stop("its response states no cost, so the budget needs a price for it")
        await self._shared.journal.append(attempt.drafts(reading, called.blobs))
        self._shared.follow_up(attempt, reading)
        self._shared.progress.attempted(call, reading, retry_due=attempt.retry_due)
        self._calling.discard(asyncio.current_task())
        self._call_ended.set()
        return attempt.retry_due and not self.stopped

    async def _wait_for_turn(self, call: PendingCall) -> tuple[Permit, int] | None:
        budget = self._shared.budget
        await self._spacing.wait()
        await self._account.wait()  # a paused account must not hold money that others could use
        if (permit := await budget.reserve(self._meter)) is None:
            or_reserved = ", or reserved for calls of unknown cost" if budget.has_unknown else ""
            self.stop(f"the budget of ${budget.limit} is spent{or_reserved}")
            return None
        try:
            slowdowns = await self._account.enter()
        except asyncio.CancelledError:
            budget.settle(permit, Decimal(0))
            raise
        self._spacing.take(self._meter.tokens(call.text))
        return permit, slowdowns

    def _cause_to_stop(self, failure: Failure) -> str | None:
        if (wait := failure.fault.wait or 0) > LONGEST_WAIT:
            return f"the provider asks for a wait of {wait:.0f} s"
        if self._account.limited_beyond(self._shared.settings.attempts, self._timeout):
            return "the rate limit does not lift"
        return failure.fault.cause
