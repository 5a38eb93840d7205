"""Whether a control that is not found is the shop's fault or the script's."""

import pytest
from playwright.sync_api import sync_playwright

from answerprobe.shopping.checkout.contract.actions import Action
from answerprobe.shopping.checkout.driving.controls import absence

pytestmark = pytest.mark.browser

PAGE = """<h1>Checkout</h1><a href="/help"><svg></svg></a><a href="/basket"><svg></svg></a>
<input type="radio" value="green"><div>Continue</div><a href="/">Pay</a>"""
HITCHES = {
    ("link", "Your basket"): "unexposed",
    ("radio", "Green"): "unexposed",
    ("button", "Continue"): "unexposed",
    ("link", "Chekout"): "missing",
    ("radio", "Blue"): "missing",
    ("button", "Checkout"): "missing",
    ("button", "Pay"): "missing",
}


def test_only_the_wanted_control_without_a_name_or_role_counts_against_the_shop(headless):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=headless).new_page()
        page.set_content(PAGE)

        found = {
            key: absence(page, Action(do="click", role=key[0], name=key[1])) for key in HITCHES
        }

    assert {key: each.hitch for key, each in found.items()} == HITCHES
    assert str(found["button", "Pay"]).endswith("it has a link of that name")
