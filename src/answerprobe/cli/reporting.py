"""Commands that give out findings and tables. STUDY may be a study file or an archive."""

from pathlib import Path

import click

from answerprobe.cli.console import archive_file, output_option, say, study_argument, write
from answerprobe.errors import InputError


@click.command()
@study_argument
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@output_option
def report(study: Path, form: str, output: Path | None) -> None:
    """Print the findings.

    \b
    Example:
      answerprobe report museums.toml
      answerprobe report archive/museums.sqlite --format json -o findings.json
    """
    from answerprobe.findings import findings_of
    from answerprobe.ledger import reading
    from answerprobe.plan import setup_from_file
    from answerprobe.report import findings_text, json_text
    from answerprobe.session import require_same_plan

    path = archive_file(study)
    with reading(path) as (_, ledger):
        findings = findings_of(ledger)
    write([json_text(findings.to_dict()) if form == "json" else findings_text(findings)], output)
    if path != study:
        try:
            require_same_plan(setup_from_file(study), ledger)
        except InputError as error:
            say(f"The findings follow the registered plan, not the files as they are now. {error}")


@click.command()
@study_argument
@click.argument("table", type=click.Choice(["answers", "claims", "sources", "attempts"]))
@click.option("--format", "form", type=click.Choice(["jsonl"]), default="jsonl")
@output_option
def export(study: Path, table: str, form: str, output: Path | None) -> None:
    """Write a tidy table of answers, claims, sources or attempts.

    \b
    Example:
      answerprobe export museums.toml answers -o answers.jsonl
    """
    from answerprobe.findings import TABLES
    from answerprobe.ledger import reading
    from answerprobe.report import json_lines

    with reading(archive_file(study)) as (archive, ledger):
        rows = (row for s in ledger.slots.values() for row in TABLES[table](archive, ledger, s))
        write(json_lines(rows), output)


COMMANDS = (report, export)
