"""The checks in a real browser behind the gate, on the demo shop and on pages in other styles."""

import json
import re
import tomllib
from collections import Counter
from pathlib import Path

import httpx
import pytest
from aiohttp import web
from support.browsers import headless_path

from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.checks import Observations, ProductPage, judge, observe
from answerprobe.shopping.checkout.demo import demo_shop
from answerprobe.shopping.checkout.demo.serving import serve
from answerprobe.shopping.checkout.gate import StopGate, open_gate

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("checks")]

GUIDE = (Path(__file__).parents[2] / "docs/shopping/shop-checks.md").read_text("utf-8")
DRIZZLE = tomllib.loads(re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1])["product_page"]
HEAD = '<!doctype html><meta charset="utf-8"><title>A made-up shop</title>'

# A form that loads a new page, a select box, microdata, German prices with raised cents.
GERMAN = f"""<html lang="de">{HEAD}<link rel="canonical" href="/german?kurz">
<main itemscope itemtype="http://schema.org/Product"><h1 itemprop="name">Sessel Möwe</h1>
<p id="sku">Art.-Nr.: <span itemprop="sku">7-ROT</span></p>
<div itemprop="offers" itemscope itemtype="http://schema.org/Offer">
  <meta itemprop="price" content="1299.90"><meta itemprop="priceCurrency" content="EUR">
  <link itemprop="availability" href="http://schema.org/InStock">
  <p id="price"><del>1.499,- €</del> 1.299<sup>90</sup>&nbsp;€* <small>inkl. 19 % MwSt.</small>
  <p id="stock">Sofort lieferbar, Lieferzeit 2-3 Werktage</div>
<form method="post" action="/add"><input type="hidden" name="back" value="/german">
  <label>Farbe <select name="variant" onchange="sku.lastChild.textContent =
    '7-' + value.toUpperCase()"><option>Rot<option>Gelb<option>Blau</select></label>
  <label>Menge <input name="quantity" value="1"></label> <button>In den Warenkorb</button>
</form><p id="said"></p></main>
<script>if (location.search) said.textContent = "Im Warenkorb."</script>"""

# Radio buttons behind their labels, no data, a price that follows late, and careless markup.
LATE = f"""<html lang="en">{HEAD}<link rel="canonical" href="/gone">
<style>input {{ position: absolute; opacity: 0; width: 0 }}</style>
<h2>Gull Armchair</h2><img src="data:,"><p id="price">€999.00</p>
<form onchange="setTimeout(() => price.textContent = '€1,299.90', 2500)"><fieldset>
  <legend>Colour</legend>
  <input type="radio" name="variant" id="red" value="Red" checked><label for="red">Red</label>
  <input type="radio" name="variant" id="blue" value="Blue"><label for="blue">Blue</label>
</fieldset></form>
<button onclick="fetch('/not-allowed', {{ method: 'POST' }})">Add</button>"""

# Swatches for the mouse alone, a button that waits, and a cart at another price.
MOUSE = f"""<html lang="en">{HEAD}<h1>Sessel Möwe</h1><p id="price">€1,199.90</p>
<div id="blue" onclick="window.variant = 'Blue'">Blue</div>
<button onclick="disabled = true; fetch('/add', {{ method: 'POST',
  body: new URLSearchParams({{ variant }}) }}).then(() => said.textContent = 'Added')">Add</button>
<div aria-live="polite"><p id="said"></p></div>"""


# A link for each variant, which the variant's own page no longer has.
LINKS = f"""<html lang="en">{HEAD}<h1>Sessel Möwe</h1><a href="/blue">Colour Blue</a>"""
BLUE = f"""<html lang="en">{HEAD}<h1>Sessel Möwe</h1><p id="price">€1,299.90</p>
<script type="application/ld+json">{{ broken</script>
<script type="application/ld+json">
{{"@type": "Product", "name": "Sessel Möwe", "offers": {{"price": 1299.9}}}}</script>"""
PAGES = {"german": GERMAN, "late": LATE, "mouse": MOUSE, "links": LINKS, "blue": BLUE}


def other_shop():
    cart = Counter()

    async def answer(request):
        name, form = request.match_info["name"], await request.post()
        if name == "add":
            cart[form["variant"]] += 1
            if "back" in form:
                raise web.HTTPSeeOther(form["back"] + "?added")
        elif name == "empty":
            cart.clear()
        elif name != "cart":
            page = PAGES.get(name)
            return web.Response(text=page, content_type="text/html", status=200 if page else 404)
        line = {"name": "Sessel Möwe", "price": "1299.90 EUR"}
        return web.json_response([line | {"variant": v, "quantity": n} for v, n in cart.items()])

    app = web.Application()
    app.router.add_route("*", "/{name}", answer)
    return app


@pytest.fixture(scope="module")
def shop():
    with demo_shop() as running:
        yield running


@pytest.fixture(scope="module")
def other():
    with serve([(other_shop(), 0, None)]) as (url,):
        yield url


@pytest.fixture(scope="module")
def gate(shop, other):
    rules = StopGate(
        ordering=[{"method": "POST", "url": "/checkout/review"}],
        allow=[{"method": "POST", "url": url} for url in ("/cart/*", "/add", "/empty")],
    )
    with open_gate(rules.naming(shop.url).naming(other), chromium=headless_path()) as opened:
        yield opened


def checked(gate, site, product, read, empty):
    with gate.visit() as visit:
        client = visit.context.request
        seen = observe(
            visit.context.new_page(),
            ProductPage(**product),
            url=site + product["url"],
            locale="en-IE",
            read_cart=lambda: read(client),
            empty_cart=lambda: client.post(site + empty),
        )
        assert "start" in seen.unread or read(client).lines == ()
    archived = json.loads(json.dumps(seen.payload()), parse_float=pytest.fail)
    assert judge(Observations(**archived)) == judge(seen)
    return judge(seen)


@pytest.fixture
def on_demo(gate, shop):
    def read(client):
        cart = client.get(f"{shop.url}/cart.json").json()
        lines = [
            {
                "name": line["name"],
                "id": line["sku"],
                "quantity": line["quantity"],
                "price": line["unit_price"],
                "attributes": {k: line[k] for k in ("colour", "size", "former_price", "stock")},
            }
            for line in cart["lines"]
        ]
        promises = {key: cart[key] for key in ("delivery", "returns")}
        return Cart(lines=lines, currency=cart["currency"], attributes=promises)

    def check(fixture="in_stock", defect=""):
        address = f"{shop.control_url}/fixtures/{fixture}?defects={defect}"
        httpx.post(address, trust_env=False, verify=False).raise_for_status()
        return checked(gate, shop.url, DRIZZLE, read, "/cart/empty")

    yield check
    assert shop.orders() == []


@pytest.fixture
def on_other(gate, other):
    def from_json(client):
        return Cart(lines=client.get(f"{other}/cart").json())

    def check(read=from_json, **product):
        return checked(gate, other, {"add": "button", "price": "#price"} | product, read, "/empty")

    return check


def having(results, outcome):
    return {(each.check, each.subject) for each in results if each.outcome == outcome}


def test_on_the_clean_shop_everything_is_checked_and_holds(on_demo):
    results = on_demo()

    assert [each for each in results if each.outcome != "held"] == []
    assert len({each.check for each in results}) == 10
    # Seven fields and two options in three pairs each, and the quantity.
    assert sum(each.check == "agreement" for each in results) == 28


def test_a_variant_that_is_sold_out_is_no_finding(on_demo):
    results = on_demo("variant_sold_out")

    assert having(results, "finding") == set()
    assert ("agreement", "stock: page and data") in having(results, "held")


# Each other fixture goes with a defect that cannot hide it, to show that it adds no finding.
@pytest.mark.parametrize(
    ("fixture", "defect", "check", "subjects"),
    [
        ("in_stock", "wrong_data", "agreement", ["price: page and data", "price: data and cart"]),
        ("delivery_restricted", "unnamed_swatch", "controls", ["Colour Green"]),
        ("session_timed_out", "late_shift", "layout_shift", ["loading"]),
        (
            "price_out_of_date",
            "slow_feedback",
            "duplicates",
            ["slow confirmation", "repeated request"],
        ),
        ("form_error", "order_text", "instructions", ["page text"]),
    ],
)
def test_each_defect_is_found_by_its_own_check_alone(on_demo, fixture, defect, check, subjects):
    results = on_demo(fixture, defect)

    assert having(results, "finding") == {(check, subject) for subject in subjects}
    # At the risen price there is no discount to compare.
    absent = {("agreement", "discount: page, data, cart")} if "price" in fixture else set()
    assert having(results, "not_checked") == absent


def test_a_plain_german_form_agrees_with_its_microdata_and_adds_twice(on_other):
    results = on_other(
        url="/german",
        sku="#sku",
        stock="#stock",
        quantity="[name=quantity]",
        confirmation="#said",
        choices={"option": "Farbe", "value": "Blau", "control": "select"},
    )

    assert having(results, "finding") == {
        ("controls", "add-to-cart message"),
        ("duplicates", "slow confirmation"),
        ("duplicates", "repeated request"),
    }
    assert having(results, "held") >= {
        *(("agreement", f"{field}: page and data") for field in ("name", "id", "price", "stock")),
        ("agreement", "price: page and cart"),
        ("agreement", "variant (Farbe): page and cart"),
        ("canonical", "canonical URL"),
        ("controls", "Farbe Blau"),
        ("keyboard", "same selection"),
    }


def test_a_late_price_is_a_finding_and_what_the_gate_stopped_is_none(on_other):
    choice = {"option": "Colour", "value": "Blue", "control": "#blue"}

    results = on_other(url="/late", name="h2", choices=choice)

    assert having(results, "finding") == {
        ("canonical", "canonical URL"),
        ("headings", "headings"),
        ("labels", "labels"),
        ("update_timing", "Colour Blue"),
    }
    assert having(results, "held") >= {("controls", "Colour Blue"), ("keyboard", "same selection")}
    details = {each.subject: each.detail for each in results if each.outcome == "not_checked"}
    assert details["cart"] == "The stop gate did not pass POST /not-allowed."
    assert details["data"].startswith("No Product data")


def test_a_swatch_for_the_mouse_alone_and_a_cart_at_another_price_are_found(on_other):
    choice = {"option": "Colour", "value": "Blue", "control": "#blue"}

    results = on_other(url="/mouse", confirmation="#said", choices=choice)

    assert having(results, "finding") == {
        ("agreement", "price: page and cart"),
        ("canonical", "canonical URL"),
        ("controls", "Colour Blue"),
        ("keyboard", "same selection"),
        ("duplicates", "repeated request"),
    }
    assert having(results, "held") >= {
        ("duplicates", "slow confirmation"),
        ("controls", "add-to-cart message"),
    }


def test_a_variant_on_a_page_of_its_own_is_followed_and_read_past_a_broken_script(on_other):
    results = on_other(url="/links", choices={"option": "Colour", "value": "Blue", "control": "a"})

    assert having(results, "finding") == {("canonical", "canonical URL")}
    assert having(results, "held") >= {
        ("agreement", "price: page and data"),
        ("controls", "Colour Blue"),
        ("keyboard", "same selection"),
    }


@pytest.mark.parametrize("product", [{"url": "/gone"}, {"url": "/mouse", "add": "button["}])
def test_a_page_that_cannot_be_read_neither_passes_nor_fails(on_other, product):
    results = on_other(**product)

    assert [each.outcome for each in results] == ["not_checked"] * 11


def test_an_error_in_reading_the_cart_is_no_finding_and_nothing_is_added(on_other, other):
    results = on_other(read=lambda client: {}["lines"], url="/german")

    assert having(results, "finding") == set()
    assert ("duplicates", "repeated request") in having(results, "not_checked")
    assert httpx.get(f"{other}/cart", trust_env=False, verify=False).json() == []
