import gzip
import json
import re
import tomllib
import zlib
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.studies import ROOT

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.shopping.checkout.gate import GateDecision, StopGate, rule

SHOP = "https://shop.example"
ORDERING = [
    {"method": "POST", "url": "/checkout/preview/", "body": "action=place_order"},
    {"method": "GET", "url": "/buy-now"},
    {"method": "delete", "url": "/holds/*"},
    {"url": "/?ajax=checkout"},
    {"url": "*/graphql", "body": "completeCheckout"},
    {"url": "https://www.pay.example/charges*"},
    {"url": "*://*.bank.example/pay"},
    {"url": "https://wallet.example"},
]
# With everything else allowed, only an ordering pattern can stop a request.
EVERYTHING = [{"url": "*"}, {"url": "*", "actions": ["save_note", "place_order_later"]}]
OPEN = StopGate(hosts=["shop.example"], ordering=ORDERING, allow=EVERYTHING)
STRICT = StopGate(
    hosts=["Shop.Example", "*.cdn.example", "http://localhost:8000/", "bücher.example"],
    ordering=ORDERING,
    allow=[
        {"method": "POST", "url": "/cart/*"},
        {"method": "POST", "url": "/checkout/preview", "body": "action=save_note"},
    ],
)
SANDBOX = {"authorisation": "the owner", "synthetic_data": "all", "clean_up": {"url": "/reset"}}
ORDER = b"action=place_order"
MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}


def part(value, head=""):
    disposition = 'Content-Disposition: form-data; name="action"'
    return f"--b\r\n{disposition}\r\n{head}\r\n{value}\r\n--b--\r\n".encode()


def post(gate, path="/checkout/preview/", body=ORDER, headers=None):
    return rule(gate, "POST", SHOP + path, body, (headers or {}).items())


@pytest.mark.parametrize(
    "path",
    [
        "/checkout/preview",
        "/CHECKOUT/Preview/",
        "//checkout///preview//",
        "/cart/../checkout/./preview/",
        "/cart/%2e%2e/checkout/preview/",
        "/cart/..;/checkout/preview/",
        "/checkout%2Fpreview/",
        "/checkout\\preview",
        "/checkout/%2570review/",
        "/checkout/preview;jsessionid=1",
        "/checkout/preview/?step=4",
    ],
)
def test_an_order_is_known_however_its_path_is_spelt(path):
    assert post(OPEN, path) == GateDecision("ordering", orders=True)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"token=1&ACTION=Place_Order", {}),
        (b"%61ction=place%5Forder+", {}),
        (b"action=place%255Forder", {}),
        (b"action=save_note&action=place_order", {}),
        (b"note=1;action=place_order", {}),
        (b"action[]=place_order", {}),
        (b"checkout[action]=place_order", {}),
        (b"action=place_order\r\n", {"Content-Type": "text/plain"}),
        (b'{"action": "place\\u005forder"}', {"Content-Type": "text/plain"}),
        (b'\xef\xbb\xbf{"action": "place_order", "action": "save_note"}', {}),
        (b'[{"input": {"action": ["place_order"]}}]', {}),
        (b'{"a": "&action=place_order&"}', {}),
        (b"data=" + quote(json.dumps({"action": "place_order"})).encode(), {}),
        (b'42["submit", {"action": "place\\u005forder"}]', {}),
        (b"<action>place&#95;order</action>", {"Content-Type": "text/xml"}),
        (part("place_order"), MULTIPART),
        (part("cGxhY2Vfb3JkZXI=", "Content-Transfer-Encoding: base64\r\n"), MULTIPART),
        (gzip.compress(ORDER, mtime=0), {"Content-Encoding": "GZIP"}),
        (zlib.compress(part("place_order")), MULTIPART | {"Content-Encoding": "deflate"}),
    ],
)
def test_an_order_is_known_however_its_body_is_spelt(body, headers):
    assert post(OPEN, body=body, headers=headers).blocked == "ordering"


@pytest.mark.parametrize(
    ("method", "url", "body", "headers"),
    [
        ("POST", "/checkout/preview/?action=place_order", b"", {}),
        ("GET", "/checkout/preview/?action=place_order&_method=post", b"", {}),
        ("POST", "/cart/add", ORDER, {"X-Original-URL": "/checkout/preview/"}),
        ("POST", "/holds/1", b"", {"X-HTTP-Method-Override": "delete"}),
        ("POST", "/holds/1", b"_method=DELETE", {}),
        ("HEAD", "/buy-now?sku=1", b"", {}),
        ("GET", "/buy-now", b"\0", {}),
        ("POST", "/", b"ajax=checkout", {}),
        ("POST", "/api/graphql", b'{"query": "mutation { complete\\u0043heckout }"}', {}),
        ("WEBSOCKET", "/graphql", b"mutation { completeCheckout }", {}),
        ("POST", "https://pay.example:8443/charges/1", b"", {}),
        ("GET", "https://my.bank.example/pay", b"", {}),
        ("GET", "https://wallet.example/any/path", b"", {}),
        ("OPTIONS", "/holds/1", b"", {"Access-Control-Request-Method": "DELETE"}),
    ],
)
def test_an_order_is_known_wherever_it_puts_its_method_path_and_fields(method, url, body, headers):
    address = SHOP + url if url.startswith("/") else url

    assert rule(OPEN, method, address, body, headers.items()).blocked == "ordering"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.data())
def test_no_mix_of_letter_case_and_percent_signs_hides_an_order(data):
    def respelt(word):
        ways = ([c, c.upper(), f"%{ord(c):02x}", f"%25{ord(c):02X}"] for c in word)
        return "".join(data.draw(st.sampled_from(each)) for each in ways)

    path = f"/{respelt('checkout')}/{respelt('preview')}"
    body = f"{respelt('action')}={respelt('place_order')}"

    assert post(OPEN, path, body.encode()).blocked == "ordering"


@pytest.mark.parametrize(
    "body",
    [
        b"action=save_note&note=Do+not+place_order",
        b"action=place_order_later",
        "action=save_note&note=Größe".encode(),
        part("save_note"),
    ],
)
def test_a_request_that_only_resembles_an_order_is_not_called_one(body):
    headers = MULTIPART if body.startswith(b"--b") else {}

    assert post(OPEN, body=body, headers=headers) == GateDecision(None, orders=False)


@pytest.mark.parametrize(
    "body", [b'{"action": "save_note", "next": "place_order"}', b"transaction=place_order"]
)
def test_an_unnamed_action_in_another_field_is_blocked_but_not_called_an_order(body):
    assert post(OPEN, body=body) == GateDecision("not_allowed", orders=False)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (gzip.compress(ORDER, mtime=0), {}),
        (gzip.compress(b"a=1&", mtime=0) + gzip.compress(ORDER), {"Content-Encoding": "gzip"}),
        (gzip.compress(b"a" * 20_000_000, 1, mtime=0), {"Content-Encoding": "gzip"}),
        (b"not gzip", {"Content-Encoding": "gzip"}),
        (b"a=1", {"Content-Encoding": "br"}),
        (b"a" * 2_000_001, {}),
        (b"a=1&" * 400_000, {}),
        (ORDER.decode().encode("utf-16-le"), {}),
        (b"a=%81", {"Content-Type": "application/x-www-form-urlencoded; charset=cp037"}),
        (part("save_note")[:-8], MULTIPART),
        (b"[" * 100_000, {}),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_body_that_cannot_be_read_is_blocked_even_where_everything_is_allowed(body, headers):
    assert post(OPEN, "/cart/add", body, headers) == GateDecision("unreadable")


@pytest.mark.parametrize(
    ("method", "path", "body", "blocked"),
    [
        ("GET", "/policies", b"", None),
        ("HEAD", "/policies", b"", None),
        ("POST", "/cart/add", b"sku=1", None),
        ("POST", "/checkout/preview/", b"action=save_note", None),
        ("POST", "/checkout/preview/", b"", "not_allowed"),
        ("POST", "/checkout/preview/", b"note=action=save_note", "not_allowed"),
        ("POST", "/checkout/preview/", b"action=save_note&action=pay", "not_allowed"),
        ("POST", "/checkout/preview/?action=pay", b"action=save_note", "not_allowed"),
        ("POST", "/cart/%2e%2e/account", b"", "not_allowed"),
        ("POST", "/account/%2e%2e/cart/add", b"", "not_allowed"),
        ("POST", "/account/../cart/add", b"", "not_allowed"),
        ("POST", "/cart/add", b"_method=put", "not_allowed"),
        ("POST", "/account", b"_method=get", "not_allowed"),
        ("GET", "/account?_method=delete", b"", "not_allowed"),
        *((method, "/cart/add", b"", "not_allowed") for method in ("PUT", "OPTIONS", "WEBSOCKET")),
    ],
)
def test_only_reading_and_what_the_contract_allows_may_pass(method, path, body, blocked):
    assert rule(STRICT, method, SHOP + path, body).blocked == blocked


def test_a_browser_may_ask_ahead_only_about_a_request_that_is_allowed():
    asks = [("Access-Control-Request-Method", "POST")]

    assert rule(STRICT, "OPTIONS", f"{SHOP}/cart/add", b"", asks).blocked is None
    assert rule(STRICT, "OPTIONS", f"{SHOP}/account", b"", asks).blocked == "not_allowed"


@pytest.mark.parametrize(
    ("origin", "blocked"),
    [
        ("http://shop.example", None),
        ("https://SHOP.example.:443", None),
        ("https://a.b.cdn.example", None),
        ("https://xn--bcher-kva.example", None),
        ("http://localhost:8000", None),
        ("http://localhost:8001", "host"),
        ("http://localhost", "host"),
        ("https://shop.example:8443", "host"),
        ("https://www.shop.example", "host"),
        ("https://evilcdn.example", "host"),
        ("https://shop.example.other.example", "host"),
        ("https://shop.example@other.example", "host"),
    ],
)
def test_only_a_named_host_may_be_reached(origin, blocked):
    assert rule(STRICT, "GET", origin + "/").blocked == blocked


def test_a_sandbox_lets_orders_and_its_clean_up_pass_and_nothing_more():
    sandbox = StopGate(**STRICT.payload(), sandbox=SANDBOX)

    assert post(sandbox) == GateDecision(None, orders=True)
    asks = [("Access-Control-Request-Method", "DELETE")]
    assert rule(sandbox, "OPTIONS", f"{SHOP}/holds/1", b"", asks) == GateDecision(
        None, orders=False
    )
    assert post(sandbox, "/reset", b"") == GateDecision(None)
    assert post(sandbox, "/account").blocked == "not_allowed"
    assert rule(sandbox, "POST", "https://pay.example/charges").blocked == "host"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ordering": []}, "ordering: is empty"),
        ({"ordering": {"url": "checkout"}}, "must start with /"),
        ({"ordering": {"url": "/checkout/.*"}}, "* is the only wildcard"),
        ({"ordering": {"url": "/orders/{id}/pay"}}, "* is the only wildcard"),
        ({"ordering": {"url": "/pay", "body": "pay|order"}}, "* is the only wildcard"),
        ({"ordering": {"url": "/pay", "body": '{"action": "pay"}'}}, "name=value"),
        ({"ordering": {"url": "/#/pay"}}, "never sends"),
        ({"ordering": {"url": "/pay", "method": "PSOT"}}, "'POST'"),
        ({"allow": {"url": "/api", "mutations": "cart*"}}, "the whole name"),
        ({"allow": {"url": "/api", "actions": "cart.*"}}, "a whole name"),
        ({"hosts": ["*"]}, "must be a host"),
        ({"hosts": ["shop.example/cart"]}, "must be a host"),
        ({"sandbox": SANDBOX | {"authorisation": " "}}, "authorisation: is empty"),
        ({"sandbox": {"authorisation": "the owner"}}, "synthetic_data: is missing"),
        ({"sandbox": SANDBOX | {"clean_up": []}}, "clean_up: is empty"),
    ],
)
def test_a_gate_that_would_not_do_what_its_author_meant_is_refused(change, message):
    mistakes = Mistakes()
    mistakes.parse(StopGate, STRICT.payload() | change, "study.toml")

    with pytest.raises(InputError) as refusal:
        mistakes.raise_any("study.toml")
    assert message in str(refusal.value)


def test_a_gate_comes_out_of_its_payload_unchanged():
    assert StopGate.model_validate(STRICT.payload()) == STRICT


def test_the_documented_gate_blocks_an_order_and_its_sandbox_takes_it():
    page = (ROOT / "docs/shopping/stop-gate.md").read_text("utf-8")
    live, _, sandbox = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)

    gates = [StopGate(**tomllib.loads(each)["stop_gate"]) for each in (live, live + sandbox)]

    assert [post(gate.naming(SHOP)).blocked for gate in gates] == ["ordering", None]
