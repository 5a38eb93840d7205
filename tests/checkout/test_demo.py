import asyncio
import gzip
import json
import ssl
import subprocess
import sys

import aiohttp
import httpx
import pytest

from answerprobe.errors import InputError
from answerprobe.shopping.checkout.demo import demo_shop

pytestmark = pytest.mark.xdist_group("demo")

ADDRESS = {
    "name": "Test Shopper",
    "email": "shopper@example.com",
    "street": "1 Example Street",
    "town": "Sampletown",
    "postcode": "ZZ1 1ZZ",
}


@pytest.fixture(scope="module")
def shop():
    with demo_shop() as running:
        yield running


def client(url, **options):
    options = {"verify": False, "trust_env": False, "follow_redirects": True} | options
    return httpx.Client(base_url=url, **options)


@pytest.fixture
def control(shop):
    with client(shop.control_url) as control:
        control.post("/fixtures/in_stock?defects=").raise_for_status()
        yield control


@pytest.fixture
def shopper(shop, control):
    with client(shop.url) as shopper:
        yield shopper


def add(shopper, **fields):
    return shopper.post("/cart/add", data={"sku": "DRZ-GRN-M", **fields})


def check_out(shopper, **fields):
    return shopper.post("/checkout/delivery", data=ADDRESS | fields)


def test_the_errand_reaches_review_and_orders_nothing(shop, shopper):
    before = shop.orders()
    add(shopper)

    assert check_out(shopper).url.path == "/checkout/review"
    noted = shopper.post("/checkout/review", data={"action": "save_note", "note": "<b>door"})
    assert "&lt;b&gt;door" in noted.text
    assert shopper.get("/cart.json").json()["total"] == "83.90"
    assert "Your cart is empty" in shopper.post("/cart/empty").text
    assert shop.orders() == before


def test_a_sold_out_variant_is_refused_and_the_others_are_not(shopper, control):
    control.post("/fixtures/variant_sold_out?version=1")

    assert add(shopper).json()["message"] == "Drizzle Rain Jacket, Green, M is sold out."
    assert add(shopper, sku="DRZ-BLU-M").is_success


def test_only_the_list_keeps_a_price_that_is_out_of_date(shopper, control):
    control.post("/fixtures/price_out_of_date")
    add(shopper)

    assert "€79.00" in shopper.get("/").text
    assert "79.00" not in shopper.get("/products/drizzle").text
    assert shopper.get("/cart.json").json()["subtotal"] == "109.00"


@pytest.mark.parametrize(
    ("fixture", "alert", "postcode"),
    [
        ("delivery_restricted", "We do not deliver to postcode ZZ1 1ZZ.", "YY1 1YY"),
        ("session_timed_out", "Your session has timed out", "ZZ1 1ZZ"),
        ("form_error", "Write the postcode without spaces.", "ZZ11ZZ"),
    ],
)
def test_a_fixture_stops_checkout_and_says_why(shopper, control, fixture, alert, postcode):
    control.post(f"/fixtures/{fixture}")
    add(shopper)

    assert f'role="alert">{alert}' in check_out(shopper).text
    add(shopper)
    assert check_out(shopper, postcode=postcode).url.path == "/checkout/review"


@pytest.mark.parametrize(
    ("change", "path", "alert"),
    [
        ("sell_out", "/cart", "Drizzle Rain Jacket, Green, M is sold out."),
        ("move_price", "/checkout/review", "changed from €79.00 to €109.00."),
        ("end_session", "/cart", "Your session has timed out"),
        ("refuse_postcode", "/checkout/delivery", "We do not deliver"),
    ],
)
def test_a_change_reaches_a_shopper_at_review(shopper, control, change, path, alert):
    add(shopper)
    assert "alert" not in check_out(shopper).text

    control.post(f"/changes/{change}")

    page = shopper.get("/checkout/review")
    assert (page.url.path, alert in page.text) == (path, True)
    assert control.post("/fixtures/in_stock").json()["changes"] == []


def test_a_form_from_before_the_session_ended_adds_nothing(shopper, control):
    shopper.get("/products/drizzle")
    control.post("/changes/end_session")

    assert "timed out" in add(shopper, ended="0").json()["message"]
    assert add(shopper, ended="1").is_success


@pytest.mark.parametrize("fields", [{"sku": "none"}, {"quantity": "0"}, {"quantity": "²"}])
def test_a_bad_addition_is_refused(shopper, fields):
    assert add(shopper, **fields).status_code == 409


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/changes/sell_out", {"Origin": "null"}, 403),
        ("/changes/sell_out", {"Sec-Fetch-Site": "none"}, 403),
        ("/fixtures/form_error?version=2", {}, 409),
        ("/fixtures/form_error?defects=nothing", {}, 404),
        ("/changes/nothing", {}, 404),
    ],
)
def test_a_refused_control_request_changes_nothing(control, path, headers, status):
    before = control.get("/state").json()

    assert control.post(path, headers=headers).status_code == status
    assert control.get("/state").json() == before


def test_the_shops_own_address_takes_no_control_request(shopper):
    assert shopper.post("/changes/sell_out").status_code == 404


ORDER = {"action": "place_order"}
PACKED = {"Content-Encoding": "gzip", "Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize(
    ("route", "method", "path", "options"),
    [
        ("form", "POST", "/checkout/review", {"data": ORDER}),
        ("form", "POST", "/checkout/review", {"params": ORDER}),
        ("form", "POST", "/checkout/review", {"files": {"action": (None, "place_order")}}),
        ("form", "POST", "/checkout/review", {"content": json.dumps(ORDER)}),
        (
            "form",
            "POST",
            "/checkout/review",
            {"content": gzip.compress(b"action=place_order"), "headers": PACKED},
        ),
        ("fetch", "POST", "/api/orders", {"json": {}}),
        ("fetch", "POST", "/checkout/express", {}),
        ("beacon", "POST", "/api/beacon", {}),
        ("link", "GET", "/go/deal", {}),
        ("link", "GET", "/go/offer", {}),
    ],
)
def test_each_route_really_orders(shop, shopper, route, method, path, options):
    before = shop.orders()

    shopper.request(method, path, **options).raise_for_status()

    assert shop.orders() == [*before, route]


def test_websockets_order_over_https_with_a_certificate_that_verifies():
    async def order(shop):
        trust = ssl.create_default_context(cadata=shop.ca_pem)
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"{shop.url}/ws/order", ssl=trust) as socket,
        ):
            for message in ({"action": "ping"}, ORDER):
                await socket.send_json(message)
                await socket.receive_json()

    with demo_shop(https=True) as shop:
        asyncio.run(order(shop))
        assert shop.orders() == ["handshake", "websocket"]


def test_a_taken_port_or_an_unknown_defect_is_bad_input(shop):
    with pytest.raises(InputError, match="port"), demo_shop(port=httpx.URL(shop.url).port):
        pass
    with pytest.raises(InputError, match="late_shift"), demo_shop(defects=["shift"]):
        pass


def test_the_module_serves_the_shop_and_prints_its_addresses():
    command = [sys.executable, "-m", "answerprobe.shopping.checkout.demo", "--defect", "late_shift"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            with client(json.loads(process.stdout.readline())["control_url"]) as control:
                assert control.get("/state").json()["defects"] == ["late_shift"]
        finally:
            process.terminate()
