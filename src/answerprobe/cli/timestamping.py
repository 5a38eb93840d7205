"""The command that has an authority date a study's seal."""

from pathlib import Path

import click

from answerprobe.cli.console import study_argument, write
from answerprobe.cli.opening import open_study


@click.command()
@study_argument
@click.option(
    "--authority",
    metavar="URL",
    help="An RFC 3161 service. By default, the study's timestamp_authority.",
)
def timestamp(study: Path, authority: str | None) -> None:
    """Archive signed proof that the study exists now.

    The authority is sent only a hash of the newest seal. With timestamp_authority in the study
    file, each registration, amendment and run gets a token.

    \b
    Example:
      answerprobe timestamp museums.toml --authority https://tsa.example/
    """
    from answerprobe.lifecycle.timestamps import time_text

    done = open_study(study).timestamp(authority)
    write([f"{done.authority} states that {done.seal} existed by {time_text(done.time)}.\n"])


COMMANDS = (timestamp,)
