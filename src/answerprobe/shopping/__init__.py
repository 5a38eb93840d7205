"""The two methods that test shopping agents. Both judge from evidence, not the agent's account."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from answerprobe.shopping.audit.study import Audit
    from answerprobe.shopping.checkout.study import Checkout

__all__ = ["Audit", "Checkout"]

if not TYPE_CHECKING:
    # Neither method loads the other.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{name.lower()}.study"), name)


def __dir__() -> list[str]:
    return __all__
