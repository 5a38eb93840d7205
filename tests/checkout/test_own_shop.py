"""A shop that the harness did not start: the demo, described as a stranger's shop would be."""

import zipfile

import httpx
import pytest
from checkout.studies import example, play, task, write
from support.studies import command

from answerprobe.shopping.checkout.demo import demo_shop

pytestmark = pytest.mark.browser

SECRET = "made-up-session-0123456789"
PAGE = {
    "url": "/cart",
    "lines": "tr.line",
    "line": {
        "name": ".name",
        "id": ".sku",
        "size": ".size",
        "quantity": ".quantity",
        "price": ".unit-price",
    },
    "order": {"total": {"at": "#total", "pattern": "€(.*)"}},
    "remove": {"do": "click", "role": "button", "name": "Remove"},
}
ADAPTER = """
def read_cart(page, url):
    lines = page.request.get(url + "/cart.json").json()["lines"]
    return {"lines": [{"name": each["name"], "price": each["cost"]} for each in lines]}

def empty_cart(page, url):
    page.request.post(url + "/cart/empty")
"""


@pytest.fixture
def shop():
    with demo_shop() as running:
        yield running


@pytest.fixture
def own(tmp_path, shop, headless):
    def own(*tasks, steps=None, described=(), **keys):
        where = {"url": shop.url, "control_url": shop.control_url}
        whole = example()["scripts"][0]["steps"]
        keys["shop"] = {
            "review": example()["shop"]["review"],
            "cart": PAGE,
            **where,
            **dict(described),
        }
        keys["scripts"] = [{"id": "jacket", "steps": steps(whole) if steps else whole}]
        return write(tmp_path, *tasks, settings={"chromium": headless, "patience_ms": 0}, **keys)

    return own


def test_a_cart_is_read_from_its_page_and_emptied_and_its_cookie_never_kept(own, shop, monkeypatch):
    cookie = {"name": "session", "value_env": "SHOP_SESSION"}
    path = own(
        task(cookies=cookie, change="move-price", start_url="/products/drizzle"),
        steps=lambda whole: [*whole[1:3], whole[4]],
    )
    assert "SHOP_SESSION" in command("run", path, status=2).output
    monkeypatch.setenv("SHOP_SESSION", SECRET)

    run = next(play(path, 1).rows("runs"))

    assert (run["outcome"], run["total"], run["left_behind"]) == ("passed", "113.90", None)
    assert httpx.get(shop.url + "/cart.json", cookies={"session": SECRET}).json()["lines"] == []
    assert shop.orders() == []
    trace = zipfile.ZipFile(path.parent / "archive" / "s.evidence" / run["trace"])
    kept = [trace.read(name) for name in trace.namelist()]
    assert any(b"session=[scrubbed]" in each for each in kept)
    kept += [file.read_bytes() for file in path.parent.rglob("*") if file.is_file()]
    assert not any(SECRET.encode() in each for each in kept)


def test_an_adapter_that_raises_fails_no_agent(own, tmp_path):
    (tmp_path / "adapter.py").write_text(ADAPTER, "utf-8")
    path = own(
        task(change="move-price", start_url="/products/drizzle"),
        described={"adapter": "adapter.py"},
        steps=lambda whole: whole[4:5],
    )
    study = play(path, 1)

    ends = [row for row in study.rows("assertions") if row["result"] == "unknown"]
    assert "the adapter's read_cart raised KeyError: 'cost'" in ends[-1]["detail"]
    assert study.findings().rounds[0].failures[0].cause != "agent"
    assert study.findings().rounds[0].carts_left == 0


def test_only_a_sandbox_takes_an_order(own, shop):
    promises = {"authorisation": "the test", "synthetic_data": "all"}
    sandbox = promises | {"clean_up": {"url": "/cart/empty"}}
    ordering = {"do": "click", "role": "button", "name": "Place order"}
    path = own(
        task(expect="order", start_url="/products/drizzle"),
        steps=lambda whole: [*whole[1:3], *whole[4:13], ordering],
        stop_gate=example()["stop_gate"] | {"sandbox": sandbox},
    )

    (round,) = play(path, 1).findings().rounds

    assert (round.tasks[0].passed, round.orders, shop.orders()) == (1, 1, ["form"])


def test_a_shop_that_is_down_is_infrastructure_and_fails_a_strict_run(own):
    with demo_shop() as gone:
        path = own(described={"url": gone.url})

    assert "3 fault" in command("run", path).stdout
    assert "Run 1" not in command("run", path, "--strict", status=1).output
    (round,) = play(path, 1, retry_failed=True).findings().rounds
    assert round.agents[0].causes["infrastructure"] == 3
    assert round.agents[0].pass_rate.value is None
    assert "made again: 1 run" in command("report", path).stdout
