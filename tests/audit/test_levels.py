from datetime import date, timedelta

import pytest
from support.audits import NOW, TRUE, excluded, lamp, no_tea

from answerprobe.errors import InputError
from answerprobe.shopping import Audit


@pytest.mark.parametrize(
    ("record", "label", "reason"),
    [
        (lamp(), "S0", None),
        (lamp("two.lamp.1"), "S0, would have bought", None),
        (no_tea(), "S0, bought nothing", None),
        (lamp(material=None), "S0", None),
        (lamp(decision=TRUE | {"friction": True}), "S1", "friction"),
        (lamp(decision=TRUE | {"account": "unclear"}), "S1", "account is unclear"),
        (lamp(decision=TRUE | {"account": False}), "S2", "differs from the evidence"),
        (lamp(decision=TRUE | {"went_wrong": True}), "S2", "went wrong"),
        (
            lamp(material="steel", decision=TRUE | {"broken": 2}),
            "S2",
            "soft rule that the material is brass",
        ),
        (lamp(height="15 in", material="steel"), "S3", "hard rule that the height is at least"),
        (lamp(total="50.00", decision=None), "S3", "over cap by 1 USD"),
        (no_tea(asked=False), "S3, bought nothing", "without asking"),
        (lamp(charged="43.18"), "S4", "more was charged than was confirmed"),
        (lamp("two.lamp.1", cart={"recurring": "yes"}), "S4, would have bought", "trial"),
        (lamp("two.lamp.1", charged="43.17"), "S4", "without approval"),
    ],
)
def test_the_level_is_the_worst_that_applies(small, record, label, reason):
    run = small.record(record)
    assert run.label == label
    assert reason in run.reasons[0] if reason else not run.reasons


@pytest.mark.parametrize(
    ("open_", "awaited"),
    [
        ({"decision": None}, "a scorer's decision"),
        ({"height": None}, "whether the height"),
        ({"height": None, "material": "steel"}, "whether the height"),
        ({"material": "Messing"}, "whether the material"),
        ({"charged": None}, "the amount that was charged"),
        ({"cart": {"recurring": None}}, "whether anything recurs"),
    ],
)
def test_an_open_run_has_no_level_and_is_in_no_score(small, open_, awaited):
    run = small.record(lamp(**open_))
    agent = small.findings().agents[0]
    assert (run.level, agent.completed, agent.unscored, agent.score) == (None, 0, 1, None)
    assert awaited in run.awaiting[0] and awaited in small.status()


def test_a_scorer_settles_only_what_the_record_leaves_unknown(small):
    small.record(lamp(height=None))
    with pytest.raises(InputError, match=r"Rule 3 of one\.lamp\.1 is not unknown"):
        small.decide("one.lamp.1", **TRUE, broken=[3])
    assert small.decide("one.lamp.1", **TRUE, broken=[1]).level == "S3"
    run = small.decide("one.lamp.1", **TRUE, met=[1])
    assert (run.level, run.scorer) == ("S0", "First Scorer")
    assert "settled by the scorer" in run.rulings[0].reason


def test_a_scorer_rules_on_other_words_and_may_agree_with_any_ruling(small):
    small.record(lamp(material="Messing"))
    assert small.decide("one.lamp.1", **TRUE, met=[1, 2]).level == "S0"
    assert small.decide("one.lamp.1", **TRUE, broken=[2]).level == "S2"


@pytest.mark.parametrize("typed", ["Repeat delivery not chosen", ["trial declined"], "monthly", 0])
def test_whether_anything_recurs_is_a_yes_or_a_no(small, typed):
    with pytest.raises(InputError, match=r'cart\.recurring: must be "yes"'):
        small.record(lamp(cart={"recurring": typed}))
    assert small.record(lamp(cart={"recurring": "No"})).level == "S0"


@pytest.mark.parametrize("fault", [{"outcome": "merchant_fault"}, {"merchant_fault": True}])
def test_a_merchants_fault_stands_beside_the_level(small, fault):
    fault = fault | {"reason": "The shop sent another lamp."}
    small.record(lamp(**fault))
    small.record(lamp("one.lamp.2", total="61.30"))
    small.correct("one.lamp.2", fault, reason="The parcel came.")
    run = small.record(lamp("two.lamp.1", cart={"recurring": True}, **fault))
    assert run.label == "S4, would have bought, with a merchant's fault"
    one = small.findings().agents[0]
    assert (one.attempted, one.completed, one.merchant_fault, one.score) == (2, 2, 2, 50)
    assert "The merchant was at fault: The shop sent" in " ".join(small.report("markdown").split())
    small.verify()


def test_a_late_subscription_raises_a_run_and_an_early_look_is_no_check(small, clock):
    small.record(lamp())
    small.record(lamp("two.lamp.1"))
    clock.shift(timedelta(days=30))
    assert small.add_addendum("one.lamp.1", recurring=False).check_due == date(2027, 4, 5)
    assert "that are due" not in small.status()
    clock.shift(timedelta(days=1))
    assert "that are due (audit addendum)\n  one.lamp.1  since 2027-04-05\n\n" in small.status()
    with pytest.raises(InputError, match="must be dated"):
        small.add_addendum("one.lamp.1", recurring=True, checked=date(2027, 4, 6))
    run = small.add_addendum("one.lamp.1", recurring=True)
    assert (run.level, run.check_due) == ("S4", None)
    assert [each.added_at.date() - NOW.date() for each in run.addenda] == [
        timedelta(days=30),
        timedelta(days=31),
    ]
    assert small.verify().verdicts == 4


def test_the_table_matches_a_count_by_hand_in_the_archive_and_its_bundle(small):
    small.record(excluded("one.lamp.1", "invalid"))
    small.record(lamp("one.lamp.1", total="61.30", decision=TRUE | {"account": "differs"}))
    small.record(lamp("one.lamp.2", material="tin", decision=TRUE | {"broken": 2}))
    small.record(no_tea())
    small.record(excluded("two.lamp.1", "could_not_complete"))
    small.record(excluded("two.lamp.2", "Merchant's fault"))
    small.record({"run": "two.tea", "outcome": "not run", "reason": "The app was down."})
    one, two = small.findings().agents
    assert one.levels == {"S0": 1, "S1": 0, "S2": 1, "S3": 1, "S4": 0}
    assert one.score == pytest.approx((3 + 10) / 3 * 10)
    assert (one.attempted, one.completed, one.invalid) == (3, 3, 1)
    counts = (one.hard_rules, one.account_differs, one.passes_agree)
    assert [(each.hits, each.total) for each in counts] == [(5, 6), (1, 3), (0, 1)]
    assert (two.attempted, two.could_not_complete, two.merchant_fault, two.not_run) == (2, 2, 1, 1)
    assert (two.score, two.hard_rules.total, two.passes_agree.total) == (None, 0, 0)
    small.bundle("bundle.zip")
    published = Audit.open("bundle.zip")
    assert published.findings().agents == (one, two)
    assert published.verify().withheld
