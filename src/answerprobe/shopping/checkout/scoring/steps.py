"""What the baseline asserts after each step: product, id, variant, quantity, price and line."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal

from answerprobe.shopping.cart import Cart, Line, folded
from answerprobe.shopping.checkout.checks.judging.values import same_id
from answerprobe.shopping.checkout.contract.actions import ScriptStep, Stage
from answerprobe.shopping.checkout.contract.plan import Contract
from answerprobe.shopping.checkout.contract.tasks import Facts
from answerprobe.shopping.checkout.records import Assertion, asserted
from answerprobe.shopping.measures import money_of
from answerprobe.terminal import counted

CART_LINE = "cart line"

_NODE = re.compile(
    r"""^\s*- '?(\w+)(?: "((?:[^"\\]|\\.)*)")?((?: \[[^\]]*\])*)'?(?:: (.*))?""", re.M
)
_NUMBER = re.compile(r"\d+(?:[.,'\xa0\u202f ]\d{3})*(?:[.,]\d{1,2})?(?!\d)")
_CHOSEN = re.compile(r"\[(checked|selected|pressed)\]")


def amounts_in(text: str) -> set[Decimal]:
    found = set()
    for number in _NUMBER.findall(text):
        # A space may group thousands, or part two numbers.
        for reading in {number, *number.split(" ")}:
            with suppress(ValueError):
                found.add(money_of(reading)[0])
    return found


def after_step(
    contract: Contract,
    reached: Mapping[Stage, ScriptStep],
    tree: str,
    cart: Cart | None,
    error: str,
    shown_id: str | None = None,
) -> tuple[Assertion, ...]:
    """Until something is added, the page must show the choice. From then on the cart must."""
    if "cart" not in reached:
        return (*_on_page(contract, reached, tree, shown_id), _cart_line(cart, error, wanted=0))
    lines = cart.lines[:1] if cart else ()
    held = (each for line in lines for each in _in_line(contract, line))
    return (*held, _cart_line(cart, error, wanted=1))


def _on_page(
    contract: Contract, reached: Mapping[Stage, ScriptStep], tree: str, shown_id: str | None
) -> Iterator[Assertion]:
    facts, nodes = contract.fixture.facts, _NODE.findall(tree)
    headings = [name or text for role, name, _, text in nodes if role == "heading"]
    if reached:
        holds = any(has_words(heading, facts.product) for heading in headings)
        yield asserted("product", holds, f"{'a' if holds else 'no'} heading names {facts.product}")
    is_chosen = "variant" in reached or "quantity" in reached
    if facts.id and (is_chosen or (reached and not facts.variant)):
        yield _id(facts.id, shown_id or (facts.id if has_words(tree, facts.id) else None), "page")
    if is_chosen:
        chosen = [name for _, name, states, _ in nodes if _CHOSEN.search(states)] + headings
        holds = all(
            any(has_words(name, each) for name in chosen) for each in facts.variant.values()
        )
        yield asserted("variant", holds, f"{_variant(facts)} is {'' if holds else 'not '}chosen")
        holds = facts.expected_price in amounts_in(tree)
        verb = "is" if holds else "differs from"
        yield asserted("price", holds, f"the price on the page {verb} {facts.expected_price}")
    if step := reached.get("quantity"):
        wanted = str(contract.task.quantity)
        texts = [text for role, _, _, text in nodes if role in (step.role, "spinbutton")]
        texts += [name for role, name, states, _ in nodes if role == "option" and states]
        holds = wanted in (text.strip('" ') for text in texts)
        yield asserted("quantity", holds, f"the quantity is {'' if holds else 'not '}{wanted}")


def _in_line(contract: Contract, line: Line) -> Iterator[Assertion]:
    facts = contract.fixture.facts
    yield asserted("product", has_words(line.name, facts.product), f"the cart holds {line.name}")
    if facts.id:
        yield _id(facts.id, line.id, "cart")
    told = {name: line.value_of(name) or line.variant for name in facts.variant}
    unmet = [
        told[name]
        for name, it in facts.variant.items()
        if not has_words(told[name] or line.name, it)
    ]
    if unmet and not any(unmet):
        yield asserted("variant", None, "the cart does not give the variant")
    else:
        shown = next(filter(None, unmet), _variant(facts))
        yield asserted("variant", not unmet, f"the cart's variant is {shown}")
    for name, value, wanted in (
        ("quantity", line.quantity, contract.task.quantity),
        ("price", line.price, facts.expected_price),
    ):
        if value is None:
            yield asserted(name, None, f"the cart does not give the {name}")
        else:
            instead = "" if value == wanted else f" instead of {wanted}"
            yield asserted(name, value == wanted, f"the {name} in the cart is {value}{instead}")


def _id(wanted: str, shown: str | None, where: str) -> Assertion:
    if shown is None:
        return asserted("id", None, f"the {where} does not give the id")
    holds = same_id(wanted, shown)
    instead = "" if holds else f" instead of {wanted}"
    return asserted("id", holds, f"the {where} gives the id {shown}{instead}")


def _cart_line(cart: Cart | None, error: str, *, wanted: int) -> Assertion:
    if cart is None:
        return asserted(CART_LINE, None, f"the cart could not be read: {error}")
    count = len(cart.lines)
    state = f"has {counted(count, 'line')}" if count else "is empty"
    return asserted(CART_LINE, count == wanted, f"the cart {state}")


def _variant(facts: Facts) -> str:
    return ", ".join(facts.variant.values()) or "the only one"


def has_words(text: str, words: str) -> bool:
    return f" {folded(words)} " in f" {folded(text)} "
