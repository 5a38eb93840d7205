"""What must be in place on this machine before a round can be run."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.shopping.checkout.contract.agents import Baseline
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan
from answerprobe.shopping.checkout.contract.shop import Request
from answerprobe.shopping.checkout.demo import DEFECTS
from answerprobe.shopping.checkout.driving.adapter import load_adapter
from answerprobe.shopping.checkout.driving.vault import secrets_of
from answerprobe.shopping.checkout.gate.browser import extra_missing
from answerprobe.shopping.checkout.gate.ruling import is_graphql_path, rule
from answerprobe.shopping.setup import ShoppingSetup


def require_sound_setup(plan: CheckoutPlan, setup: ShoppingSetup[CheckoutPlan]) -> None:
    """Refuse a bad setting or adapter, before the registration freezes it."""
    load_adapter(plan, setup.path.parent)
    settings, study, mistakes, key = setup.settings, setup.path, Mistakes(), "settings.demo_defects"
    if settings.demo_defects and not plan.shop.demo:
        mistakes.add(str(study), key, "is only for the demo shop")
    for name in (name for name in settings.demo_defects if name not in DEFECTS):
        mistakes.add(str(study), key, f"there is no {name}; there are {', '.join(DEFECTS)}")
    mistakes.raise_any(str(study))


def require_passable(plan: CheckoutPlan) -> None:
    """Refuse a study whose cart the gate would not let the harness read or empty.

    That is no mistake in the plan: one that a stricter gate no longer lets run must still open.
    """
    gate, mistakes = plan.stop_gate.naming(plan.home), Mistakes()
    requests = [(where, Request(method="GET", url=url)) for where, _, url in plan.pages()]
    requests += [("shop.cart.empty", e) for e in (plan.shop.cart.empty if plan.shop.cart else ())]
    for where, each in requests:
        url, body = urljoin(plan.home, each.url), (each.body or "").encode()
        try:
            ruling = rule(gate, each.method, url, body, each.headers.items())
        except ModuleNotFoundError as error:
            raise extra_missing(error) from None
        if ruling.blocked:
            entry = f" with {ruling.needs}" if ruling.needs else ""
            mistakes.add(where, str(each), f"would be blocked; allow it in [stop_gate]{entry}")
    mistakes.raise_any(f"The study {plan.name}")


def unnamed_mutations(plan: CheckoutPlan) -> Iterator[str]:
    """Yield a sentence for each GraphQL endpoint on which `allow` names nothing."""
    allow = plan.stop_gate.allow
    named = {each.url for each in allow if each.mutations or each.persisted or each.body}
    for url in dict.fromkeys(each.url for each in allow if each.url not in named):
        if is_graphql_path(url.rstrip("*")):
            yield (
                f"Only plain queries pass on {url}. List those of its `mutations` that the errand "
                "needs in its entry of `allow`; a run names each one that it blocks."
            )


def require_ready(plan: CheckoutPlan, folder: Path) -> None:
    require_passable(plan)
    if wanting := list(wants(plan, folder)):
        raise InputError("\n".join(wanting))


def wants(plan: CheckoutPlan, folder: Path) -> Iterator[str]:
    """Yield a sentence for each secret, key or program that is missing."""
    try:
        secrets_of(plan)
    except InputError as error:
        yield str(error)
    for agent in (each for each in plan.agents if not isinstance(each, Baseline)):
        from answerprobe.shopping.checkout.agents import problem

        if found := problem(agent, folder):
            yield f"The agent {agent.id} cannot run: {found.rstrip('.')}."
