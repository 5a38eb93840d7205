"""Commands that add answers and verdicts to the archive."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from answerprobe.cli.checkout import run_checkout
from answerprobe.cli.console import (
    FILE,
    method_of,
    say,
    study_argument,
    study_file,
    write,
)

if TYPE_CHECKING:
    from answerprobe.questions.session.steps import Run


@click.command()
@study_argument
@click.option("--retry-failed", is_flag=True, help="Also ask the failed and timed-out slots.")
@click.option("--new-round", is_flag=True, help="Checkout: run every task again, as after a fix.")
@click.option("--strict", is_flag=True, help="Checkout: exit with 1 unless all is well, for CI.")
def run(study: Path, retry_failed: bool, new_round: bool, strict: bool) -> None:
    """Ask what is missing, score it, and print the findings.

    A new study is registered first. A run that was stopped or killed goes on where it was.

    \b
    Example:
      answerprobe run museums.toml
      answerprobe run museums.toml --retry-failed
      answerprobe run checkout.toml --new-round --strict
    """
    if method_of(study_file(study)) == "checkout":
        run_checkout(study, new_round=new_round, retry_failed=retry_failed, strict=strict)
        return
    if new_round or strict:
        raise click.UsageError('--new-round and --strict are for method = "checkout".')
    from answerprobe import Study

    _conclude(Study.load(study_file(study)).run(retry_failed=retry_failed))


@click.command("import")
@study_argument
@click.argument("file", type=FILE)
def import_(study: Path, file: Path) -> None:
    """Archive and score answers that were collected elsewhere.

    FILE is JSON Lines, CSV, TSV or XLSX. Each row has assistant, question, language and
    collected_at, and either text, or a raw API response with its provider and status. If one row
    is bad, none is stored.

    \b
    Example:
      answerprobe import museums.toml pasted.jsonl
    """
    from answerprobe import Study

    _conclude(Study.load(study_file(study)).import_answers(file))


@click.command()
@study_argument
def score(study: Path) -> None:
    """Score the answers that have no verdicts yet.

    With a judge, this asks it about the answers on which it gave no readable reply.

    \b
    Example:
      answerprobe score museums.toml
    """
    from answerprobe import Study

    _conclude(Study.load(study_file(study)).score())


def _conclude(ended: "Run") -> None:
    from answerprobe.questions.report.text import findings_text

    write([findings_text(ended.findings)])
    assistants = ended.findings.assistants.values()
    for callee, reason in ended.stopped.items():
        say(f"Stopped early: {callee}, because {reason}.")
    if any(a.slots.failed + a.slots.timed_out for a in assistants if a.conditions.access == "api"):
        say("To ask the failed and timed-out slots again, run with --retry-failed.")
    if any(each.unscored for each in assistants):
        say("Some answers await a readable reply from the judge. `answerprobe score` asks again.")
    if ended.stopped:
        raise SystemExit(1)


COMMANDS = (run, import_, score)
