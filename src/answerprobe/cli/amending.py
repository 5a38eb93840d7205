"""The command that changes a registered plan."""

import sys
from pathlib import Path

import click

from answerprobe.cli.console import (
    FILE,
    say,
    shopping_study,
    study_argument,
    study_file,
    write,
)


@click.command()
@study_argument
@click.argument("file", type=FILE, required=False)
@click.option("--from-edits", is_flag=True, help="Record what was edited in the study's files.")
@click.option("--reason", metavar="TEXT", help="With --from-edits: why. Reports print it.")
@click.option("--dry-run", is_flag=True, help="Show the effect and record nothing.")
@click.option("-y", "--yes", is_flag=True, help="In a terminal, do not ask before recording.")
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
    """Change a registered plan, in the open.

    The effect is shown first. The amendment is then dated, archived and written under amendments/,
    and answers are scored again where need be. Nothing is sent.

    \b
    Example:
      answerprobe amend museums.toml --from-edits --reason "The price was copied wrongly."
      answerprobe amend museums.toml more-repeats.toml
    """
    from answerprobe.questions.plan.files import setup_from_file
    from answerprobe.questions.review.wording import effect_lines
    from answerprobe.questions.session.amending import Amending, restore_amendments
    from answerprobe.rendering.layout import page

    if (
        bool(file) + from_edits + restore != 1
        or from_edits != bool(reason)
        or (restore and dry_run)
    ):
        raise click.UsageError("Give one of: FILE, --from-edits with --reason, or --restore.")
    shopping = shopping_study(study_file(study))
    if restore:
        paths = (
            shopping.restore_amendments()
            if shopping
            else restore_amendments(setup_from_file(study))
        )
        write(f"{path}\n" for path in paths)
        return
    if shopping:
        made, lines = shopping.amending(file, reason)
        commit, then = made.commit, ""
    else:
        amending = Amending(setup_from_file(study), file, reason)
        commit, lines = amending.commit, effect_lines(amending.effect, amending.seen)
        then = " `answerprobe run` asks any new slots, and the judge if there is one."
    write([page(["The amendment's effect", *lines])])
    if dry_run:
        return
    if not yes and sys.stdin.isatty() and sys.stderr.isatty():
        click.confirm("It stays on record for good. Record it?", abort=True, err=True)
    dated, seal = commit()
    write([f"\nAmended with the seal {seal}\n"])
    say(f"Wrote {dated}.{then}")


COMMANDS = (amend,)
