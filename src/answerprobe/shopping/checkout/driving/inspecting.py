"""Give the checks on a shop a fresh context, a fixture and the means to read the cart."""

from playwright.sync_api import Error

from answerprobe.shopping.checkout import checks
from answerprobe.shopping.checkout.driving.running import add_cookies, notable, visiting
from answerprobe.shopping.checkout.driving.shop import Fault, Shop, first_line
from answerprobe.shopping.checkout.gate import Gate
from answerprobe.shopping.checkout.records import Inspection


def inspect(round: int, gate: Gate, shop: Shop) -> Inspection:
    """The shopper is that of the first task whose product is in stock."""
    plan, fixtures = shop.plan, {each.id: each for each in shop.plan.fixtures}
    task = min(plan.tasks, key=lambda each: fixtures[each.fixture].situation != "in_stock")
    assert plan.product_page is not None
    with visiting(gate, shop, task) as visit:
        context = visit.context
        try:
            page = context.new_page()
            add_cookies(visit, shop, task)
            shop.set_fixture(fixtures[task.fixture], lambda: page)

            def empty_cart() -> None:
                if problem := shop.empty_cart(context, lambda: page):
                    raise ValueError(problem)

            seen = checks.observe(
                page,
                plan.product_page,
                url=shop.address(plan.product_page.url),
                locale=task.locale,
                read_cart=lambda: shop.read_cart(context, lambda: page),
                empty_cart=empty_cart,
            )
        except (Fault, Error) as error:
            return Inspection(round=round, fault=first_line(error))
    crossings = notable(visit.crossings)
    return Inspection(round=round, seen=seen, results=checks.judge(seen), crossings=crossings)
