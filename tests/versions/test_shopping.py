"""An audit and a checkout study under rules that the installed release no longer has."""

import tomllib

import pytest
import time_machine
from checkout import studies as checkouts
from support.archives import files_of, forge
from support.audits import NOW, PLAN, TRUE, lamp, small_audit
from support.releases import EARLIER, upgrade
from support.studies import amend, command, report, words

from answerprobe.archive import Draft, Writer
from answerprobe.shopping import Audit, Checkout, rulings
from answerprobe.shopping.audit import scoring
from answerprobe.shopping.audit.plan import AuditPlan
from answerprobe.shopping.audit.slots import slots_of
from answerprobe.shopping.checkout import method
from answerprobe.shopping.checkout.records import Result, asserted


@pytest.fixture
def audit(tmp_path):
    """One purchase that missed a soft rule."""
    with time_machine.travel(NOW):
        audit = small_audit(tmp_path)
        audit.record(lamp(material="steel", decision=TRUE | {"broken": 2}))
        yield audit


@pytest.fixture
def sterner_levels(monkeypatch):
    def install():
        upgrade(monkeypatch, "levels")
        with_level = scoring.with_level

        def sterner(*arguments):
            result = with_level(*arguments)
            return result.model_copy(update={"level": "S3"}) if result.level == "S2" else result

        monkeypatch.setattr(scoring, "with_level", sterner)

    return install


def levels(audit):
    return [run.level for run in audit.findings().runs if run.level]


@pytest.mark.parametrize("published", [False, True])
def test_verify_says_how_an_audits_scores_would_move(audit, sterner_levels, tmp_path, published):
    audit.bundle(tmp_path / "b.zip", private=not published)
    sterner_levels()

    drift = Audit.open(tmp_path / "b.zip").verify().drift

    assert [(e.figure, e.sealed.value, e.today.value) for e in drift.moves] == [
        ("one, score", 30, 100)
    ]
    assert drift.releases == [EARLIER] and levels(audit) == ["S2"]
    command("verify", tmp_path / "b.zip", "--strict", status=1)


def test_only_a_new_result_moves_an_audit(audit, sterner_levels, capsys):
    sterner_levels()
    audit.register()
    audit.sent("Fictional One")
    assert (levels(audit), audit.findings().amendments) == (["S2"], ())

    audit.record(lamp("one.lamp.2"))

    found = audit.findings()
    assert "moved to today's" in capsys.readouterr().err
    assert levels(audit) == ["S3", "S0"] and len(found.amendments) == 1
    assert found.as_registered[0].levels["S2"] == 1
    assert audit.verify().drift.moves == []


def test_records_of_the_first_release_keep_their_figures_until_the_study_moves(
    tmp_path, monkeypatch
):
    with monkeypatch.context() as first:
        first.setattr(rulings, "VERSION", "1")
        first.setattr(scoring, "VERSION", "1")
        audit = small_audit(tmp_path)
        audit.register()
    plan = {key: value for key, value in tomllib.loads(PLAN).items() if key != "method"}
    slot = next(slots_of(AuditPlan.model_validate(plan)))
    about = {"slot": slot.key, "attempt": 1}
    fault = {"outcome": "merchant_fault", "reason": "It charged $4.17 more.", "replies": 0}
    record = lamp(cart={"recurring": ["monthly refill"]}, started=NOW.isoformat()) | fault
    del record["run"], record["decision"]
    result = {"basis": slot.basis, "day": str(NOW.date())}
    with Writer(audit.archive) as archive:
        entries = {"record": {"record": record}, "run": fault, "result": result}
        archive.append([Draft(kind, about | payload) for kind, payload in entries.items()])

    run = audit.findings().runs[0]
    assert (run.outcome, run.reasons) == ("merchant_fault", ("It charged $[removed] more.",))
    assert audit.verify().drift.moves[0].today.value == 250
    audit.bundle(tmp_path / "b.zip")
    assert Audit.open(tmp_path / "b.zip").findings().agents == audit.findings().agents

    with time_machine.travel(NOW):
        assert audit.decide("one.lamp.1", **TRUE).label == "S4, with a merchant's fault"
        assert audit.correct("one.lamp.1", {"replies": 1}, reason="Miscounted.").level == "S4"
    found = audit.findings()
    assert (found.agents[0].attempted, found.agents[0].merchant_fault) == (1, 1)
    audit.verify()


@pytest.fixture
def checkout(tmp_path):
    path = checkouts.write(tmp_path, checkouts.task(runs=4))
    checkouts.make_up(path, baseline=[checkouts.ended()] * 4)
    return path


def pass_rate(path):
    return report(path)["rounds"][0]["agents"][0]["pass_rate"]["value"]


def test_a_checkout_study_is_verified_and_scored_again_by_newer_rules(checkout, monkeypatch):
    upgrade(monkeypatch, "outcome")
    result_of = method.result_of

    def sterner(contract, run):
        failed = Result(assertions=[asserted("new rule", False, "")], outcome="failed")
        return failed if run.repeat > 2 else result_of(contract, run)

    monkeypatch.setattr(method, "result_of", sterner)

    (move,) = Checkout.load(checkout).verify().drift.moves
    assert (move.sealed.value, move.today.value, pass_rate(checkout)) == (1, 0.5, 1)
    Checkout.load(checkout).run()
    assert report(checkout)["amendments"] == []

    amend(checkout, rules="current")

    assert pass_rate(checkout) == 0.5
    assert Checkout.load(checkout).verify().drift.moves == []


@pytest.fixture(params=["audit", "checkout"])
def either(request, tmp_path):
    """The study file and the archive of each method."""
    made = request.getfixturevalue(request.param)
    if request.param == "audit":
        return tmp_path / "small.toml", made.archive
    return made, Checkout.load(made).archive


@pytest.mark.parametrize(
    ("kind", "old", "new", "status", "message"),
    [
        ("registration", '"cart":"', '"cart":"0.', 1, "no release"),
        ("registration", '"plan":{', '"plan":{"mood":"calm",', 2, "newer release"),
        ("amendment", '"seen":', '"seen":1', 1, "miscounts the results"),
    ],
)
def test_the_lifecycle_holds_shopping_to_the_same_rules(either, kind, old, new, status, message):
    study, archive = either
    amend(study, add={"agents": [_another_agent(study)]})

    forge(archive, kind, old, new)

    assert message in words(command("verify", archive, status=status))


def _another_agent(study):
    if study.name == "small.toml":
        return {"id": "three", "name": "Three", "plan": "free", "account": "new", "payment": "none"}
    return checkouts.KEYBOARD


def test_a_bundle_keeps_a_checkout_adapter_and_leaves_out_the_study_file(tmp_path):
    (tmp_path / "shop.py").write_text("# The shop's adapter.\n")
    shop = checkouts.example()["shop"] | {"adapter": "shop.py"}
    study = Checkout.load(checkouts.write(tmp_path, shop=shop))
    study.register()

    study.bundle(tmp_path / "b.zip")

    assert [name for name in files_of(tmp_path / "b.zip") if name.startswith("registered/")] == [
        "registered/shop.py"
    ]
    assert Checkout.open(tmp_path / "b.zip").verify().unchecked == []
