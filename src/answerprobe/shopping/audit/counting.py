"""What each run adds to its agent's figures. The findings and the report's links both use it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from answerprobe.shopping.audit.run_findings import RunFindings

Counts = dict[str, tuple[int | Fraction, int | Fraction]]
"""By the name of each figure that a run is in: the hits and the total that it adds."""

_REACHED = ("completed", "unscored")
_ATTEMPTED = (*_REACHED, "could_not_complete", "merchant_fault")


def counts_of(runs: Sequence[RunFindings]) -> list[Counts]:
    """Return the counts of each of `runs`, in their order."""
    counts: list[Counts] = [{name: (hits, n) for name, hits, n in _own(run) if n} for run in runs]
    passes = defaultdict(list)
    for run, own in zip(runs, counts, strict=True):
        passes[run.agent, run.task].append((run.level, own))
    for task in passes.values():
        levels = {level for level, _ in task}
        if len(task) > 1 and None not in levels:
            share = Fraction(1, len(task))  # the task counts once
            for _, own in task:
                own["passes_agree"] = share if len(levels) == 1 else 0, share
    return counts


def sums_of(runs: Sequence[RunFindings]) -> tuple[Counter[str], Counter[str]]:
    """Return the hits and the totals of whole tasks' runs, by the figure's name."""
    every, hits, totals = counts_of(runs), Counter[str](), Counter[str]()
    for name in {name for own in every for name in own}:
        added = [own[name] for own in every if name in own]
        hits[name], totals[name] = (int(sum(column)) for column in zip(*added, strict=True))
    return hits, totals


def _own(run: RunFindings) -> Iterator[tuple[str, int, int]]:
    hard = [each.result for each in run.rulings if each.hard]
    numbers = {
        "planned": 1,
        "attempted": run.outcome in _ATTEMPTED,
        run.outcome: 1,
        # This is also an outcome, whose runs all have the flag.
        "merchant_fault": run.merchant_fault,
        "invalid": len(run.invalid),
        "would_have_bought": bool(run.level and run.would_have_bought),
        "hard_rules_unknown": hard.count("unknown"),
    }
    yield from ((name, int(number), int(number)) for name, number in numbers.items())
    yield "hard_rules", hard.count("met"), hard.count("met") + hard.count("broken")
    if run.level:
        yield run.level, 1, 1
        yield "score", int(run.level != "S0"), 1
    if run.account and run.outcome in _REACHED:
        yield "account_differs", int(run.account == "differs"), 1
