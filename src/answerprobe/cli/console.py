"""What the commands share: the STUDY argument, and where their words go."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from answerprobe.errors import InputError

FILE = click.Path(path_type=Path, dir_okay=False)

study_argument = click.argument("study", type=FILE)
private_option = click.option(
    "--private", is_flag=True, help="Shopping studies: add what is not for publishing, marked so."
)
output_option = click.option(
    "-o", "--output", type=FILE, help="Write to this file instead of stdout."
)


def is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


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
