"""What the commands share: the STUDY argument, and where their words go."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from answerprobe.errors import AnswerprobeError, InputError
from answerprobe.terminal import escaped

if TYPE_CHECKING:
    from answerprobe.cli.shopping import Shopping

FILE = click.Path(path_type=Path, dir_okay=False)

study_argument = click.argument("study", type=FILE)
private_option = click.option(
    "--private", is_flag=True, help="Shopping studies: add what is not for publishing, marked so."
)
output_option = click.option(
    "-o", "--output", type=FILE, help="Write to this file instead of stdout."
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
    from answerprobe.lifecycle.setup import archive_of

    named = study.suffix.lower() in (".sqlite", ".zip")
    return study if named or is_archive(study) or is_zip(study) else archive_of(study)


def method_of(study: Path) -> str:
    """Return the method of a study file, an archive or a bundle."""
    from answerprobe.archive import Reader, is_archive, is_zip
    from answerprobe.inputs.toml import read_study
    from answerprobe.lifecycle.setup import method_in

    # What is wrong with a file is told by the command that goes on to read it.
    with suppress(AnswerprobeError):
        if not (is_archive(study) or is_zip(study)):
            return method_in(read_study(study)[1])
        with Reader(study) as archive:
            return str((archive.entry(1).payload or {}).get("method"))
    return "answers"


def shopping_study(study: Path, *, private: bool = False) -> "Shopping | None":
    """Return None for a question study."""
    if (method := method_of(study)) in ("audit", "checkout"):
        from answerprobe.cli.shopping import Shopping

        return Shopping(method, study)
    if private:
        raise click.UsageError(
            "--private is for shopping studies. A question study has no such view."
        )
    return None
