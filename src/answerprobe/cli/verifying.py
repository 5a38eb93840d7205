"""Commands for checking an archive. STUDY may be a study file, an archive or a bundle."""

import sys
from pathlib import Path
from typing import Any

import click

from answerprobe.cli.console import (
    FILE,
    private_option,
    study_argument,
    write,
)
from answerprobe.cli.opening import open_archive, open_study
from answerprobe.terminal import counted, escaped, say

_PUBLISH = "Publish the seal where you cannot change it."


@click.command()
@study_argument
def log(study: Path) -> None:
    """Print the study's history, with a seal for each step.

    \b
    Example:
      answerprobe log museums.zip
    """
    write([open_study(study).history()])


@click.command()
@study_argument
@click.argument("answer_id", metavar="ID")
@click.option("--raw", is_flag=True, help="Print only the response's bytes.")
@click.option(
    "--attempt", type=click.IntRange(1), metavar="N", help="With --raw, print this earlier attempt."
)
def show(study: Path, answer_id: str, raw: bool, attempt: int | None) -> None:
    """Show an answer's claims, sources, verdicts and calls.

    ID is the `id` from `export answers`, or enough of its start.

    \b
    Example:
      answerprobe show museums.toml 3f9a1c
      answerprobe show museums.toml 3f9a1c --raw > response.json
    """
    from answerprobe.questions.findings.answers import raw_response
    from answerprobe.questions.review.trail import trail_text
    from answerprobe.questions.state.partial import state_with_answer

    if attempt and not raw:
        raise click.UsageError("--attempt goes with --raw.")
    state = state_with_answer(open_archive(study, "answers"), answer_id)
    if not raw:
        write([trail_text(state, answer_id)])
        return
    body = raw_response(state.archive, state.find(answer_id)[1], attempt)
    if sys.stdout.isatty():
        write([escaped(body.decode(errors="replace")), "\n"])
    else:
        sys.stdout.buffer.write(body)


@click.command()
@study_argument
@click.option(
    "--seal", metavar="HASH", help="A published seal that must be in the archive's chain."
)
@click.option("--report", type=FILE, help="A published JSON report that must match the archive.")
@click.option(
    "--roots", type=FILE, help="PEM certificates to trust for timestamps, in place of Mozilla's."
)
@click.option("--strict", is_flag=True, help="Exit with 1 if anything was not checked exactly.")
def verify(
    study: Path, seal: str | None, report: Path | None, roots: Path | None, strict: bool
) -> None:
    """Check the chain, and derive the verdicts and figures again.

    It works offline. If older rules scored the study, it says how today's rules differ, and which
    release checks it exactly.

    \b
    Example:
      answerprobe verify museums.zip --seal sha256:9c0f...
      answerprobe verify archive/museums.sqlite --report findings.json
      answerprobe verify museums.zip --roots authority.pem
    """
    from answerprobe.lifecycle.verification import verification_text

    done = open_study(study).verify(seal, report, roots)
    write([verification_text(done, seal_given=seal is not None)])
    if strict and done.unchecked:
        say("--strict: not everything was checked exactly.")
        raise SystemExit(1)


@click.command()
@study_argument
@click.option("-o", "--output", type=FILE, required=True, help="The zip file to write.")
@click.option(
    "--withhold",
    metavar="ID",
    multiple=True,
    help="Leave out an answer, or all of an assistant's answers.",
)
@click.option("--reason", metavar="TEXT", help="Why they are withheld. Reviewers will see it.")
@click.option(
    "--with-files", is_flag=True, help="Include the study's own files, with any notes in them."
)
@private_option
def bundle(study: Path, output: Path, **options: Any) -> None:
    """Write one file for reviewers, and print its seal.

    \b
    Example:
      answerprobe bundle museums.toml -o museums.zip
      answerprobe bundle museums.toml -o museums.zip --withhold 3f9a1c --reason "It names a guest."
    """
    from answerprobe.lifecycle.method import BundleOptions

    done = open_study(study).bundle(output, BundleOptions(**options))
    write([done.seal + "\n"])
    withheld = f", with {counted(done.withheld, 'answer')} withheld" if done.withheld else ""
    advice = "It is a private view: do not publish it." if options["private"] else _PUBLISH
    say(f"Wrote {output}{withheld}. {advice}")
    if options["with_files"] and not options["private"]:
        say("It has your own files whole, with their notes, comments and hidden sheets.")
    if done.twins:
        say(f"These answers are in it, and have a withheld one's words: {' '.join(done.twins)}")


COMMANDS = (log, show, verify, bundle)
