"""Load the file in which a user describes a shop in Python."""

import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

from answerprobe.errors import InputError
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan

Adapter = dict[str, Callable[..., Any]]

_HOOKS = ("read_cart", "empty_cart", "set_fixture", "make_change", "count_orders")


def load_adapter(plan: CheckoutPlan, folder: Path) -> Adapter:
    """Run the study's adapter, and return its functions."""
    shop = plan.shop
    if shop.adapter is None:
        return {}
    path = folder / shop.adapter
    try:
        names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} does not load: {type(error).__name__}: {error}") from None
    needed = {
        "read_cart": not shop.cart,
        "empty_cart": not (shop.cart and (shop.cart.empty or shop.cart.remove)),
        "make_change": not all(change.make for change in plan.changes),
    }
    if lacking := [hook for hook in needed if needed[hook] and not callable(names.get(hook))]:
        raise InputError(
            f"{path} needs {' and '.join(lacking)}, since the study does not say how to do that."
        )
    return {hook: names[hook] for hook in _HOOKS if hook in names}
