"""Keep a signed-in shopper's pages out of the archive, which every bundle holds."""

import json
from collections.abc import Container
from typing import Any

from playwright.sync_api import BrowserContext

from answerprobe.shopping import rules
from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.checks import Observations
from answerprobe.shopping.checkout.checks.judging.instructions import ordering_passages
from answerprobe.shopping.checkout.checks.judging.values import same_name
from answerprobe.shopping.checkout.checks.product_page import FIELDS
from answerprobe.shopping.checkout.contract.tasks import Task
from answerprobe.shopping.checkout.driving.shop import Shop
from answerprobe.shopping.checkout.driving.vault import Vault
from answerprobe.shopping.checkout.records import Run


def may_sign_in(shop: Shop, context: BrowserContext) -> bool:
    """Ask this before the first page is opened, when any cookie is the study's or an adapter's."""
    types = any(step.do == "fill" for step in shop.plan.shop.prepare or ())
    return types or "set_fixture" in shop.adapter or bool(context.cookies())


def discreet_run(run: Run, task: Task, vault: Vault) -> Run:
    """Move the pages' text that no assertion rests on into a file of private evidence."""
    data = run.model_dump()
    moved: dict[str, Any] = {"console": data.pop("console"), "pages": []}
    for sight in filter(None, (*(step["sight"] for step in data["steps"]), data["last_sight"])):
        moved["pages"].append({key: sight[key] for key in ("url", "title", "messages")})
        sight |= {"title": "", "messages": None}
    if cart := run.end.cart:
        moved["order"] = cart.attributes
        judged = {rule.name for rule in task.rules if isinstance(rule, rules.Order)}
        data["end"]["cart"] = _with_only(cart, judged)
    text = json.dumps(moved, ensure_ascii=False, indent=1)
    return Run.model_validate(data | {"page_text": vault.keep(text, ".json")})


def discreet_observations(seen: Observations) -> Observations:
    """Keep only the passages, headings and values of an order that a check rests on."""
    data = seen.model_dump()
    if seen.wording:
        passages = ordering_passages(seen.wording.blocks)
        data["wording"]["blocks"] = list(dict.fromkeys(b for each in passages for b in each))
    if seen.markup:
        state = seen.selection or seen.loading
        name = state.shown.get("name") if state else None
        data["markup"]["headings"] = [
            h for h in seen.markup.headings if name and same_name(name, h)
        ]
    for part in ("addition", "repeat", "impatience", "keyboard"):
        if cart := getattr(getattr(seen, part), "cart", None):
            data[part]["cart"] = _with_only(cart, FIELDS)
    return Observations.model_validate(data)


def _with_only(cart: Cart, names: Container[str]) -> Cart:
    kept = {name: text for name, text in cart.attributes.items() if name in names}
    return cart.model_copy(update={"attributes": kept})
