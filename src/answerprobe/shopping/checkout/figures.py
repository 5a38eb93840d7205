"""Add up the runs of one task and agent, or of one agent."""

from collections import Counter
from collections.abc import Sequence
from math import comb, fsum
from statistics import median_low
from typing import get_args

from answerprobe.records import Record
from answerprobe.shopping.checkout.contract.agents import is_scripted
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.records import Cause, Exclusion
from answerprobe.shopping.checkout.scoring.causes import Blame, Scored
from answerprobe.stats import Rate, rate


class Figures(Record):
    agent: str
    scripted: bool
    planned: int
    passed: int
    failed: int
    excluded: dict[Exclusion, int]
    not_run: int
    pass_rate: Rate
    pass_k: dict[int, float]
    """By k: the chance that k runs of one task all pass."""
    causes: dict[Cause, int]
    """Of the runs that failed or were excluded."""


class TaskFigures(Figures):
    task: str
    fixture: str
    fixture_version: str
    critical: bool
    median_ms: int | None
    """Of the runs that passed, as one that fails early is quick."""
    retries: int
    """In all scored runs."""

    @property
    def all_passed(self) -> bool:
        return self.passed == self.planned


def pass_k(passed: int, scored: int) -> dict[int, float]:
    return {k: comb(passed, k) / comb(scored, k) for k in range(1, scored + 1)}


def counts_of(run: Scored) -> dict[str, tuple[int, int]]:
    """Return, by the name of each figure that a run is in, the hits and the total that it adds."""
    match run.result.outcome:
        case "passed":
            return {"passed": (1, 1), "time": (1, 1)}
        case "failed":
            return {"passed": (0, 1), "causes": (1, 1)}
        case "excluded":
            return {"excluded": (1, 1), "causes": (1, 1)}


def task_figures(
    contract: Contract, runs: Sequence[Scored], blames: Sequence[Blame | None]
) -> TaskFigures:
    scored = [each for each in runs if "passed" in counts_of(each)]
    passes = [each for each in scored if counts_of(each)["passed"][0]]
    excluded = Counter(each.result.exclusion for each in runs)
    causes = Counter(each.cause for each in blames if each)
    # An amendment that asks for fewer runs hides none that were made.
    planned = max(contract.task.repeats, len(runs))
    counts = [(1, 1)] * len(passes) + [(0, 1)] * (len(scored) - len(passes))
    return TaskFigures(
        task=contract.task.id,
        agent=contract.agent.id,
        scripted=is_scripted(contract.agent),
        fixture=contract.fixture.id,
        fixture_version=contract.fixture.version,
        critical=contract.task.critical,
        planned=planned,
        passed=len(passes),
        failed=len(scored) - len(passes),
        excluded={reason: excluded[reason] for reason in get_args(Exclusion)},
        not_run=planned - len(runs),
        pass_rate=rate(counts, unit="run", excluded=len(runs) - len(scored)),
        pass_k=pass_k(len(passes), len(scored)),
        causes={cause: causes[cause] for cause in get_args(Cause)},
        median_ms=median_low(each.run.ms for each in passes) if passes else None,
        retries=sum(each.run.retries for each in scored),
    )


def agent_figures(tasks: Sequence[TaskFigures]) -> Figures:
    """Its pass^k is the mean over its scored tasks, for each k that all of those reach."""
    scored = [each for each in tasks if each.pass_k]
    most = min((len(each.pass_k) for each in scored), default=0)
    counts = [(each.passed, each.passed + each.failed) for each in tasks]
    left_out = sum(each.pass_rate.excluded for each in tasks)
    return Figures(
        agent=tasks[0].agent,
        scripted=tasks[0].scripted,
        planned=sum(each.planned for each in tasks),
        passed=sum(each.passed for each in tasks),
        failed=sum(each.failed for each in tasks),
        excluded={why: sum(each.excluded[why] for each in tasks) for why in get_args(Exclusion)},
        not_run=sum(each.not_run for each in tasks),
        pass_rate=rate(counts, unit="task", excluded=left_out) if tasks[1:] else tasks[0].pass_rate,
        pass_k={k: fsum(t.pass_k[k] for t in scored) / len(scored) for k in range(1, most + 1)},
        causes={cause: sum(each.causes[cause] for each in tasks) for cause in get_args(Cause)},
    )
