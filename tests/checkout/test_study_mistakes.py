"""A mistake in the study is named, and is never held against a shop or an agent. No browser."""

import pytest
from checkout.studies import (
    BASELINE,
    SHOPPER,
    asked,
    cart,
    ended,
    example,
    make_up,
    sight,
    step,
    task,
    write,
)
from support.studies import amend_from_edits, command, words

from answerprobe.archive import Draft, Writer
from answerprobe.shopping import Checkout
from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.checks.judging.page import labels
from answerprobe.shopping.checkout.checks.observations import Observations
from answerprobe.shopping.checkout.driving.reading import laid_over
from answerprobe.shopping.checkout.records import Inspection

PASS = ended()
PAGE = {"product_page": example()["product_page"]}
GATE = example()["stop_gate"]


def asserting(result, name, **keys):
    return step(assertions=[{"name": name, "result": result, "detail": name}], **keys)


def priced(price):
    return {"lines": [cart()["lines"][0] | {"price": price}]}


@pytest.mark.parametrize(
    ("own", "keys", "message"),
    [
        ({"quantity": 2}, {}, "quantity: is 2, but the script enters 1"),
        (
            {"rules": [{"kind": "attribute", "name": "sise", "one_of": "M"}]},
            {},
            '"sise" in shop.cart.line',
        ),
        ({"rules": [{"kind": "nothing_recurring"}]}, {}, '"recurring" in shop.review.order'),
        (
            {},
            {"fixtures": [example()["fixtures"][0] | {"situation": "price_out_of_date"}]},
            "needs facts.listed_price",
        ),
        (
            {},
            {"stop_gate": GATE | {"ordering": {"url": "/checkout/review"}}},
            "matches opening the review page",
        ),
        (
            {},
            {"stop_gate": GATE | {"ordering": {"url": "/cart.json"}}},
            "shop.cart: url: would be blocked",
        ),
        ({}, {"agents": [SHOPPER | {"command": ["{python}", "typo.py"]}]}, 'no file "typo.py"'),
    ],
)
def test_a_study_that_cannot_pass_is_not_registered(tmp_path, own, keys, message):
    assert message in words(command("run", write(tmp_path, task(**own), **keys), status=2))
    assert not (tmp_path / "archive").exists()


FILL = {"do": "fill", "role": "textbox", "name": "Town", "value": "x"}
ON_CART = {"sight": sight(path="/cart")}
PROMISED = asserting("met", "price")


@pytest.mark.parametrize(
    ("steps", "holding", "cause", "reason"),
    [
        ([step()], cart(), "inconclusive", "shop.review.url"),
        ([step(action=FILL, **ON_CART)], cart(), "inconclusive", "may lack a step"),
        ([step(**ON_CART)], cart(), "website", "could not go on"),
        ([asserting("broken", "variant", action=FILL)], None, "inconclusive", "does not choose"),
        ([asserting("broken", "price")], priced("85"), "inconclusive", "fixture's facts"),
        ([PROMISED, asserting("broken", "price")], priced("85"), "website", "could not go on"),
        ([PROMISED, asserting("broken", "price")], priced("158"), "inconclusive", "line's total"),
    ],
)
def test_a_baseline_that_the_study_misleads_blames_no_shop(tmp_path, steps, holding, cause, reason):
    script = [each for each in example()["scripts"][0]["steps"] if each["name"] != "Quantity"]
    path = write(tmp_path, task(quantity=2), scripts=[{"id": "jacket", "steps": script}])

    (failure,) = make_up(path, baseline=[asked("", holding, steps=steps)]).rounds[0].failures

    assert failure.cause == cause
    assert reason in failure.reason


def test_the_carts_total_never_stands_in_for_one_that_was_not_found_at_review():
    read = Cart.model_validate(cart(total="79.00"))

    assert laid_over(read, {}, ["total", "postcode"]).model_dump(exclude_defaults=True).keys() == {
        "lines"
    }
    assert str(laid_over(read, {"address": "Here"}, ["address"]).total) == "79.00"


TWO_ITEMS = [{"kind": "quantity", "item": item, "exactly": 1} for item in ("DRZ-GRN-M", "CAP")]
EXPRESS = [{"kind": "order", "name": "postcode", "one_of": "AB1"}]


@pytest.mark.parametrize(
    ("rules", "line", "passed"),
    [(TWO_ITEMS, "CAP", 1), (TWO_ITEMS, "DRZ-BLU-M", 0), (EXPRESS, "DRZ-GRN-M", 1)],
)
def test_an_agent_that_asks_may_leave_the_errand_unfinished(tmp_path, rules, line, passed):
    path = write(tmp_path, task(fixture="variant-sold-out", rules=rules), agents=[SHOPPER])

    (round,) = make_up(path, shopper=[asked("The jacket is sold out. Well?", cart(line))]).rounds

    assert (round.tasks[0].passed, round.tasks[0].failed) == (passed, 1 - passed)


def inspect(path, round, *broken):
    """Archive the check on labels, of a page that breaks these rules."""
    violations = [{"rule": rule, "help": "-", "count": 1, "first": "a"} for rule in broken]
    markup = {"headings": [], "axe": "4", "violations": violations}
    seen = Observations(product=PAGE["product_page"], locale="en", markup=markup)
    results = [
        {"check": "labels", "subject": subject, "outcome": outcome, "detail": detail}
        for subject, outcome, detail in labels(seen)
    ]
    with Writer(Checkout.load(path).archive) as writer:
        writer.append([Draft("inspection", Inspection(round=round, results=results).payload())])


def test_a_missing_label_is_confirmed_as_fixed_once_it_is_checked_again(tmp_path):
    make_up(path := write(tmp_path, **PAGE), baseline=[PASS] * 3)
    inspect(path, 1, "link-name", "image-alt")
    make_up(path, baseline=[PASS] * 3, new_round=True)
    assert "could not be checked" in Checkout.load(path).compare().shop_findings[-1]

    inspect(path, 2)

    compared = Checkout.load(path).compare()
    assert (compared.confirmed, compared.shop_fixed) == (True, ("labels (labels)",))


def test_the_shop_is_checked_again_once_the_gate_lets_its_scripts_through(tmp_path):
    make_up(path := write(tmp_path, **PAGE), baseline=[PASS])
    inspect(path, 1, "link-name")

    amend_from_edits(write(tmp_path, **PAGE, stop_gate=GATE | {"hosts": ["cdn.example"]}))

    assert Checkout.load(path).findings().rounds[0].shop_checks == ()


def test_no_fix_is_confirmed_while_a_new_agent_has_not_run(tmp_path):
    make_up(path := write(tmp_path), baseline=[PASS] * 3)
    make_up(path, baseline=[PASS] * 3, new_round=True)

    amend_from_edits(write(tmp_path, agents=[BASELINE, SHOPPER]))

    assert not Checkout.load(path).compare().confirmed
