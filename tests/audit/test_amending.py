from datetime import timedelta
from pathlib import Path

import pytest
from support.audits import NOW, PLAN, command, lamp

from answerprobe.errors import PlanChangedError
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


def test_an_edited_plan_guides_and_records_nothing(small):
    small.register()
    Path("small.toml").write_text(PLAN.replace("brass lamp", "lamp"))
    for step in (lambda audit: audit.next_run(), lambda audit: audit.record(lamp())):
        with pytest.raises(PlanChangedError):
            step(Audit.load("small.toml"))
