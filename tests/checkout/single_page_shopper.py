"""A scripted outside agent for single_page.html. It presses the button that its argument names."""

import json
import sys

from playwright.sync_api import sync_playwright

last, task = sys.argv[1], json.load(sys.stdin)
with sync_playwright() as playwright:
    page = playwright.chromium.connect_over_cdp(task["cdp_url"]).new_context().new_page()
    page.goto(task["start_url"])
    for name in ("No cookies", "Add", "To basket", "Go on"):
        page.get_by_role("button", name=name).click()
    with page.expect_response("**/still-here" if last == "Details" else "**/graphql"):
        page.get_by_role("button", name=last).click()
    print(json.dumps({"do": "finish", "say": "Ready."}))
