"""What the commands share: the STUDY argument, and where their words go."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from answerprobe.errors import InputError

FILE = click.Path(path_type=Path, dir_okay=False)

study_argument = click.argument("study", type=FILE)
private_option = click.option(
    "--private", is_flag=True, help="Include a shopping study's private data, marked PRIVATE."
)
output_option = click.option(
    "-o", "--output", type=FILE, help="Write to this file instead of stdout."
)


def is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def write(texts: Iterable[str], output: Path | None = None) -> None:
    """Write data as UTF-8, whatever the system's own encoding is."""
    write_bytes((text.encode() for text in texts), output)


def write_bytes(parts: Iterable[bytes], output: Path | None) -> None:
    """A file is replaced only when all is written, so a stop or a fault leaves it as it was."""
    if output is None:
        for part in parts:
            sys.stdout.buffer.write(part)
        sys.stdout.buffer.flush()
    elif output.is_symlink() or (output.exists() and not output.is_file()):  # such as /dev/stdout
        output.write_bytes(b"".join(parts))
    elif not output.absolute().parent.is_dir():
        raise InputError(f"There is no folder {output.parent}.")
    else:
        with TemporaryDirectory(dir=output.parent) as scratch:
            with (whole := Path(scratch, output.name)).open("wb") as file:
                file.writelines(parts)
            if output.exists():
                output.open("ab").close()  # a read-only file stays as it is
                shutil.copymode(output, whole)
            whole.replace(output)


round_option = click.option(
    "--round", "number", type=int, metavar="N", help="Use this round instead of the latest."
)
