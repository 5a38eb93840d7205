"""Commands that start, check and freeze a study."""

from pathlib import Path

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
    help="A question study (the default), an audit of shopping agents, or a test of a shop.",
)
@click.option(
    "--model", help="For a question study, the model to ask. By default, an embedded one."
)
@click.option("--judge", metavar="MODEL|none", help="Its judge. By default, a hosted --model.")
def init(folder: Path, method: str, **options: str | None) -> None:
    """Write a small working study into DIR.

    \b
    Example:
      answerprobe init museums
      answerprobe init museums --model openai/NAME
      answerprobe init round-one --method audit
    """
    from answerprobe.lifecycle.commands import InitOptions

    commands = commands_of(method)
    study = commands.init(folder, InitOptions(**options))
    write([f"{study}\n"])
    say(f'Edit the study and its files, or try it as it is: answerprobe {commands.FIRST} "{study}"')


@click.command()
@study_argument
def check(study: Path) -> None:
    """List a study's mistakes, or else its calls and cost.

    Nothing is sent and nothing is written.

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

    Publish the seal before you collect: it shows that the plan came first.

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
