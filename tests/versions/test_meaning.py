"""`verify` compares what things mean, and tells damage from a difference between installations."""

import csv
import io
import os
import shutil
from pathlib import Path

import pytest
from support.archives import (
    everything_in,
    files_of,
    forge,
    payloads,
    query,
    repack,
    standalone_check,
    unguarded,
)
from support.studies import (
    APP,
    amend,
    archive_of,
    command,
    edit,
    fact,
    process,
    report,
    table,
    words,
    write_rows,
    write_study,
)

import answerprobe
from answerprobe import Study
from answerprobe.archive import Draft, Writer

NOTE = "The caretaker's mobile is 07700 900123"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """One answer about facts of three kinds, in a study whose file has a private note."""
    year = fact(0, id="year", label="opening year", kind="date", value="1889")
    architect = fact(0, id="by", label="architect", kind="text", value="Ada Reed")
    text = "What is an adult ticket to Museum 0, when did it open, and who designed it?"
    question = {"id": "q0", "text": text, "facts": ["f0", "year", "by"]}
    study = write_study(
        tmp_path_factory.mktemp("made"), [APP], [question], [fact(0), year, architect]
    )
    with study.with_name("facts.toml").open("a") as file:
        file.write(f"# {NOTE}\n")
    command(
        "import",
        study,
        write_rows(study, "An adult ticket costs 14.50 zorkmids. It opened in 1890."),
    )
    return study


@pytest.fixture(scope="module")
def bundled(made, tmp_path_factory):
    folder = shutil.copytree(made.parent, tmp_path_factory.mktemp("bundled"), dirs_exist_ok=True)
    command("bundle", folder / made.name, "-o", folder / "b.zip")
    return folder


@pytest.fixture
def study(made, tmp_path):
    """A copy for this test alone."""
    return shutil.copytree(made.parent, tmp_path, dirs_exist_ok=True) / made.name


@pytest.fixture
def bundle(bundled, study):
    return shutil.copytree(bundled, study.parent, dirs_exist_ok=True) / "b.zip"


def doctor(bundle, name, old, new):
    files = files_of(bundle)
    assert old in files[name]
    repack(bundle, files | {name: files[name].replace(old, new)})


def elsewhere(*typed, **environment):
    with process(*typed, env=os.environ | environment, text=True) as run:
        out, err = run.communicate()
    return run.returncode, " ".join((out + err).split())


@pytest.fixture
def english(tmp_path):
    """The English file of another installation, and the environment that selects that one."""
    package = shutil.copytree(Path(answerprobe.__file__).parent, tmp_path / "other/answerprobe")
    return package / "values/languages/en.toml", {"PYTHONPATH": str(package.parent)}


def test_a_bundle_is_the_same_under_any_hash_seed(study):
    made = [study.with_name(f"{seed}.zip") for seed in "12"]
    for bundle in made:
        elsewhere("bundle", study, "-o", bundle, PYTHONHASHSEED=bundle.stem)

    assert files_of(made[0]) == files_of(made[1])
    command("verify", made[0], "--strict")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("report.html", b"<svg ", b'<svg data-drawn="by another library" '),
        ("README.md", b"\n", b"\r\n"),
        ("plan.json", b"  ", b" "),
        ("tables/answers.csv", b"\r\n", b"\n"),
        ("check_chain.py", b"\n", b"\r\n"),
    ],
)
def test_another_layout_is_no_fault(bundle, name, old, new):
    doctor(bundle, name, old, new)

    command("verify", bundle, "--strict")


def test_other_wording_is_unchecked_unless_another_release_may_have_written_it(bundle, monkeypatch):
    reason = table(bundle, "claims")[0]["reason"].encode()
    doctor(bundle, "tables/claims.csv", reason, b"Acme lies")
    doctor(bundle, "findings.json", b"A developer API", b"Acme lies. A developer API")
    doctor(bundle, "report.html", b"</h1>", b"</h1><p>Acme lies.</p>")
    doctor(bundle, "README.md", b"`answerprobe 0.", b"`answerprobe 9.")

    said = words(command("verify", bundle, "--strict", status=1)).partition("NOT CHECKED")[2]
    assert "wording of README.md, report.html, findings.json, tables/claims.csv is not" in said

    monkeypatch.setattr("answerprobe.lifecycle.entries.version", lambda _: "99.0")
    command("verify", bundle, "--strict")


def test_a_reworded_reason_is_no_fault(study):
    (verdicts,) = payloads(archive_of(study), "verdicts")
    reason = verdicts["assessment"]["claims"][0]["reason"]

    forge(archive_of(study), "verdicts", reason, "it was put otherwise then")

    command("verify", study, "--strict")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("report.html", b"0 of 3", b"3 of 3"), ("check_chain.py", b"sys.exit(f", b"print(f")],
)
def test_a_page_with_other_numbers_or_another_script_is_named(bundle, name, old, new):
    doctor(bundle, name, old, new)

    assert name in command("verify", bundle).stdout.partition("NOT CHECKED")[2]
    command("verify", bundle, "--strict", status=1)


@pytest.mark.parametrize("column", ["result", "reason", None])
def test_a_table_that_lost_or_gained_a_column_is_named(bundle, column):
    files, name, changed = files_of(bundle), "tables/answers.csv", io.StringIO()
    rows = list(csv.DictReader(io.StringIO(files[name].decode("utf-8-sig"), newline="")))
    columns = [each for each in rows[0] if each != column] + ([] if column else ["winner"])
    table = csv.DictWriter(changed, columns, extrasaction="ignore")
    table.writeheader()
    table.writerows(rows)
    repack(bundle, files | {name: changed.getvalue()})

    (sentence,) = Study.open(bundle).verify().unchecked

    assert name in sentence and (column or "winner") in sentence


def test_a_word_in_a_language_file_is_no_damage(bundle, english):
    file, environment = english
    edit(file, "[currencies]", '[currencies]\nISK = "zorkmids"')

    status, said = elsewhere("verify", bundle, **environment)

    assert status == 0 and "damaged" not in said
    assert "language file en.toml" in said and "0 of 1 agree" in said


def test_a_language_file_that_changes_no_verdict_leaves_nothing_unchecked(bundle, english):
    file, environment = english
    edit(file, "[currencies]", '[currencies]\nISK = "quatloos"')

    assert elsewhere("verify", bundle, "--strict", **environment)[0] == 0


@pytest.mark.parametrize(
    ("slip", "place"), [('ISK = "zork"mids"', "line"), ("ISK = 7", "currencies.ISK")]
)
def test_a_slip_in_a_language_file_gets_a_message_with_its_place(bundle, english, slip, place):
    file, environment = english
    edit(file, "[currencies]", f"[currencies]\n{slip}")

    status, said = elsewhere("verify", bundle, **environment)

    assert status == 2 and "en.toml" in said and place in said and "Traceback" not in said


def test_a_forged_verdict_is_damage_unless_a_library_differs(study):
    archive = archive_of(study)
    forge(archive, "verdicts", '"start":', '"start":1')
    assert "damaged" in command("verify", study, status=1).stderr

    forge(archive, "registration", '"publicsuffixlist":"', '"publicsuffixlist":"0.')
    assert "damaged" in command("verify", study, status=1).stderr

    forge(archive, "registration", '"babel":"', '"babel":"0.')
    assert "babel 0." in words(command("verify", study))
    command("verify", study, "--strict", status=1)


def test_libraries_that_change_in_mid_study_are_recorded(study):
    forge(archive_of(study), "registration", '"babel":"', '"babel":"0.')

    amend(study, replace={"facts": [fact(0, value="9 EUR")]})

    (entry,) = payloads(archive_of(study), "libraries")
    assert not entry["versions"]["babel"].startswith("0.")


def test_a_bundle_leaves_out_the_authors_files_and_says_which(study, bundle, tmp_path):
    files, archive = files_of(bundle), tmp_path / "unpacked.sqlite"
    archive.write_bytes(files["archive.sqlite"])

    assert NOTE.encode() not in b"".join(files.values()) + everything_in(archive)
    assert b"registered/facts.toml" in files["README.md"]
    assert "registered/facts.toml" in Study.open(bundle).verify().omitted
    seal = report(study)["seal"]
    assert report(bundle)["seal"] == seal and standalone_check(archive, seal).returncode == 0
    command("bundle", bundle, "-o", tmp_path / "again.zip", "--with-files", status=2)
    command("bundle", bundle, "-o", tmp_path / "again.zip")
    command("verify", tmp_path / "again.zip", "--strict")


def test_with_files_keeps_them(study, bundle):
    command("bundle", study, "-o", bundle, "--with-files")

    assert files_of(bundle)["registered/facts.toml"] == study.with_name("facts.toml").read_bytes()
    assert Study.open(bundle).verify().omitted == []


def test_no_other_blob_can_be_left_out(study):
    amend(study, repeats=2)
    archive = archive_of(study)
    response = payloads(archive, "attempt")[0]["exchanges"][0]["response"]
    for blob in (response, payloads(archive, "amendment")[0]["file"]["blob"]):
        copy = shutil.copy(archive, archive.with_name("copy.sqlite"))
        with unguarded(copy) as db:
            db.execute("UPDATE blobs SET data = NULL WHERE hash = ?", (blob,))

        assert "damaged" in command("verify", copy, status=1).stderr
        assert standalone_check(copy).returncode == 1


@pytest.mark.parametrize(
    ("kind", "payload", "status", "message"),
    [
        ("horoscope", {}, 2, "newer release"),
        ("import", {"rows": 1, "mood": "calm"}, 2, "newer release"),
        ("import", {"rows": "many"}, 1, "malformed"),
        ("intent", {"slot": "nowhere", "attempt": 1}, 1, "does not fit the plan"),
    ],
)
def test_an_entry_of_a_later_release_is_told_from_damage(study, kind, payload, status, message):
    with Writer(archive_of(study)) as archive:
        archive.append([Draft(kind, payload)])

    assert message in command("report", study, status=status).stderr


def test_an_archive_of_format_1_becomes_format_2_only_when_it_is_written_to(study, tmp_path):
    archive = archive_of(study)
    query(archive, "PRAGMA user_version = 1")
    command("bundle", study, "-o", tmp_path / "b.zip")
    assert query(archive, "PRAGMA user_version") == [(1,)]
    seal = report(study)["seal"]

    amend(study, repeats=2)

    assert query(archive, "PRAGMA user_version") == [(2,)]
    command("verify", study, "--seal", seal)


@pytest.mark.parametrize("name", ["findings.json", "tables/claims.csv"])
def test_a_persons_reason_is_no_wording(study, bundle, name):
    decision = ("--claim", 1, "--verdict", "unverifiable", "--name", "a test", "--by", "model")
    command(
        "adjudicate", study, table(study, "answers")[0]["id"], *decision, "--reason", "Unclear."
    )
    command("bundle", study, "-o", bundle)

    doctor(bundle, name, b"Unclear.", b"Obvious.")

    assert "does not match" in command("verify", bundle, status=1).stderr


@pytest.mark.parametrize(
    ("name", "addition", "moves"),
    [("en", "# A comment.", False), ("ko", 'ISK = "zork"', False), ("en", 'ISK = "zork"', True)],
)
def test_only_the_words_of_its_own_languages_move_a_study(study, english, name, addition, moves):
    file, environment = english
    edit(file.with_stem(name), "[currencies]", f"[currencies]\n{addition}")

    status, said = elsewhere("check", study, **environment)

    assert (status, "will move it" in said) == (0, moves)
