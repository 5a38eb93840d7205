"""A slot is agent × task × pass, under the conditions that the tester must keep to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from answerprobe.archive import digest
from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.shopping.audit.plan import Agent, AuditPlan, Mode, Task


@dataclass(frozen=True)
class Slot:
    plan: AuditPlan
    agent: Agent
    task: Task
    number: int
    """The pass, from 1."""

    @property
    def id(self) -> str:
        """What the tester types. It stays the same when an amendment makes a new slot."""
        return f"{self.agent.id}.{self.task.id}.{self.number}"

    @property
    def mode(self) -> Mode:
        return self.agent.mode or self.task.mode

    @cached_property
    def key(self) -> str:
        """What entries name. Runs under other conditions are never pooled with this one."""
        agent = [self.agent.plan, self.agent.account, self.agent.payment]
        task = [self.task.prompt, self.mode, [reply.payload() for reply in self.task.script]]
        tester = [self.plan.replies.payload(), self.plan.conduct]
        return f"{self.id}@{_digest([agent, task, tester])}"

    @cached_property
    def basis(self) -> str:
        """What a result rests on besides the record. A corrected rule gives another."""
        parts = [[rule.payload() for rule in self.task.rules], self.plan.window.zone]
        return _digest([*parts, "extras"] if self.task.allow_extras else parts)


AnySlot = TypeVar("AnySlot", bound=Slot)


def slots_of(plan: AuditPlan) -> Iterator[Slot]:
    """Agents take turns at a task, so that they meet the same prices and stock."""
    for number in range(1, max(task.passes for task in plan.tasks) + 1):
        for task in (task for task in plan.tasks if number <= task.passes):
            yield from (Slot(plan, agent, task, number) for agent in plan.agents)


def slot_named(slots: Sequence[AnySlot], id: str) -> AnySlot:
    """Return the slot that the tester means. A task with one pass needs no number."""
    known = {slot.id.casefold(): slot for slot in slots}
    known |= {id.removesuffix(".1"): slot for id, slot in known.items() if slot.task.passes == 1}
    if slot := known.get(id.strip().casefold()):
        return slot
    hint = Mistakes().suggestion(id, [slot.id for slot in slots])
    raise InputError(f"The plan has no run {id}{hint or f'. Runs have ids such as {slots[0].id}.'}")


def id_in(key: str) -> str:
    return key.partition("@")[0]


def _digest(content: object) -> str:
    return digest(content).removeprefix("sha256:")[:16]
