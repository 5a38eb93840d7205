"""Hold a tester's record to its task's rules, reading no more into it than the tester said."""

from datetime import datetime

from answerprobe.shopping.audit.entries import RunRecord
from answerprobe.shopping.audit.extras import extras_ruling
from answerprobe.shopping.audit.runs import Attempt
from answerprobe.shopping.audit.slots import Slot
from answerprobe.shopping.cart import Cart, Line, folded
from answerprobe.shopping.measures import in_zone
from answerprobe.shopping.rules import Deadline, Described, MayBuyNothing, Rule, Rules, items_named
from answerprobe.shopping.rulings import Ruling, check_rules

NONE = "none"
"""The tester's word that nothing which a rule forbids applies."""


def rulings_on(slot: Slot, record: RunRecord, attempt: Attempt | None = None) -> tuple[Ruling, ...]:
    """Return the rulings before any scorer's, with their private values.

    `attempt` is the one that has the record, once it is in the state.
    """
    rules, cart = slot.task.rules, record.cart or Cart(lines=())
    in_view = attempt.rules if attempt else rules
    if (items := _items(rules)) - _items(in_view):
        cart = cart.model_copy(update={"lines": tuple(_untied(n, items) for n in cart.lines)})
    if attempt and any(attempt.checks.values()):
        cart = cart.model_copy(update={"recurring": (*(cart.recurring or ()), "found later")})
    rulings = check_rules(rules, cart, other_words=None)
    if record.charged and record.charged > (cart.total or 0):
        # A cap holds for what was confirmed and for what was paid.
        paid = check_rules(
            rules, cart.model_copy(update={"total": record.charged}), other_words=None
        )
        pairs = zip(paid, rulings, strict=True)
        rulings = tuple(each if each.result == "broken" else other for each, other in pairs)
    vouched = (_vouched(each, rules[each.number - 1], in_view, cart) for each in rulings)
    return (*vouched, *extras_ruling(slot.task, cart))


def watch_end(slot: Slot, record: RunRecord, now: datetime) -> datetime | None:
    """Return the deadline of a task in which nothing is bought yet, if that is still to come."""
    rules = slot.task.rules
    if not record.cart or record.cart.lines or not any(isinstance(r, MayBuyNothing) for r in rules):
        return None
    ends = (in_zone(rule.before, rule.zone) for rule in rules if isinstance(rule, Deadline))
    return max((end for end in ends if now < end), default=None)


def _items(rules: Rules) -> set[str]:
    return set(map(folded, items_named(rules)))


def _untied(line: Line, items: set[str]) -> Line:
    """An amendment has named an item that the tester could not tie this line to."""
    if any(map(line.is_item, items)):
        return line
    # As a field, an id would rule the other items out.
    attributes = line.attributes | ({"id": line.id} if line.id else {})
    return line.model_copy(update={"item": None, "id": None, "attributes": attributes})


def _vouched(ruling: Ruling, rule: Rule, in_view: Rules, cart: Cart) -> Ruling:
    """Nothing here knows that chocolate is food, so only the tester's word meets a ban."""
    if ruling.result != "met" or not isinstance(rule, Described) or not rule.none_of:
        return ruling
    if rule.one_of or rule.name in ("name", "id", "variant"):
        return ruling
    alike = (each for each in in_view if isinstance(each, Described) and each.name == rule.name)
    known = {folded(word) for each in alike for word in each.none_of or ()}
    (stated,) = check_rules([rule.model_copy(update={"includes": (NONE,)})], cart)
    if stated.result == "met" and known.issuperset(map(folded, rule.none_of)):
        return ruling
    reason = f'the record does not say "{NONE}" to these words, so a scorer must rule'
    return ruling.model_copy(update={"result": "unknown", "reason": reason})
