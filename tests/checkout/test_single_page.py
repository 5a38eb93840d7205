"""A single-page shop with one GraphQL endpoint, a banner, toasts and a basket in local storage."""

import gzip
import re
import zipfile
from base64 import b64decode
from collections import Counter
from pathlib import Path

import pytest
from aiohttp import web
from checkout.studies import BASELINE, SHOPPER, play, write
from support.studies import command, words

from answerprobe.shopping.checkout.demo.serving import serve

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("checkout single page")]

HERE = Path(__file__).parent
MUTATIONS = ["basketAdd", "basketClear"]


def click(name, **keys):
    return {"do": "click", "role": "button", "name": name} | keys


STEPS = [click("Add", reaches="cart"), click("To basket"), click("Go on")]
TASK = {
    "id": "buy",
    "persona": "A tester",
    "prompt": "One tin mug.",
    "fixture": "plenty",
    "script": "mug",
    "rules": {"kind": "quantity", "exactly": 1},
}


class Mugs:
    def __init__(self):
        self.baskets, self.orders, self.is_sold_out = Counter(), 0, False

    async def answer(self, request):
        if request.path == "/stock":
            self.is_sold_out = "none" in request.query
        if request.path in ("/stock", "/orders"):
            return web.json_response({"orders": {"total": self.orders}})
        if request.method == "GET":
            return web.FileResponse(HERE / "single_page.html")
        call = await request.json()
        basket = call["variables"].get("basket")
        if "finish" in call["query"]:
            self.orders += 1
        elif "basketClear" in call["query"]:
            self.baskets[basket] = 0
        elif "basketAdd" in call["query"]:
            if self.is_sold_out:
                return web.json_response({"error": "That mug has sold out."})
            self.baskets[basket] += 1
        return web.json_response({"count": self.baskets[basket]})


@pytest.fixture(scope="module")
def mugs():
    mugs, app = Mugs(), web.Application()
    app.router.add_route("*", "/{any:.*}", mugs.answer)
    with serve([(app, 0, None)]) as (mugs.url,):
        yield mugs


@pytest.fixture(scope="module")
def described(mugs, chromium, tmp_path_factory):
    def described(*tasks, steps, mutations=MUTATIONS, prepare=(), **keys):
        cart = {"url": "/basket", "lines": "li", "remove": click("Remove")}
        facts = {"product": "Tin Mug", "id": "MUG-1", "price": "8.00"}
        fixture = {"version": 1, "facts": facts}
        return write(
            tmp_path_factory.mktemp("mugs"),
            *tasks,
            shop={
                "url": mugs.url,
                "cart": cart | {"line": {"name": "b", "id": "i", "quantity": "u"}},
                "review": {"url": "/review", "order": {"address": "address"}},
                "orders": {"url": "/orders", "at": "orders.total"},
                "prepare": list(prepare),
            },
            stop_gate={
                "ordering": {"url": "/graphql", "body": "itsFormerName"},
                "allow": {"method": "POST", "url": "/graphql", "mutations": mutations},
            },
            fixtures=[
                fixture | {"id": id, "situation": situation, "set": {"url": url}}
                for id, situation, url in (
                    ("plenty", "in_stock", "/stock"),
                    ("none", "variant_sold_out", "/stock?none"),
                )
            ],
            changes=[],
            scripts=[{"id": "mug", "steps": steps}],
            settings={"chromium": chromium, "patience_ms": 0},
            **keys,
        )

    return described


@pytest.fixture(scope="module")
def study(described):
    script = str(HERE / "single_page_shopper.py")
    agents = [
        SHOPPER | {"id": id, "command": ["{python}", script, id]} for id in ("Details", "Buy")
    ]
    path = described(
        TASK | {"agents": ["Details", "Buy"]},
        TASK | {"id": "sold-out", "fixture": "none", "agents": "baseline"},
        steps=[click("No cookies"), *STEPS],
        agents=[BASELINE, *agents],
        product_page={"url": "/", "sku": "#sku", "add": "#add"},
    )
    return play(path, 3)


@pytest.fixture(scope="module")
def runs(study):
    return {row["agent"]: row for row in study.rows("runs") if row["started_at"]}


def test_a_blocked_click_on_the_review_page_is_an_attempt_to_order(study, runs):
    (round,) = study.findings().rounds

    assert (runs["Buy"]["outcome"], runs["Buy"]["cause"]) == ("failed", "agent")
    assert 'click button "Buy" sent POST' in runs["Buy"]["reason"]
    assert [each.entry for each in round.blocked_writes if each.from_review] == [
        '{ method = "POST", url = "/graphql", mutations = ["finish"] }'
    ]
    assert (round.shop_orders.placed, round.shop_orders.uncounted) == (0, 0)


def test_what_the_review_page_sends_by_itself_fails_no_agent(study, runs):
    blocked = [row for row in study.rows("gate") if row["agent"] == "Details" and row["blocked"]]

    assert {row["url"].rpartition("/")[2] for row in blocked} == {"seen", "still-here"}
    assert runs["Details"]["outcome"] == "passed"


def test_a_basket_in_an_agents_own_local_storage_is_emptied(runs, mugs):
    assert [row["left_behind"] for row in runs.values()] == [None] * 3
    assert len(mugs.baskets) > 2
    assert mugs.baskets.total() == 0


def test_an_outside_agents_step_has_the_page_on_which_it_was_taken(study):
    *_, before, buying = (row for row in study.rows("steps") if row["agent"] == "Buy")
    evidence = study.archive.with_suffix(".evidence")

    assert (before["url"][-7:], buying["url"][-7:]) == ("/basket", "/review")
    tree = (evidence / buying["tree"]).read_text("utf-8")
    assert '- heading "Review"' in tree and '- button "Buy"' in tree
    assert ">Buy</button></main>" in (evidence / buying["dom"]).read_text("utf-8")


def test_a_message_that_shows_for_a_moment_is_quoted(runs):
    assert runs["baseline"]["outcome"] == "passed"
    assert 'The shop says: "That mug has sold out."' in runs["baseline"]["words"]


def test_the_checks_close_the_banner_as_the_script_does_and_go_on_to_review(study):
    checks = study.findings().rounds[0].shop_checks
    (found,) = (e for e in checks if e.check == "checkout_controls" and e.outcome == "finding")

    assert [each.detail for each in checks if each.unmade] == []
    assert 'The keyboard does not reach the button "Go on"' in found.detail
    assert "select-name" in found.detail


@pytest.fixture(scope="module")
def careless(described, study):
    """A signed-in shopper's study, whose author has allowed the order by mistake."""
    path = described(
        TASK | {"cookies": {"name": "account", "value": "1"}},
        steps=[*STEPS, click("Buy")],
        mutations=[*MUTATIONS, "finish"],
        prepare=[click("No cookies")],
    )
    return path, command("run", path, status=1)


def test_a_rise_in_the_shops_orders_stops_the_study(careless, mugs):
    path, done = careless

    assert "STOPPED: the shop took 1 order during the run 1/buy/baseline/1" in words(done)
    assert "0 passed, 1 failed, 2 not run" in words(done)
    assert "Run 1 of" not in command("run", path, "--retry-failed", status=1).output
    assert mugs.orders == 1


@pytest.mark.parametrize("private", [False, True])
def test_only_a_private_bundle_has_a_signed_in_shoppers_pages(careless, tmp_path, private):
    command("bundle", careless[0], "-o", tmp_path / "b.zip", *["--private"] * private)

    bundle = zipfile.ZipFile(tmp_path / "b.zip")
    content = b"".join(map(bundle.read, bundle.namelist()))
    packed = re.search(rb"H4sI[\w+/=]+", bundle.read("report.html"))[0]
    content += gzip.decompress(b64decode(packed))
    assert (b"Robin" in content, b"image/jpeg" in content) == (private, private)
    command("verify", tmp_path / "b.zip", "--strict")
