"""Commands for auditing an archive. STUDY may be a study file or an archive."""

import sys
from pathlib import Path

import click

from answerprobe.cli.console import archive_file, study_argument, write
from answerprobe.terminal import escaped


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
    with reading(archive_file(study)) as (archive, ledger):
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

    write([verification_text(Study.open(archive_file(study)).verify(seal), seal_given=bool(seal))])


COMMANDS = (show, verify)
