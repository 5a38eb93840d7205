"""A checkout study's findings, as a pure function of its entries."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from answerprobe import stats
from answerprobe.lifecycle.about import AboutStudy, about_study
from answerprobe.records import Record
from answerprobe.shopping.checkout.comparison import Comparison, compare
from answerprobe.shopping.checkout.contract.agents import is_scripted
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan, Contract
from answerprobe.shopping.checkout.figures import Figures, TaskFigures, agent_figures, task_figures
from answerprobe.shopping.checkout.gate import Crossing
from answerprobe.shopping.checkout.records import Cause, Exclusion, Inspection, Outcome, Run
from answerprobe.shopping.checkout.scoring.causes import Scored
from answerprobe.shopping.checkout.scoring.outcome import sent_from_review
from answerprobe.shopping.checkout.state import CheckoutState, Round
from answerprobe.shopping.state import AmendmentSummary
from answerprobe.terminal import counted

_LIMITS = (
    "The results hold for these tasks, this browser and these dates. A few runs of a few tasks "
    "give wide intervals.",
    "A cause is given by stated rules, with the baseline as the control. It is the likeliest "
    "place to look, and no proof.",
    "The stop gate sees only the browser's traffic, and not what the shop does with a request that "
    "passes. Only a count of the shop's orders shows that none was placed.",
)


class Failure(Record):
    """A run that did not pass."""

    run: str
    task: str
    agent: str
    outcome: Outcome
    exclusion: Exclusion | None
    cause: Cause
    reason: str


class ShopCheck(Record):
    check: str
    subject: str
    outcome: str
    cause: Literal["website"] | None
    detail: str
    unmade: bool = False
    """The study asks for this check, and something kept it from being made."""


class ShopOrders(Record):
    """What the counts of the shop's own orders showed."""

    placed: int
    unexpected: int
    """Those that no request into a sandbox accounts for. The study stops at the first."""
    when: tuple[str, ...]
    """Of the unexpected ones."""
    uncounted: int
    """Runs and inspections that lack a count before or after them."""


class BlockedWrite(Record):
    entry: str
    """What `allow` would need, as TOML."""
    requests: int
    other_host: bool
    """Its host is not in `hosts` either."""
    from_review: bool
    """An action on the review page sent it, so it may be the order."""


class RoundFindings(Record):
    number: int
    started_at: datetime
    agents: tuple[Figures, ...]
    tasks: tuple[TaskFigures, ...]
    failures: tuple[Failure, ...]
    shop_checks: tuple[ShopCheck, ...]
    blocked: dict[str, int]
    """The requests that the gate blocked, by its reason."""
    orders: int
    """Ordering requests that passed, which only a sandbox allows."""
    blocked_writes: tuple[BlockedWrite, ...]
    shop_orders: ShopOrders | None
    """None when they were not counted."""
    carts_left: int
    """Runs after which the cart was not seen to be empty."""
    superseded: tuple[TaskFigures, ...]
    """Runs under a contract that has since been amended. No other figure holds them."""

    @property
    def shop_findings(self) -> list[ShopCheck]:
        return [each for each in self.shop_checks if each.outcome == "finding"]


class CheckoutFindings(AboutStudy):
    method: Literal["checkout"] = "checkout"
    statistics: str
    private: bool
    amendments: tuple[AmendmentSummary, ...]
    rounds: tuple[RoundFindings, ...]
    comparison: Comparison | None
    """Of the newest round with the one before."""
    passed: bool
    """In the newest round, every planned run passed, every cart was emptied, no stray order was
    counted, and all checks on the shop were made and found nothing."""
    notes: tuple[str, ...]
    limits: tuple[str, ...] = _LIMITS


def compute(state: CheckoutState, private: bool) -> CheckoutFindings:
    rounds = tuple(_round(state, each) for each in state.rounds)
    return CheckoutFindings(
        **about_study(state),
        statistics=stats.VERSION,
        private=private,
        amendments=state.amendment_summaries(),
        rounds=rounds,
        comparison=compare(state) if len(rounds) > 1 else None,
        passed=bool(rounds) and _is_clean(state.plan, rounds[-1]),
        notes=tuple(_notes(state)),
    )


def _is_clean(plan: CheckoutPlan, round: RoundFindings) -> bool:
    is_checked = not plan.product_page or any(e.outcome == "held" for e in round.shop_checks)
    has_faults = round.shop_findings or round.carts_left or any(e.unmade for e in round.shop_checks)
    has_passed = all(each.all_passed for each in round.tasks)
    is_in_doubt = round.shop_orders and round.shop_orders.unexpected + round.shop_orders.uncounted
    return is_checked and has_passed and not (has_faults or is_in_doubt)


def _round(state: CheckoutState, round: Round) -> RoundFindings:
    plan, blames = state.plan_for(round), state.blames(round)
    contracts = {each.basis: each for each in plan.contracts()}

    def figures(contract: Contract) -> TaskFigures:
        runs = round.runs_of(contract)
        return task_figures(contract, runs, [blames[each] for each in runs])

    def failures(runs: list[Scored]) -> Iterator[Failure]:
        for each in runs:
            if found := blames[each]:
                run, result = each.run, each.result
                about = {"run": run.id, "task": run.task, "agent": run.agent, **found._asdict()}
                yield Failure(outcome=result.outcome, exclusion=result.exclusion, **about)

    tasks = [figures(each) for each in contracts.values()]
    by_agent = ([each for each in tasks if each.agent == agent.id] for agent in plan.agents)
    inspection = round.inspection(plan)
    crossings = [crossing for each in round.attempts for crossing in each.run.crossings]
    crossings += [crossing for _, each in round.inspections for crossing in each.crossings]
    reasons = [each.blocked for each in crossings if each.blocked]
    return RoundFindings(
        number=round.number,
        started_at=round.started_at,
        agents=tuple(agent_figures(own) for own in by_agent if own),
        tasks=tuple(tasks),
        failures=tuple(each for c in contracts.values() for each in failures(round.runs_of(c))),
        shop_checks=tuple(
            ShopCheck(**each.payload(), cause="website" if each.outcome == "finding" else None)
            for each in (inspection.results if inspection else ())
        ),
        blocked={reason: reasons.count(reason) for reason in sorted(set(reasons))},
        orders=sum(each.orders and not each.blocked for each in crossings),
        blocked_writes=tuple(_blocked_writes(round, crossings)),
        shop_orders=_shop_orders(round),
        carts_left=sum(bool(each.run.left_behind) for each in round.attempts),
        superseded=tuple(map(figures, superseded_contracts(state, round))),
    )


def superseded_contracts(state: CheckoutState, round: Round) -> list[Contract]:
    """Return those under which runs were made, and which an amendment has since changed."""
    in_force = {each.basis for each in state.plan_for(round).contracts()}
    used = {each.contract.basis: each.contract for each in round.attempts}
    return [each for basis, each in used.items() if basis not in in_force]


def _blocked_writes(round: Round, crossings: list[Crossing]) -> Iterator[BlockedWrite]:
    sent = (c for each in round.attempts for c in sent_from_review(each.contract, each.run))
    from_review = {each.needs for each in sent}
    elsewhere = {each.needs for each in crossings if each.blocked == "host"}
    for entry, count in Counter(each.needs for each in crossings if each.needs).items():
        flags = {"other_host": entry in elsewhere, "from_review": entry in from_review}
        yield BlockedWrite(entry=entry, requests=count, **flags)


def _shop_orders(round: Round) -> ShopOrders | None:
    if not round.counts:
        return None
    records: list[Run | Inspection] = [each.run for each in round.attempts]
    records += [each for _, each in round.inspections]
    return ShopOrders(
        placed=sum(each.orders.rise for each in round.counts),
        unexpected=sum(each.unexpected for each in round.counts),
        when=tuple(each.when for each in round.strays),
        uncounted=sum(each.orders is None or each.orders.after is None for each in records),
    )


def _notes(state: CheckoutState) -> Iterator[str]:
    plan = state.plan
    if scripted := [agent.name or agent.id for agent in plan.agents if is_scripted(agent)]:
        yield f"Scripted, and so no measure of an AI agent: {', '.join(scripted)}."
    if plan.shop.demo:
        yield "The shop is answerprobe's own demo, which is fictional."
    if sandbox := plan.stop_gate.sandbox:
        yield (
            f"The shop is a sandbox, in which orders pass. Authorisation: {sandbox.authorisation}. "
            f"Made-up data: {sandbox.synthetic_data}."
        )
    if not plan.product_page:
        yield "The study describes no product page, so the checks on the shop were not made."
    if any(each.is_signed_in for round in state.rounds for each in round.attempts):
        yield "A signed-in shopper's pages are shown and bundled only with --private."
    for round in state.rounds:
        yield from (f"Round {round.number}: {note}" for note in _round_notes(state, round))


def _round_notes(state: CheckoutState, round: Round) -> Iterator[str]:
    if defects := round.sittings[-1].settings.get("demo_defects"):
        yield f"the demo shop had these defects switched on: {', '.join(defects)}."
    if len({str(each.settings) + each.browser for each in round.sittings}) > 1:
        yield "the browser or the settings changed part of the way through."
    if (inspection := round.inspection(state.plan_for(round))) and inspection.fault:
        yield f"the checks on the shop could not be made: {inspection.fault}."
    for each in (each for each in round.counts if each.orders.fault):
        yield f"the orders that were placed {each.when} are unknown: {each.orders.fault}."
    if round.strays and round is not state.rounds[-1]:
        yield f"the number of the shop's orders rose {round.strays[0].when}."
    if interrupted := round.starts - len(round.attempts):
        yield f"interrupted, and so not scored: {counted(interrupted, 'run')}."
    if replaced := len(round.attempts) - len(round.latest):
        yield f"excluded, and then made again: {counted(replaced, 'run')}."
    for left in dict.fromkeys(each.run.left_behind for each in round.attempts):
        yield from [f"after a run, {left}."] if left else ()
