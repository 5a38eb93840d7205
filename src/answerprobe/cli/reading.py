"""Commands that only read. STUDY may be a study file or an archive."""

import sys
from pathlib import Path

import click

from answerprobe.cli.console import output_option, say, study_argument, write
from answerprobe.errors import InputError
from answerprobe.terminal import escaped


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

    path = _archive(study)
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

    with reading(_archive(study)) as (archive, ledger):
        rows = (row for s in ledger.slots.values() for row in TABLES[table](archive, ledger, s))
        write(json_lines(rows), output)


@click.command()
@study_argument
@click.argument("answer_id", metavar="ID")
@click.option("--raw", is_flag=True, help="Print the response's bytes and nothing else.")
@click.option("--attempt", type=click.IntRange(1), help="With --raw: an earlier attempt's number.")
def show(study: Path, answer_id: str, raw: bool, attempt: int | None) -> None:
    """Show one answer with its claims, sources and attempts.

    ID is the `id` from `export answers`, or enough of its start.

    \b
    Example:
      answerprobe show museums.toml 3f9a1c
      answerprobe show museums.toml 3f9a1c --raw > response.json
    """
    from answerprobe.findings import answer_of, attempt_rows, raw_response
    from answerprobe.ledger import reading
    from answerprobe.report import answer_text

    if attempt and not raw:
        raise click.UsageError("--attempt goes with --raw.")
    with reading(_archive(study)) as (archive, ledger):
        state = ledger.find(answer_id)
        if not raw:
            answer, attempts = answer_of(archive, state), attempt_rows(archive, ledger, state)
            write([answer_text(answer, state.slot.assistant, ledger.plan.fact_by_id, attempts)])
        elif sys.stdout.isatty():
            write([escaped(raw_response(archive, state, attempt).decode(errors="replace")), "\n"])
        else:
            sys.stdout.buffer.write(raw_response(archive, state, attempt))


@click.command()
@study_argument
@click.option("--seal", metavar="HASH", help="A published seal that the archive must lead through.")
def verify(study: Path, seal: str | None) -> None:
    """Check the chain and derive the figures again, offline.

    \b
    Example:
      answerprobe verify archive/museums.sqlite --seal sha256:9c0f...
    """
    from answerprobe import Study
    from answerprobe.report import verification_text

    write([verification_text(Study.open(_archive(study)).verify(seal), seal_given=bool(seal))])


def _archive(study: Path) -> Path:
    from answerprobe.archive import is_archive
    from answerprobe.plan import archive_of

    return study if is_archive(study) or study.suffix == ".sqlite" else archive_of(study)


COMMANDS = (report, export, show, verify)
