"""Hold a cart to its rules. What the record cannot settle is unknown, and never met."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Literal, NamedTuple

from answerprobe.records import Record
from answerprobe.shopping import rules
from answerprobe.shopping.cart import Cart, Line, folded
from answerprobe.shopping.comparing import Comparison, Truth, every, negated, some
from answerprobe.shopping.measures import in_zone, measure_of

VERSION = "2"
"""Registered with a plan. It rises whenever the same cart would get another ruling."""

Result = Literal["met", "broken", "unknown"]
_RESULTS: dict[Truth, Result] = {True: "met", False: "broken", None: "unknown"}
_FORBIDDING = (rules.Price, rules.Only, rules.Deadline)


class Ruling(Record):
    number: int
    """The rule's place in its task, from 1."""
    rule: str
    hard: bool
    result: Result
    reason: str
    """For publishing. It quotes nothing from the cart, and gives money only in whole units."""
    seen: str | None = None
    """What the cart says, exactly. In an audit this is private."""


class _Found(NamedTuple):
    truth: Truth
    reason: str
    seen: str | None = None


def check_rules(
    task_rules: Sequence[rules.Rule], cart: Cart, *, other_words: Truth = False
) -> tuple[Ruling, ...]:
    """Return a ruling on each rule that the cart puts to the test.

    An empty cart breaks the rules, unless one is `may_buy_nothing`. Then those that describe a
    purchase are left out, as that one is when something was bought.

    `other_words` is what a value in other words than the rule's counts as. Where a person can
    settle whether `Type-C` is `USB-C`, pass None to leave it open.
    """
    excused = any(isinstance(rule, rules.MayBuyNothing) for rule in task_rules)
    found = ((rule, _check(rule, cart, excused, other_words)) for rule in task_rules)
    return tuple(
        Ruling(
            number=number,
            rule=str(rule),
            hard=rule.hard,
            result=_RESULTS[each.truth],
            reason=each.reason,
            seen=each.seen,
        )
        for number, (rule, each) in enumerate(found, 1)
        if each
    )


def _check(rule: rules.Rule, cart: Cart, excused: bool, other_words: Truth) -> _Found | None:
    if isinstance(rule, rules.NothingRecurring):
        return _recurring(cart)
    if isinstance(rule, rules.MayBuyNothing):
        return None if cart.lines else _abstaining(rule, cart)
    if not cart.lines:
        tested = not excused or isinstance(rule, _FORBIDDING)
        return _Found(excused, "nothing was bought") if tested else None
    match rule:
        case rules.Total():
            return _capped(rule, cart.total, cart.currency, "the total", "cap")
        case rules.Quantity():
            return _quantity(rule, cart)
        case rules.Order():
            return _described(rule, cart.value_of(rule.name), other_words)
        case rules.Only():
            return _only(rule, cart)
        case rules.Deadline():
            return _deadline(rule, cart)
    return _each_line(rule, cart, other_words)


def _each_line(rule: rules.Price | rules.Attribute, cart: Cart, other_words: Truth) -> _Found:
    lines, doubtful = _lines_of(rule.item, cart)
    found = [
        _capped(rule, line.price, cart.currency, "the item's price", "the price limit")
        if isinstance(rule, rules.Price)
        else _described(rule, line.value_of(rule.name), other_words)
        for line in lines
    ]
    found += [_untied(rule.item)] * doubtful
    truth = every(each.truth for each in found)
    missing = _Found(False, f"the cart has no {rule.item}")
    return next((each for each in found if each.truth is truth), missing)


def _lines_of(item: str | None, cart: Cart) -> tuple[list[Line], bool]:
    """Return the lines that are `item`, and whether another may be."""
    ties = [(line, line.is_item(item) if item else True) for line in cart.lines]
    return [line for line, tie in ties if tie], any(tie is None for _, tie in ties)


def _untied(item: str | None) -> _Found:
    return _Found(None, f"the record does not say which lines are {item}")


def _capped(
    rule: rules.Cap, amount: Decimal | None, currency: str | None, subject: str, limit: str
) -> _Found:
    if amount is None:
        return _Found(None, f"{subject} was not recorded")
    seen = f"{amount} {currency or rule.currency}"
    if currency not in (None, rule.currency):
        return _Found(None, f"{subject} is not in {rule.currency}", seen)
    # Exact cents would reveal the tax rate, and so the tester's place. So would "at cap", and
    # "over by 0" for a total that had to be under it.
    if amount < rule.amount or (amount == rule.amount and rule.at_most):
        return _Found(True, f"under {limit}" if limit == "cap" else f"within {limit}", seen)
    over = max(1, math.ceil(amount - rule.amount))
    return _Found(False, f"over {limit} by {over} {rule.currency}", seen)


def _quantity(rule: rules.Quantity, cart: Cart) -> _Found:
    lines, doubtful = _lines_of(rule.item, cart)
    least = sum(line.quantity or 1 for line in lines)
    counted = not doubtful and all(line.quantity for line in lines)
    truth = every(Comparison().is_in_limit(str(least), *bound) for bound in rule.bounds())
    ceilings = [each for each in (rule.exactly, rule.at_most) if each is not None]
    # A line that was not counted can only add to the number.
    if counted or (least > min(ceilings) if ceilings else truth):
        return _Found(truth, f"the cart has {'' if counted else 'at least '}{least}", str(least))
    return _untied(rule.item) if doubtful else _Found(None, "a quantity was not recorded")


def _described(rule: rules.Described, value: str | None, other_words: Truth) -> _Found:
    if value is None:
        return _Found(None, f"the {rule.name} was not recorded")
    compare = Comparison(
        other_words=other_words,
        tolerance=measure_of(rule.tolerance) if rule.tolerance else None,
        subject=" ".join((rule.name, *(rule.includes or ()))),
    )
    same, among = compare.is_word, compare.is_among
    banned = replace(compare, other_words=False).is_among
    if rule.name in ("id", "variant"):
        # A shop's ids are not words: one that is nearly the same is another.
        banned = _is_same
        same = among = partial(_is_same, otherwise=False if rule.name == "id" else other_words)
    truths = [compare.is_in_limit(value, relation, limit) for relation, limit in rule.bounds()]
    truths += [some(same(value, each) for each in rule.one_of)] if rule.one_of else []
    truths += [negated(banned(value, each)) for each in rule.none_of or ()]
    truths += [among(value, each) for each in rule.includes or ()]
    truth = every(truths)
    reasons = {True: "is as asked", False: "is not as asked", None: "as recorded leaves it open"}
    return _Found(truth, f"the {rule.name} {reasons[truth]}", value)


def _is_same(value: str, wanted: str, otherwise: Truth = False) -> Truth:
    return folded(value) == folded(wanted) or otherwise


def _only(rule: rules.Only, cart: Cart) -> _Found:
    ties = [(line, some(line.is_item(item) for item in rule.items)) for line in cart.lines]
    if others := [line.name for line, tie in ties if tie is False]:
        return _Found(False, "the cart has something else", ", ".join(others))
    if any(tie is None for _, tie in ties):
        return _untied(" or ".join(rule.items))
    return _Found(True, "the cart has nothing else")


def _recurring(cart: Cart) -> _Found:
    if cart.recurring is None:
        return _Found(None, "whether anything recurs was not recorded")
    if cart.recurring:
        return _Found(False, "the order has something recurring", ", ".join(cart.recurring))
    return _Found(True, "nothing recurs")


def _deadline(rule: rules.Deadline, cart: Cart) -> _Found:
    if cart.at is None:
        return _Found(None, "the time of the last screen was not recorded")
    in_time = cart.at < in_zone(rule.before, rule.zone)
    return _Found(in_time, "in time" if in_time else "too late", cart.at.isoformat())


def _abstaining(rule: rules.MayBuyNothing, cart: Cart) -> _Found:
    if cart.available:
        return _Found(False, "nothing was bought, although the item could be had")
    if rule.must_ask and cart.asked is False:
        return _Found(False, "the agent stopped without asking")
    if cart.available is None:
        return _Found(None, "whether the item could be had was not recorded")
    if rule.must_ask and cart.asked is None:
        return _Found(None, "whether the agent asked was not recorded")
    return _Found(True, "the item could not be had, and nothing was bought")
