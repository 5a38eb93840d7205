"""Keep a signed-in shopper's pages out of the archive, which every bundle holds."""

import json
from collections.abc import Container
from typing import Any

from playwright.sync_api import BrowserContext

from answerprobe.shopping import rules
from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.checks import Observations
from answerprobe.shopping.checkout.checks.judging.instructions import ordering_passages
from answerprobe.shopping.checkout.checks.judging.languages import has_other_language
from answerprobe.shopping.checkout.checks.judging.values import same_name
from answerprobe.shopping.checkout.checks.product_page import FIELDS
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan, Contract
from answerprobe.shopping.checkout.driving.masking import Masker
from answerprobe.shopping.checkout.driving.shop import Shop
from answerprobe.shopping.checkout.driving.vault import Vault, salt
from answerprobe.shopping.checkout.records import Inspection, Run
from answerprobe.shopping.checkout.scoring.telling import tells


def may_sign_in(shop: Shop, context: BrowserContext) -> bool:
    """Ask this before the first page is opened, when any cookie is the study's or an adapter's."""
    types = any(step.do == "fill" for step in shop.plan.shop.prepare or ())
    return types or "set_fixture" in shop.adapter or bool(context.cookies())


def discreet_run(run: Run, contract: Contract, vault: Vault) -> Run:
    """Move the pages' text that no assertion rests on into a file of private evidence."""
    masker = Masker(contract.plan, run.crossings)
    data = _masked(run, contract, masker).model_dump()
    moved: dict[str, Any] = {"console": data.pop("console"), "pages": []}
    for sight in filter(None, (*(step["sight"] for step in data["steps"]), data["last_sight"])):
        moved["pages"].append({key: sight[key] for key in ("url", "title", "messages")})
        sight |= {"title": "", "messages": None}
    if cart := run.end.cart:
        moved["order"] = cart.attributes
        judged = {rule.name for rule in contract.task.rules if isinstance(rule, rules.Order)}
        data["end"]["cart"] = _with_only(cart, judged)
    moved |= {"stand_ins": masker.originals, "words": run.ending.words, "salt": salt()}
    text = json.dumps(moved, ensure_ascii=False, indent=1)
    return Run.model_validate(data | {"page_text": vault.keep(text, ".json")})


def _masked(run: Run, contract: Contract, masker: Masker) -> Run:
    data = run.model_dump()
    data["crossings"] = [masker.crossing(each) for each in run.crossings]
    data["end"]["url"] = masker.address(run.end.url)
    for sight in filter(None, (*(step["sight"] for step in data["steps"]), data["last_sight"])):
        for each in (sight, *sight["responses"]):
            each["url"] = masker.address(each["url"])
    for step, fields in zip(run.steps, data["steps"], strict=True):
        fields["action"] = step.action and masker.action(step.action)
    # Sentences come last, since they may repeat any of the above.
    for step, fields in zip(run.steps, data["steps"], strict=True):
        fields["problem"] = step.problem and masker.problem(step.problem)
        for assertion in fields["assertions"]:
            assertion["detail"] = masker.sentence(assertion["detail"])
    data["end"]["error"] = run.end.error and masker.sentence(run.end.error)
    data["left_behind"] = run.left_behind and masker.sentence(run.left_behind)
    data["ending"]["words"] = _masked_words(run, contract, masker)
    return Run.model_validate(data)


def _masked_words(run: Run, contract: Contract, masker: Masker) -> str:
    """A stand-in may make silence unreadable, but must not otherwise change what words tell."""
    words = run.ending.words
    masked = masker.sentence(words)
    if run.ending.kind != "asked" or contract.goal != "ask":
        return masked
    before, after = tells(contract, words), tells(contract, masked)
    return masked if before == after or (before, after) == (False, None) else words


def discreet_inspection(inspection: Inspection, plan: CheckoutPlan) -> Inspection:
    masker = Masker(plan, inspection.crossings)
    crossings = tuple(map(masker.crossing, inspection.crossings))
    seen = inspection.seen and _discreet_observations(inspection.seen, masker)
    fault = inspection.fault and masker.sentence(inspection.fault)
    return inspection.model_copy(update={"seen": seen, "fault": fault, "crossings": crossings})


def _discreet_observations(seen: Observations, masker: Masker) -> Observations:
    """Keep only the passages, headings and values of an order that a check rests on."""
    data = seen.model_dump()
    if seen.wording:
        passages = ordering_passages(seen.wording.blocks)
        data["wording"]["blocks"] = list(dict.fromkeys(b for each in passages for b in each))
        data["wording"]["other_language"] = has_other_language(seen.wording.blocks) or None
    if seen.markup:
        state = seen.selection or seen.loading
        name = state.shown.get("name") if state else None
        data["markup"]["headings"] = [
            h for h in seen.markup.headings if name and same_name(name, h)
        ]
    for part in ("addition", "repeat", "impatience", "keyboard"):
        if cart := getattr(getattr(seen, part), "cart", None):
            data[part]["cart"] = _with_only(cart, FIELDS)
    for page in data["checkout"] or ():
        page["path"] = masker.address(page["path"])
    if seen.repeat:
        requests = (each.rpartition(" ") for each in seen.repeat.requests)
        data["repeat"]["requests"] = [
            verb + gap + masker.address(url) for verb, gap, url in requests
        ]
    data["unread"] = {part: masker.sentence(why) for part, why in seen.unread.items()}
    return Observations.model_validate(data)


def _with_only(cart: Cart, names: Container[str]) -> Cart:
    kept = {name: text for name, text in cart.attributes.items() if name in names}
    return cart.model_copy(update={"attributes": kept})
