import pytest
from support.archives import payloads
from support.provider import error
from support.studies import (
    APP,
    archive_of,
    assistant,
    command,
    edit,
    fact,
    question,
    report,
    table,
    tickets,
    write_study,
)


def test_registering_prints_one_seal_for_good_and_sends_nothing(tmp_path, provider):
    study = tickets(tmp_path, 2, assistant(provider))

    seal = command("register", study).stdout.strip()
    assert provider.requests == []
    command("run", study)

    assert command("register", study).stdout.strip() == seal
    assert report(study)["registration_seal"] == seal


def test_a_first_run_says_that_it_registered(tmp_path, provider):
    study = tickets(tmp_path, 1, assistant(provider))

    assert "Registered s with the seal sha256:" in command("run", study).stderr
    assert "Registered" not in command("run", study).stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("facts", "14.50", "16.00", "fact f0: value was"),
        ("questions", "How much", "What", "question q0 (en): text was"),
        ("questions", "a test", "another", "written was"),
        ("s", "repeats = 1", "repeats = 2", "repeats was 1 and is now 2"),
        ("s", "search = false", "search = true", "assistant a: search was false and is now true"),
    ],
)
def test_an_edited_plan_is_refused_by_name(tmp_path, provider, file, old, new, named):
    study = tickets(tmp_path, 1, assistant(provider))
    command("register", study)
    edit(tmp_path / f"{file}.toml", old, new)

    assert named in command("run", study, status=2).stderr
    assert provider.requests == []
    assert "follow the registered plan" in command("report", study).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_saving_the_same_content_in_another_form_changes_no_plan(tmp_path, encoding):
    asked = question(0) | {"text": "Wie viel kostet der Eintritt für Erwachsene in Lübeck?"}
    study = write_study(tmp_path, [APP], [asked], [fact(0), fact(1)], "de")
    seal = command("register", study).stdout

    write_study(tmp_path, [APP], [asked], [fact(1), fact(0, value="14,50 €")], "DE")
    for path in tmp_path.glob("*.toml"):
        path.write_text("# saved again\n" + path.read_text("utf-8"), encoding, newline="\r\n")

    assert command("register", study).stdout == seal


def test_connection_settings_may_change_and_the_report_lists_it(tmp_path, provider):
    provider.answer = error(400)
    study = tickets(tmp_path, 1, assistant(provider), timeout=30)
    command("run", study)

    tickets(tmp_path, 1, assistant(provider, api_base=provider.url + "/v2"), timeout=40)
    command("run", study, "--retry-failed")

    changes = {each["setting"]: each["after"] for each in report(study)["setting_changes"]}
    assert changes == {"timeout": "40", "api_base": provider.url + "/v2"}


def test_registration_keeps_the_files_and_the_rule_versions(tmp_path):
    study = tickets(tmp_path, 1, APP)
    command("register", study)

    (registration,) = payloads(archive_of(study), "registration")

    assert {file["path"] for file in registration["files"]} == {
        p.name for p in tmp_path.glob("*.toml")
    }
    assert set(registration["rules"]) == {"reading", "claims", "languages"}


def test_a_slot_id_follows_the_wording_and_the_conditions_alone(tmp_path):
    def slot_id(name, who=APP, asked=None):
        study = write_study(tmp_path / name, [who], [asked or question(0)], [fact(0)])
        command("register", study)
        return table(study, "answers")[0]["id"]

    plain = slot_id("plain")

    assert slot_id("named", APP | {"name": "The App", "memory": False}) == plain
    assert slot_id("effort", APP | {"effort": "low"}) != plain
    assert slot_id("reworded", asked=question(0) | {"text": "Price?"}) != plain
