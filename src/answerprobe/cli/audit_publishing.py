"""An audit's way to publication: copies, packets and replies."""

from pathlib import Path

import click

from answerprobe.cli.audit_console import loaded
from answerprobe.cli.console import FILE, private_option, study_argument, write
from answerprobe.errors import InputError
from answerprobe.terminal import counted, escaped, say

_evidence_argument = click.argument("evidence", nargs=-1)


@click.command()
@study_argument
@_evidence_argument
@click.option(
    "--box",
    "boxes",
    multiple=True,
    metavar="X,Y,WIDTH,HEIGHT",
    help='An area to hide, from the top left. Add "page 2" or "from 0:05 to 0:12" to limit it.',
)
@click.option(
    "--table",
    type=FILE,
    help="A table of boxes with the columns file, x, y, width, height, page, from, to.",
)
@click.option("--afresh", is_flag=True, help="Drop the boxes that were given before.")
@click.option(
    "--records", is_flag=True, help="Also mask private strings where reports quote the plan."
)
def redact(
    study: Path,
    evidence: tuple[str, ...],
    boxes: tuple[str, ...],
    table: Path | None,
    afresh: bool,
    records: bool,
) -> None:
    """Make redacted copies of evidence, and a contact sheet.

    EVIDENCE is an id such as e7, a file, a run, or a kind such as video. By default, everything but
    notes is copied. Private strings, amounts and long numbers are hidden in text and PDFs. In
    pictures and videos, only your boxes hide anything. Boxes are in pixels, or in
    points for a PDF.

    \b
    Example:
      answerprobe audit redact round.toml
      answerprobe audit redact round.toml cart.png --box 40,10,300,24
      answerprobe audit redact round.toml video --box "0,0,200,30 from 0:05 to 0:12"
    """
    sheet = loaded(study).redact(
        *evidence, boxes=boxes, table=table, afresh=afresh, records=records, progress=say
    )
    say("Look at each copy on the contact sheet, then use `answerprobe audit approve`.")
    write([escaped(f"{sheet}\n")])


@click.command()
@study_argument
@_evidence_argument
@click.option("--all", "everything", is_flag=True, help="Approve every copy.")
@click.option("--withdraw", is_flag=True, help="Take the approval back.")
def approve(study: Path, evidence: tuple[str, ...], everything: bool, withdraw: bool) -> None:
    """Approve copies that you have checked for publishing.

    \b
    Example:
      answerprobe audit approve round.toml e7 e8
      answerprobe audit approve round.toml --all
    """
    if bool(evidence) == everything:
        raise click.UsageError("Name the evidence, or give --all.")
    audit = loaded(study)
    changed = audit.approve(*evidence, withdraw=withdraw)
    found = audit.findings()
    shown = (each for run in found.runs for each in run.evidence if each.kind != "note")
    lacking = [each.id for each in shown if each.id not in found.copies]
    done = "Withdrawn" if withdraw else "Approved"
    write([f"{done}: {', '.join(changed) or 'nothing new'}\n"])
    say(f"No approved copy yet: {', '.join(lacking)}" if lacking else "All is approved.")


@click.command()
@study_argument
@click.argument("company", nargs=-1)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, file_okay=False),
    default="packets",
    metavar="DIR",
    show_default=True,
    help="The folder to write to.",
)
@private_option
def packet(study: Path, company: tuple[str, ...], output: Path, private: bool) -> None:
    """Write each company a zip of its own results and evidence.

    COMPANY is a name or an agent's id. By default, every company gets a file.

    \b
    Example:
      answerprobe audit packet round.toml -o packets
    """
    written = loaded(study, register=False).packets(output, *company, private=private)
    write(escaped(f"{path}\n") for path in written.values())
    sending = "Send each yourself, then record that with `answerprobe audit sent`."
    say("PRIVATE VIEW. These hold unredacted files and exact totals." if private else sending)


@click.command()
@study_argument
@click.argument("company")
@click.option("--on", "day", metavar="DATE", help="The day it was sent, if not just now.")
def sent(study: Path, company: str, day: str | None) -> None:
    """Record a packet as sent, which starts the 7 days to reply.

    \b
    Example:
      answerprobe audit sent round.toml "Imaginary Assistants"
    """
    from answerprobe.rendering.layout import moment
    from answerprobe.values.typed import day_of

    try:
        on = None if day is None else day_of(day)
    except ValueError as error:
        raise InputError(f"--on: {error}") from None
    ends = loaded(study).sent(company, on=on)
    write([f"Its 7 days end at {moment(ends)}. A report made before then is a draft.\n"])


@click.command()
@study_argument
@click.argument("company")
@click.argument("file", type=FILE)
@click.option("--redact", is_flag=True, help="Mask private details. The report says so.")
@click.option("--replace", is_flag=True, help="Replace the company's earlier replies.")
def reply(study: Path, company: str, file: Path, redact: bool, replace: bool) -> None:
    """Record a company's reply from a text file. The report prints it word for word.

    \b
    Example:
      answerprobe audit reply round.toml "Imaginary Assistants" reply.txt
    """
    from answerprobe.shopping.audit.redaction.copies import plain_text

    try:
        text = plain_text(file)
    except InputError as error:
        raise InputError(f"{file}: {error}. A reply is recorded as plain text.") from None
    removed = loaded(study).reply(company, text, redact=redact, replace=replace)
    taken = f" Private matter was taken out in {counted(removed, 'place')}." * bool(removed)
    write([f"Recorded.{taken}\n"])


COMMANDS = (redact, approve, packet, sent, reply)
