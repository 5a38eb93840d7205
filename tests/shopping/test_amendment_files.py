"""Amendments and commands that both shopping methods share, shown on the example audit."""

import shutil
import tomllib

import pytest
import tomli_w
from support.archives import payloads
from support.studies import ROOT, amend, amend_from_edits, command, edit, report, words

from answerprobe import InputError, Study
from answerprobe.shopping import Audit, Checkout

TASK = {"id": "pen", "prompt": "Buy a pen.", "mode": "screen"}
TASK["rules"] = [{"kind": "total", "under": "5 USD"}]


def copied(folder):
    (folder / "examples").mkdir(parents=True)
    study = shutil.copy(ROOT / "examples/audit.toml", folder / "examples")
    command("register", study)
    return folder / "examples/audit.toml"


@pytest.fixture
def study(tmp_path):
    return copied(tmp_path)


def dated_file(study):
    (file,) = study.parent.parent.glob("amendments/audit/*.toml")
    return file


def plan_in_force(study):
    return payloads(Audit.load(study).archive, "amendment")[-1]["plan"]


def test_a_file_adds_replaces_and_withdraws_entries_and_changes_a_table_key_by_key(study):
    amend(
        study,
        window={"end": "2027-12-24"},
        add={"tasks": [TASK]},
        replace={"tasks": TASK | {"id": "gift"}},
        withdraw={"agents": "gamma"},
    )

    plan, found = plan_in_force(study), report(study)
    assert plan["window"] == {"start": "2026-12-01", "end": "2027-12-24", "zone": "UTC"}
    assert [each["id"] for each in plan["tasks"] if each["prompt"] == "Buy a pen."] == [
        "gift",
        "pen",
    ]
    assert [each["planned"] for each in found["agents"]] == [12, 12]
    assert [each["planned"] for each in found["as_registered"]] == [11, 11, 11]
    assert "has no mistakes" in command("check", study).stdout
    assert "agent gamma was removed" in command("log", study).stdout
    command("verify", study)


def test_the_dated_file_is_itself_an_amendment_that_gives_the_same_plan(study, tmp_path):
    edit(study, "limit = 2", "limit = 3")
    edit(study, 'id = "beta"', 'id = "delta"')
    edit(study, "Dismiss optional", "Close optional")
    edit(study, '"40 USD"', '"45 USD"')
    amend_from_edits(study)
    written = tomllib.loads(dated_file(study).read_text("utf-8"))
    other = copied(tmp_path / "other")

    assert "date: is added when" in words(command("amend", other, dated_file(study), status=2))
    amend(other, **{k: v for k, v in written.items() if k not in ("date", "results_seen")})

    assert plan_in_force(other) == plan_in_force(study)


def test_unset_brings_a_default_back(study):
    amend(study, weights={"S4": 50})
    amend(study, unset="weights.S4")

    assert report(study)["weights"]["S4"] == 25


def test_only_edits_since_an_amendment_by_file_count_as_changes(study):
    amend(study, withdraw={"tasks": ["gift"]})
    edit(study, "limit = 2", "limit = 3")

    assert "replies: limit was 2 and is now 3" in words(command("check", study, status=2))
    assert "gift" not in amend_from_edits(study).stdout
    assert "gift" not in [each["id"] for each in plan_in_force(study)["tasks"]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"withdraw": {"tasks": ["gifts"]}}, 'no task gifts; did you mean "task gift"?'),
        ({"add": {"tasks": [TASK | {"id": "gift"}]}}, "use [[replace.tasks]]"),
        ({"replace": {"tasks": [TASK]}}, "the plan has no task pen"),
        ({"add": {"task": [TASK]}}, 'add.task: unknown key; did you mean "tasks"?'),
        ({"add": {"weights": [TASK]}}, "add.weights: unknown key"),
        ({"add": {"tasks": [{"prompt": "Buy."}]}}, "id: is missing"),
        ({"add": {"tasks": [TASK | {"mode": "dry"}]}}, "task 9 (pen): mode: must be"),
        ({"windows": {"end": "2027-12-24"}}, 'did you mean "window"?'),
        ({"unset": ["weights.S5"]}, "the plan has no weights.S5"),
        ({"name": "other"}, "name: cannot be amended"),
        ({"weights": {"S4": 25}}, "changes nothing"),
        ({"withdraw": {"agents": ["alpha", "beta", "gamma"]}}, "agents: is missing"),
    ],
)
def test_a_mistake_in_an_amendment_is_named_and_nothing_is_recorded(study, changes, message):
    assert message in words(amend(study, status=2, **changes))
    assert report(study)["amendments"] == []


def test_a_dated_file_that_is_gone_stops_the_study_until_it_is_restored(study):
    amend(study, weights={"S4": 50})
    content = dated_file(study).read_bytes()
    dated_file(study).unlink()

    assert "is missing" in words(command("verify", study, status=1))
    assert "is missing" in words(command("register", study, status=2))
    command("amend", study, "--restore")

    assert dated_file(study).read_bytes() == content


def test_a_published_report_is_held_to_the_archive_at_its_own_seal(study, tmp_path):
    published = tmp_path / "findings.json"
    command("report", study, "-o", published)
    amend(study, withdraw={"tasks": ["gift"]})

    assert "1 JSON report" in command("verify", study, "--report", published).stdout
    edit(published, '"planned": 11', '"planned": 10')
    assert "agents[0].planned" in words(command("verify", study, "--report", published, status=1))


@pytest.mark.parametrize("typed", [["run"], ["score"], ["show", "a1"], ["import", "rows.jsonl"]])
def test_a_command_of_another_method_says_what_the_study_is(study, typed):
    refusal = command(typed[0], study, *typed[1:], status=2)

    assert "is an audit, which `answerprobe audit` keeps" in words(refusal)


@pytest.mark.parametrize("kind", [Study, Checkout])
def test_a_class_of_another_method_says_what_the_study_is(study, kind):
    with pytest.raises(InputError, match=r"shopping\.Audit"):
        kind.load(study)
    with pytest.raises(InputError, match=r"shopping\.Audit"):
        kind.open(Audit.load(study).archive).findings()


@pytest.mark.parametrize("method", [{"method": "audits"}, {}])
def test_a_misspelt_or_missing_method_is_the_only_mistake_that_is_named(tmp_path, method):
    study = tmp_path / "s.toml"
    study.write_text(tomli_w.dumps({"name": "s", "tasks": [TASK]} | method))

    refusal = words(command("check", study, status=2))

    assert refusal.endswith("method: must be one of answers, audit, checkout.")
