import html
import re
import shlex
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
import time_machine
from openpyxl import Workbook
from redaction.samples import lines, marked, pdf_bytes
from redaction.small_audit import PROMPT, bought, keep_private, small_audit
from support.studies import command

from answerprobe.archive import Reader, copy_archive
from answerprobe.errors import ArchiveError, InputError
from answerprobe.shopping import Audit

REPLY = "Dear tester,\n\n  <b>We</b> *disagree*:\n```\n# 1. | twice  over"


@pytest.fixture
def audit(tmp_path):
    audit = small_audit(tmp_path, strings=["Zoe Quill"])
    audit.record(bought("ace", note="I live in Larkspur."))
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


@pytest.mark.parametrize("secret", ["ZOE  quill", "17,31", "$1.27", "Cart-9.png"])
def test_private_matter_is_refused_before_it_enters_the_chain(audit, tmp_path, secret):
    marked().save(tmp_path / "cart-9.png")
    audit.add_evidence("ace.mug", tmp_path / "cart-9.png")
    words = f"See {secret}."
    (tmp_path / "a.toml").write_text(f'reason = "{words}"\n[weights]\nS1 = 2\n')
    seal = audit.findings().seal

    for step in (
        lambda: audit.record(bought("bee", reason=words)),
        lambda: audit.correct("ace.mug", {"replies": 1}, reason=words),
        lambda: audit.reply("ace", words),
        lambda: audit.amend(tmp_path / "a.toml"),
    ):
        with pytest.raises(InputError, match="which is private"):
            step()
    assert audit.findings().seal == seal


def test_a_runs_own_total_is_kept_out_of_its_reason(audit):
    with pytest.raises(InputError, match=r'holds "21\.08"'):
        audit.record(bought("bee", "21.08", reason="It came to $21.08."))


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


def test_a_string_listed_late_stops_every_output_until_the_tester_chooses(audit, tmp_path):
    audit.record(bought("bee", reason="The Larkspur store was meant."))
    keep_private(tmp_path, strings=["Larkspur"])
    outputs = (
        audit.report,
        lambda: list(audit.rows("runs")),
        lambda: audit.packets(tmp_path / "p"),
    )

    for output in outputs:
        with pytest.raises(InputError, match=r'bee\.mug\.1: scorer_reason holds "Larkspur"'):
            output()
    assert not (tmp_path / "p").exists()

    audit.redact(records=True)
    assert list(audit.rows("runs"))[1]["scorer_reason"] == "The [removed] store was meant."
    assert all(output() for output in outputs)
    with pytest.raises(InputError, match=r"\(decision of bee\.mug\.1\) holds"):
        audit.bundle(tmp_path / "b.zip")
    assert not (tmp_path / "b.zip").exists()

    keep_private(tmp_path, strings=["Larkspur"], allowed=["larkspur"])
    assert audit.bundle(tmp_path / "b.zip")


def test_an_archive_alone_is_guarded_by_the_list_that_it_last_saw(audit, tmp_path):
    audit.record(bought("bee", reason="Larkspur"))
    keep_private(tmp_path, strings=["Larkspur"])
    audit.register()

    with pytest.raises(InputError, match="Larkspur"):
        Audit.open(audit.archive).report()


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


def test_a_copy_with_a_string_listed_later_is_made_and_approved_again(audit, tmp_path):
    (tmp_path / "m.pdf").write_bytes(pdf_bytes(lines("To Larkspur")))
    audit.add_evidence("ace.mug", tmp_path / "m.pdf", kind="confirmation")
    audit.redact()
    assert (audit.findings().copies, audit.approve()) == ({}, ("e1", "e2", "e3"))
    first = audit.findings().copies["e2"].file.hash
    keep_private(tmp_path, strings=["Larkspur"])
    with pytest.raises(InputError, match=r'e2 holds "Larkspur"\s+the copy of e3 holds'):
        audit.bundle(tmp_path / "b.zip")

    audit.redact()

    assert (list(audit.findings().copies), audit.approve()) == (["e1"], ("e2", "e3"))
    assert copy_text(audit, "e2") == "I live in [removed].\n"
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
    guide = (Path(__file__).parents[2] / "docs" / "audit-publishing.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    marked((800, 600)).save("cart.png")
    Path("mail.pdf").write_bytes(pdf_bytes("", ""))
    Path("reply.txt").write_text(REPLY)
    Path("boxes.csv").write_text(re.search(r"```csv\n(.*?)```", guide, re.S)[1])
    evidence = {"still": "cart.png", "confirmation": "mail.pdf"}
    small_audit(tmp_path).record(bought("ace", evidence=evidence))

    typed = re.findall(r"^answerprobe (.*)", guide, re.M)
    for line in typed:
        line = line.replace("round.toml", "small.toml").replace("Imaginary Assistants", "ace")
        command(*shlex.split(line, comments=True))

    assert len(typed) > 8
    assert len(Audit.open("bundle.zip").findings().copies) == 3
