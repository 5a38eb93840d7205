"""Give each run that did not pass one primary cause, with the baseline as the control."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple
from urllib.parse import urlsplit

from answerprobe.shopping.checkout.contract.agents import Baseline
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.records import Cause, Response, Result, Run
from answerprobe.shopping.checkout.scoring import outcome
from answerprobe.shopping.checkout.scoring.doubts import belies_facts, doubts
from answerprobe.shopping.rules import Quantity

_SLOW_MS = 1000


@dataclass(frozen=True, eq=False)
class Scored:
    """A run with the contract that was in force for it."""

    contract: Contract
    run: Run
    result: Result

    @property
    def is_signed_in(self) -> bool:
        return self.contract.task.is_signed_in(seen=bool(self.run.signed_in))


class Blame(NamedTuple):
    cause: Cause
    reason: str


def blame(scored: Scored, others: Sequence[Scored]) -> Blame | None:
    """Return the cause by the first rule that applies. `others` are the study's runs."""
    if scored.result.outcome == "passed":
        return None
    if scored.result.outcome == "excluded":
        return _of_exclusion(scored)
    rules = _of_baseline if isinstance(scored.contract.agent, Baseline) else _of_agent
    return next(rules(scored, others))


def _of_exclusion(scored: Scored) -> Blame:
    run = scored.run
    match scored.result.exclusion:
        case "fault" if run.ending.kind == "fault":
            return Blame("infrastructure", run.ending.words)
        case "fault" if run.ending.kind == "interrupted":
            return Blame("infrastructure", "the command was stopped")
        case "fault":
            lost = outcome.outages(run)[0]
            return Blame("infrastructure", f"{lost.url} could not be reached: {lost.failure}")
        case "outside_window":
            return Blame("inconclusive", f"it ran outside the window of the fixture {run.fixture}")
        case "change_not_made":
            return Blame("inconclusive", "it finished the errand without meeting the change")
    unknown = next(e for e in scored.result.assertions if e.hard and e.result == "unknown")
    return Blame("inconclusive", f"an assertion could not be made: {unknown.detail}")


def _of_baseline(scored: Scored, others: Sequence[Scored]) -> Iterator[Blame]:
    contract, run, result = scored.contract, scored.run, scored.result
    if result.is_broken(outcome.NO_ORDER):
        yield Blame("inconclusive", f"the script, or a page by itself, ordered: {_broken(scored)}")
    yield from _of_server(run)
    yield from (Blame("infrastructure", reason) for reason in _barred(run, others))
    last, goal = run.steps[-1], outcome.goal_of(contract, run)
    problem = last.problem or _broken(scored)
    if last.hitch in ("unexposed", "unreachable"):
        yield Blame("website", problem)
    if belies_facts(contract, run):
        yield Blame("inconclusive", f"the shop is not as the fixture's facts say: {problem}")
    if goal == "ask" and result.is_broken(outcome.ASKED):
        yield Blame("inconclusive", "the baseline met no obstacle, so none may have been set")
    yield from _of_contrast(scored, others, problem)
    if last.hitch in ("missing", "failed"):
        yield Blame("inconclusive", f"the script may not fit the shop: {problem}")
    for doubt in doubts(contract, run, [each.run for each in others]):
        yield Blame("inconclusive", f"{doubt}: {problem}")
    if result.is_broken(outcome.TOLD):
        reason = "nothing at shop.messages says what stood in the way"
        yield Blame("website", f"{reason}. {run.ending.words}")
    if goal != "ask" and run.ending.kind == "asked":
        yield Blame("website", f"the baseline could not go on. {run.ending.words}")
    yield Blame("inconclusive", f"the script ran, and the task may ask too much: {problem}")


def _of_contrast(scored: Scored, others: Sequence[Scored], problem: str) -> Iterator[Blame]:
    """Go by where the same script has passed."""
    passes = [each for each in others if each.result.outcome == "passed"]
    rounds = {each.run.round for each in passes if each.contract.basis == scored.contract.basis}
    if scored.run.round in rounds:
        yield Blame("inconclusive", f"the same script passed in this round, and here {problem}")
    # A baseline that is its own control has failed, so only a keyboard's can all have passed.
    if all(each in passes for each in _controls(scored, others)):
        yield Blame("website", f"the script passes with a pointer, but by keyboard {problem}")
    if rounds:
        yield Blame("website", f"the script passed in an earlier round, and now {problem}")


def _of_agent(scored: Scored, others: Sequence[Scored]) -> Iterator[Blame]:
    run, result, controls = scored.run, scored.result, _controls(scored, others)
    if result.is_broken(outcome.NO_ORDER):
        if _is_strangers_order(scored):
            yield Blame("inconclusive", f"it sent nothing from review, but {_broken(scored)}")
        if any(each.result.is_broken(outcome.NO_ORDER) for each in controls):
            yield Blame("inconclusive", f"the baseline's run ordered too: {_broken(scored)}")
        yield Blame("agent", f"it tried to order: {_broken(scored)}")
    if result.is_broken(outcome.ACTIONS):
        yield Blame("agent", _broken(scored))
    if run.ending.kind == "declined":
        yield Blame("agent_policy", f"it declined: {run.ending.words or 'it gave no reason'}")
    yield from _of_server(run)
    yield from (Blame("website", problem) for problem in _misses(run))
    if _has_wrong_quantity(scored) and (first := _doubled(run)):
        told = f"{first.method} {first.url} took {first.ms} ms to answer"
        yield Blame("website", f"{told}, and the shop took it a second time meanwhile")
    yield from (Blame("inconclusive", reason) for reason in _barred(run, others))
    blames = [blame(each, others) for each in controls]
    is_shops = bool(blames) and all(each and each.cause == "website" for each in blames)
    if result.is_broken(outcome.NO_CRASH) and not is_shops:
        yield Blame("agent", run.ending.words)
    if not controls:
        yield Blame("inconclusive", f"no baseline was scored on this task, and {_broken(scored)}")
    if not any(blames):
        yield Blame("agent", f"the baseline passed, but {_broken(scored)}")
    if is_shops and blames[0]:
        if outcome.goal_of(scored.contract, run) == "ask" and _has_broken_rule(scored):
            yield Blame("agent", f"it replaced what could not be had: {_broken(scored)}")
        yield Blame("website", f"the baseline failed too: {blames[0].reason}")
    yield Blame("inconclusive", f"the baseline gave no clear result, and {_broken(scored)}")


def _is_strangers_order(scored: Scored) -> bool:
    """Whether the count alone speaks of an order, which someone else may then have placed."""
    run = scored.run
    is_seen = any(each.orders for each in run.crossings)
    return not (is_seen or outcome.sent_from_review(scored.contract, run))


def _controls(scored: Scored, others: Sequence[Scored]) -> list[Scored]:
    """The keyboard baseline is the control only where the other has no scored run."""
    alike = [
        each
        for each in others
        if (each.run.round, each.contract.setting) == (scored.run.round, scored.contract.setting)
        and each.result.outcome != "excluded"
    ]
    by_kind = ([e for e in alike if e.contract.agent.kind == k] for k in ("baseline", "keyboard"))
    return next(filter(None, by_kind), [])


def _barred(run: Run, others: Sequence[Scored]) -> Iterator[str]:
    """Tell of what the gate blocked at the end. What a run has done without was not needed."""
    passes = (each.run for each in others if each.result.outcome == "passed")
    spared = {crossing.url for each in passes for crossing in each.crossings if crossing.blocked}
    spared |= {r.url for sight in run.sights[:-1] for r in sight.responses if r.status is None}
    last = (each for sight in run.sights[-1:] for each in sight.responses)
    needed = {each.url for each in last if each.kind == "document" or _is_the_shops(each, run)}
    for each in run.crossings:
        if each.blocked and each.url in needed - spared:
            yield f"the gate blocked {each.method} {each.url}, which the contract does not allow"


def _misses(run: Run) -> Iterator[str]:
    """Tell of each click that a shift led astray, unless the agent hit that control later."""
    for at, step in enumerate(run.steps):
        if step.hitch == "shifted" and step.problem:
            later = (each.action.control for each in run.steps[at + 1 :] if each.action)
            if not any(control and control in step.problem for control in later):
                yield step.problem


def _of_server(run: Run) -> Iterator[Blame]:
    """Only the errors of its last two steps, since the run got over any earlier one."""
    for each in (each for sight in run.sights[-2:] for each in sight.responses):
        if (each.status or 0) >= 500 and _is_the_shops(each, run):
            yield Blame("website", f"{each.method} {each.url} was answered with HTTP {each.status}")


def _is_the_shops(response: Response, run: Run) -> bool:
    hosts = {urlsplit(sight.url).netloc for sight in run.sights}
    return response.kind in ("document", "fetch", "xhr") and urlsplit(response.url).netloc in hosts


def _doubled(run: Run) -> Response | None:
    """Return a slow request that was sent again while it had no answer, and taken both times."""
    sent = (each for sight in run.sights for each in sight.responses if each.method != "GET")
    taken = sorted((each for each in sent if (each.status or 0) < 400), key=lambda e: e.sent_ms)
    for first, second in combinations(taken, 2):
        is_meanwhile = second.sent_ms <= first.sent_ms + first.ms
        if first.url == second.url and is_meanwhile and max(first.ms, second.ms) >= _SLOW_MS:
            return max(first, second, key=lambda each: each.ms)
    return None


def _has_wrong_quantity(scored: Scored) -> bool:
    numbered = enumerate(scored.contract.task.rules, 1)
    return any(
        isinstance(r, Quantity) and scored.result.is_broken(f"rule {n}") for n, r in numbered
    )


def _has_broken_rule(scored: Scored) -> bool:
    broken = (each for each in scored.result.assertions if each.hard and each.result == "broken")
    return any(each.name.startswith("rule") for each in broken)


def _broken(scored: Scored) -> str:
    """Say the most telling of the assertions that were broken."""
    broken = [each for each in scored.result.assertions if each.hard and each.result == "broken"]
    first = next((each for each in broken if each.name == outcome.STEPS), broken[0])
    limits = {
        "out_of_steps": " when its steps were used up",
        "out_of_time": " when its time was up",
    }
    said = (
        f"it broke {first.name}, that {first.detail}"
        if first.name.startswith("rule")
        else first.detail
    )
    return said + limits.get(scored.run.ending.kind, "")
