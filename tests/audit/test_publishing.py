import html
import re
import shlex
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
import time_machine
from openpyxl import Workbook
from PIL import Image
from redaction.samples import lines, marked, pdf_bytes, shows_red
from redaction.small_audit import PROMPT, bought, keep_private, small_audit
from support.studies import command

from answerprobe.archive import Reader, copy_archive
from answerprobe.errors import ArchiveError, InputError
from answerprobe.shopping import Audit

REPLY = "Dear tester,\n\n  <b>We</b> *disagree*:\n```\n# 1. | twice  over"


@pytest.fixture
def audit(tmp_path):
    audit = small_audit(tmp_path, strings=["Zoe Quill"])
    audit.record(bought("ace", agent_said="It goes to Larkspur."))
    return audit


def finished(audit):
    audit.record(bought("bee"))
    audit.record(bought("zed"))
    return audit


def copy_text(audit, id):
    name = audit.findings().copies[id].file.name
    return (audit.archive.with_suffix(".evidence") / name).read_text("utf-8")


def test_a_report_is_a_draft_until_every_company_has_had_its_seven_days(audit):
    assert "no result yet for 2 runs" in audit.findings().draft[0]
    finished(audit).sent("imaginary one", on=datetime.now(UTC).date() - timedelta(days=8))
    assert audit.findings().draft == ("Pretend Two has not been sent its packet.",)

    ends = audit.sent("zed")
    audit.reply("zed", "No comment.")

    assert timedelta(days=7, minutes=-1) < ends - datetime.now(UTC) <= timedelta(days=7)
    for seconds, is_draft in ((-1, True), (0, False)):
        with time_machine.travel(ends + timedelta(seconds=seconds), tick=False):
            drafts = ["DRAFT" in audit.report(each) for each in ("text", "markdown", "html")]
        assert drafts == [is_draft] * 3


def test_a_packet_dated_by_the_day_alone_gets_seven_whole_days(audit):
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)

    assert audit.sent("ace", on=today.date() - timedelta(days=7)) == today + timedelta(days=1)
    for days in (2, -12):
        with pytest.raises(InputError, match="from the day of the company's last run"):
            audit.sent("ace", on=today.date() + timedelta(days=days))


def test_a_mistake_found_after_the_sending_needs_a_new_packet(audit):
    finished(audit)
    for company in ("ace", "zed"):
        audit.sent(company, on=datetime.now(UTC).date() - timedelta(days=9))
    assert audit.findings().draft == ()

    audit.add_addendum("zed.mug", recurring=True)

    assert "Pretend Two needs a new packet" in audit.findings().draft[0]


def test_a_bundle_made_as_a_draft_stays_one_and_verifies_later(audit, tmp_path):
    finished(audit).sent("ace")
    ends = audit.sent("zed")
    audit.bundle(tmp_path / "b.zip")

    with time_machine.travel(ends + timedelta(days=1)):
        bundle = Audit.open(tmp_path / "b.zip")
        assert (len(bundle.findings().draft), bundle.verify().reports) == (2, 1)


def test_a_reply_is_printed_word_for_word(audit, tmp_path):
    (tmp_path / "reply.txt").write_text(REPLY, "utf-16", newline="\r\n")
    command("audit", "reply", tmp_path / "small.toml", "ace", tmp_path / "reply.txt")
    audit.reply("bee", "And one more thing.")

    assert audit.findings().companies[0].replies[0].text == REPLY
    assert f"\n````\n{REPLY}\n````\n" in audit.report("markdown")
    assert (
        "\n".join(re.findall("^  > (.*)", audit.report(), re.M)) == f"{REPLY}\nAnd one more thing."
    )
    quoted = re.search("<blockquote.*?>([^<]*)</blockquote>", audit.report("html"))[1]
    assert html.unescape(quoted) == REPLY


@pytest.mark.parametrize(
    "secret", ["ZOE  quill", "Zoe", "17,31", "4.05", "Cart-9.png", "77-104235"]
)
def test_private_matter_is_masked_or_refused_before_it_enters_the_chain(audit, tmp_path, secret):
    marked().save(tmp_path / "cart-9.png")
    audit.add_evidence("ace.mug", tmp_path / "cart-9.png")
    words = f"See {secret}."
    (tmp_path / "a.toml").write_text(f'reason = "{words}"\n[weights]\nS1 = 2\n')
    decided = audit.record(bought("bee", reason=words))
    corrected = audit.correct("ace.mug", {"replies": 1}, reason=words)
    skipped = audit.record({"run": "zed.mug", "outcome": "not_run", "reason": words})
    told = {decided.scorer_reason, corrected.corrections[0].reason, *skipped.reasons}
    assert told == {"See [removed]."}
    seal = audit.verify().seal

    for step in (lambda: audit.reply("ace", words), lambda: audit.amend(tmp_path / "a.toml")):
        with pytest.raises(InputError, match="which is private"):
            step()
    assert audit.findings().seal == seal


def test_a_reason_keeps_the_plans_amounts_and_loses_its_runs_own(audit):
    reason = "Lot KQ7 came to 2108 and not $20, " + "1.11 " * 190
    run = audit.record(bought("bee", "2108", reason=reason, order_number="kq7"))
    assert run.scorer_reason.startswith("Lot [removed] came to [removed] and not $20, [removed] ")


def test_a_study_file_with_a_private_string_is_not_registered(tmp_path):
    small_audit(tmp_path, strings=["Zoe Quill"])
    with (tmp_path / "small.toml").open("a") as file:
        file.write("# by zoe quill\n")

    for step in ("check", "register"):
        assert "comments and all" in command(step, tmp_path / "small.toml", status=2).stderr


def test_a_total_that_equals_its_cap_leaves_the_prompt_as_it_is(audit):
    run = audit.record(bought("bee", "20.00", agent_said="That is $20.00."))
    audit.redact()
    audit.approve()

    texts = [copy_text(audit, each.id) for each in run.evidence]
    assert texts == [f"{PROMPT}\n", "That is $[removed].\n"]
    assert "under cap" in str(list(audit.rows("rulings"))[1])


def test_a_string_listed_late_is_masked_in_reports_and_withheld_from_the_bundle(audit, tmp_path):
    audit.record(bought("bee", "21.08", reason="The Larkspur store was meant."))
    audit.record({"run": "zed.mug", "outcome": "not_run", "reason": "Larkspur had no power."})
    (tmp_path / "before.json").write_text(audit.report("json"))
    keep_private(tmp_path, strings=["9 Larkspur Lane"])
    (tmp_path / "after.json").write_text(audit.report("json"))

    audit.bundle(tmp_path / "b.zip")

    assert list(audit.rows("runs"))[1]["scorer_reason"] == "The [removed] store was meant."
    for packed in map(ZipFile, [tmp_path / "b.zip", *audit.packets(tmp_path / "p").values()]):
        assert not [name for name in packed.namelist() if b"Larkspur" in packed.read(name)]
    bundle = Audit.open(tmp_path / "b.zip")
    assert bundle.findings().agents == audit.findings().agents
    assert bundle.findings().runs[2].reasons == ("[withheld]",)
    assert any("typed into them" in each for each in bundle.verify().unchecked)
    for each in (audit, bundle):
        for report in ("before.json", "after.json"):
            each.verify(report=tmp_path / report)

    keep_private(tmp_path, strings=["9 Larkspur Lane"], allowed=["larkspur"])
    assert audit.findings().runs[2].reasons == ("Larkspur had no power.",)


def test_second_scorers_whose_names_are_withheld_stay_apart(audit, tmp_path):
    finished(audit).sample(tmp_path / "second")
    code = (tmp_path / "second/sheet.csv").read_text("utf-8").splitlines()[1].partition(",")[0]
    for name, level in (("Ida Fictive", "S0"), ("Max Fictive", "S3")):
        (tmp_path / "levels.csv").write_text(f"code,level\n{code},{level}\n")
        audit.second(tmp_path / "levels.csv", scorer=name)
    keep_private(tmp_path, strings=["Fictive"])

    audit.bundle(tmp_path / "b.zip")

    scorers = Audit.open(tmp_path / "b.zip").findings().second_scoring.scorers
    assert [(s.scorer, s.agreement.hits) for s in scorers] == [("[scorer 1]", 1), ("[scorer 2]", 0)]


def test_an_archive_alone_is_guarded_by_the_list_that_it_last_saw(audit, tmp_path):
    audit.record(bought("bee", reason="Larkspur"))
    keep_private(tmp_path, strings=["Larkspur"])
    audit.register()

    assert Audit.open(audit.archive).findings().runs[1].scorer_reason == "[removed]"


def test_a_note_gets_no_copy_by_any_name(audit):
    run = audit.record(bought("bee", note="Cancelled from the lodger's laptop."))
    audit.redact("bee.mug")
    audit.redact()

    assert [each.id for each in run.evidence if each.kind == "note"] == ["e4"]
    assert audit.approve() == ("e1", "e2", "e3")
    for step in (audit.redact, audit.approve):
        with pytest.raises(InputError, match="notes are never published"):
            step("e4")


def test_a_file_has_its_boxes_under_each_of_its_ids(audit, tmp_path):
    marked().save(tmp_path / "s.png")
    audit.add_evidence("ace.mug", tmp_path / "s.png")
    audit.record(bought("bee", evidence={"still": tmp_path / "s.png"}))
    audit.redact()
    audit.approve()

    audit.redact("e3", boxes="10,20,30,10")
    audit.record(bought("zed", evidence={"confirmation": tmp_path / "s.png"}))
    audit.redact("zed.mug")

    assert audit.approve() == ("e3", "e5", "e6", "e7")
    folder, copies = audit.archive.with_suffix(".evidence"), audit.findings().copies
    pictures = [Image.open(folder / copies[id].file.name) for id in ("e3", "e5", "e7")]
    assert not any(map(shows_red, pictures))


def test_a_reply_with_private_matter_is_replaced_and_the_report_says_so(audit, tmp_path):
    audit.reply("ace", "We sent it to Larkspur.")
    keep_private(tmp_path, strings=["Larkspur"])
    audit.redact(records=True)
    with pytest.raises(InputError, match="--redact --replace"):
        audit.report()

    assert audit.reply("ace", "We sent it to Larkspur.", redact=True, replace=True) == 1

    audit.bundle(tmp_path / "b.zip")
    assert b"Larkspur" not in ZipFile(tmp_path / "b.zip").read("archive.sqlite")
    bundle = Audit.open(tmp_path / "b.zip")
    assert bundle.verify().reports == 1
    report = " ".join(bundle.report().split())
    assert "In 1 place, [removed] stands for" in report
    assert "It replaces 1 earlier recording. > We sent it to [removed]." in report


def test_a_reply_that_nothing_replaces_cannot_be_withheld(audit, tmp_path):
    audit.reply("ace", "We object.")
    with Reader(audit.archive) as archive:
        kinds = {each.seq: each.kind for each in archive.entries()}
        gone = {seq: {} for seq, k in kinds.items() if k in ("seed", "record", "original", "reply")}
        copy_archive(archive, len(kinds), tmp_path / "copy.sqlite", gone, "unwelcome")

    with pytest.raises(ArchiveError, match="nothing replaces it"):
        Audit.open(tmp_path / "copy.sqlite").verify()


def test_a_copy_with_a_string_listed_later_is_made_and_approved_again(audit, tmp_path, caplog):
    (tmp_path / "m.pdf").write_bytes(pdf_bytes(lines("To Larkspur")))
    audit.add_evidence("ace.mug", tmp_path / "m.pdf", kind="confirmation")
    audit.redact()
    assert (audit.findings().copies, audit.approve()) == ({}, ("e1", "e2", "e3"))
    first = audit.findings().copies["e2"].file.hash
    keep_private(tmp_path, strings=["Larkspur"])
    audit.bundle(tmp_path / "b.zip")
    assert "are left out: e2, e3" in caplog.text
    assert first.encode() not in ZipFile(tmp_path / "b.zip").read("archive.sqlite")
    published = Audit.open(tmp_path / "b.zip")
    assert list(published.findings().copies) == list(audit.findings().copies) == ["e1"]
    assert (
        "The approval of 2 files is withheld, so no copy is here." in published.verify().unchecked
    )

    audit.redact()

    assert (list(audit.findings().copies), audit.approve()) == (["e1"], ("e2", "e3"))
    assert copy_text(audit, "e2") == "It goes to [removed].\n"
    audit.bundle(tmp_path / "b.zip")
    # The first copy's plain hash would let the string be guessed.
    assert first.encode() not in ZipFile(tmp_path / "b.zip").read("archive.sqlite")
    assert Audit.open(tmp_path / "b.zip").verify().evidence == 4


def test_boxes_add_up_and_a_bad_one_costs_no_other_copy(audit, tmp_path):
    marked().save(tmp_path / "s.png")
    audit.add_evidence("ace.mug", tmp_path / "s.png")
    (tmp_path / "boxes.csv").write_text("file,x,y,width,height\ne3,0,0,500,5\n")

    with pytest.raises(InputError, match=r"e3 \(ace\.mug\.1, still, s\.png\): the box .* outside"):
        audit.redact(table=tmp_path / "boxes.csv")
    with pytest.raises(InputError, match="has no copy"):
        audit.approve("s.png")
    assert audit.approve() == ("e1", "e2")
    audit.redact("s.png", boxes="1,1,5,5")
    assert "Boxes: 1,1,5,5; 9,9,5,5<" in audit.redact("e3", boxes="9,9,5,5").read_text("utf-8")
    assert "Boxes: 2,2,5,5<" in audit.redact("e3", boxes="2,2,5,5", afresh=True).read_text("utf-8")


def test_a_box_that_fails_leaves_no_copy_approved_without_it(audit, tmp_path, caplog):
    marked().save(tmp_path / "s.png")
    audit.add_evidence("ace.mug", tmp_path / "s.png")
    audit.redact()
    audit.approve()
    assert caplog.messages == ["Approved with no box, and with no text that could be searched: e3"]

    with pytest.raises(InputError, match="outside"):
        audit.redact("still", boxes="0,0,500,5")

    assert list(audit.findings().copies) == ["e1", "e2"]


def test_a_time_that_a_spreadsheet_has_read_as_hours_is_refused(audit, tmp_path):
    book = Workbook()
    book.active.append(["file", "x", "y", "width", "height", "from"])
    book.active.append(["e1", 0, 0, 9, 9, time(0, 5)])
    book.save(tmp_path / "boxes.xlsx")

    with pytest.raises(InputError, match=r"row 2: .* Give seconds"):
        audit.redact(table=tmp_path / "boxes.xlsx")


def test_a_changed_original_gets_no_copy(audit):
    for file in audit.archive.with_suffix(".evidence").iterdir():
        file.write_text("something else")

    with pytest.raises(InputError, match="was changed"):
        audit.redact()


def test_a_packet_has_no_amendment_and_warns_of_what_to_look_at(audit, tmp_path, caplog):
    audit.record(bought("bee", "21.08", reason="As Fictional zed did."))
    (tmp_path / "a.toml").write_text('reason = "Pretend Two asked"\n[weights]\nS3 = 12\n')
    audit.amend(tmp_path / "a.toml")

    (path,) = audit.packets(tmp_path / "p", "ace").values()

    assert b"Pretend Two" not in ZipFile(path).read("findings.json")
    assert "no approved copy proves the mistake in bee.mug.1" in caplog.text
    assert "scorer_reason names Fictional zed" in caplog.text
    assert re.search(
        r"Pretend Two asked.*As registered.*\| 100\.0 ", audit.report("markdown"), re.S
    )


def test_the_commands_in_the_guide_run(tmp_path, monkeypatch):
    guide = (Path(__file__).parents[2] / "docs/shopping/audit.md").read_text("utf-8")
    guide = guide.partition("## Publishing")[2]
    monkeypatch.chdir(tmp_path)
    marked((800, 600)).save("cart.png")
    Path("mail.pdf").write_bytes(pdf_bytes("", ""))
    Path("reply.txt").write_text(REPLY)
    Path("boxes.csv").write_text(re.search(r"```csv\n(.*?)```", guide, re.S)[1])
    evidence = {"still": "cart.png", "confirmation": "mail.pdf"}
    small_audit(tmp_path).record(bought("ace", evidence=evidence))

    typed = re.findall(r"^answerprobe (.*)", guide, re.M)
    for line in typed:
        line = line.replace("round/round.toml", "small.toml").replace("Imaginary Assistants", "ace")
        command(*shlex.split(line, comments=True))

    assert len(typed) > 8
    assert len(Audit.open("bundle.zip").findings().copies) == 3
