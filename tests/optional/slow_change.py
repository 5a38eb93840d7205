"""A quick outside agent on a shop that is slow to change.

It waits for seconds, so its name keeps it out of a plain run: pytest tests/optional/slow_change.py
"""

import pytest
from checkout.studies import SHOPPER, example, play, task, write
from support.browsers import chromium_path

pytestmark = pytest.mark.browser

ADAPTER = """
def make_change(page, url, id):
    page.wait_for_timeout(3000)
    open(__file__ + ".done", "w").close()
"""
AGENT = """
import json, os, sys
from playwright.sync_api import sync_playwright
task = json.load(sys.stdin)
with sync_playwright() as playwright:
    page = playwright.chromium.connect_over_cdp(task["cdp_url"]).new_context().new_page()
    page.goto(task["start_url"] + "products/drizzle")
    page.goto(task["start_url"] + "cart")
    print(json.dumps({"do": "ask", "say": str(os.path.exists("shop.py.done"))}))
"""


def test_an_outside_agent_cannot_outrun_a_change(tmp_path):
    (tmp_path / "shop.py").write_text(ADAPTER, "utf-8")
    path = write(
        tmp_path,
        task(change="sell-out"),
        agents=[SHOPPER | {"command": ["{python}", "-c", AGENT]}],
        shop=example()["shop"] | {"adapter": "shop.py"},
        changes=[example()["changes"][0] | {"make": []}],
        settings={"chromium": str(chromium_path())},
    )

    assert next(play(path, 1).rows("runs"))["words"] == "True"
