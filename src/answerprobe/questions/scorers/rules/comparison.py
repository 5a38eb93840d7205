"""Comparing the values that an answer gives for a fact with the registered one."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from answerprobe.questions.scorers.rules.attribution.choice import Choice
from answerprobe.questions.scorers.rules.attribution.ties import Tie
from answerprobe.values.kinds import amounts
from answerprobe.values.kinds.address.spaced import NEARBY
from answerprobe.values.kinds.amounts import Amount, Tolerance
from answerprobe.values.kinds.base import Judgment
from answerprobe.values.kinds.hours.days import find_days, union
from answerprobe.values.text.answer import read_short

LESS_THAN_ASKED = Judgment("unverifiable", "it gives less than the question asks for")
_AS_ASKED = Judgment("correct", "it is the registered value, in the question's scale")
_EITHER = Judgment("unverifiable", "the answer also has the registered value, and may mean that")
_PERCENT = Decimal(100)
_WRONG = ("incorrect", "invented")


def rule_on(choice: Choice) -> Iterator[tuple[Tie, Judgment]]:
    """Yield the claims about one fact, each with its verdict."""
    given = [(one, _judgment(one)) for one in choice.given]
    if not given:
        return
    if _leaves_out_the_asked_days(choice.given):
        given = [(one, LESS_THAN_ASKED if j.verdict == "correct" else j) for one, j in given]
    if len(given) == 1 and given[0][1].verdict != "correct":
        right = [(one, j) for one in choice.equals if (j := _judgment(one)).verdict == "correct"]
        if right:
            given = right[:1]
        elif any(_judgment(one).verdict == "correct" for one in choice.runners_up):
            given = [(choice.given[0], _EITHER)]
    yield from given


def _judgment(one: Tie) -> Judgment:
    target, mention = one.target, one.context.mention
    judgment = target.reference.rule(mention.readings)
    if judgment.verdict == "correct" and _is_vaguer_than_asked(one):
        return LESS_THAN_ASKED
    if judgment.verdict == "incorrect" and _agrees_in_scale(one):
        return _AS_ASKED
    if judgment.verdict == "incorrect" and (unsure := _unsure_in_scale(one)):
        return unsure
    if judgment.verdict == "incorrect" and _agrees_as_a_loss(one):
        return Judgment("correct", "it is the registered value, with a word for its sign")
    if judgment == NEARBY and one.context.answer.marks.ending("stands_on", mention.start):
        judgment = Judgment("incorrect", "it places it in another street")
    if judgment.verdict in _WRONG and one.doubt:
        return Judgment("unverifiable", one.doubt)
    return judgment


def _is_vaguer_than_asked(one: Tie) -> bool:
    """A year does not answer `On what day?`, unless the fact has no more than the year."""
    if one.target.is_precise_enough(one.context.mention):
        return False
    stated = one.context.mention.readings[0].precision
    return all(stated < registered.precision for registered in one.target.reference.values)


def _leaves_out_the_asked_days(parts: list[Tie]) -> bool:
    """The hours from Monday to Friday do not answer a question about Saturday."""
    first = parts[0]
    if first.context.kind != "hours" or not first.target.asked:
        return False
    asked = union(find_days(first.context.answer.question))
    days = [one.context.mention.readings[0].days for one in parts]
    if asked is None or not asked.days or not all(days):
        return False
    # `It is open from Monday to Friday` may be how an answer says no to Saturday.
    unknown = bool(first.context.answer.marks.all("not_found"))
    return unknown and asked.days.isdisjoint(frozenset().union(*days))


def _agrees_in_scale(one: Tie) -> bool:
    """Asked `in USD millions`, 1577 and $1,577 million are one value. So are 1.5% and 0.015."""
    answer, mention, reference = one.context.answer, one.context.mention, one.target.reference
    if one.context.kind not in ("number", "money"):
        return False
    percent = answer.marks.ending("units", mention.end)
    percentage = one.target.asked and percent and percent.value == "%"
    scale = _PERCENT if percentage else _asked_scale(one)
    if scale is None:
        return False
    stated, value = _amount(mention.readings[0]), _amount(reference.values[0]).low
    share = reference.tolerance if reference.tolerance and reference.tolerance.relative else None
    if scale == _PERCENT:
        return _rounds_to(amounts.divided(stated, scale), value, share)
    # Either of them may be written out in full, and the other in the question's scale.
    pairs = ((scale, value), (scale, value / scale), (Decimal(1), value / scale))
    return any(_rounds_to(amounts.divided(stated, by), to, share) for by, to in pairs)


def _unsure_in_scale(one: Tie) -> Judgment | None:
    """Asked in millions, `£10m to £15m` is a range that holds 12.5."""
    scale = _asked_scale(one) if one.context.kind in ("number", "money") else None
    if scale is None:
        return None
    stated = amounts.divided(_amount(one.context.mention.readings[0]), scale)
    judgment = amounts.compare_amounts(stated, _amount(one.target.reference.values[0]).low, None)
    return judgment if judgment.verdict == "unverifiable" else None


def _rounds_to(stated: Amount, value: Decimal, tolerance: Tolerance | None) -> bool:
    step = min(amounts.last_place(value), Decimal(1))
    same = amounts.compare_amounts(stated, value, tolerance).verdict == "correct"
    return same or amounts.rounds_to(stated, value, step)


def _agrees_as_a_loss(one: Tie) -> bool:
    """`A loss of $3 million` and `a fall of 2%` are negative."""
    context, stated = one.context, one.context.mention.readings[0]
    if context.kind not in ("number", "money", "quantity") or not context.near("losses"):
        return False
    amount = amounts.negative(_amount(stated))
    signed = amount if isinstance(stated, Amount) else replace(stated, amount=amount)
    if amount.high >= 0:
        return False
    mention = replace(context.mention, readings=(signed,))
    right = one.target.reference.rule(mention.readings).verdict == "correct"
    return right or _agrees_in_scale(replace(one, context=replace(context, mention=mention)))


def _asked_scale(one: Tie) -> Decimal | None:
    answer, target = one.context.answer, one.target
    label = read_short(target.fact.label, answer.language)
    return (
        amounts.scale_named(answer.question, label) if target.asked else amounts.scale_named(label)
    )


def _amount(value: Any) -> Amount:
    amount: Amount = getattr(value, "amount", value)
    return amount
