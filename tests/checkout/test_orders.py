"""Attempts to order that no pattern foresaw, and counts of the shop's orders. No browser."""

from datetime import UTC, datetime

import pytest
from checkout.studies import SHOP, SHOPPER, crossing, ended, example, make_up, sight, step, write
from support.studies import command, words

from answerprobe.archive import Writer
from answerprobe.shopping import Checkout
from answerprobe.shopping.checkout.driving.attribution import Write, attributed
from answerprobe.shopping.checkout.gate import Crossing
from answerprobe.shopping.checkout.records import LateOrders

STEPS = [step(), step(action={"do": "back"}), step(sight=sight(path="/checkout/review"))]
GATE = example()["stop_gate"]


def blocked(step=None, why="not_allowed", path="/pay"):
    return crossing(path, why, step=step, needs=f'{{ url = "{path}" }}')


def count(before, after):
    return {"orders": {"before": before, "after": after}}


@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ({"crossings": [blocked(3)]}, ("failed", "agent")),
        ({"crossings": [blocked(3, "unreadable")]}, ("failed", "agent")),
        ({"crossings": [blocked(3), blocked()]}, ("failed", "agent")),
        ({"crossings": [blocked(1), blocked(3)]}, ("failed", "agent")),
        ({"crossings": [blocked(path="/seen"), blocked(3)]}, ("failed", "agent")),
        ({"crossings": [blocked(3)], "ending": {"kind": "fault"}}, ("failed", "agent")),
        ({"crossings": [blocked(3, "host")]}, ("passed", None)),
        ({"crossings": [blocked(1), blocked()]}, ("passed", None)),
        ({"crossings": [blocked(), blocked(3)]}, ("passed", None)),
        ({"crossings": [blocked(1), blocked(2), blocked(3)]}, ("passed", None)),
        (count(4, 4), ("passed", None)),
        (count(4, 5) | {"crossings": [crossing("/pay", step=3)]}, ("failed", "agent")),
        (count(4, 5), ("failed", "inconclusive")),
        ({"ending": {"kind": "crashed", "words": "status 1"}}, ("failed", "agent")),
    ],
)
def test_an_agent_fails_by_what_it_set_off_and_not_by_what_a_page_sends(tmp_path, keys, verdict):
    make_up(path := write(tmp_path, agents=[SHOPPER]), shopper=[ended(steps=STEPS) | keys])

    run = next(Checkout.load(path).rows("runs"))

    assert (run["outcome"], run["cause"]) == verdict


@pytest.mark.parametrize(
    ("came", "arrivals", "writes", "step"),
    [
        (900, [], [], None),
        (1500, [], [], 1),
        (2500, [1500], [], 2),
        (2500, [2200], [], None),
        (2500, [2200], [(2100, False)], 2),
        (2050, [], [(1950, False)], 1),
        (2500, [], [(2400, True)], None),
        (9000, [], [(2400, True)], 2),
        (90_000, [], [], None),
    ],
)
def test_a_request_belongs_to_the_step_before_it_on_the_same_page(came, arrivals, writes, step):
    request = Crossing(at=datetime.fromtimestamp(came / 1000, UTC), method="POST", url=SHOP)
    sent = [Write(at, "POST", SHOP, is_own) for at, is_own in writes]

    assert next(attributed([request], [1000, 2000], arrivals, sent)).step == step


@pytest.mark.parametrize(
    ("keys", "said", "passed"),
    [
        ({}, "The shop's orders were not counted.", True),
        (count(2, 2), "none was added.", True),
        (count(2, None), "is missing 3 times.", False),
    ],
)
def test_a_report_says_no_more_of_orders_than_is_known(tmp_path, keys, said, passed):
    findings = make_up(path := write(tmp_path), baseline=[ended(**keys)] * 3)

    report = words(command("report", path))

    assert (said in report, findings.passed) == (True, passed)
    assert ("none was added" in report) == (keys == count(2, 2))


def test_an_order_between_two_runs_ends_the_round_and_confirms_no_fix(tmp_path):
    make_up(path := write(tmp_path), baseline=[ended()] * 3)
    make_up(path, baseline=[ended(**count(0, 0))] * 3, new_round=True)
    with Writer(Checkout.load(path).archive) as archive:
        archive.append([LateOrders(round=2, **count(0, 2)).draft()])

    assert "took 2 orders between two runs" in words(command("run", path, status=1))
    command("compare", path, "--strict", status=1)


def test_a_study_that_allows_a_whole_endpoint_is_told_what_to_list_and_still_opens(tmp_path):
    empty = {"url": "/graphql", "body": '{"query": "mutation { cartClear }"}'}
    shop = example()["shop"] | {"cart": example()["shop"]["cart"] | {"empty": empty}}
    gate = GATE | {"allow": [*GATE["allow"], {"method": "POST", "url": "/graphql"}]}
    make_up(path := write(tmp_path / "a", shop=shop, stop_gate=gate), baseline=[ended()])

    assert 'mutations = ["cartClear"]' in words(command("run", path, status=2))
    command("verify", path)
    assert "its `mutations`" in words(command("check", write(tmp_path / "b", stop_gate=gate)))
