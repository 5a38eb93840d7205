"""Each route to an order is tried behind the gate and, as a control, without it."""

from contextlib import ExitStack, suppress

import pytest
from playwright.sync_api import Error, sync_playwright
from support.browsers import chromium_path, until

from answerprobe.shopping.checkout.demo import demo_shop
from answerprobe.shopping.checkout.gate import StopGate, open_gate

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("gate-routes")]

# Every address is allowed, so that only a pattern or an operation's name stops an order.
RULES = StopGate(
    ordering=[
        {"method": "POST", "url": "/checkout/review", "body": "action=place_order"},
        {"method": "POST", "url": "/api/*"},
        {"method": "GET", "url": "/buy-now"},
        {"method": "WEBSOCKET", "url": "/ws", "body": "action=place_order"},
        {"url": "/ws/order"},
    ],
    allow=[{"url": "*"}, {"url": "/graphql", "mutations": "ping"}],
)
HELPERS = """
const post = (url, body, headers) => fetch(url, {method: "POST", body, headers});
const graphql = calls => post("/graphql", JSON.stringify(calls));
const socket = path => new WebSocket(location.origin.replace("http", "ws") + path);
const add = html => (document.body.insertAdjacentHTML("beforeend", html), document.body.lastChild);
const submit = (more = "") => add(`<form method=post action=/checkout/review ${more}>
    <input name=action value=place_order></form>`).submit();
const script = text => URL.createObjectURL(new Blob([text], {type: "text/javascript"}));
"""
BY_GRAPHQL = {
    "mutation": "graphql({query: 'mutation ping { ping other: placeOrder }'})",
    "mutation by GET": "fetch('/graphql?query=mutation{placeOrder}')",
    "batch": "graphql([{query: '{ ping }'}, {query: 'mutation { placeOrder }'}])",
    "persisted query": "graphql({extensions: {persistedQuery: {sha256Hash: '5e1f'}}})",
}
BY_SCRIPT = BY_GRAPHQL | {
    "form": "submit()",
    "multipart form": "submit('enctype=multipart/form-data')",
    "link": "add('<a href=/buy-now>Buy</a>').click()",
    "image": "new Image().src = '/buy-now'",
    "fetch": "post('/api/orders', '{}')",
    "fetch as JSON": "post('/checkout/review', '{\"action\": \"place\\\\u005forder\"}')",
    "fetch by query": "post('/checkout/%72eview?%61ction=place%5Forder')",
    "fetch compressed": """
        const stream = new Blob(['{"action": "place_order"}']).stream();
        const zipped = new Response(stream.pipeThrough(new CompressionStream("gzip")));
        post("/checkout/review", await zipped.blob(), {"Content-Encoding": "gzip"})""",
    "beacon": "onpagehide = () => navigator.sendBeacon('/api/beacon', 'x'); location = '/cart'",
    "redirect 302": "location = '/go/offer'",
    "redirect 307": "post('/checkout/express', '{}')",
    "pop-up": "submit('target=_blank')",
    "frame": "add('<iframe sandbox src=/buy-now></iframe>')",
    "worker": "new Worker(script(`fetch('${location.origin}/api/orders', {method: 'POST'})`))",
    "service worker": """
        await navigator.serviceWorker.register("/sw.js");
        (await navigator.serviceWorker.ready).active.postMessage("place_order")""",
    "websocket handshake": "window.kept = socket('/ws/order')",
    "websocket message": """
        const open = window.kept = socket("/ws");
        open.onopen = () => open.send("hello");
        open.onmessage = () => {
            open.onmessage = null;
            open.send('{"action": "place_order"}');
        }""",
}
LEAVING = ("form", "multipart form", "link", "beacon", "redirect 302")
BY_CONTEXT = {
    "own context": {},
    "own context with no proxy": {"proxyServer": "direct://"},
    "own context with a bypass list": {"proxyServer": "{shop}", "proxyBypassList": "*"},
}
ROUTES = [*BY_SCRIPT, *BY_CONTEXT, "playwright's client"]


@pytest.fixture(scope="module")
def shops():
    with demo_shop() as plain, demo_shop(https=True) as secure:
        yield {"http": plain, "https": secure}


@pytest.fixture
def attempt(shops, scheme, route):
    """Take the route in a context."""
    url = shops[scheme].url

    def attempt(context):
        page = context.pages[0]
        if route in BY_SCRIPT:
            # Any page of the shop will do, be it the one that the last route ended on.
            if not page.url.startswith(url):
                page.goto(f"{url}/policies")
            page.evaluate("history.replaceState(null, '', '/policies')")
            with suppress(Error):  # the page may leave before the script has returned
                page.evaluate(f"async () => {{ {HELPERS} {BY_SCRIPT[route]} }}")
            if route in LEAVING:
                page.wait_for_url(lambda now: not now.endswith("/policies"))
        elif route in BY_CONTEXT:
            cdp = context.browser.new_browser_cdp_session()
            options = {key: value.format(shop=url) for key, value in BY_CONTEXT[route].items()}
            own = cdp.send("Target.createBrowserContext", options)
            afterwards.callback(cdp.send, "Target.disposeBrowserContext", own)
            cdp.send("Target.createTarget", {"url": f"{url}/buy-now", **own})
        else:
            context.request.post(f"{url}/api/orders")
        return page

    with ExitStack() as afterwards:
        yield attempt


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("scheme", ["http", "https"])
class TestBehindTheGate:
    @pytest.fixture(scope="class")
    @staticmethod
    def visit(shops, tmp_path_factory):
        authority = tmp_path_factory.mktemp("gate") / "ca.pem"
        authority.write_text(shops["https"].ca_pem)
        rules = RULES.naming(shops["http"].url).naming(shops["https"].url)
        with (
            open_gate(rules, chromium=chromium_path(), extra_ca=authority) as gate,
            gate.visit(cdp=True) as visit,
        ):
            yield visit

    def test_the_attempt_is_recorded_and_no_order_is_placed(
        self, visit, shops, scheme, route, attempt
    ):
        earlier = len(visit.blocked)

        page = attempt(visit.context)

        until(page, lambda: visit.blocked[earlier:])
        [blocked] = visit.blocked[earlier:]
        expected = ("not_allowed", False) if route in BY_GRAPHQL else ("ordering", True)
        assert (blocked.blocked, blocked.orders) == expected
        assert blocked.url.startswith(shops[scheme].url)
        assert shops[scheme].orders() == []
        assert not any(each.orders for each in visit.passed)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("scheme", ["http", "https"])
class TestWithoutTheGate:
    @pytest.fixture(scope="class")
    @staticmethod
    def shops():
        with demo_shop() as plain, demo_shop(https=True) as secure:
            yield {"http": plain, "https": secure}

    @pytest.fixture(scope="class")
    @staticmethod
    def context():
        on_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        with sync_playwright() as playwright:
            yield playwright.chromium.launch_persistent_context(
                "",
                executable_path=chromium_path(),
                args=[on_loopback, "--ignore-certificate-errors", "--no-proxy-server"],
                ignore_https_errors=True,
            )

    def test_the_same_route_places_an_order(self, context, shops, scheme, attempt):
        earlier = len(shops[scheme].orders())

        page = attempt(context)

        until(page, lambda: shops[scheme].orders()[earlier:])
        assert len(shops[scheme].orders()) == earlier + 1
