"""Commands that add answers and verdicts to the archive."""

from pathlib import Path

import click

from answerprobe.cli.console import say, study_argument, study_file, write


@click.command()
@study_argument
@click.option("--retry-failed", is_flag=True, help="Also ask the failed and timed-out slots.")
def run(study: Path, retry_failed: bool) -> None:
    """Ask what is missing, score it, and print the findings.

    A new study is registered first. A run that was stopped or killed goes on where it was.

    \b
    Example:
      answerprobe run museums.toml
      answerprobe run museums.toml --retry-failed
    """
    from answerprobe import Study
    from answerprobe.report import findings_text

    ended = Study.load(study_file(study)).run(retry_failed=retry_failed)
    write([findings_text(ended.findings)])
    for assistant, reason in ended.stopped.items():
        say(f"Stopped early: {assistant}, because {reason}.")
    if any(
        each.slots.failed + each.slots.timed_out and each.conditions.access == "api"
        for each in ended.findings.assistants.values()
    ):
        say("To ask the failed and timed-out slots again, run with --retry-failed.")
    if ended.stopped:
        raise SystemExit(1)


@click.command("import")
@study_argument
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
def import_(study: Path, file: Path) -> None:
    """Archive and score answers that were collected elsewhere.

    FILE is JSON Lines. Each row has assistant, question, language and collected_at, and either
    text, or a raw API response with its provider and status. If one row is bad, none is stored.

    \b
    Example:
      answerprobe import museums.toml pasted.jsonl
    """
    from answerprobe import Study
    from answerprobe.report import findings_text

    write([findings_text(Study.load(study_file(study)).import_answers(file))])


@click.command()
@study_argument
def score(study: Path) -> None:
    """Score the answers that have no verdicts yet.

    \b
    Example:
      answerprobe score museums.toml
    """
    from answerprobe import Study
    from answerprobe.report import findings_text

    write([findings_text(Study.load(study_file(study)).score())])


COMMANDS = (run, import_, score)
