"""Go through a product page in the browser, and keep what was seen."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.checks.observations import Observations
from answerprobe.shopping.checkout.checks.product_page import ProductPage

if TYPE_CHECKING:
    from playwright.sync_api import Page


def observe(
    page: "Page",
    product: ProductPage,
    *,
    url: str,
    locale: str,
    read_cart: Callable[[], Cart],
    empty_cart: Callable[[], object],
    uncover: Callable[[], object] = bool,
) -> Observations:
    """Observe the product at `url`, in a page that is used for nothing else afterwards.

    The cart's callables may take the page elsewhere. `uncover` is called after each loading, and
    says whether it closed a banner. Whatever goes wrong is kept as the reason why a part was not
    read. The cart is emptied at the end.
    """
    from answerprobe.shopping.checkout.checks.observing import choosing, keys, reading
    from answerprobe.shopping.checkout.checks.observing.adding import Adder
    from answerprobe.shopping.checkout.checks.observing.tab import Tab, UnreadError

    tab = Tab(page, product, url, uncover)
    adder = Adder(tab, read_cart, empty_cart)
    parts: dict[str, Any] = {}
    unread: dict[str, str] = {}

    def part(name: str, read: Callable[[], object], *needs: str) -> None:
        if missing := [need for need in needs if need in unread]:
            unread[name] = unread[missing[0]]
            return
        try:
            parts[name] = read()
        except UnreadError as error:
            unread[name] = str(error)
        except Exception as error:  # an adapter may raise anything, and none is the shop's fault
            cause = str(error).partition("\n")[0] or type(error).__name__
            unread[name] = f"The check itself failed: {cause}"

    part("start", adder.start)
    part("loading", lambda: reading.loading(tab))
    part("canonical", lambda: reading.canonical(tab), "loading")
    part("selection", lambda: choosing.selection(tab), "loading")
    part("data", lambda: reading.data(tab), "loading")
    part("wording", lambda: reading.wording(tab), "loading")
    part("markup", lambda: reading.markup(tab), "loading")
    part("addition", adder.addition, "selection", "start")
    if adder.sent or "addition" in unread:  # a cart in the browser alone has no answer to await
        part("repeat", adder.repeat, "addition")
        part("impatience", adder.impatience, "addition")
    part("keyboard", lambda: keys.keyboard(adder, adds="addition" in parts), "selection")
    part("emptying", adder.empty, "loading")
    return Observations(
        product=product,
        locale=locale,
        blocked=tuple(sorted(tab.blocked)),
        unread=unread,
        **{name: value for name, value in parts.items() if value is not None},
    )
