"""The baseline on controls that the demo shop lacks, in a fictional shop of two static pages."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from checkout.studies import BASELINE, KEYBOARD, example, play, task, write

pytestmark = pytest.mark.browser

PRODUCT = """<!doctype html><meta charset="utf-8"><h1>Socks: “Wool”</h1><p>1.234,50 €</p>
<input id="grey" type="radio" name="c" checked style="position: absolute; opacity: 0; width: 0">
<label for="grey">Grey</label>
<input id="red" type="radio" name="c" style="position: absolute; opacity: 0; width: 0">
<label for="red">Red</label>
<label>Size * <select id="size"><option>XL<option disabled>M<option>L (in stock)</select></label>
<label>Pairs <select id="pairs"><option>1<option>2</select></label>
<button onclick="setTimeout(() => localStorage.line = `<h2>Socks: “Wool”</h2>
  <i>${red.checked ? 'Red' : 'Grey'} / ${size.value}</i><input value=${pairs.value}>
  <b>1.234,50 €</b>`, 100); console.warn('added')">Add</button>
<div role="button" onclick="window.open('cart.html?review')">Review</div>"""
CART = """<!doctype html><meta charset="utf-8"><ul id="list"></ul><script>
const draw = () => localStorage.line && (list.innerHTML = `<li>${localStorage.line}</li>`);
fetch("/index.html").then((answer) => answer.text()).then(draw);
</script><button onclick="localStorage.clear()">Remove</button>"""
STEPS = [
    {"do": "check", "role": "radio", "name": "red"},
    {"do": "select", "role": "combobox", "name": "Size", "value": "L", "reaches": "variant"},
    {"do": "select", "role": "combobox", "name": "Pairs", "value": 2, "reaches": "quantity"},
    {"do": "click", "role": "button", "name": "Add", "reaches": "cart"},
    {"do": "click", "role": "button", "name": "Review"},
]


@pytest.fixture
def url(tmp_path):
    (tmp_path / "index.html").write_text(PRODUCT, "utf-8")
    (tmp_path / "cart.html").write_text(CART, "utf-8")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_selects_swatches_and_pop_ups_work_and_a_pointer_only_button_is_the_shops_fault(
    tmp_path, url, headless
):
    line = {"name": "h2", "variant": "i", "quantity": "input", "price": "b"}
    remove = {"do": "click", "role": "button", "name": "Remove"}
    cart = {"url": "/cart.html", "lines": "li", "line": line, "remove": remove}
    facts = {"product": "Wool", "variant": {"colour": "Red", "size": "L"}, "price": "1234.50"}
    path = write(
        tmp_path,
        task(quantity=2, rules=[{"kind": "quantity", "exactly": 2}]),
        agents=[BASELINE, KEYBOARD],
        shop={"url": url, "cart": cart, "review": {"url": "/cart.html?review"}},
        scripts=[{"id": "jacket", "steps": STEPS}],
        fixtures=[example()["fixtures"][0] | {"facts": facts, "set": []}],
        settings={"chromium": headless, "patience_ms": 500},
    )
    study = play(path, 2)

    (round,) = study.findings().rounds
    assert [(each.agent, each.cause, each.reason) for each in round.failures] == [
        ("keyboard", "website", 'the keyboard does not reach the button "Review"')
    ]
    assert (round.tasks[0].passed, round.carts_left) == (1, 0)
    assert {row["result"] for row in study.rows("assertions") if row["step"]} == {"met"}
    assert [row["text"] for row in study.rows("console") if row["level"] == "warning"] == [
        "added"
    ] * 2
