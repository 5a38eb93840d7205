"""What must be in place on this machine before a round can be run."""

from collections.abc import Iterator
from pathlib import Path

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.shopping.checkout.contract.agents import Baseline
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan
from answerprobe.shopping.checkout.demo import DEFECTS
from answerprobe.shopping.checkout.driving.adapter import load_adapter
from answerprobe.shopping.checkout.driving.vault import secrets_of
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


def require_ready(plan: CheckoutPlan, folder: Path) -> None:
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
