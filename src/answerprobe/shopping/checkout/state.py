"""Fold a checkout study's entries into rounds of runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from answerprobe.archive import Entry, Reader
from answerprobe.lifecycle.entries import Labelled, Payload, table_of_kinds
from answerprobe.lifecycle.state import MisfitEntryError, time_of
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan, Contract
from answerprobe.shopping.checkout.records import (
    Acceptance,
    Inspection,
    LateOrders,
    OrderCount,
    Rescoring,
    Result,
    Run,
    Sitting,
    Start,
)
from answerprobe.shopping.checkout.scoring.causes import Blame, Scored, blame
from answerprobe.shopping.state import ShoppingState
from answerprobe.terminal import counted


class Counted(NamedTuple):
    when: str
    orders: OrderCount
    unexpected: int


@dataclass
class Round:
    """The tasks, run on the shop as it was at one time."""

    number: int
    started_at: datetime
    plan: CheckoutPlan
    """The one in force when it was last worked on."""
    sittings: list[Sitting] = field(default_factory=list)
    starts: int = 0
    attempts: list[Scored] = field(default_factory=list)
    """Every run, also one that was made again after a fault."""
    latest: dict[tuple[str, int], Scored] = field(default_factory=dict)
    """The run that counts, by its contract's basis and its repeat."""
    inspections: list[tuple[CheckoutPlan, Inspection]] = field(default_factory=list)
    counts: list[Counted] = field(default_factory=list)
    acceptances: list[Acceptance] = field(default_factory=list)
    """Of what is worse here than in an earlier round. A further run of the task ends one."""

    @property
    def strays(self) -> list[Counted]:
        """The counts that show an order which should not be there."""
        return [each for each in self.counts if each.unexpected]

    def runs_of(self, contract: Contract) -> list[Scored]:
        return [each for (basis, _), each in self.latest.items() if basis == contract.basis]

    def inspection(self, plan: CheckoutPlan) -> Inspection | None:
        """Return the checks that were made on the shop, page and gate that `plan` describes."""
        keys = ("product_page", "shop", "stop_gate", "files")
        alike = [
            each
            for was, each in self.inspections
            if all(getattr(was, key) == getattr(plan, key) for key in keys)
        ]
        return alike[-1] if alike else None

    def due(self, plan: CheckoutPlan, retry_failed: bool) -> Iterator[tuple[Contract, int]]:
        """Yield what is still to run, one repeat after another, so that agents meet one shop."""
        contracts = list(plan.contracts())
        for repeat in range(1, max(task.repeats for task in plan.tasks) + 1):
            for contract in (each for each in contracts if repeat <= each.task.repeats):
                done = self.latest.get((contract.basis, repeat))
                if done is None or (
                    done.result.outcome == "excluded"
                    and (retry_failed or done.run.ending.kind == "interrupted")
                ):
                    yield contract, repeat


class CheckoutState(ShoppingState[CheckoutPlan]):
    METHOD = "checkout"
    KINDS = table_of_kinds(
        Sitting, Inspection, Start, Run, Result, LateOrders, Acceptance, Rescoring
    )
    plan_type = CheckoutPlan

    def __init__(self, archive: Reader, study_file: Path | None = None) -> None:
        super().__init__(archive, study_file)
        self.rounds: list[Round] = []
        self.unscored: tuple[Contract, Run] | None = None
        """A run whose result is the next entry."""
        self.scored_by = self.rules
        """The versions of the rules that gave the results."""

    def take(self, entry: Entry, payload: Payload) -> None:
        super().take(entry, payload)
        if self.unscored and not isinstance(payload, Result):
            raise MisfitEntryError("stands where a run's result must")
        match payload:
            case Sitting():
                if payload.round == len(self.rounds) + 1:
                    self.rounds.append(Round(payload.round, time_of(entry), self.plan))
                self._round(payload.round).sittings.append(payload)
            case Inspection():
                self._round(payload.round).inspections.append((self.plan, payload))
                self._count("during the checks on the shop", payload)
            case LateOrders():
                self._count("between two runs", payload)
            case Acceptance():
                if not 1 <= payload.before < payload.after <= len(self.rounds):
                    raise MisfitEntryError("is not about two of the rounds")
                self.rounds[payload.after - 1].acceptances.append(payload)
            case Run():
                contracts = {(each.task.id, each.agent.id): each for each in self.plan.contracts()}
                if (payload.task, payload.agent) not in contracts:
                    raise MisfitEntryError("does not fit the plan")
                self.unscored = contracts[payload.task, payload.agent], payload
                self._count(f"during the run {payload.id}", payload)
            case Start():
                self._round(payload.round).starts += 1
            case Result():
                self._score(payload)
            case Rescoring():
                self._rescore(payload)

    def effect_of(self, plan: CheckoutPlan, rules: dict[str, str]) -> Labelled:
        if self.rounds:
            round, bases = self.rounds[-1], {each.basis for each in plan.contracts()}
            apart = sum(basis not in bases for basis, _ in round.latest)
            due = sum(1 for _ in round.due(plan, retry_failed=False))
            yield "runs", f"in round {round.number}, {apart} are set apart and {due} are to be made"
            if rules != self.rules:
                yield "scored again", counted(self.results_seen(), "run")

    def results_seen(self) -> int:
        return sum(len(each.attempts) for each in self.rounds)

    def plan_for(self, round: Round) -> CheckoutPlan:
        """The newest round is still open, and so follows each amendment."""
        return self.plan if round is self.rounds[-1] else round.plan

    def blames(self, round: Round) -> dict[Scored, Blame | None]:
        """Return the cause of each run that counts. No later round changes one."""
        known = [run for each in self.rounds[: round.number] for run in each.latest.values()]
        return {each: blame(each, known) for each in round.latest.values()}

    def _round(self, number: int) -> Round:
        if not self.rounds or number != len(self.rounds):
            raise MisfitEntryError("is not about the newest round")
        self.rounds[-1].plan = self.plan
        return self.rounds[-1]

    def _count(self, when: str, record: Run | Inspection | LateOrders) -> None:
        if orders := record.orders:
            crossings = () if isinstance(record, LateOrders) else record.crossings
            self._round(record.round).counts.append(Counted(when, orders, orders.beyond(crossings)))

    def _score(self, result: Result) -> None:
        if self.unscored is None:
            raise MisfitEntryError("follows no run")
        (contract, run), self.unscored = self.unscored, None
        round, slot = self._round(run.round), (contract.basis, run.repeat)
        if slot in round.latest and round.latest[slot].result.outcome != "excluded":
            raise MisfitEntryError("is of a run that was scored already")
        round.latest[slot] = Scored(contract, run, result)
        round.attempts.append(round.latest[slot])
        pair = run.task, run.agent
        round.acceptances = [each for each in round.acceptances if (each.task, each.agent) != pair]

    def _rescore(self, rescoring: Rescoring) -> None:
        sizes = self.results_seen(), sum(len(each.inspections) for each in self.rounds)
        if (len(rescoring.results), len(rescoring.inspections)) != sizes:
            raise MisfitEntryError("does not score each run and inspection")
        results, checks = iter(rescoring.results), iter(rescoring.inspections)
        for round in self.rounds:
            again = {
                each: Scored(each.contract, each.run, next(results)) for each in round.attempts
            }
            round.attempts = list(again.values())
            round.latest = {slot: again[each] for slot, each in round.latest.items()}
            round.inspections = [
                (plan, each.model_copy(update={"results": next(checks)}))
                for plan, each in round.inspections
            ]
        self.scored_by = self.rules
