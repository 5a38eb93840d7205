"""Get assistants ready, then ask them all at once."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from importlib.metadata import version

from answerprobe.archive import Draft, Writer
from answerprobe.collect.budget import Budget
from answerprobe.collect.caller import Caller, Send
from answerprobe.collect.control import Control
from answerprobe.collect.embedded import load_embedded
from answerprobe.collect.journal import Journal
from answerprobe.collect.keys import Scrubber, key_problem
from answerprobe.collect.lane import Lane, Shared
from answerprobe.collect.meter import Meter
from answerprobe.collect.network import Network, tls_context
from answerprobe.collect.pacing import Account
from answerprobe.collect.progress import Progress
from answerprobe.errors import InputError
from answerprobe.ledger import Ledger, SlotState
from answerprobe.plan import Setup, in_asking_order
from answerprobe.plan.mistakes import Mistakes
from answerprobe.providers import EMBEDDED, route_for
from answerprobe.records.conditions import Conditions


class Collector:
    def __init__(
        self, setup: Setup, assistants: Sequence[Conditions], progress: Progress, control: Control
    ) -> None:
        """Find out, before anything is registered or sent, whether `assistants` can be asked."""
        self._setup, self._progress, self._control = setup, progress, control
        self.stopped: dict[str, str] = {}
        """For each assistant that was not asked to the end, the reason."""
        self._tls = tls_context()
        self._callers: list[Caller] = []
        scrub = Scrubber(setup.settings.connections)
        for each in assistants:
            route, connection = route_for(each.model), setup.settings.connection(each.id)
            assert route is not None
            if problem := key_problem(route, connection):
                self.stopped[each.id] = problem
            else:
                self._callers.append(Caller(each, connection, scrub))
        if not self._callers:
            problems = (f"{assistant}: {problem}" for assistant, problem in self.stopped.items())
            raise InputError("\n  ".join(["No assistant can be asked:", *problems]))
        control.run(self._rehearse)
        models = {
            c.conditions.model for c in self._callers if c.conditions.model.startswith(EMBEDDED)
        }
        self._embedded: dict[str, Send] = {m: load_embedded(m, progress.say) for m in models}

    def collect(self, archive: Writer, ledger: Ledger, *, retry_failed: bool) -> None:
        due: dict[str, list[SlotState]] = defaultdict(list)
        slots = (state.slot for state in ledger.slots.values() if state.is_due(retry_failed))
        for slot in in_asking_order(slots, ledger.registration.seed):
            if slot.assistant.id not in self.stopped:
                due[slot.assistant.id].append(ledger.slots[slot.id])
        if not due or self._control.stopping.is_set():
            return
        for assistant, problem in self.stopped.items():
            self._progress.say(f"{assistant} is not asked: {problem}.")
        software = tuple(f"{name} {version(name)}" for name in ("answerprobe", "litellm"))
        settings = self._setup.settings.model_copy(update={"software": software})
        archive.append([Draft("run", settings.payload())])
        with self._progress.asking({assistant: len(states) for assistant, states in due.items()}):
            self._control.run(lambda: self._ask(archive, ledger, due))
        ledger.catch_up(archive)

    async def _rehearse(self) -> None:
        mistakes = Mistakes()
        _, question = next(self._setup.plan.questions())
        for caller in self._callers:
            if problem := await caller.rehearse(question.text):
                mistakes.add(f"{self._setup.name}: assistant {caller.conditions.id}", None, problem)
        mistakes.raise_any(self._setup.name, ", so nothing was sent")

    async def _ask(self, archive: Writer, ledger: Ledger, due: dict[str, list[SlotState]]) -> None:
        settings = self._setup.settings
        accounts: dict[object, Account] = defaultdict(Account)
        meters = {
            c.id: Meter(c, settings.connection(c.id))
            for c in ledger.plan.assistants
            if c.access == "api"
        }
        budget = Budget(settings.budget, _spent(ledger, meters))
        with Journal(archive) as journal:
            shared = Shared(settings, journal, budget, self._progress)
            async with Network(self._tls) as network:
                lanes = {
                    caller.conditions.id: Lane(
                        caller,
                        self._embedded.get(caller.conditions.model, network.send),
                        accounts[caller.account],
                        meters[caller.conditions.id],
                        shared,
                    )
                    for caller in self._callers
                }
                await self._drive(lanes, due)

    async def _drive(self, lanes: dict[str, Lane], due: dict[str, list[SlotState]]) -> None:
        async def run(assistant: str, lane: Lane) -> None:
            await lane.run(due[assistant])
            if lane.stopped and not self._control.stopping.is_set():
                self.stopped[assistant] = lane.stopped
                self._progress.say(f"{assistant} stopped: {lane.stopped}.")

        async def watch(tasks: list[asyncio.Task[None]]) -> None:
            await self._control.until(self._control.stopping)
            self._progress.say("Stopping when the calls in flight are in. Ctrl-C again drops them.")
            for lane in lanes.values():
                lane.stop("interrupted")
            await self._control.until(self._control.abandoning)
            for task in tasks:
                task.cancel()

        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(run(*each)) for each in lanes.items()]
                watcher = group.create_task(watch(tasks))
                await asyncio.wait(tasks)
                watcher.cancel()
        except ExceptionGroup as faults:
            # One fault, such as a full disk, ends every worker; it is reported once.
            fault: BaseException = faults
            while isinstance(fault, ExceptionGroup):
                fault = fault.exceptions[0]
            raise fault from None


def _spent(ledger: Ledger, meters: dict[str, Meter]) -> Decimal:
    """Calls from runs that knew no price count at today's reservation."""
    example = {state.slot.assistant.id: state.slot for state in ledger.slots.values()}
    return ledger.spending.dollars + sum(
        calls * (meters[assistant].reservation(example[assistant]) or 0)
        for assistant, calls in ledger.spending.unpriced.items()
    )
