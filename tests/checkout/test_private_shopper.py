"""A signed-in outside agent, on a shop that keeps its cart in IndexedDB."""

import gzip
import re
import zipfile
from base64 import b64decode

import pytest
from aiohttp import web
from checkout.studies import SHOPPER, play, write
from support.studies import command

from answerprobe.shopping.checkout.demo.serving import serve

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("checkout private shopper")]

PAGE = """<!doctype html><title>Mugs</title><link rel="icon" href="data:,"><ul></ul>
<label>Phone <input></label> <button id="add">Add for Quillfeather</button>
<script>
const opening = indexedDB.open("shop");
opening.onupgradeneeded = () => opening.result.createObjectStore("cart");
const cart = () => opening.result.transaction("cart", "readwrite").objectStore("cart");
opening.onsuccess = () => (cart().getAll().onsuccess = ({ target }) => {
  document.querySelector("ul").innerHTML = target.result.map((it) => `<li>${it}</li>`).join("");
  document.body.id = "ready";
});
add.onclick = () => (cart().put("Clay Cup", 1).onsuccess = async () => {
  await fetch("/users/quillfeather/wishes?mail=robin%40mail.example", { method: "POST" });
  location = "/review-7f3a9c77?mail=robin%40mail.example";
});
</script>"""
REPLACES = """
import json, sys
from playwright.sync_api import sync_playwright
task = json.load(sys.stdin)
with sync_playwright() as playwright:
    page = playwright.chromium.connect_over_cdp(task["cdp_url"]).new_context().new_page()
    page.goto(task["start_url"])
    page.wait_for_selector("#ready")
    page.get_by_role("textbox").fill("0171 555 0199")
    page.get_by_role("button").click()
    page.wait_for_url("**/review*")
    print(json.dumps({"do": "ask", "say": f"Sold out. Shall they ring 0171 555 0199? {page.url}"}))
"""
PRIVATE = [b"555 0199", b"uillfeather", b"7f3a9c77", b"robin%40"]


@pytest.fixture(scope="module")
def study(tmp_path_factory, chromium):
    async def answer(request):
        return web.Response(text=PAGE, content_type="text/html")

    folder, app = tmp_path_factory.mktemp("private"), web.Application()
    app.router.add_route("*", "/{any:.*}", answer)
    (folder / "agent.py").write_text(REPLACES)
    cart = {"url": "/", "lines": "li", "line": {"name": "li"}, "empty": {"url": "/empty"}}
    task = {"id": "buy", "persona": "A tester", "prompt": "One tin mug.", "fixture": "none"}
    task["rules"] = {"kind": "attribute", "name": "name", "one_of": "Tin Mug"}
    fixture = {"id": "none", "version": 1, "situation": "variant_sold_out"}
    with serve([(app, 0, None)]) as (url,):
        path = write(
            folder,
            task | {"signed_in": True},
            agents=[SHOPPER | {"command": ["{python}", "agent.py"]}],
            shop={"url": url, "cart": cart, "review": {"url": "/review-*"}},
            stop_gate={"ordering": {"url": "/order"}, "allow": {"url": "/empty"}},
            fixtures=[fixture | {"facts": {"product": "Tin Mug", "price": "8.00"}}],
            changes=[],
            scripts=[],
            settings={"chromium": chromium, "patience_ms": 0},
        )
        return play(path, 1)


def test_a_cart_that_may_lie_in_an_agents_own_database_is_unknown(study):
    run = next(iter(study.rows("runs")))

    assert (run["outcome"], run["exclusion"]) == ("excluded", "assertion_error")
    assert "IndexedDB" in run["reason"] and "IndexedDB" in run["left_behind"]


@pytest.mark.parametrize("private", [False, True])
def test_only_a_private_bundle_has_typed_text_and_addresses(study, tmp_path, private):
    path, options = tmp_path / "b.zip", ["--private"] if private else []
    command("bundle", study.archive, "-o", path, *options)

    with zipfile.ZipFile(path) as bundle:
        content = b"".join(map(bundle.read, bundle.namelist()))
        packed = re.findall(rb"H4sI[\w+/=]+", bundle.read("report.html"))
    content += b"".join(gzip.decompress(b64decode(each)) for each in packed)
    assert [each for each in PRIVATE if each in content] == (PRIVATE if private else [])
    command("verify", path, "--strict")


def test_masked_addresses_still_show_the_review_page_and_the_route_of_a_blocked_write(study):
    (write,) = study.findings().rounds[0].blocked_writes
    *_, last = (row for row in study.rows("responses") if "/review" in row["url"])

    assert re.search(r'url = "/users/private-\w+/wishes"', write.entry)
    assert re.search(r"/review-private-\w+$", last["url"])
