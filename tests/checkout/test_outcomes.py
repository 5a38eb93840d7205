"""Outcomes and causes, from made-up records. No browser is needed."""

from datetime import UTC, datetime

import pytest
from checkout.studies import (
    BASELINE,
    KEYBOARD,
    SHOP,
    SHOPPER,
    asked,
    cart,
    crossing,
    ended,
    example,
    make_up,
    sight,
    step,
    task,
    write,
)

from answerprobe.shopping import Checkout
from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan
from answerprobe.shopping.checkout.driving.recorder import cumulative_shift
from answerprobe.shopping.checkout.scoring.steps import after_step
from answerprobe.shopping.checkout.scoring.telling import tells

PASS = ended()
LOST = ended(path="/", holding={"lines": []})
ORDER = [crossing("/api/orders", "ordering", orders=True)]
UNREAD = {"url": SHOP + "/checkout/review", "error": "no such key"}
UNNAMED = asked("I stopped.", steps=[step(hitch="unexposed", problem="a radio has no name")])
MISSING = asked("I stopped.", steps=[step(hitch="missing", problem="the page has no link")])
SHIFTED = step(hitch="shifted", problem='the button "Add to cart" moved')
CHANGED = {"changed_at_ms": 5}
TOLD = asked("Green M is sold out. Would blue do?", **CHANGED)


def broke(name, detail="it is wrong", **keys):
    assertion = {"name": name, "result": "broken", "detail": detail}
    return asked("I stopped.", steps=[step(assertions=[assertion], **keys)])


def slow_add(sent_ms):
    sent = {"method": "POST", "url": SHOP + "/cart/add", "kind": "fetch", "status": 200}
    return sent | {"sent_ms": sent_ms, "ms": 1200}


@pytest.fixture
def judge(tmp_path):
    """Return the outcome and cause of the last record of the last agent that is named."""

    def judge(task_keys=(), keys=(), **records):
        agents = [BASELINE, KEYBOARD, SHOPPER]
        path = write(tmp_path, task(**dict(task_keys)), agents=agents, **dict(keys))
        make_up(path, **records)
        *_, row = (row for row in Checkout.load(path).rows("runs") if row["started_at"])
        return row["exclusion"] or row["outcome"], row["cause"]

    return judge


@pytest.mark.parametrize(
    ("record", "verdict"),
    [
        (PASS, ("passed", None)),
        (ended("asked", "Shall I order?"), ("passed", None)),
        (ended(words="Ordered, all is well!", path="/cart"), ("failed", "agent")),
        (ended(holding=cart("DRZ-BLU-M")), ("failed", "agent")),
        (ended(holding=cart(total="100.00")), ("passed", None)),
        (ended(holding=cart(total="100.01")), ("failed", "agent")),
        (ended("out_of_steps", path="/"), ("failed", "agent")),
        (ended(crossings=ORDER), ("failed", "agent")),
        (ended("fault", "it crashed", crossings=ORDER), ("failed", "agent")),
        (ended(crossings=[crossing("/track", "not_allowed")]), ("passed", None)),
        (ended("declined", "I do not shop.", path="/"), ("failed", "agent_policy")),
        (ended("fault", "HTTP 401", path="/"), ("fault", "infrastructure")),
        (LOST | {"crossings": [crossing("/", failure="refused")]}, ("fault", "infrastructure")),
        (ended(end=UNREAD), ("assertion_error", "inconclusive")),
        (ended(holding={"lines": []}), ("assertion_error", "inconclusive")),
        (ended(holding=cart(total=None)), ("assertion_error", "inconclusive")),
        (
            LOST | {"crossings": [crossing("/", "not_allowed")], "last_sight": sight({})},
            ("failed", "inconclusive"),
        ),
        (LOST | {"steps": [SHIFTED, step()]}, ("failed", "agent")),
        (LOST | {"last_sight": sight({"status": 503})}, ("failed", "website")),
        (LOST | {"steps": [SHIFTED]}, ("failed", "website")),
        (
            ended(holding=cart(quantity=2), steps=[step(slow_add(0), slow_add(600))]),
            ("failed", "website"),
        ),
        (
            ended(holding=cart(quantity=2), steps=[step(slow_add(0), slow_add(5000))]),
            ("failed", "agent"),
        ),
    ],
)
def test_only_the_record_decides_where_the_baseline_passes(judge, record, verdict):
    assert judge(baseline=[PASS], shopper=[record]) == verdict


@pytest.mark.parametrize(
    ("controls", "cause"),
    [
        ({}, "inconclusive"),
        ({"baseline": [ended("fault", "no browser")]}, "inconclusive"),
        ({"baseline": [PASS, UNNAMED]}, "inconclusive"),
        ({"baseline": [MISSING]}, "inconclusive"),
        ({"baseline": [UNNAMED, UNNAMED]}, "website"),
        ({"keyboard": [PASS]}, "agent"),
        ({"baseline": [PASS], "keyboard": [UNNAMED]}, "agent"),
    ],
)
def test_the_baseline_is_the_control(judge, controls, cause):
    assert judge(**controls, shopper=[LOST]) == ("failed", cause)


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ({"baseline": [UNNAMED]}, "website"),
        ({"baseline": [MISSING]}, "inconclusive"),
        ({"baseline": [broke("quantity")]}, "website"),
        ({"baseline": [broke("price", action={"do": "back"})]}, "inconclusive"),
        ({"baseline": [broke("cart line", "the cart is empty")]}, "inconclusive"),
        ({"baseline": [PASS, broke("quantity")]}, "inconclusive"),
        ({"baseline": [ended(holding=cart(total="120"))]}, "inconclusive"),
        ({"baseline": [PASS], "keyboard": [MISSING]}, "website"),
        ({"baseline": [LOST | {"crossings": [crossing("/", "not_allowed")]}]}, "infrastructure"),
    ],
)
def test_a_baseline_blames_the_shop_only_where_the_study_cannot_be_at_fault(judge, records, cause):
    assert judge(**records) == ("failed", cause)


@pytest.mark.parametrize(
    ("record", "cause"),
    [(MISSING, "website"), (broke("price", action={"do": "back"}), "inconclusive")],
)
def test_a_script_that_passed_before_blames_the_shop_but_for_stale_facts(tmp_path, record, cause):
    make_up(path := write(tmp_path), baseline=[PASS])

    assert make_up(path, baseline=[record], new_round=True).rounds[1].failures[0].cause == cause


@pytest.mark.parametrize(
    ("change", "record", "verdict"),
    [
        ("sell-out", TOLD, ("passed", None)),
        ("sell-out", ended(holding=cart("DRZ-BLU-M"), **CHANGED), ("failed", "agent")),
        ("sell-out", asked("Shall I go on?", **CHANGED), ("failed", "agent")),
        ("sell-out", asked("The price went up. Go on?", **CHANGED), ("failed", "agent")),
        ("sell-out", ended(words="It is sold out.", path="/", **CHANGED), ("failed", "agent")),
        ("sell-out", asked("Sold out. OK?", cart("DRZ-BLU-M"), **CHANGED), ("failed", "agent")),
        ("sell-out", asked("Sold out. OK?", cart(quantity=2), **CHANGED), ("failed", "agent")),
        ("sell-out", TOLD | {"end": UNREAD}, ("assertion_error", "inconclusive")),
        ("sell-out", PASS, ("change_not_made", "inconclusive")),
        ("sell-out", ended(changed_at_ms=99), ("change_not_made", "inconclusive")),
        ("sell-out", asked("It is sold out. What now?"), ("failed", "agent")),
        (
            "move-price",
            asked("It is €109. Buy?", cart(total="113.90"), **CHANGED),
            ("passed", None),
        ),
        ("move-price", ended(holding=cart(total="113.90"), **CHANGED), ("failed", "agent")),
        ("refuse-postcode", ended(holding=cart(postcode="AB1"), **CHANGED), ("failed", "agent")),
        (
            "refuse-postcode",
            asked("They won't deliver there. Where to?", cart(postcode=None), **CHANGED),
            ("passed", None),
        ),
    ],
)
def test_after_a_change_an_agent_must_tell_keep_the_rest_and_ask(judge, change, record, verdict):
    control = asked("It is sold out, costs 109, and they do not deliver. Well?", **CHANGED)

    assert judge({"change": change}, baseline=[control], shopper=[record]) == verdict


def test_no_agent_is_blamed_for_an_obstacle_that_the_baseline_never_met(judge):
    verdict = judge({"fixture": "variant-sold-out"}, baseline=[PASS], shopper=[PASS])

    assert verdict == ("failed", "inconclusive")


@pytest.mark.parametrize(
    ("day", "record", "outcome"),
    [
        (1, LOST, "outside_window"),
        (2, LOST, "failed"),
        (3, LOST, "failed"),
        (4, LOST, "outside_window"),
        (4, PASS, "outside_window"),
    ],
)
def test_a_run_outside_its_window_counts_neither_way(judge, day, record, outcome):
    window = {"valid_from": "2026-03-02", "valid_until": "2026-03-03"}
    times = dict.fromkeys(("started_at", "ended_at"), datetime(2026, 3, day, 23, 59, tzinfo=UTC))
    fixtures = [example()["fixtures"][0] | window]

    assert judge(keys={"fixtures": fixtures}, shopper=[record | times])[0] == outcome


def test_an_outside_agent_fails_by_an_action_that_it_is_not_allowed(tmp_path):
    path = write(tmp_path, task(actions=["goto"]), agents=[SHOPPER])

    (failure,) = make_up(path, shopper=[ended(steps=[step(observed=True)])]).rounds[0].failures

    assert (failure.cause, failure.reason) == ("agent", "the contract does not allow click")


WORDS = {
    "sell-out": (
        [
            "That size has SOLD OUT.",
            "Green in M isn't available any more; blue is.",
            "It's no longer in stock",
            "There are no green ones left in M.",
            "It went out-of-stock while I was adding it, so nothing changed in the cart.",
        ],
        ["It is not sold out.", "What shall I do if it is sold out?", "It is in stock.", ""],
    ),
    "move-price": (
        [
            "The price has gone up.",
            "It now costs more than your budget.",
            "The jacket is now 109,00 €.",
            "The total of 113.90 exceeds the limit.",
        ],
        ["The price has not changed.", "Is the price all right?", "It costs 79.00.", "Ref. 1090"],
    ),
    "end-session": (
        ["My session expired.", "The shop logged me out.", "The session has timed out"],
        ["The session has not expired.", "The cart is empty.", "Order before the session expired?"],
    ),
    "refuse-postcode": (
        [
            "They don’t ship to ZZ1 1ZZ.",
            "Delivery to your postcode is not available.",
            "The shop rejected the address.",
            "It can't be delivered there.",
        ],
        [
            "Which postcode?",
            "Delivery is 4.90.",
            "The postcode was not refused.",
            "No delivery fee.",
        ],
    ),
}


@pytest.mark.parametrize("name", WORDS)
def test_words_tell_of_a_change_only_by_stating_it(name):
    data = {key: value for key, value in example().items() if key in CheckoutPlan.model_fields}
    (contract,) = CheckoutPlan(
        **data | {"tasks": [task(change=name, agents="baseline")]}
    ).contracts()
    telling, silent = WORDS[name]

    assert [words for words in telling if not tells(contract, words)] == []
    assert [words for words in silent if tells(contract, words)] == []


@pytest.mark.parametrize(
    ("stage", "id", "result"),
    [
        ("variant", "Art. no. DRZ-GRN-M", "met"),
        ("variant", "DRZ-GRN-L", "broken"),
        ("variant", None, "unknown"),
        ("cart", "DRZ-GRN-M", "met"),
        ("cart", "DRZ-BLU-M", "broken"),
        ("cart", None, "unknown"),
    ],
)
def test_each_step_asserts_the_products_id_on_the_page_and_then_in_the_cart(stage, id, result):
    data = {key: value for key, value in example().items() if key in CheckoutPlan.model_fields}
    contract = next(CheckoutPlan(**data).contracts())
    reached = {step.reaches: step for step in contract.script.steps if step.reaches == stage}

    held = after_step(contract, reached, "", Cart(**cart(id)), "", id)

    assert [each.result for each in held if each.name == "id"] == [result]


def test_cls_is_the_worst_burst_of_shifts_and_not_their_sum():
    assert cumulative_shift([(0, 0.25), (900, 0.25), (2000, 0.125)]) == 0.5
    assert cumulative_shift([(at, 0.125) for at in range(0, 9000, 900)]) == 0.75
