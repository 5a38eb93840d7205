"""Commands that start, check and freeze a study."""

from pathlib import Path
from typing import Any

import click

from answerprobe.cli.console import study_argument, write
from answerprobe.cli.opening import open_study
from answerprobe.methods import MODULES, commands_of
from answerprobe.terminal import say


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option(
    "--method",
    type=click.Choice(list(MODULES), case_sensitive=False),
    default="answers",
    show_default=True,
    help="A question study, an audit of shopping agents, or a test of a shop.",
)
@click.option(
    "--model", metavar="MODEL", help="The model to ask. By default, a small embedded one."
)
@click.option(
    "--judge",
    metavar="MODEL|none",
    help="The model that judges answers. By default, --model if that is hosted.",
)
@click.option("--api-base", metavar="URL", help="The address of the model's server.")
@click.option(
    "--from",
    "table",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Take the questions and facts from this CSV, XLSX or JSON Lines file.",
)
@click.option("--subject", metavar="COLUMN", help="In a sheet, the column that names each row.")
@click.option("--question", metavar="COLUMN", help="In a benchmark, the column of questions.")
@click.option("--answer", metavar="COLUMN", help="In a benchmark, the column of right answers.")
@click.option(
    "--language", metavar="TAG", help="The file's language, such as de-DE. By default, en."
)
def init(folder: Path, method: str, **options: Any) -> None:
    """Write a study into DIR, from your file or an example.

    \b
    Example:
      answerprobe init museums --model openai/NAME
      answerprobe init shops --from shops.xlsx --subject Name --language en-GB
      answerprobe init quiz --from quiz.csv --question problem --answer answer
      answerprobe init round-one --method audit
    """
    from answerprobe.lifecycle.commands import InitOptions

    commands = commands_of(method)
    study = commands.init(folder, InitOptions(**options))
    write([f"{study}\n"])
    if options["table"]:
        say(f'Read the questions and the facts, and then run: answerprobe check "{study}"')
    else:
        say(f'Edit its files, or try the study as it is: answerprobe {commands.FIRST} "{study}"')


@click.command()
@study_argument
def check(study: Path) -> None:
    """List a study's mistakes, or its calls, cost and precision.

    Nothing is sent or written.

    \b
    Example:
      answerprobe check museums.toml
    """
    opened = open_study(study)
    state = opened.in_force()
    write([commands_of(opened.method.state.METHOD).check(opened, state)])
    if state and opened.has_older_rules(state):
        say("This release no longer has the study's rules. New results will move it to today's.")


@click.command()
@study_argument
def register(study: Path) -> None:
    """Freeze the plan and print its seal.

    Publish the seal before you collect, to show that the plan came first.

    \b
    Example:
      answerprobe register museums.toml
    """
    from answerprobe.lifecycle.timestamps import time_text

    opened = open_study(study)
    write([opened.register() + "\n"])
    say(f"The plan is registered in {opened.archive}. Publish this seal before you collect.")
    if opened.setup.timestamp_authority:
        with opened.reading() as state:
            for first in state.timestamps[:1]:
                say(f"{first.authority} states that it existed by {time_text(first.time)}.")


COMMANDS = (init, check, register)
