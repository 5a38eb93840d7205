import gzip
import json
import re
import shutil
import tempfile
from base64 import b64decode
from zipfile import ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.comments import Comment
from support import bodies
from support.archives import everything_in, files_of, forge, repack, standalone_check
from support.provider import RIGHT, WRONG, Provider, chat
from support.studies import (
    APP,
    KEY,
    amend,
    archive_of,
    assistant,
    command,
    edit,
    fact,
    question,
    report,
    table,
    tickets,
    words,
    write_study,
)

PRIVATE = "An adult ticket costs €987.65. Ask Zebediah Quixley."
PRIVATE_PAGE = "https://quixley.example/diary"
DECIDER = ("--name", "a test", "--by", "model")

pytestmark = pytest.mark.xdist_group("bundles")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The folder and seal of an amended study with private words, bundled whole and withheld."""
    folder = tmp_path_factory.mktemp("made")
    private = bodies.completion(PRIVATE + "[1]", top={"citations": [PRIVATE_PAGE]})
    replies = [private, RIGHT, WRONG]
    with (
        Provider(lambda call: replies[call.number]) as provider,
        pytest.MonkeyPatch.context() as env,
    ):
        env.setenv("TEST_KEY", KEY)
        env.setenv("no_proxy", "127.0.0.1")
        study = tickets(folder / "author", 3, assistant(provider, search=True))
        command("run", study)
    amend(study, replace={"facts": [fact(0, value="15 EUR")]})
    withholding(study).rename(folder / "withheld.zip")
    return folder, bundled(study)[1]


@pytest.fixture
def study(made, tmp_path):
    """A copy for this test alone."""
    return shutil.copytree(made[0], tmp_path, dirs_exist_ok=True) / "author" / "s.toml"


@pytest.fixture
def bundle(study, tmp_path):
    return tmp_path / "bundle.zip"


def bundled(study, *options):
    path = study.parent.with_name("bundle.zip")
    return path, command("bundle", study, "-o", path, *options).stdout.strip()


def unpacked_page(page):
    return b"".join(gzip.decompress(b64decode(run)) for run in re.findall(rb"H4sI[\w+/=]+", page))


def withholding(study):
    first = table(study, "answers")[0]["id"]
    return bundled(study, "--withhold", first, "--reason", "Privacy.")[0]


def test_a_bundle_holds_all_that_a_reviewer_needs(made, study, bundle, tmp_path):
    files, seal = files_of(bundle), made[1]

    assert seal == report(study)["seal"] and seal.encode() in files["README.md"]
    (dated,) = study.parent.glob("amendments/s/*")
    assert files[f"amendments/{dated.name}"] == dated.read_bytes()
    assert {"report.html", "findings.json", "tables/claims.csv", "check_chain.py"} < set(files)
    (tmp_path / "unpacked.sqlite").write_bytes(files["archive.sqlite"])
    assert standalone_check(tmp_path / "unpacked.sqlite", seal).returncode == 0
    assert "NOT CHECKED" not in command("verify", bundle, "--seal", seal).stdout


def test_every_reading_command_takes_a_bundle_and_leaves_nothing(
    study, bundle, tmp_path, monkeypatch
):
    repack(bundle, files_of(bundle) | {"../../escaped.txt": b"x"})
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    before, answer = sorted(tmp_path.rglob("*")), table(study, "answers")[1]["id"]

    for name, *rest in (["log"], ["report"], ["export", "claims"], ["show", answer]):
        assert command(name, bundle, *rest).stdout == command(name, study, *rest).stdout
    assert "escaped.txt" in command("verify", bundle).stdout

    assert sorted(tmp_path.rglob("*")) == before
    assert "needs the study file" in command("run", bundle, status=2).stderr


def test_the_log_tells_the_history_in_order_with_seals(study):
    log = command("log", study).stdout

    titles = [line.split()[3].rstrip(",") for line in log.splitlines() if " UTC " in line]
    assert titles == ["registration", "run", "amendment"]
    assert "3 observed" in log and "It had to change." in log
    assert log.split()[-1] == report(study)["seal"]


def test_show_gives_the_request_and_the_raw_bytes(study):
    trail = command("show", study, table(study, "answers")[1]["id"]).stdout

    assert '"model":"fake"' in trail.replace(" ", "")
    assert '"finish_reason": "stop"' in trail


def test_nothing_withheld_is_left_anywhere(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answer = table(study, "answers")[0]["id"]
    command("review", study, *DECIDER, input="1\n" * 3)
    decision = ("--quote", "Zebediah", "--verdict", "unverifiable", "--reason", "Zebediah again")
    command("adjudicate", study, answer, *decision, *DECIDER)
    assert b"Zebediah Quixley" in unpacked_page(files_of(bundled(study)[0])["report.html"])

    files = files_of(withholding(study))

    (tmp_path / "unpacked.sqlite").write_bytes(files["archive.sqlite"])
    everything = b"".join(files.values()) + everything_in(tmp_path / "unpacked.sqlite")
    everything += unpacked_page(files["report.html"])
    for secret in (b"zebediah", b"987.65", b"quixley"):
        assert secret not in everything.lower()
    assert standalone_check(tmp_path / "unpacked.sqlite", report(study)["seal"]).returncode == 0


def test_a_withheld_answer_keeps_its_place_in_the_figures_and_verify_says_so(study, tmp_path):
    published = tmp_path / "published.json"
    command("report", study, "-o", published)

    bundle = tmp_path / "withheld.zip"

    said = words(command("verify", bundle, "--seal", report(study)["seal"], "--report", published))
    assert "1 withheld answer" in said and "Privacy." in said
    assert "source figures or notes that rest on withheld answers" in said
    (ours,), (theirs,) = report(study)["assistants"], report(bundle)["assistants"]
    assert (theirs["withheld"], theirs["accuracy"]) == (1, ours["accuracy"])
    first = table(bundle, "answers")[0]
    assert (first["withheld"], first["text"], first["cited"]) == (True, None, None)
    assert "is withheld" in command("show", bundle, first["id"], "--raw", status=2).stderr


def test_a_stand_in_cannot_improve_a_sealed_figure_or_put_words_in_an_answer(study, tmp_path):
    archive = tmp_path / "unpacked.sqlite"
    original = files_of(tmp_path / "withheld.zip")["archive.sqlite"]

    for old, new, named in [
        ('"incorrect"', '"correct"', "does not follow from the verdicts"),
        ('"searched":true', '"searched":true,"text":"Hi"', "cannot be withheld like"),
    ]:
        archive.write_bytes(original)
        forge(archive, "withholding", old, new)
        assert named in command("verify", archive, status=1).stderr


def test_withholding_needs_a_reason_and_names_answers_with_the_same_words(tmp_path, provider):
    provider.answer = chat(PRIVATE)
    study = tickets(tmp_path / "author", 2, assistant(provider))
    command("run", study)
    first, second = (row["id"] for row in table(study, "answers"))
    target = ("-o", tmp_path / "b.zip", "--withhold")

    assert "a reason" in command("bundle", study, *target, first, status=2).stderr
    assert second in command("bundle", study, *target, first, "--reason", "Privacy.").stderr
    assert "2 answers withheld" in command("bundle", study, *target, "a", "--reason", "All.").stderr


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("findings.json", b'"hits": 1', b'"hits": 2'),
        ("tables/answers.csv", b"incorrect", b"correct"),
        ("tables/answers.csv", b"id,assistant", b"assistant,assistant"),
        ("plan.json", b"14.50", b"9.00"),
        ("registered/facts.toml", b"14.50", b"9.00"),
    ],
)
def test_a_doctored_file_in_a_bundle_fails(study, name, old, new):
    bundle, _ = bundled(study, "--with-files")
    files = files_of(bundle)
    repack(bundle, files | {name: files[name].replace(old, new)})

    assert f"{name} in {bundle} does not match" in command("verify", bundle, status=1).stderr


def test_a_published_report_is_held_to_the_archive_at_its_own_seal(study, tmp_path):
    path, published = tmp_path / "published.json", report(study)
    amend(study, repeats=2)

    def verify(data, status):
        path.write_text(json.dumps(data))
        return command("verify", archive_of(study), "--report", path, status=status).output

    assert "1 JSON report held" in verify(published, 0)
    assert "report.amendments" in verify(published | {"amendments": []}, 1)
    assert "a seal that this archive does not have" in verify(published | {"seal": "sha256:0"}, 1)
    assert "is not a report" in verify({"seal": published["seal"]}, 2)
    published["assistants"][0]["accuracy"]["low"] += 0.01
    assert "report.assistants[0].accuracy.low" in verify(published, 1)


def test_a_foreign_damaged_or_oversized_bundle_gets_a_message(bundle):
    whole = bundle.read_bytes()

    bundle.write_bytes(whole[: len(whole) // 2])
    assert "is damaged" in command("verify", bundle, status=1).stderr
    repack(bundle, {"holiday.jpg": b""})
    assert "not an answerprobe bundle" in command("verify", bundle, status=2).stderr
    with ZipFile(bundle, "w") as packed:
        packed.writestr("archive.sqlite", b"")
        packed.getinfo("archive.sqlite").file_size = 9 * 10**9
    assert "limit of 8 GB" in command("verify", bundle, status=2).stderr


def test_a_bundle_that_lacks_files_says_so(bundle):
    repack(bundle, {"archive.sqlite": files_of(bundle)["archive.sqlite"]})

    assert "lacks README.md" in command("verify", bundle).stdout


@pytest.fixture
def one_workbook(tmp_path):
    """A study whose facts and pasted answers are sheets of one registered workbook."""
    book, path = Workbook(), tmp_path / "book.xlsx"
    answer = {"assistant": "app", "question": "q0", "language": "en", "text": PRIVATE}
    for sheet, row in ((book.active, fact(0)), (book.create_sheet(), answer)):
        row = row if "id" in row else row | {"collected_at": "2026-01-02"}
        sheet.append(list(row))
        sheet.append(list(row.values()))
    book.save(path)
    study = write_study(tmp_path, [APP], [question(0)], references=[path.name])
    command("import", study, path)
    return study, path


def test_a_withheld_answer_that_stands_in_a_registered_file_keeps_that_file_out(
    one_workbook, tmp_path
):
    options = ("-o", tmp_path / "b.zip", "--withhold", "app", "--reason", "Privacy.")

    said = command("bundle", one_workbook[0], *options, "--with-files", status=2).stderr

    assert "registered/book.xlsx" in said and not (tmp_path / "b.zip").exists()
    command("bundle", one_workbook[0], *options)
    assert "registered/book.xlsx" not in files_of(tmp_path / "b.zip")


@pytest.mark.parametrize("typed", [["bundle"], ["report"], ["export", "answers"]])
def test_no_output_replaces_a_file_of_the_study(one_workbook, typed):
    study, workbook = one_workbook

    assert "another name" in command(typed[0], study, *typed[1:], "-o", workbook, status=2).stderr


def test_nothing_that_was_not_read_into_the_plan_is_published(tmp_path):
    book, elsewhere = Workbook(), tmp_path / "hush-client" / "facts.xlsx"
    book.properties.creator, sheet = "hush", book.active
    for row in (["hush title"], [*fact(0), "notes", "hush"], [*fact(0).values(), "hush", "hush"]):
        sheet.append(row)
    sheet["E3"].comment = Comment("hush", "hush")
    book.create_sheet("hush").sheet_state = "hidden"
    elsewhere.parent.mkdir()
    book.save(elsewhere)
    asked = question(0) | {"sample_correct": "hush, €14.50"}
    study = write_study(tmp_path / "author", [APP], [asked], references=[str(elsewhere)])
    edit(study, "name =", "# hush\nname =")
    rows, change = tmp_path / "hush.csv", tmp_path / "change.toml"
    rows.write_text(
        "assistant,question,language,collected_at,text,notes\napp,q0,en,2026-01-02,Free.,hush\n"
    )
    change.write_text('reason = "More."  # hush\nrepeats = 2\n')
    command("import", study, rows)
    command("amend", study, change)

    files = files_of(bundled(study)[0])

    (tmp_path / "unpacked.sqlite").write_bytes(files["archive.sqlite"])
    everything = b"".join(files.values()) + everything_in(tmp_path / "unpacked.sqlite")
    assert b"hush" not in everything + unpacked_page(files["report.html"])
    assert b"xl/workbook.xml" not in everything, "the workbook, whose words are compressed"
    for name, *rest in (["log"], ["report"], ["show", table(study, "answers")[0]["id"]]):
        assert "hush" not in command(name, study, *rest).output
    kept = files_of(bundled(study, "--with-files")[0])
    assert kept["registered/elsewhere/facts.xlsx"] == elsewhere.read_bytes()
    elsewhere.write_bytes(b"edited since")
    assert "another name" in command("export", study, "answers", "-o", elsewhere, status=2).stderr
