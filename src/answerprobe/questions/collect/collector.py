"""Get assistants ready, then ask them all at once."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from importlib.metadata import version

from answerprobe.calling.budget import Budget
from answerprobe.calling.caller import Caller, Send
from answerprobe.calling.control import Control
from answerprobe.calling.embedded import load_embedded
from answerprobe.calling.gateway import Threads
from answerprobe.calling.keys import Scrubber, key_problem
from answerprobe.calling.meter import Meter
from answerprobe.calling.models import misfit
from answerprobe.calling.network import Network, tls_context
from answerprobe.calling.pacing import Account
from answerprobe.calling.settings import Connection
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.providers import EMBEDDED, route_for
from answerprobe.providers.conditions import Conditions
from answerprobe.questions.collect.follow_ups import Derive, FollowUps
from answerprobe.questions.collect.journal import Journal
from answerprobe.questions.collect.lane import Lane, Shared
from answerprobe.questions.collect.pending_call import PendingCall
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.state.attempts import RunEntry
from answerprobe.questions.state.study import QuestionState


class Collector:
    def __init__(
        self, setup: Setup, callees: Sequence[Conditions], progress: Progress, control: Control
    ) -> None:
        """`callees` are all the models that the study calls: its assistants and its judge."""
        self._setup, self._progress, self._control = setup, progress, control
        self._callees = {each.id: each for each in callees}
        self.stopped: dict[str, str] = {}
        """For each model that was not asked to the end, the reason."""
        self._tls = tls_context()
        self._callers: dict[str, Caller] = {}
        self._embedded: dict[str, Send] = {}
        self._run_is_archived = False

    def prepare(self, ids: Iterable[str]) -> None:
        """Find out, before anything is registered or sent, whether these can be asked."""
        scrub = Scrubber(self._setup.settings.connections)
        new = []
        for id in sorted(set(ids) - self._callers.keys() - self.stopped.keys()):
            route, connection = route_for(self._callees[id].model), self._connection(id)
            assert route is not None
            if problem := misfit(self._callees[id]) or key_problem(route, connection):
                self.stopped[id] = problem
            else:
                new.append(Caller(self._callees[id], connection, scrub))
        self._control.run(lambda: self._rehearse(new))
        for caller in new:
            self._callers[caller.conditions.id], model = caller, caller.conditions.model
            if model.startswith(EMBEDDED) and model not in self._embedded:
                self._embedded[model] = load_embedded(model, self._progress.say)

    def collect(
        self,
        study: QuestionState,
        calls: Iterable[PendingCall],
        follow_up: Derive | None,
    ) -> None:
        due: dict[str, list[PendingCall]] = defaultdict(list)
        for call in calls:
            due[call.callee].append(call)
        self.prepare(due)
        for callee in due.keys() & self.stopped.keys():
            self._progress.say(f"{callee} is not asked: {self.stopped[callee]}.")
            del due[callee]
        if not due or self._control.stopping.is_set():
            return
        if not self._run_is_archived:
            software = tuple(f"{name} {version(name)}" for name in ("answerprobe", "litellm"))
            settings = dict(self._setup.settings) | {"software": software}
            study.append([RunEntry(**settings).draft()])
            self._run_is_archived = True
        with self._progress.asking({id: len(due[id]) for id in self._callees if id in due}):
            self._control.run(lambda: self._ask(study, due, follow_up))
        study.catch_up()

    def _connection(self, id: str) -> Connection:
        return self._setup.settings.connection(id)

    async def _rehearse(self, callers: Sequence[Caller]) -> None:
        mistakes = Mistakes()
        _, question = next(self._setup.plan.questions())
        for caller in callers:
            if problem := await caller.rehearse(question.text):
                mistakes.add(f"{self._setup.name}: assistant {caller.conditions.id}", None, problem)
        mistakes.raise_any(self._setup.name, ", so nothing was sent")

    async def _ask(
        self,
        study: QuestionState,
        due: dict[str, list[PendingCall]],
        follow_up: Derive | None,
    ) -> None:
        asyncio.get_running_loop().set_default_executor(Threads())
        settings = self._setup.settings
        accounts: dict[object, Account] = defaultdict(Account)
        meters = {
            id: Meter(each, self._connection(id), study.spending.dearest[id])
            for id, each in self._callees.items()
        }
        budget = Budget(settings.budget, _spent(study, meters), study.spending.unknown_calls > 0)
        async with (
            Journal(study.writer) as journal,
            FollowUps(follow_up, journal) as follow_ups,
            Network(self._tls) as network,
        ):
            shared = Shared(settings, journal, budget, self._progress, follow_ups.offer)
            lanes = {
                caller.conditions.id: Lane(
                    caller,
                    self._embedded.get(caller.conditions.model, network.send),
                    accounts[caller.account],
                    meters[caller.conditions.id],
                    shared,
                )
                for caller in map(self._callers.__getitem__, due)
            }
            await self._drive(lanes, due, journal)

    async def _drive(
        self, lanes: dict[str, Lane], due: dict[str, list[PendingCall]], journal: Journal
    ) -> None:
        async def run(assistant: str, lane: Lane) -> None:
            await lane.run(due[assistant])
            if lane.stopped and not (self._control.stopping.is_set() or journal.failed.is_set()):
                self.stopped[assistant] = lane.stopped
                self._progress.say(f"{assistant} stopped: {lane.stopped}.")

        async def watch(tasks: list[asyncio.Task[None]]) -> None:
            await self._control.until(self._control.stopping, journal.failed)
            for lane in lanes.values():
                lane.stop("interrupted")
            if journal.failed.is_set():
                self._progress.say("The archive cannot be written. Waiting for calls in flight.")
            await self._control.until(self._control.stopping)
            self._progress.say("Stopping when the calls in flight are in. Ctrl-C again drops them.")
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
            # One fault ends every worker; it is reported once.
            fault: BaseException = faults
            while isinstance(fault, ExceptionGroup):
                fault = fault.exceptions[0]
            raise fault from None


def _spent(study: QuestionState, meters: dict[str, Meter]) -> Decimal:
    """Pilots count too, and calls from runs that knew no price at today's reservation."""
    _, example = next(study.plan.questions())
    spent = sum((each.dollars for each in study.registration.pilots or ()), study.spending.dollars)
    return spent + sum(
        calls * (meters[callee].reservation(example.text) or 0)
        for callee, calls in study.spending.unpriced.items()
        if callee in meters
    )
