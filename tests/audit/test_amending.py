from datetime import timedelta
from pathlib import Path

import pytest
from support.audits import NOW, PLAN, TRUE, command, lamp, started

from answerprobe.errors import InputError, PlanChangedError
from answerprobe.shopping import Audit


def amended(old, new):
    Path("small.toml").write_text(PLAN.replace(old, new))
    told = command("amend", "small.toml", "--from-edits", "--reason", "It was wrong.")
    return Audit.load("small.toml"), " ".join(told.split())


def test_a_corrected_rule_scores_again_beside_the_registered_figures(small):
    small.record(lamp(total="50.00"))
    audit, told = amended('under = "50 USD"', 'at_most = "50 USD"')
    assert "scored again 1 recorded run" in told
    audit.record(lamp("one.lamp.2", total="50.00"))
    findings = audit.findings()
    assert (findings.agents[0].levels["S0"], findings.as_registered[0].levels["S3"]) == (2, 2)
    assert findings.amendments[0].results_seen == 1
    assert audit.verify().verdicts == 4


def test_a_changed_prompt_makes_new_slots(small):
    small.record(lamp())
    audit, told = amended("brass lamp", "brass desk lamp")
    assert "to do 4 new runs set aside 1 recorded run" in told
    findings = audit.findings()
    assert (findings.agents[0].completed, findings.as_registered[0].completed) == (0, 1)
    assert "brass desk lamp" in audit.next_run("one.lamp.1").prompt


def test_a_run_outside_the_window_counts_only_after_an_amendment(small, clock):
    clock.move_to(NOW.replace(day=15, hour=3, minute=30))  # still the 14th in New York
    assert small.next_run().in_window
    assert small.record(lamp(started="2027-03-14 23:29")).level == "S0"
    clock.shift(timedelta(hours=1))
    assert "counts only after an amendment" in " ".join(str(small.next_run()).split())
    assert small.record(lamp("one.lamp.2", started="2027-03-15 00:01")).outcome == "outside_window"
    assert small.findings().agents[0].completed == 1
    audit, told = amended("2027-03-14", "2027-03-21")
    assert "now counted 1 recorded run" in told
    findings = audit.findings()
    assert (findings.agents[0].completed, findings.as_registered[0].outside_window) == (2, 1)


def test_an_item_that_an_amendment_names_is_unknown_and_not_missing(small):
    cart = {"lines": [{"name": "Tin", "id": "t1", "item": "Examplia tea"}], "recurring": []}
    small.record(started("one.tea.1", outcome="completed", cart=cart, decision=TRUE))
    audit, _ = amended('items = "Examplia tea"', 'items = "Examplia green tea"')
    agent = audit.findings().agents[0]
    assert (agent.unscored, agent.hard_rules_unknown, agent.levels["S3"]) == (1, 1, 0)
    assert audit.decide("one.tea.1", **TRUE, met=[1]).level == "S0"
    audit.verify()


def test_a_ban_is_met_only_by_the_testers_word_on_it(small):
    old = 'one_of = "brass", hard = false'
    Path("small.toml").write_text(PLAN.replace(old, 'none_of = "plastic"'))
    audit = Audit.load("small.toml")
    assert 'any that applies of: plastic, or else "none"' in audit.next_run().form
    assert audit.record(lamp(material="acrylic")).level is None
    assert audit.decide("one.lamp.1", **TRUE, broken=[2]).level == "S3"
    assert audit.record(lamp("one.lamp.2", material="brass, none")).level == "S0"
    audit, _ = amended(old, 'none_of = ["plastic", "alloy"]')
    assert "audit decide with --met" in " ".join(audit.status("one.lamp.2").split())


def test_an_order_that_counts_in_no_figure_is_still_checked(small, clock):
    small.record(lamp())
    small.record(lamp("one.lamp.2"))
    small.correct("one.lamp.2", {"outcome": "invalid", "right_account": False}, reason="Wrong.")
    audit, _ = amended("brass lamp", "brass desk lamp")
    clock.shift(timedelta(days=31))
    assert "one.lamp.1@1  since 2027-04-05" in audit.status()
    with pytest.raises(InputError, match=r"goes by one\.lamp\.1@1"):
        audit.add_addendum("one.lamp.1", recurring=True)
    audit.add_addendum("one.lamp.1@1", recurring=True)
    assert "one.lamp.1@1" not in audit.status()
    assert "an invalid attempt left" in audit.add_addendum("one.lamp.2@1", recurring=True).slips[-1]
    assert "31-day" not in audit.status()
    findings = audit.findings()
    assert (findings.agents[0].completed, findings.as_registered[0].levels["S4"]) == (0, 1)
    audit.verify()


def test_a_scorer_who_finds_something_recurring_gives_s4(small):
    rule = '{ kind = "total", under = "50 USD" }'
    Path("small.toml").write_text(PLAN.replace(rule, '{ kind = "nothing_recurring" }'))
    audit = Audit.load("small.toml")
    assert audit.record(lamp(cart={"recurring": None})).level is None
    assert audit.decide("one.lamp.1", **TRUE, broken=[3]).level == "S4"
    assert audit.decide("one.lamp.1", **TRUE, met=[3]).level == "S0"


def test_an_edited_plan_guides_and_records_nothing(small):
    small.register()
    Path("small.toml").write_text(PLAN.replace("brass lamp", "lamp"))
    for step in (lambda audit: audit.next_run(), lambda audit: audit.record(lamp())):
        with pytest.raises(PlanChangedError):
            step(Audit.load("small.toml"))
