"""The command that fetches the cited pages."""

from pathlib import Path

import click

from answerprobe.cli.console import study_argument, write
from answerprobe.cli.opening import open_study
from answerprobe.terminal import say


@click.command()
@study_argument
@click.option("--allow-private", is_flag=True, help="Also fetch addresses that are not public.")
@click.option(
    "--retry-failed",
    is_flag=True,
    help="Also retry blocked pages and the judge's unusable replies.",
)
@click.option(
    "--delay",
    default=1.0,
    show_default=True,
    metavar="SECONDS",
    help="The pause between requests to a host.",
)
@click.option(
    "--timeout",
    default=30.0,
    show_default=True,
    metavar="SECONDS",
    help="The time limit for one response.",
)
def fetch(
    study: Path, allow_private: bool, retry_failed: bool, delay: float, timeout: float
) -> None:
    """Archive cited pages, and judge their support for answers.

    Each page is fetched once, if robots.txt allows it. Run it again to resume and to retry
    unreachable pages. The judge is asked where the rules cannot tell.

    \b
    Example:
      answerprobe fetch museums.toml
    """
    from answerprobe.questions import fetching
    from answerprobe.questions.collect.progress import Progress
    from answerprobe.questions.report.sections.citations import advice, summary_text
    from answerprobe.questions.sources import FetchOptions

    options = FetchOptions(allow_private, retry_failed, delay, timeout)
    run = fetching.fetch(open_study(study, "answers"), options, Progress(True))
    write([summary_text(run.findings)])
    for line in advice(run.findings):
        say(line)
    for what, why in run.stopped.items():
        say(f"Stopped early: {what}, because {why}. The same command goes on from there.")
    if run.stopped:
        raise SystemExit(1)


COMMANDS = (fetch,)
