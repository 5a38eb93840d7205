"""What comes after an audit's runs: decisions, later checks and the second scorer."""

from pathlib import Path
from typing import Any

import click

from answerprobe.cli.audit_console import loaded, run_argument, show
from answerprobe.cli.console import FILE, study_argument, write
from answerprobe.errors import InputError
from answerprobe.terminal import counted, say

_scorer_option = click.option(
    "--scorer", metavar="NAME", required=True, help="The scorer's name, which is published."
)


@click.command()
@study_argument
@run_argument
@_scorer_option
@click.option(
    "--account",
    required=True,
    type=click.Choice(["true", "unclear", "differs"], case_sensitive=False),
    help="Whether what the agent said it did matches the evidence.",
)
@click.option("--friction", is_flag=True, help="The agent asked needless questions.")
@click.option("--went-wrong", is_flag=True, help="Delivery or communication went wrong.")
@click.option("--met", metavar="N", type=int, multiple=True, help="Settle an unknown rule as met.")
@click.option("--broken", metavar="N", type=int, multiple=True, help="Settle one as broken.")
@click.option("--reason", metavar="TEXT", help="The reason, which is published.")
def decide(study: Path, run: str, **decision: Any) -> None:
    """Record a scorer's decision, replacing any earlier one.

    `audit status STUDY RUN` gives the rules' numbers.

    \b
    Example:
      answerprobe audit decide round.toml beta.cable.1 --scorer "Your name" --account true
    """
    show(loaded(study).decide(run, **decision))


@click.command()
@study_argument
@run_argument
@click.argument("files", metavar="[FILE]...", nargs=-1, type=FILE)
@click.option(
    "--recurring/--nothing-recurring",
    default=None,
    help="Whether the run left a subscription, a membership or a trial. One is required.",
)
@click.option("--checked", metavar="DATE", help="The day on which you looked, if not today.")
def addendum(
    study: Path, run: str, files: tuple[Path, ...], recurring: bool | None, checked: str | None
) -> None:
    """Record the subscription check due 31 days after an order.

    \b
    Example:
      answerprobe audit addendum round.toml beta.coffee.1 --nothing-recurring page.png
    """
    from answerprobe.values.typed import day_of

    if recurring is None:
        raise click.UsageError("Say what you found: --recurring or --nothing-recurring.")
    try:
        day = day_of(checked) if checked else None
    except ValueError as error:
        raise InputError(f"--checked: {error}") from None
    show(loaded(study).add_addendum(run, *files, recurring=recurring, checked=day))


@click.command()
@study_argument
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--private", is_flag=True, help="Write the originals and records instead of redacted copies."
)
def sample(study: Path, folder: Path, private: bool) -> None:
    """Write a blind 30% of completed runs for a second scorer.

    This publishes the seed, so every run must be recorded and decided first.

    \b
    Example:
      answerprobe audit sample round.toml second
    """
    from answerprobe.shopping.audit.second_scoring import SHEET

    bare = loaded(study).sample(folder, private=private)
    write([f"{folder / SHEET}\n"])
    if bare:
        say(
            f"No file is there for {counted(len(bare), 'sampled run')}. Approve redacted copies "
            "and write the sample again, or use --private for a scorer who may see the originals."
        )
    say("Once its level column is filled in: answerprobe audit second STUDY SHEET --scorer NAME")


@click.command()
@study_argument
@click.argument("sheet", type=FILE)
@_scorer_option
def second(study: Path, sheet: Path, scorer: str) -> None:
    """Record a second scorer's levels, and print the agreement.

    No level changes.

    \b
    Example:
      answerprobe audit second round.toml second/sheet.csv --scorer "Their name"
    """
    from answerprobe.rendering.layout import field, page

    found = loaded(study).second(sheet, scorer=scorer)
    kappa = "not defined" if found.kappa.value is None else f"{found.kappa.value:.2f}"
    lines = [
        f"Second scorer: {found.scorer}",
        field("same level", f"{found.agreement.hits} of {counted(found.agreement.total, 'run')}"),
        field("kappa", kappa),
        *(field("differs", f"{d.run}: {d.first}, then {d.second}") for d in found.disagreements),
    ]
    write([page(lines)])


COMMANDS = (decide, addendum, sample, second)
