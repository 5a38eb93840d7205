"""Commands that give out findings and tables. STUDY may be a study file or an archive."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from answerprobe.cli.console import (
    output_option,
    private_option,
    round_option,
    study_argument,
    write,
    write_bytes,
)
from answerprobe.cli.opening import open_study
from answerprobe.errors import InputError
from answerprobe.terminal import say

_Command = Callable[..., None]

_REPORTS = {".txt": "text", ".json": "json", ".md": "markdown", ".html": "html"}
_TABLES = {".jsonl": "jsonl", ".csv": "csv", ".xlsx": "xlsx"}
_NOT_PLAIN = (".html", ".csv", ".xlsx", ".pdf", ".docx")


def _format_option(formats: dict[str, str]) -> Callable[[_Command], _Command]:
    names = list(formats.values())
    words = f"By default, the output file's suffix decides, or else {names[0]}."
    return click.option("--format", "form", type=click.Choice(names), help=words)


def _chosen(form: str | None, output: Path | None, formats: dict[str, str]) -> Any:
    default, ending = next(iter(formats.values())), output.suffix.lower() if output else ""
    if not form and ending in _NOT_PLAIN and ending not in formats:
        raise click.UsageError(
            f"It writes {', '.join(formats)}. Choose another name, or give --format."
        )
    return form or formats.get(ending, default)


@click.command()
@study_argument
@_format_option(_REPORTS)
@output_option
@round_option
@private_option
def report(
    study: Path, form: str | None, output: Path | None, number: int | None, private: bool
) -> None:
    """Print the findings.

    The HTML report is one self-contained file with plots and answers.

    \b
    Example:
      answerprobe report museums.toml
      answerprobe report museums.toml -o museums.html
      answerprobe report archive/museums.sqlite --format json
    """
    from answerprobe.cli.checksums import with_checksum
    from answerprobe.cli.overwriting import is_report, require_replaceable
    from answerprobe.lifecycle.in_force import has_registered_files, require_in_force

    opened, chosen = open_study(study).of_round(number), _chosen(form, output, _REPORTS)
    with opened.reporting(chosen, private) as (state, outputs):
        require_replaceable(output, study, state, lambda path: is_report(path, state.plan.name))
        text = outputs.report(chosen)
        write([with_checksum(text, chosen) if output else text], output)
        state.select(None)
        try:
            if opened.file and not has_registered_files(opened.file, state):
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
    """Write one of the study's tables.

    A question study has answers, claims, sources, domains, mentions, labels, attempts and withdrawn
    (answers that amendments took out of the figures). An audit has runs, agents, rulings and
    evidence. A checkout study has runs, steps, assertions, responses, console, gate, calls and
    checks.

    \b
    Example:
      answerprobe export museums.toml answers -o answers.xlsx
      answerprobe export museums.toml claims --format csv
    """
    from answerprobe.cli.overwriting import is_export, require_replaceable

    form = _chosen(form, output, _TABLES)
    if form == "xlsx" and output is None and sys.stdout.isatty():
        raise click.UsageError("A workbook is not text. Name a file for it with -o.")
    opened = open_study(study)
    with opened.reading() as state:
        outputs = opened.outputs(state, private)
        tables = outputs.columns.values()
        require_replaceable(output, study, state, lambda path: is_export(path, tables))
        rows = outputs.table(table, for_sheet=form != "jsonl")
        _write_table(table, outputs.columns[table], rows, form, output)


def _write_table(
    name: str, columns: Sequence[str], rows: Iterable[Any], form: str, output: Path | None
) -> None:
    from answerprobe.rendering.json import json_lines
    from answerprobe.rendering.sheets import csv_lines, xlsx_bytes

    if form != "xlsx":
        write(csv_lines(columns, rows) if form == "csv" else json_lines(rows), output)
    else:
        write_bytes([xlsx_bytes(name, columns, rows)], output)


COMMANDS = (report, export)
