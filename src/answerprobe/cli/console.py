"""What the commands share: the STUDY argument, and where their words go."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from answerprobe.errors import InputError
from answerprobe.terminal import escaped

study_argument = click.argument("study", type=click.Path(path_type=Path, dir_okay=False))
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write to this file instead of stdout.",
)


def say(message: str) -> None:
    click.echo(escaped(message), err=True)


def write(texts: Iterable[str], output: Path | None = None) -> None:
    """Write data as UTF-8, whatever the system's own encoding is."""
    if output is None:
        sys.stdout.buffer.writelines(text.encode() for text in texts)
        sys.stdout.buffer.flush()
        return
    from answerprobe.archive import is_archive

    if output.is_file() and (output.suffix.lower() == ".toml" or is_archive(output)):
        raise InputError(f"{output} is an archive or a study's file. Choose another output.")
    # The first text is made before the file is opened, so that a refusal empties no file.
    texts = iter(texts)
    first = next(texts, "")
    with output.open("w", encoding="utf-8", newline="") as file:
        file.write(first)
        file.writelines(texts)


def study_file(path: Path) -> Path:
    from answerprobe.archive import is_archive

    if is_archive(path):
        raise InputError(f"{path} is an archive. This command needs the study file.")
    return path


def archive_file(study: Path) -> Path:
    from answerprobe.archive import is_archive
    from answerprobe.plan import archive_of

    return study if is_archive(study) or study.suffix == ".sqlite" else archive_of(study)
