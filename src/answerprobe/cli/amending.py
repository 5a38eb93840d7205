"""The command that changes a registered plan."""

from pathlib import Path

import click

from answerprobe.cli.console import (
    FILE,
    is_terminal,
    study_argument,
    write,
)
from answerprobe.cli.opening import effect_text, open_study
from answerprobe.terminal import say


@click.command()
@study_argument
@click.argument("file", type=FILE, required=False)
@click.option("--from-edits", is_flag=True, help="Record what was edited in the study's files.")
@click.option("--reason", metavar="TEXT", help="The reason for --from-edits. Reports print it.")
@click.option("--dry-run", is_flag=True, help="Show the effect and record nothing.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before recording.")
@click.option("--restore", is_flag=True, help="Write missing amendment files from the archive.")
def amend(
    study: Path,
    file: Path | None,
    from_edits: bool,
    reason: str | None,
    dry_run: bool,
    yes: bool,
    restore: bool,
) -> None:
    """Change a registered plan by a dated amendment.

    FILE is an amendment file. Its effect is shown, it is archived and written under amendments/,
    and the affected answers are scored again. No model is called.

    \b
    Example:
      answerprobe amend museums.toml --from-edits --reason "The price was copied wrongly."
      answerprobe amend museums.toml more-repeats.toml
    """
    if (
        bool(file) + from_edits + restore != 1
        or from_edits != bool(reason)
        or (restore and dry_run)
    ):
        raise click.UsageError("Give one of: FILE, --from-edits with --reason, or --restore.")
    opened = open_study(study)
    if restore:
        write(f"{path}\n" for path in opened.restore_amendments())
        return
    proposal = opened.propose(file, reason)
    write([effect_text("The amendment's effect", proposal)])
    if dry_run:
        return
    if not yes and is_terminal():
        click.confirm("It stays on record for good. Record it?", abort=True, err=True)
    dated, seal = opened.amend(proposal)
    write([f"\nAmended with the seal {seal}\n"])
    say(f"Wrote {dated}. `answerprobe check` says what is still to run.")


COMMANDS = (amend,)
