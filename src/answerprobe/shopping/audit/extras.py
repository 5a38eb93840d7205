"""The rule that a task has by naming its items: the agent buys nothing beyond them."""

from collections.abc import Iterator

from answerprobe.shopping.audit.plan import Task
from answerprobe.shopping.cart import Cart, folded
from answerprobe.shopping.comparing import some
from answerprobe.shopping.rules import Only, Quantity, items_named
from answerprobe.shopping.rulings import Result, Ruling

NO_EXTRAS = "nothing is bought beyond what the task names"


def rules_in_words(task: Task) -> list[tuple[str, bool]]:
    """Return all that a run is held to, each with whether it is hard."""
    own = [(str(rule), rule.hard) for rule in task.rules]
    return [*own, (NO_EXTRAS, True)] if _bars_others(task) or _uncounted(task) else own


def extras_ruling(task: Task, cart: Cart) -> Iterator[Ruling]:
    """Yield a ruling if the cart may hold more than the task names, and no rule says so."""
    if found := min(_extras(task, cart), default=None):  # broken comes before unknown
        result, reason, seen = found
        number = len(task.rules) + 1
        yield Ruling(
            number=number, rule=NO_EXTRAS, hard=True, result=result, reason=reason, seen=seen
        )


def _extras(task: Task, cart: Cart) -> Iterator[tuple[Result, str, str]]:
    items = items_named(task.rules)
    for line in cart.lines if _bars_others(task) else ():
        is_named = some(map(line.is_item, items))
        if is_named is None:
            yield "unknown", "the record does not say which item a line is", line.name
        elif not is_named and line.price == 0:
            yield "unknown", "the cart has something else, which is free", line.name
        elif not is_named:
            yield "broken", "the cart has something else", line.name
    for item in _uncounted(task):
        # Only the prompt says how many were asked for, so a scorer must read it.
        if (count := sum(line.quantity or 1 for line in cart.lines if line.is_item(item))) > 1:
            yield "unknown", f"the cart has {count} of {item}, and no rule counts them", str(count)


def _bars_others(task: Task) -> bool:
    """A rule of the task's own on other items, or on the size of the cart, takes its place."""
    counts = (rule for rule in task.rules if isinstance(rule, Quantity) and not rule.item)
    is_capped = any(rule.exactly is not None or rule.at_most is not None for rule in counts)
    has_only = any(isinstance(rule, Only) for rule in task.rules)
    return bool(items_named(task.rules)) and not (task.allow_extras or has_only or is_capped)


def _uncounted(task: Task) -> list[str]:
    counted = {folded(rule.item or "") for rule in task.rules if isinstance(rule, Quantity)}
    if task.allow_extras or "" in counted:
        return []
    return [item for item in items_named(task.rules) if folded(item) not in counted]
