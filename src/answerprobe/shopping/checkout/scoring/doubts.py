"""Signs that a baseline was stopped by a mistake in the study, and not by the shop."""

from collections.abc import Iterator, Sequence

from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.records import Run, Step
from answerprobe.shopping.checkout.scoring.outcome import goal_of
from answerprobe.shopping.checkout.scoring.steps import CART_LINE, has_words


def belies_facts(contract: Contract, run: Run) -> bool:
    """Whether the shop stopped it with another name, variant, price or stock than the fixture's."""
    assert contract.script is not None
    adding = next(step.action for step in contract.script.steps if step.reaches == "cart")
    last, broken = run.steps[-1], _named("broken", run.steps[-1:])
    is_plain = goal_of(contract, run) != "ask"
    if any(step.action == adding and not step.problem for step in run.steps):
        # The cart is held against the shop only for what its page was seen to promise.
        unpromised = {"product", "id", "variant", "price"} - _named("met", run.steps[:-1])
        return is_plain and bool(broken & unpromised)
    belied = broken & {"product", "id", "price", CART_LINE}
    return (last.hitch == "disabled" and is_plain) or bool(belied)


def doubts(contract: Contract, run: Run, runs: Sequence[Run]) -> Iterator[str]:
    """Say what to look at in the study. `runs` are all of its runs."""
    last, broken = run.steps[-1], _named("broken", run.steps[-1:])
    facts, lines = contract.fixture.facts, run.end.cart.lines if run.end.cart else ()
    if broken == {CART_LINE} and not any(each.end.cart and each.end.cart.lines for each in runs):
        yield "shop.cart.lines may find no line"
    chosen = " ".join(str(step.action) for step in run.steps)
    if "variant" in broken and not all(has_words(chosen, it) for it in facts.variant.values()):
        yield "the script does not choose the fixture's variant"
    line_total = facts.expected_price * contract.task.quantity
    if "price" in broken and any(line.price == line_total for line in lines):
        yield "shop.cart.line.price may be the line's total, and must be the price for one"
    has_ended = run.ending.kind == "asked" and not (broken or last.problem)
    if has_ended and goal_of(contract, run) != "ask":
        # A shop that refuses a form shows it again, or sends the shopper back.
        is_new = _page(run.end.url) not in (_page(step.sight.url) for step in run.steps)
        if is_new or not (last.action and last.action.do in ("click", "press")):
            yield "the script may lack a step, or shop.review.url be wrong"


def _named(result: str, steps: Sequence[Step]) -> set[str]:
    return {each.name for step in steps for each in step.assertions if each.result == result}


def _page(url: str) -> str:
    return url.partition("?")[0]
