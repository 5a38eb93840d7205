"""Commands that give out findings and tables. STUDY may be a study file or an archive."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from answerprobe.cli.console import (
    output_option,
    private_option,
    require_replaceable,
    study_argument,
    write,
)
from answerprobe.cli.opening import open_study
from answerprobe.errors import InputError
from answerprobe.terminal import say

if TYPE_CHECKING:
    from answerprobe.lifecycle.state import StudyState

_Command = Callable[..., None]

_REPORTS = {".txt": "text", ".json": "json", ".md": "markdown", ".html": "html"}
_TABLES = {".jsonl": "jsonl", ".csv": "csv", ".xlsx": "xlsx"}


def _format_option(formats: dict[str, str]) -> Callable[[_Command], _Command]:
    names = list(formats.values())
    words = f"By default the one that the output file's ending names, or else {names[0]}."
    return click.option("--format", "form", type=click.Choice(names), help=words)


def _chosen(form: str | None, output: Path | None, formats: dict[str, str]) -> Any:
    default = next(iter(formats.values()))
    return form or formats.get(output.suffix.lower() if output else "", default)


@click.command()
@study_argument
@_format_option(_REPORTS)
@output_option
@private_option
def report(study: Path, form: str | None, output: Path | None, private: bool) -> None:
    """Print the findings.

    The HTML report is one file that needs no network. It adds plots and the answers themselves.

    \b
    Example:
      answerprobe report museums.toml
      answerprobe report museums.toml -o museums.html
      answerprobe report archive/museums.sqlite --format json
    """
    from answerprobe.lifecycle.in_force import require_in_force

    opened = open_study(study)
    with opened.reading() as state:
        _spare_the_studys_files(output, study, state)
        write([opened.outputs(state, private).report(_chosen(form, output, _REPORTS))], output)
        try:
            if opened.file:
                require_in_force(opened.setup, state)
        except InputError as error:
            say(f"The findings follow the registered plan, not the files as they are. {error}")


@click.command()
@study_argument
@click.argument("table")
@_format_option(_TABLES)
@output_option
@private_option
def export(study: Path, table: str, form: str | None, output: Path | None, private: bool) -> None:
    """Write a tidy table.

    A question study has answers, claims, sources, domains, mentions, attempts, and withdrawn: the
    answers that amendments took out of the figures. A shopping study has runs, and more of its own.

    \b
    Example:
      answerprobe export museums.toml answers -o answers.xlsx
      answerprobe export museums.toml claims --format csv
    """
    form = _chosen(form, output, _TABLES)
    if form == "xlsx" and output is None and sys.stdout.isatty():
        raise click.UsageError("A workbook is not text. Name a file for it with -o.")
    opened = open_study(study)
    with opened.reading() as state:
        _spare_the_studys_files(output, study, state)
        outputs = opened.outputs(state, private)
        rows = outputs.table(table, for_sheet=form != "jsonl")
        _write_table(table, outputs.columns[table], rows, form, output)


def _write_table(
    name: str, columns: Sequence[str], rows: Iterable[Any], form: str, output: Path | None
) -> None:
    from answerprobe.rendering.json import json_lines
    from answerprobe.rendering.sheets import csv_lines, xlsx_bytes

    if form != "xlsx":
        write(csv_lines(columns, rows) if form == "csv" else json_lines(rows), output)
    elif output:
        require_replaceable(output)
        output.write_bytes(xlsx_bytes(name, columns, rows))
    else:
        sys.stdout.buffer.write(xlsx_bytes(name, columns, rows))


def _spare_the_studys_files(output: Path | None, study: Path, state: "StudyState[Any]") -> None:
    """A table of facts can have the very name that an export would get."""
    from answerprobe.archive import sha256
    from answerprobe.inputs.toml import as_path
    from answerprobe.lifecycle.entries import ELSEWHERE

    if output is None or not output.is_file():
        return
    content = sha256(output.read_bytes())
    for file in state.authors_files():
        if (
            file.blob == content
            or file.path == ELSEWHERE + output.name
            or (study.parent / as_path(file.path)).resolve() == output.resolve()
        ):
            raise InputError(f"{output} is one of the study's own files. Choose another name.")


COMMANDS = (report, export)
