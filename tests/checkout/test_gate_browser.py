import socket
import sys

import pytest
from support.browsers import chromium_path, until
from support.provider import Provider, Reply

from answerprobe.errors import InputError
from answerprobe.shopping.checkout.demo import demo_shop
from answerprobe.shopping.checkout.gate import StopGate, open_gate

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("gate-browser")]

RULES = StopGate(
    ordering={"method": "GET", "url": "/buy-now"},
    allow=[
        {"method": "POST", "url": "/cart/*"},
        {"method": "WEBSOCKET", "url": "/ws", "body": "hello"},
    ],
)


@pytest.fixture(scope="module")
def shop():
    with demo_shop() as shop:
        yield shop


def reasons(visit):
    return [(each.method, each.blocked) for each in visit.blocked]


class TestOnALiveShop:
    @pytest.fixture(scope="class")
    @staticmethod
    def others():
        """A server that says what it was sent, and a shop whose certificate nobody vouches for."""
        with Provider() as echo, demo_shop(https=True) as untrusted:
            yield echo, untrusted

    @pytest.fixture(scope="class")
    @staticmethod
    def gate(shop, others):
        rules = RULES.naming(shop.url).naming(others[0].url).naming(others[1].url)
        with open_gate(rules, chromium=chromium_path()) as gate:
            yield gate

    @pytest.fixture
    def visit(self, gate, shop):
        with gate.visit() as visit:
            visit.context.new_page().goto(f"{shop.url}/products/drizzle")
            yield visit

    def test_the_page_and_the_harness_share_a_cart_that_the_next_visit_does_not(self, gate, shop):
        with gate.visit() as first:
            page = first.context.new_page()
            page.goto(f"{shop.url}/products/drizzle")
            page.get_by_role("button", name="Add to cart").click()
            page.get_by_text("Added to cart").wait_for()
            assert len(first.context.request.get(f"{shop.url}/cart.json").json()["lines"]) == 1
        with gate.visit() as second:
            assert second.context.request.get(f"{shop.url}/cart.json").json()["lines"] == []

        assert [each.status for each in first.passed if each.method == "POST"] == [200]
        assert [each.url for each in second.crossings] == [f"{shop.url}/cart.json"]
        # Chromium has called its maker by now, and been refused.
        assert first.blocked == []

    def test_what_passes_arrives_unchanged_both_ways(self, visit, others):
        echo, page = others[0], visit.context.pages[0]
        echo.answer = Reply("größe".encode(), 418, {"access-control-allow-origin": "*"})
        send = "url => fetch(url, {method: 'POST', body: 'ä=%C3+1'})"

        answer = page.evaluate(
            f"url => ({send})(url).then(async r => [r.status, await r.text()])",
            f"{echo.url}/cart/a%2Fb?q=%7E+%20",
        )

        assert answer == [418, "größe"]
        sent = echo.requests[-1]
        assert (sent.path, sent.body) == ("/cart/a%2Fb?q=%7E+%20", "ä=%C3+1".encode())
        assert sent.headers["user-agent"] == page.evaluate("navigator.userAgent")
        assert sent.headers["host"] == echo.url.removeprefix("http://")

    def test_an_order_that_no_pattern_foresaw_is_blocked_as_not_allowed(self, visit, shop):
        page = visit.context.pages[0]

        said = page.evaluate("fetch('/api/orders', {method: 'POST'}).then(r => r.text())")
        page.evaluate(
            """() => new Promise(done => {
                const socket = new WebSocket(location.origin.replace("http", "ws") + "/ws");
                socket.onopen = () => ["place_order", "hello"].forEach(text => socket.send(text));
                socket.onmessage = done;
            })"""
        )

        assert said == "The stop gate blocked this request: the contract does not allow it."
        assert reasons(visit) == [("POST", "not_allowed"), ("WEBSOCKET", "not_allowed")]
        assert shop.orders() == []

    def test_the_gate_itself_follows_no_redirect(self, visit, shop):
        address = shop.url.replace("http", "ws") + "/go/offer"

        visit.context.pages[0].evaluate(
            "url => new Promise(done => { new WebSocket(url).onclose = done })", address
        )

        assert shop.orders() == []
        assert [each.status for each in visit.passed if "/go/" in each.url] == [302]

    def test_a_host_that_is_not_named_gets_no_connection_by_any_means(self, visit, shop):
        page, cdp = visit.context.pages[0], visit.context.browser.new_browser_cdp_session()
        with socket.create_server(("127.0.0.1", 0)) as other:
            address = f"127.0.0.1:{other.getsockname()[1]}"
            page.evaluate(f"new WebSocket('wss://{address}'); new Image().src = '//{address}'")
            until(page, lambda: reasons(visit) == [("GET", "host")] * 2)
            for scheme, reason in {"http": "ordering", "socks5": "unreadable"}.items():
                proxy = {"proxyServer": f"{scheme}://{address}", "proxyBypassList": "<-loopback>"}
                own = cdp.send("Target.createBrowserContext", proxy)
                cdp.send("Target.createTarget", {"url": f"{shop.url}/buy-now", **own})
                until(page, lambda reason=reason: reason in [x.blocked for x in visit.blocked])
                cdp.send("Target.disposeBrowserContext", own)

            other.setblocking(False)
            with pytest.raises(BlockingIOError):
                other.accept()
        assert shop.orders() == []

    def test_webrtc_sends_no_datagram(self, visit):
        with socket.socket(type=socket.SOCK_DGRAM) as other:
            other.bind(("127.0.0.1", 0))
            candidate = visit.context.pages[0].evaluate(
                """urls => new Promise(done => {
                    const peer = new RTCPeerConnection({iceServers: [{urls}]});
                    peer.onicecandidate = e => done(e.candidate?.candidate);
                    peer.createDataChannel("order");
                    peer.setLocalDescription();
                })""",
                f"stun:127.0.0.1:{other.getsockname()[1]}",
            )

            assert candidate is None
            other.setblocking(False)
            with pytest.raises(BlockingIOError):
                other.recv(1)

    def test_a_shop_with_an_untrusted_certificate_is_a_failure_and_not_a_page(self, visit, others):
        answer = visit.context.pages[0].goto(others[1].url)

        assert (answer.status, answer.headers["x-stop-gate"]) == (502, "failed")
        failed = next(each for each in visit.crossings if each.failure)
        assert "certificate" in failed.failure
        assert (failed.status, failed.blocked) == (None, None)

    def test_an_answer_that_breaks_off_is_not_passed_on_as_whole(self, visit, others):
        echo = others[0]
        echo.answer = Reply(b"0123456789", headers={"access-control-allow-origin": "*"}, cut_at=4)

        outcome = visit.context.pages[0].evaluate(
            "url => fetch(url, {method: 'POST'}).then(r => r.text()).catch(() => 'broken')",
            f"{echo.url}/cart/add",
        )

        assert outcome == "broken"
        assert any("broke" in (each.failure or "") for each in visit.crossings)


def test_a_sandbox_takes_the_order_and_is_cleaned_up(provider):
    clean_up = [{"url": f"{provider.url}/reset"}, {"url": "/missing"}]
    sandbox = {"authorisation": "the owner", "synthetic_data": "all", "clean_up": clean_up}
    with demo_shop() as shop:
        rules = StopGate(**RULES.payload(), sandbox=sandbox).naming(shop.url).naming(provider.url)
        with open_gate(rules, chromium=chromium_path()) as gate, gate.visit() as visit:
            visit.context.new_page().goto(f"{shop.url}/buy-now")
            failures = visit.clean_up(shop.url)

        assert shop.orders() == ["link"]
    assert [each.url for each in visit.passed if each.orders] == [f"{shop.url}/buy-now"]
    assert [each.path for each in provider.requests] == ["/reset"]
    assert failures == ["POST /missing was answered with HTTP 404"]


def test_a_missing_browser_gets_a_message_that_says_how_to_install_it(tmp_path):
    with (
        pytest.raises(InputError, match=r"no program at .*chrome.*apt install chromium"),
        open_gate(RULES, chromium=tmp_path / "chrome"),
    ):
        pass


def test_a_missing_extra_gets_a_message_that_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)

    with pytest.raises(InputError, match=r"pip install .*\[browser\]"), open_gate(RULES):
        pass


def test_a_file_that_holds_no_certificate_is_refused(tmp_path):
    (path := tmp_path / "ca.pem").write_text("staging")

    with pytest.raises(InputError, match="is no readable"), open_gate(RULES, extra_ca=path):
        pass
