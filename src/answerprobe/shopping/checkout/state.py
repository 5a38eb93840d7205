"""Fold a checkout study's entries into rounds of runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from answerprobe.archive import Entry, Reader
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan, Contract
from answerprobe.shopping.checkout.records import Inspection, Result, Run, Sitting, Start
from answerprobe.shopping.checkout.scoring.causes import Blame, Scored, blame
from answerprobe.shopping.state import Books, time_of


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


class CheckoutBooks(Books[CheckoutPlan]):
    METHOD = "checkout"
    model = CheckoutPlan

    def __init__(self, archive: Reader, study_file: Path | None = None) -> None:
        super().__init__(archive, study_file)
        self.rounds: list[Round] = []
        self.unscored: tuple[Contract, Run] | None = None
        """A run whose result is the next entry."""

    def take(self, entry: Entry) -> None:
        if self.unscored and entry.kind != "result":
            raise ValueError("a run has no result")
        match entry.kind:
            case "sitting":
                sitting = self.payload(entry, Sitting)
                if sitting.round == len(self.rounds) + 1:
                    self.rounds.append(Round(sitting.round, time_of(entry), self.plan))
                self._round(sitting.round).sittings.append(sitting)
            case "inspection":
                inspection = self.payload(entry, Inspection)
                self._round(inspection.round).inspections.append((self.plan, inspection))
            case "start":
                self._round(self.payload(entry, Start).round).starts += 1
            case "run":
                run = self.payload(entry, Run)
                contracts = {(each.task.id, each.agent.id): each for each in self.plan.contracts()}
                self.unscored = contracts[run.task, run.agent], run
            case "result":
                self._score(self.payload(entry, Result))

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
        if number != len(self.rounds):
            raise ValueError("only the newest round is open")
        self.rounds[-1].plan = self.plan
        return self.rounds[-1]

    def _score(self, result: Result) -> None:
        if self.unscored is None:
            raise ValueError("a result has no run")
        (contract, run), self.unscored = self.unscored, None
        round, slot = self._round(run.round), (contract.basis, run.repeat)
        if slot in round.latest and round.latest[slot].result.outcome != "excluded":
            raise ValueError("a scored run is never made again")
        round.latest[slot] = Scored(contract, run, result)
        round.attempts.append(round.latest[slot])
