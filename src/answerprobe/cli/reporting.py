"""Commands that give out findings and tables. STUDY may be a study file or an archive."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from answerprobe.cli.console import (
    archive_file,
    output_option,
    require_replaceable,
    say,
    study_argument,
    write,
)
from answerprobe.errors import InputError

if TYPE_CHECKING:
    from answerprobe.ledger import Ledger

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
def report(study: Path, form: str | None, output: Path | None) -> None:
    """Print the findings.

    The HTML report is one file that needs no network. It adds plots and the answers themselves.

    \b
    Example:
      answerprobe report museums.toml
      answerprobe report museums.toml -o museums.html
      answerprobe report archive/museums.sqlite --format json
    """
    from answerprobe.ledger import reading
    from answerprobe.plan import setup_from_file
    from answerprobe.report import report_text
    from answerprobe.session import in_force, require_amendment_files

    path = archive_file(study)
    with reading(path) as (archive, ledger):
        _spare_the_studys_files(output, study, ledger)
        write([report_text(archive, ledger, _chosen(form, output, _REPORTS))], output)
        if path != study:
            try:
                setup = in_force(setup_from_file(study), ledger)
                require_amendment_files(archive, ledger, setup.amendments)
            except InputError as error:
                say(f"The findings follow the registered plan, not the files as they are. {error}")


@click.command()
@study_argument
@click.argument(
    "table", type=click.Choice(["answers", "claims", "sources", "attempts", "withdrawn"])
)
@_format_option(_TABLES)
@output_option
def export(study: Path, table: str, form: str | None, output: Path | None) -> None:
    """Write a tidy table of answers, claims, sources or attempts.

    `withdrawn` has the answers that amendments took out of the figures.

    \b
    Example:
      answerprobe export museums.toml answers -o answers.xlsx
      answerprobe export museums.toml claims --format csv
    """
    from answerprobe.findings import COLUMNS, rows_of
    from answerprobe.ledger import reading
    from answerprobe.report import csv_lines, json_lines, xlsx_bytes

    form = _chosen(form, output, _TABLES)
    if form == "xlsx" and output is None and sys.stdout.isatty():
        raise click.UsageError("A workbook is not text. Name a file for it with -o.")
    with reading(archive_file(study)) as (archive, ledger):
        _spare_the_studys_files(output, study, ledger)
        rows = rows_of(archive, ledger, table)
        if form == "xlsx":
            _write_bytes(xlsx_bytes(table, COLUMNS[table], rows), output)
        else:
            write(csv_lines(COLUMNS[table], rows) if form == "csv" else json_lines(rows), output)


def _spare_the_studys_files(output: Path | None, study: Path, ledger: "Ledger") -> None:
    """A table of facts can have the very name that an export would get."""
    from answerprobe.archive import sha256
    from answerprobe.plan.assemble import as_path

    if output is None or not output.is_file():
        return
    amended = (file for each in ledger.amendments for file in each.amendment.files)
    content = sha256(output.read_bytes())
    for file in (*ledger.registration.files, *amended):
        if (
            file.blob == content
            or (study.parent / as_path(file.path)).resolve() == output.resolve()
        ):
            raise InputError(f"{output} is one of the study's own files. Choose another name.")


def _write_bytes(data: bytes, output: Path | None) -> None:
    if output:
        require_replaceable(output)
        output.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)


COMMANDS = (report, export)
