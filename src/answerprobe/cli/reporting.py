"""Commands that give out findings and tables. STUDY may be a study file or an archive."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from answerprobe.cli.console import (
    archive_file,
    output_option,
    private_option,
    require_replaceable,
    say,
    shopping_study,
    study_argument,
    write,
)
from answerprobe.errors import InputError

if TYPE_CHECKING:
    from answerprobe.lifecycle.amend import Amendment
    from answerprobe.lifecycle.freeze import Registration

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
    chosen = _chosen(form, output, _REPORTS)
    if shopping := shopping_study(study, private=private):
        from answerprobe.shopping import reporting

        with shopping.reading() as books:
            _spare_the_studys_files(output, study, books.registration, books.amendment_entries)
            write([reporting.report_text(shopping.method, books, chosen, private)], output)
            shopping.warn_of_edits(books)
        return
    from answerprobe.questions.plan.files import setup_from_file
    from answerprobe.questions.report.formats import report_text
    from answerprobe.questions.session.in_force import in_force, require_amendment_files
    from answerprobe.questions.state.opening import reading

    path = archive_file(study)
    with reading(path) as (archive, ledger):
        _spare_the_studys_files(output, study, ledger.registration, ledger.amendment_entries)
        write([report_text(archive, ledger, chosen)], output)
        if path != study:
            try:
                setup = in_force(setup_from_file(study), ledger)
                require_amendment_files(archive, ledger, setup.amendments)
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

    A question study has answers, claims, sources, attempts, and withdrawn: the answers that
    amendments took out of the figures. A shopping study has runs, and more of its own.

    \b
    Example:
      answerprobe export museums.toml answers -o answers.xlsx
      answerprobe export museums.toml claims --format csv
    """
    form = _chosen(form, output, _TABLES)
    if form == "xlsx" and output is None and sys.stdout.isatty():
        raise click.UsageError("A workbook is not text. Name a file for it with -o.")
    if shopping := shopping_study(study, private=private):
        method = shopping.method
        click.Choice(list(method.columns)).convert(table, None, None)
        with shopping.reading() as books:
            _spare_the_studys_files(output, study, books.registration, books.amendment_entries)
            rows = method.rows(books, table, private)
            _write_table(table, method.columns_of(table, private), rows, form, output)
        return
    from answerprobe.questions.findings.tables import COLUMNS, rows_of
    from answerprobe.questions.state.opening import reading

    click.Choice(list(COLUMNS)).convert(table, None, None)
    with reading(archive_file(study)) as (archive, ledger):
        _spare_the_studys_files(output, study, ledger.registration, ledger.amendment_entries)
        _write_table(table, COLUMNS[table], rows_of(archive, ledger, table), form, output)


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


def _spare_the_studys_files(
    output: Path | None,
    study: Path,
    registration: "Registration",
    amendments: "Iterable[Amendment]",
) -> None:
    """A table of facts can have the very name that an export would get."""
    from answerprobe.archive import sha256
    from answerprobe.inputs.toml import as_path

    if output is None or not output.is_file():
        return
    amended = (file for each in amendments for file in each.files)
    content = sha256(output.read_bytes())
    for file in (*registration.files, *amended):
        if (
            file.blob == content
            or (study.parent / as_path(file.path)).resolve() == output.resolve()
        ):
            raise InputError(f"{output} is one of the study's own files. Choose another name.")


COMMANDS = (report, export)
