"""Commands that add answers and verdicts to the archive."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from answerprobe.cli.console import FILE, study_argument, write
from answerprobe.cli.opening import open_study
from answerprobe.methods import commands_of
from answerprobe.terminal import say

if TYPE_CHECKING:
    from answerprobe.lifecycle.commands import RunSummary
    from answerprobe.questions.running import Run, Session


@click.command()
@study_argument
@click.option(
    "--retry-failed",
    is_flag=True,
    help="Also repeat failed and timed-out calls, or excluded checkout runs.",
)
@click.option("--new-round", is_flag=True, help="Run the whole plan again, as a new round.")
@click.option(
    "--strict",
    is_flag=True,
    help="Exit with 1 unless all of a checkout study's runs and checks pass.",
)
@click.option(
    "--pilot",
    type=click.IntRange(1),
    metavar="N",
    help="Try N calls for each assistant in a separate archive, without registering.",
)
def run(study: Path, retry_failed: bool, new_round: bool, strict: bool, pilot: int | None) -> None:
    """Collect and score the missing answers or checkout runs.

    It registers a new study, resumes an interrupted run, and prints the findings.

    \b
    Example:
      answerprobe run museums.toml --pilot 5
      answerprobe run museums.toml
      answerprobe run museums.toml --retry-failed
      answerprobe run checkout.toml --new-round --strict
    """
    from answerprobe.lifecycle.commands import RunOptions

    if pilot and (retry_failed or new_round or strict):
        raise click.UsageError("--pilot goes with no other option.")
    opened = open_study(study, "answers" if pilot else None)
    options = RunOptions(retry_failed=retry_failed, new_round=new_round, strict=strict, pilot=pilot)
    _end(commands_of(opened.method.state.METHOD).run(opened, options))


@click.command("import")
@study_argument
@click.argument("file", type=FILE)
@click.option("--new-round", is_flag=True, help="Start a new round with these answers.")
def import_(study: Path, file: Path, new_round: bool) -> None:
    """Archive and score answers that were collected elsewhere.

    FILE is JSON Lines, CSV, TSV or XLSX. Each row has assistant, question, language and
    collected_at, and either text, or a raw API response with its provider and status. If one row
    is bad, none is stored.

    \b
    Example:
      answerprobe import museums.toml pasted.jsonl
    """
    _step(study, lambda session: session.import_answers(file, new_round=new_round))


@click.command()
@study_argument
def score(study: Path) -> None:
    """Score the answers that have no verdicts yet.

    A judge is asked again where it gave no readable reply.

    \b
    Example:
      answerprobe score museums.toml
    """
    _step(study, lambda session: session.score())


def _step(study: Path, step: "Callable[[Session], Run]") -> None:
    from answerprobe.questions.collect.progress import Progress
    from answerprobe.questions.commands import summary_of
    from answerprobe.questions.running import Session

    _end(summary_of(step(Session(open_study(study, "answers"), Progress(True)))))


def _end(summary: "RunSummary") -> None:
    write([summary.report])
    for line in summary.advice:
        say(line)
    if not summary.succeeded:
        raise SystemExit(1)


COMMANDS = (run, import_, score)
