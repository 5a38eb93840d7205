"""Compare two rounds on the same task and fixture, to confirm a fix."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Literal

from answerprobe.errors import InputError
from answerprobe.records import Record
from answerprobe.shopping.checkout import checks
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.figures import TaskFigures, task_figures
from answerprobe.shopping.checkout.records import Acceptance, Worsening
from answerprobe.shopping.checkout.scoring.causes import Scored
from answerprobe.shopping.checkout.state import CheckoutState, Round
from answerprobe.terminal import counted

Verdict = Literal["fixed", "passing", "failing", "regressed", "incomplete", "not_comparable"]

_SLOWER_BY, _SLOWER_MS = 1.25, 1000


class Pair(Record):
    """One task and agent in both rounds."""

    task: str
    agent: str
    scripted: bool
    verdict: Verdict
    passed: tuple[int, int]
    """In the earlier round and in the later, as with `scored` and `median_ms`."""
    scored: tuple[int, int]
    median_ms: tuple[int | None, int | None]
    worse: dict[Worsening, str]
    accepted: dict[Worsening, str]
    """For each of `worse` that was accepted, the reason."""
    note: str | None = None

    @property
    def unexplained(self) -> list[Worsening]:
        return [kind for kind in self.worse if kind not in self.accepted]


class Comparison(Record):
    before: int
    after: int
    confirmed: bool
    """Every run of the later round passed, on the same tasks, and the shop has no finding."""
    pairs: tuple[Pair, ...]
    shop_fixed: tuple[str, ...]
    shop_findings: tuple[str, ...]
    """Those of the later round, each earlier one that it did not check again, and each check
    that could not be made."""

    @property
    def worsened(self) -> list[Pair]:
        """The pairs in which something got worse and was not accepted."""
        return [pair for pair in self.pairs if pair.unexplained]

    def acceptances(
        self, reason: str, task: str | None, agent: str | None, worse: str | None
    ) -> list[Acceptance]:
        """Return one for each thing that got worse and fits the names that are given."""
        if not reason.strip():
            raise InputError("Give the reason why it is accepted.")
        rounds = {"before": self.before, "after": self.after}
        found = [
            Acceptance(**rounds, task=pair.task, agent=pair.agent, worse=kind, reason=reason)
            for pair in self.pairs
            for kind in pair.unexplained
            if task in (None, pair.task) and agent in (None, pair.agent) and worse in (None, kind)
        ]
        if not found:
            left = (f"{k} for {p.task}, {p.agent}" for p in self.pairs for k in p.unexplained)
            raise InputError(
                f"There is no such thing to accept in round {self.after} against round "
                f"{self.before}. Worse and not yet accepted: {'; '.join(left) or 'nothing'}."
            )
        return found


def compare(
    state: CheckoutState, before: int | None = None, after: int | None = None
) -> Comparison:
    """Compare the newest round, or `after`, with the one before it, or with `before`."""
    count = len(state.rounds)
    after = count if after is None else after
    before = after - 1 if before is None else before
    if count < 2:
        raise InputError("There is no second round yet. After a fix, run with --new-round.")
    if not 1 <= before < after <= count:
        raise InputError(f"Name an earlier round and a later one, from 1 to {count}.")
    rounds = state.rounds[before - 1], state.rounds[after - 1]
    old, new = ({(c.task.id, c.agent.id): c for c in state.plan_for(r).contracts()} for r in rounds)
    pairs = tuple(_pair(rounds, old.get(key), new.get(key)) for key in {**old, **new})
    was, now = (_checked(state, each) for each in rounds)
    found = [key for key, each in was.items() if each.outcome == "finding"]
    fixed = [key for key in found if key in now and now[key].outcome == "held"]
    open_ones = [key for key, each in now.items() if each.outcome == "finding"]
    open_ones = list(dict.fromkeys([*open_ones, *(key for key in found if key not in fixed)]))
    is_checked = any(each.outcome != "not_checked" for each in now.values())
    if state.plan_for(rounds[1]).product_page and not is_checked:
        open_ones.append("the product page, which could not be checked")
    else:
        unmade = (key for key, each in now.items() if each.unmade and key not in open_ones)
        open_ones += [f"{key}, which could not be checked" for key in unmade]
    if rounds[1].strays:
        open_ones.append("the number of orders, which rose")
    if any(each.orders.after is None for each in rounds[1].counts):
        open_ones.append("the number of orders, which could not be read")
    # A task that is new in the later round has nothing to confirm, but must pass as well.
    added = (contract for key, contract in new.items() if key not in old)
    is_sound = all(task_figures(c, rounds[1].runs_of(c), ()).all_passed for c in added) and all(
        pair.verdict in ("fixed", "passing") for pair in pairs if (pair.task, pair.agent) in old
    )
    return Comparison(
        before=before,
        after=after,
        confirmed=is_sound and not open_ones,
        pairs=pairs,
        shop_fixed=tuple(fixed),
        shop_findings=tuple(open_ones),
    )


def _checked(state: CheckoutState, round: Round) -> dict[str, checks.Result]:
    inspection = round.inspection(state.plan_for(round))
    results = inspection.results if inspection else ()
    ranked = sorted(results, key=lambda each: (each.outcome == "finding", bool(each.unmade)))
    return {f"{each.check} ({each.subject})": each for each in ranked}


def _pair(rounds: tuple[Round, Round], old: Contract | None, new: Contract | None) -> Pair:
    either = old or new
    assert either is not None
    runs = [r.runs_of(c) if c else [] for r, c in zip(rounds, (old, new), strict=True)]
    was, now = task_figures(old or either, runs[0], ()), task_figures(new or either, runs[1], ())
    verdict, note = _verdict(was, now), None
    if not (old and new):
        verdict, note = "not_comparable", "it is in one round only"
    elif (old.errand, old.profile) != (new.errand, new.profile):
        verdict, note = "not_comparable", "its task, fixture or agent was amended in between"
    elif old.basis != new.basis:
        note = "the script, the gate or the shop's description was amended in between"
    worse = {} if verdict == "not_comparable" else dict(_worse(was, now, *runs))
    pair = rounds[0].number, either.task.id, either.agent.id
    return Pair(
        task=either.task.id,
        agent=either.agent.id,
        scripted=now.scripted,
        verdict=verdict,
        passed=(was.passed, now.passed),
        scored=(was.pass_rate.total, now.pass_rate.total),
        median_ms=(was.median_ms, now.median_ms),
        worse=worse,
        accepted={
            each.worse: each.reason
            for each in rounds[1].acceptances
            if (each.before, each.task, each.agent) == pair and each.worse in worse
        },
        note=note,
    )


def _verdict(was: TaskFigures, now: TaskFigures) -> Verdict:
    if now.failed:
        return "regressed" if was.passed and not was.failed else "failing"
    if not now.all_passed:
        return "incomplete"
    return "fixed" if was.failed else "passing"


def _worse(
    was: TaskFigures, now: TaskFigures, old: Sequence[Scored], new: Sequence[Scored]
) -> Iterator[tuple[Worsening, str]]:
    if not (was.pass_rate.total and now.pass_rate.total):
        return
    slow = max(_SLOWER_BY * (was.median_ms or 0), (was.median_ms or 0) + _SLOWER_MS)
    if was.median_ms is not None and now.median_ms is not None and now.median_ms > slow:
        yield "time", f"{now.median_ms / 1000:.1f} s, from {was.median_ms / 1000:.1f} s"
    if now.retries * was.pass_rate.total > was.retries * now.pass_rate.total:
        told = (f"{f.retries} in {counted(f.pass_rate.total, 'run')}" for f in (now, was))
        yield "retries", ", from ".join(told)
    if ends := list(_worse_ends(was, now, old, new)):
        yield "end_state", "; ".join(ends)


def _worse_ends(
    was: TaskFigures, now: TaskFigures, old: Sequence[Scored], new: Sequence[Scored]
) -> Iterator[str]:
    if now.passed * was.pass_rate.total < was.passed * now.pass_rate.total:
        yield "fewer runs pass"
    for name in sorted(_soft_misses(new) - _soft_misses(old)) if was.passed else ():
        yield f"soft {name} is now broken"
    if (before := _totals(old)) and (after := _totals(new)) and max(after) > max(before):
        yield f"the total is {max(after)}, from {max(before)}"
    if any(each.run.left_behind for each in new) and not any(e.run.left_behind for e in old):
        yield "the cart could not be emptied"


def _passes(runs: Sequence[Scored]) -> Iterator[Scored]:
    return (each for each in runs if each.result.outcome == "passed")


def _soft_misses(runs: Sequence[Scored]) -> set[str]:
    return {
        a.name for each in _passes(runs) for a in each.result.assertions if a.result == "broken"
    }


def _totals(runs: Sequence[Scored]) -> list[Decimal]:
    carts = (each.run.end.cart for each in _passes(runs))
    return [cart.total for cart in carts if cart and cart.lines and cart.total is not None]
