"""A small fictional shop on loopback, with fixtures, changes and defects to test against."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from answerprobe.shopping.checkout.demo.state import DEFECTS, State, known

__all__ = ["DEFECTS", "DemoShop", "demo_shop"]


@dataclass(frozen=True)
class DemoShop:
    """A running demo shop."""

    url: str
    control_url: str
    ca_pem: str | None
    """The throwaway authority that signed the shop's certificate, if it serves HTTPS."""
    _state: State

    def orders(self) -> list[str]:
        """Return the route by which each row of the order table came."""
        return self._state.orders()


@contextmanager
def demo_shop(
    *, https: bool = False, defects: Iterable[str] = (), port: int = 0, control_port: int = 0
) -> Iterator[DemoShop]:
    """Serve the shop and its control address on loopback. Port 0 takes a free one."""
    from answerprobe.shopping.checkout.demo.control import control
    from answerprobe.shopping.checkout.demo.serving import certificate, serve, storefront

    state = State(known(defects, "defect", DEFECTS))
    tls, ca_pem = certificate() if https else (None, None)
    with (
        closing(state.database),
        serve([(storefront(state), port, tls), (control(state), control_port, None)]) as urls,
    ):
        yield DemoShop(urls[0], urls[1], ca_pem, state)
