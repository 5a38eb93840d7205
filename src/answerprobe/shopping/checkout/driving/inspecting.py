"""Give the checks on a shop a context that is prepared as a run's is, and a way to the cart."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Error, Page

from answerprobe.shopping.checkout import checks
from answerprobe.shopping.checkout.checks.observations import CheckoutPage
from answerprobe.shopping.checkout.contract.actions import Script
from answerprobe.shopping.checkout.driving import preparing, privacy
from answerprobe.shopping.checkout.driving.running import add_cookies, notable, visiting
from answerprobe.shopping.checkout.driving.shop import Fault, Shop, first_line
from answerprobe.shopping.checkout.driving.walking import walk
from answerprobe.shopping.checkout.gate import Crossing, Gate
from answerprobe.shopping.checkout.records import Inspection


def inspect(round: int, gate: Gate, shop: Shop, orders_before: int | None) -> Inspection:
    inspector, seen, fault = _Inspector(gate, shop), None, None
    try:
        seen = inspector.observations()
    except (Fault, Error) as error:
        fault = first_line(error)
    inspection = Inspection(
        round=round,
        seen=seen,
        fault=fault,
        crossings=notable(inspector.crossings),
        orders=shop.orders_since(orders_before),
    )
    if inspector.is_signed_in:
        inspection = privacy.discreet_inspection(inspection, shop.plan)
    results = checks.judge(inspection.seen) if inspection.seen else ()
    return inspection.model_copy(update={"results": results})


class _Inspector:
    """The shopper is that of the first task whose product is in stock, with a script if any has."""

    def __init__(self, gate: Gate, shop: Shop) -> None:
        plan, fixtures = shop.plan, {each.id: each for each in shop.plan.fixtures}
        self._gate, self._shop = gate, shop
        self._task = task = min(
            plan.tasks, key=lambda e: (fixtures[e.fixture].situation != "in_stock", not e.script)
        )
        self._fixture = fixtures[task.fixture]
        self._script = next((each for each in plan.scripts if each.id == task.script), None)
        self._opening = preparing.opening_steps(self._script)
        self._may_sign_in = any(action.do == "fill" for action in self._opening)
        self.crossings: list[Crossing] = []

    def observations(self) -> checks.Observations:
        with self._prepared_page() as page:
            seen = self._on_product_page(page)
        pages: list[CheckoutPage] = []
        unread = dict(seen.unread)
        if self._script and self._fixture.situation == "in_stock":
            try:
                self._walk(self._script, pages, unread)
            except (Fault, Error) as error:
                unread["checkout"] = f"The script did not lead to review: {first_line(error)}."
        return seen.model_copy(update={"checkout": tuple(pages), "unread": unread})

    @property
    def is_signed_in(self) -> bool:
        return self._task.is_signed_in(seen=self._may_sign_in)

    @contextmanager
    def _prepared_page(self) -> Iterator[Page]:
        """Yield the first page in a fresh context, as a run finds it."""
        shop = self._shop
        with visiting(self._gate, shop, self._task) as visit:
            try:
                page = visit.context.new_page()
                add_cookies(visit, shop, self._task)
                shop.set_fixture(self._fixture, lambda: page)
                self._may_sign_in |= privacy.may_sign_in(shop, visit.context)
                preparing.open_page(shop, page, shop.address(self._task.start_url))
                preparing.prepare(shop, page)
                yield page
            finally:
                self.crossings += visit.crossings

    def _on_product_page(self, page: Page) -> checks.Observations:
        shop, product = self._shop, self._shop.plan.product_page
        assert product is not None
        for action in self._opening:
            if preparing.take(shop, page, action):
                break  # the runs report that, and the product's page may do without it

        def empty_cart() -> None:
            if problem := shop.empty_cart(page.context, lambda: page):
                raise ValueError(problem)

        banners = preparing.banner_steps(shop, self._script)
        return checks.observe(
            page,
            product,
            url=shop.address(product.url),
            locale=self._task.locale,
            read_cart=lambda: shop.read_cart(page.context, lambda: page),
            empty_cart=empty_cart,
            uncover=lambda: preparing.uncover(shop, page, product.add, banners),
        )

    def _walk(self, script: Script, pages: list[CheckoutPage], unread: dict[str, str]) -> None:
        """Fill `pages` as it goes, so that those before a fault are kept."""
        ends_in_order = self._task.expect == "order"
        with self._prepared_page() as page:
            try:
                pages.extend(walk(self._shop, page, script, ends_in_order=ends_in_order))
            finally:
                if left := self._shop.empty_cart(page.context, lambda: page):
                    unread["emptying"] = f"Afterwards {left}."
