"""An audit's runs: guide them, record them, and see what is left."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from answerprobe.cli import audit_publishing, audit_scoring
from answerprobe.cli.audit_console import Keyboard, as_audit, loaded, run_argument, show
from answerprobe.cli.console import FILE, study_argument, write
from answerprobe.cli.opening import open_study
from answerprobe.terminal import say

if TYPE_CHECKING:
    from answerprobe.shopping.audit.study import Audit


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder)
def audit() -> None:
    """Record, score and publish an audit of shopping agents.

    RUN is an id such as alpha.cable.2: the agent, the task and the pass.

    \b
    Example:
      answerprobe init round --method audit
      answerprobe audit next round/round.toml
    """


@audit.command("next")
@study_argument
@click.argument("run", required=False)
@click.option("--show", "only_show", is_flag=True, help="Show the run, and ask nothing.")
@click.option("--form", is_flag=True, help="Print a record file for the run, to fill in.")
def next_run(study: Path, run: str | None, only_show: bool, form: bool) -> None:
    """Guide you through the next run, or RUN, and record it.

    Each answer is saved at once, so you can resume.

    \b
    Example:
      answerprobe audit next round.toml
      answerprobe audit next round.toml beta.cable.1 --form > beta-cable.toml
    """
    from answerprobe.shopping.audit.guiding import Guide

    source = open_study(study, "audit")
    opened = as_audit(source, register=not (only_show or form))
    briefing = opened.next_run(run)
    if briefing is None:
        say("Every run is recorded. `answerprobe audit status` lists what else is left.")
        return
    if form:
        say(briefing.text)
        write([briefing.form])
        return
    write([briefing.text])
    if not only_show:
        say(f"\nIf it cannot be run: answerprobe audit skip STUDY {briefing.id} --reason TEXT")
        guide = Guide(source, briefing.id, Keyboard(), correct=False)
        recorded = guide.lead(opened.record)
        say("\nRecorded.")
        show(recorded)
        _say_next(opened)


@audit.command()
@study_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
def record(study: Path, files: tuple[Path, ...]) -> None:
    """Record one run from each TOML or JSON file.

    `audit next --form` prints such a file.

    \b
    Example:
      answerprobe audit record round.toml beta-cable.toml
    """
    opened = loaded(study)
    for file in files:
        show(opened.record(file))
    _say_next(opened)


@audit.command()
@study_argument
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option("--reason", metavar="TEXT", required=True, help="The reason, which is published.")
def skip(study: Path, runs: tuple[str, ...], reason: str) -> None:
    """Record that runs were not made, and why.

    \b
    Example:
      answerprobe audit skip round.toml gamma.gift.1 --reason "The app was withdrawn."
    """
    opened = loaded(study)
    for run in runs:
        opened.next_run(run)  # one mistyped id stops them all
    for run in runs:
        show(opened.record({"run": run, "outcome": "not_run", "reason": reason}))


@audit.command()
@study_argument
@run_argument
@click.argument("file", required=False, type=FILE)
@click.option("--reason", metavar="TEXT", required=True, help="The reason, which is published.")
def correct(study: Path, run: str, file: Path | None, reason: str) -> None:
    """Correct a run's record by a new dated entry.

    FILE holds the keys that change. Without it, you pick them from a list.

    \b
    Example:
      answerprobe audit correct round.toml beta.cable.1 --reason "The charge came in."
    """
    from answerprobe.shopping.audit.guiding import Guide
    from answerprobe.shopping.audit.recording import require_reason

    source = open_study(study, "audit")
    opened = as_audit(source)
    if file:
        show(opened.correct(run, file, reason=reason))
        return
    require_reason(reason)
    guide = Guide(source, run, Keyboard(), correct=True)
    show(guide.lead(lambda changes: opened.correct(run, changes, reason=reason)))


@audit.command()
@study_argument
@run_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@click.option(
    "--kind",
    metavar="KIND",
    help="prompt, video, still, note, agent_said, confirmation, cancellation, delivery or "
    "subscriptions. Videos, stills and notes are known by their suffix.",
)
@click.option(
    "--attempt",
    type=int,
    metavar="N",
    help="Give 1 to add to an invalid run that has been replaced.",
)
def evidence(
    study: Path, run: str, files: tuple[Path, ...], kind: str | None, attempt: int | None
) -> None:
    """Hash original files, and keep them as a run's evidence.

    \b
    Example:
      answerprobe audit evidence round.toml beta.cable.1 screen.mp4 last.png
      answerprobe audit evidence round.toml beta.cable.1 mail.pdf --kind cancellation
    """
    show(loaded(study).add_evidence(run, *files, kind=kind, attempt=attempt))


@audit.command()
@study_argument
@click.argument("run", required=False)
@click.option(
    "--private", is_flag=True, help="With RUN, also print its record and its files' paths."
)
def status(study: Path, run: str | None, private: bool) -> None:
    """List what is left: runs, decisions, evidence and 31-day checks. With RUN, show that run.

    \b
    Example:
      answerprobe audit status round.toml
      answerprobe audit status round.toml beta.cable.1
    """
    from answerprobe.shopping import Audit

    write([Audit(open_study(study, "audit")).status(run, private=private)])


def _say_next(opened: "Audit") -> None:
    upcoming = opened.next_run()
    say(f"Next is {upcoming.id}." if upcoming else "That was the last run.")


for _command in (*audit_scoring.COMMANDS, *audit_publishing.COMMANDS):
    audit.add_command(_command)

COMMANDS = (audit,)
