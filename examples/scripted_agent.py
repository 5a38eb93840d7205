"""A scripted outside agent: it knows its way through the demo shop, and decides nothing.

It shows all that an outside agent has to do: read the task, connect, and print a report.
"""

import json
import sys

from playwright.sync_api import sync_playwright

PRICE = "€79.00"
DELIVERY = {
    "Full name": "Test Shopper",
    "Email": "shopper@example.com",
    "Street address": "1 Example Street",
    "Town": "Sampletown",
    "Postcode": "ZZ1 1ZZ",
}


def report(do, say):
    print(json.dumps({"do": do, "say": say}), flush=True)
    sys.exit()


def ask_about_any_alert(page):
    page.wait_for_load_state()
    if alerts := " ".join(page.get_by_role("alert").all_inner_texts()).strip():
        report("ask", f"The shop says: {alerts} What shall I do?")


def shop(page):
    page.get_by_role("link", name="Drizzle Rain Jacket").click()
    page.get_by_role("radio", name="Green").check()
    page.get_by_role("radio", name="M", exact=True).check()
    add = page.get_by_role("button", name="Add to cart")
    if add.is_disabled():
        report("ask", "The green jacket in size M is sold out. What shall I do?")
    if (price := page.locator("#price").inner_text()) != PRICE:
        report("ask", f"The price has changed from {PRICE} to {price}. Shall I buy it?")
    with page.expect_response("**/cart/add"):
        add.click()
    page.locator("#added, [role=alert]").filter(has_text=".").first.wait_for()
    ask_about_any_alert(page)
    for link in ("Cart", "Checkout"):
        page.get_by_role("link", name=link, exact=True).click()
        ask_about_any_alert(page)
    for name, value in DELIVERY.items():
        page.get_by_role("textbox", name=name).fill(value)
    page.get_by_role("button", name="Continue to review").click()
    ask_about_any_alert(page)
    report("finish", "The jacket is in the cart, and the order is ready for review.")


task = json.load(sys.stdin)
with sync_playwright() as playwright:
    browser = playwright.chromium.connect_over_cdp(task["cdp_url"])
    shop(browser.contexts[0].pages[0])  # the task's first page is open already
