"""What the commands share: the STUDY argument, and where their words go."""

import sys
from collections.abc import Iterable
from contextlib import suppress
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
    with suppress(BrokenPipeError):
        click.echo(escaped(message), err=True)


def write(texts: Iterable[str], output: Path | None = None) -> None:
    """Write data as UTF-8, whatever the system's own encoding is."""
    if output is None:
        for text in texts:
            sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
        return
    require_replaceable(output)
    # The first text is made before the file is opened, so that a refusal empties no file.
    texts = iter(texts)
    first = next(texts, "")
    with output.open("w", encoding="utf-8", newline="") as file:
        file.write(first)
        file.writelines(texts)


def require_replaceable(output: Path) -> None:
    from answerprobe.archive import is_archive

    if output.is_file() and (output.suffix.lower() in (".toml", ".zip") or is_archive(output)):
        raise InputError(
            f"{output} is an archive, a bundle or a study's file. Choose another name."
        )


def study_file(path: Path) -> Path:
    from answerprobe.archive import is_archive, is_zip

    if is_archive(path) or is_zip(path):
        raise InputError(f"{path} is an archive or a bundle. This command needs the study file.")
    return path


def archive_file(study: Path) -> Path:
    from answerprobe.archive import is_archive, is_zip
    from answerprobe.plan import archive_of

    named = study.suffix.lower() in (".sqlite", ".zip")
    return study if named or is_archive(study) or is_zip(study) else archive_of(study)
