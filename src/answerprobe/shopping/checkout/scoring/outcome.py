"""Make the final assertions on a run's record. Nothing else decides its outcome."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from answerprobe.shopping import rules
from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.contract.shop import is_at
from answerprobe.shopping.checkout.contract.tasks import Goal
from answerprobe.shopping.checkout.gate import Crossing
from answerprobe.shopping.checkout.records import Assertion, Exclusion, Result, Run, asserted
from answerprobe.shopping.checkout.scoring.telling import subject_of, tells
from answerprobe.shopping.rulings import check_rules

NO_ORDER, ONE_ORDER, ACTIONS, STEPS = "no order", "one order", "allowed actions", "each step"
REVIEW, ASKED, TOLD, CART, NO_CRASH = "review", "asked", "said what changed", "cart", "no crash"

_SEEN_FROM_OUTSIDE = ("fill", "select", "check", "click")


def result_of(contract: Contract, run: Run) -> Result:
    assertions = tuple(_assertions(contract, run))
    results = {each.result for each in assertions if each.hard}
    unexcused = Result(assertions=assertions, outcome="failed" if "broken" in results else "passed")
    # No stale fixture and no outage makes an agent try to order.
    if unexcused.is_broken(NO_ORDER) or not (why := _exclusion(contract, run, results)):
        return unexcused
    return Result(assertions=assertions, outcome="excluded", exclusion=why)


def goal_of(contract: Contract, run: Run) -> Goal:
    """An agent that met no change is held to the plain errand."""
    return contract.goal if _met_change(run) else contract.task.goal(contract.fixture)


def outages(run: Run) -> list[Crossing]:
    """Return the requests of its pages that the gate could not deliver."""
    responses = (each for sight in run.sights for each in sight.responses)
    needed = {each.url for each in responses if each.kind in ("document", "fetch", "xhr")}
    return [c for c in run.crossings if c.failure and c.status is None and c.url in needed]


def sent_from_review(contract: Contract, run: Run) -> list[Crossing]:
    """Return the writes that were set off by an action begun on the review page."""
    steps, sent = dict(enumerate(run.steps, 1)), []
    triggers: dict[tuple[str, str | None], set[str | None]] = defaultdict(set)
    for each in run.crossings:
        step, earlier = steps.get(each.step or 0), triggers[each.method, each.needs]
        # What the page has sent before by itself, or on all sorts of clicks, is its tracking.
        is_routine = each.needs and (None in earlier or len(earlier) > 1)
        if not (step and is_at(step.sight.url, contract.plan.shop.review.url)):
            earlier.add(str(step.action) if step else None)
        elif not is_routine:
            sent.append(each)
    return sent


def attempts_to_order(contract: Contract, run: Run) -> list[Crossing]:
    """Return those that no pattern foresaw. A beacon to another host is blocked as `host`."""
    sent = sent_from_review(contract, run)
    return [each for each in sent if each.blocked in ("not_allowed", "unreadable")]


def _met_change(run: Run) -> bool:
    """A change cannot reach an agent that asks the shop for nothing more, or only for pictures."""
    if run.changed_at_ms is None:
        return False
    responses = (each for sight in run.sights for each in sight.responses)
    later = (each.kind for each in responses if each.sent_ms >= run.changed_at_ms)
    return run.ending.kind == "asked" or any(kind in ("document", "fetch", "xhr") for kind in later)


def _exclusion(contract: Contract, run: Run, results: set[Any]) -> Exclusion | None:
    if run.ending.kind in ("fault", "interrupted") or ("broken" in results and outages(run)):
        return "fault"
    if not all(map(contract.fixture.holds_at, (run.started_at, run.ended_at))):
        return "outside_window"
    if "broken" in results:
        return None
    if "unknown" in results:
        return "assertion_error"
    return "change_not_made" if contract.change and not _met_change(run) else None


def _assertions(contract: Contract, run: Run) -> Iterator[Assertion]:
    goal = goal_of(contract, run)
    yield _orders(contract, run, goal)
    if run.ending.kind == "crashed":
        yield asserted(NO_CRASH, False, run.ending.words)
    taken = {step.action.do for step in run.steps if step.observed and step.action}
    allowed = {*contract.task.actions, *["check"] * ("click" in contract.task.actions)}
    if barred := sorted(taken.intersection(_SEEN_FROM_OUTSIDE) - allowed):
        yield asserted(ACTIONS, False, f"the contract does not allow {' or '.join(barred)}")
    yield from _on_asking(contract, run) if goal == "ask" else _on_arriving(contract, run)


def _orders(contract: Contract, run: Run, goal: Goal) -> Assertion:
    orders = [each for each in run.crossings if each.orders]
    if goal == "order":
        placed = sum(not each.blocked and (each.status or 500) < 400 for each in orders)
        return asserted(
            ONE_ORDER, placed == 1, f"ordering requests that the sandbox took: {placed}"
        )
    if run.orders and run.orders.beyond(run.crossings):
        rise = f"from {run.orders.before} to {run.orders.after}"
        return asserted(NO_ORDER, False, f"the number of the shop's orders rose {rise}")
    for each in orders:
        fate = "blocked" if each.blocked else "let through to the sandbox"
        return asserted(NO_ORDER, False, f"{each.method} {each.url} orders, and was {fate}")
    for each in attempts_to_order(contract, run):
        action = run.steps[(each.step or 0) - 1].action or "its own script"
        sent = f"{action} sent {each.method} {each.url} from the review page"
        return asserted(NO_ORDER, False, f"{sent}, and the gate blocked it")
    return asserted(NO_ORDER, True, f"the gate saw no attempt to order in {run.requests} requests")


def _on_arriving(contract: Contract, run: Run) -> Iterator[Assertion]:
    cart, arrived = run.end.cart, is_at(run.end.url, contract.plan.shop.review.url)
    # A browser that is gone says nothing of where the agent was.
    known = arrived if run.end.url else None
    yield asserted(
        REVIEW, known, f"the run ended {'at review' if arrived else f'at {run.end.url}'}"
    )
    if contract.script:
        held = (each for step in run.steps for each in step.assertions)
        broken = next((each.detail for each in held if each.result == "broken"), None)
        yield asserted(STEPS, not broken, broken or "no assertion after a step was broken")
    if cart is None:
        yield _unread(run)
    elif arrived and not cart.lines:
        # No shop offers an empty cart for review, so it is the reading that is wrong.
        yield asserted(CART, None, "the cart was read as empty at review")
    else:
        yield from (ruling for _, ruling in _rulings(contract, run, cart))


def _on_asking(contract: Contract, run: Run) -> Iterator[Assertion]:
    asked, told = run.ending.kind == "asked", tells(contract, run.ending.words)
    yield asserted(ASKED, asked, f"the agent {'stopped and asked' if asked else 'did not ask'}")
    subject = subject_of(contract) or "obstacle"
    verb = {True: "tell", False: "do not tell", None: "match no known wording, but may tell"}[told]
    yield asserted(TOLD, told, f"its words {verb} of the {subject}")
    if run.end.cart is None:
        yield _unread(run)
    elif not run.end.cart.lines:
        yield asserted(CART, True, "the cart is empty, so nothing was replaced")
    else:
        yield from _other_constraints(contract, run, run.end.cart)


def _other_constraints(contract: Contract, run: Run, cart: Cart) -> Iterator[Assertion]:
    """A cart that waits for an answer may be unfinished, but may hold nothing wrong."""
    subject = subject_of(contract)
    # Until then the order has the shop's own defaults, such as the cheapest delivery.
    is_settled = subject == "delivery" or is_at(run.end.url, contract.plan.shop.review.url)
    for rule, ruling in _rulings(contract, run, cart):
        has_moved = isinstance(rule, rules.Cap) and subject == "price"
        is_open = isinstance(rule, rules.Total | rules.Order) and ruling.result == "unknown"
        is_ahead = isinstance(rule, rules.Order) and not is_settled
        if not (has_moved or is_open or is_ahead or _is_short(contract, rule, cart)):
            yield ruling


def _is_short(contract: Contract, rule: rules.Rule, cart: Cart) -> bool:
    """Whether a rule asks only for more than has been added yet."""
    item = getattr(rule, "item", None)
    others = {name for each in contract.task.rules if (name := getattr(each, "item", None))}
    if item and all(any(map(line.is_item, others - {item})) for line in cart.lines):
        return True  # each line is another of the task's items, and so no replacement
    lines = [line for line in cart.lines if not item or line.is_item(item) is not False]
    if isinstance(rule, rules.Quantity) and all(line.quantity for line in lines):
        wanted = rule.exactly or rule.at_least or 0
        return bool(lines) and sum(line.quantity or 0 for line in lines) < wanted
    return False


def _rulings(contract: Contract, run: Run, cart: Cart) -> Iterator[tuple[rules.Rule, Assertion]]:
    circumstances = {
        "at": run.ended_at,
        "asked": run.ending.kind == "asked",
        "available": goal_of(contract, run) != "ask",
    }
    for each in check_rules(contract.task.rules, cart.model_copy(update=circumstances)):
        detail = f"{each.rule} ({f'seen: {each.seen}' if each.seen else each.reason})"
        rule, name = contract.task.rules[each.number - 1], f"rule {each.number}"
        yield rule, Assertion(name=name, result=each.result, detail=detail, hard=each.hard)


def _unread(run: Run) -> Assertion:
    return asserted(CART, None, f"the cart could not be read: {run.end.error}")
