"""Commands for checking an archive. STUDY may be a study file, an archive or a bundle."""

import sys
from pathlib import Path

import click

from answerprobe.cli.console import (
    FILE,
    archive_file,
    private_option,
    say,
    shopping_study,
    study_argument,
    write,
)
from answerprobe.errors import ArchiveError, InputError, PlanChangedError
from answerprobe.terminal import counted, escaped

_PUBLISH = "Publish the seal where you cannot change it."


@click.command()
@study_argument
def log(study: Path) -> None:
    """Tell the study's history in order, with a seal for each step.

    \b
    Example:
      answerprobe log museums.zip
    """
    if shopping := shopping_study(study):
        shopping.log()
        return
    from answerprobe.questions.review.history import history_text
    from answerprobe.questions.state.opening import reading

    with reading(archive_file(study)) as (archive, ledger):
        write([history_text(archive, ledger)])


@click.command()
@study_argument
@click.argument("answer_id", metavar="ID")
@click.option("--raw", is_flag=True, help="Print the response's bytes and nothing else.")
@click.option("--attempt", type=click.IntRange(1), help="With --raw: an earlier attempt's number.")
def show(study: Path, answer_id: str, raw: bool, attempt: int | None) -> None:
    """Show one answer's trail: claims, sources, earlier verdicts, requests and responses.

    ID is the `id` from `export answers`, or enough of its start.

    \b
    Example:
      answerprobe show museums.toml 3f9a1c
      answerprobe show museums.toml 3f9a1c --raw > response.json
    """
    from answerprobe.questions.findings.answers import raw_response
    from answerprobe.questions.review.trail import trail_text
    from answerprobe.questions.state.opening import reading

    if attempt and not raw:
        raise click.UsageError("--attempt goes with --raw.")
    with reading(archive_file(study)) as (archive, ledger):
        if not raw:
            write([trail_text(archive, ledger, answer_id)])
            return
        _, state = ledger.find(answer_id)
        if state.withheld:
            raise InputError(f"Answer {state.slot.id} is withheld from this copy of the archive.")
        body = raw_response(archive, state, attempt)
    if sys.stdout.isatty():
        write([escaped(body.decode(errors="replace")), "\n"])
    else:
        sys.stdout.buffer.write(body)


@click.command()
@study_argument
@click.option("--seal", metavar="HASH", help="A published seal that the archive must lead through.")
@click.option("--report", type=FILE, help="A published JSON report to hold to the archive.")
def verify(study: Path, seal: str | None, report: Path | None) -> None:
    """Check the chain, and derive the verdicts and figures again, offline.

    \b
    Example:
      answerprobe verify museums.zip --seal sha256:9c0f...
      answerprobe verify archive/museums.sqlite --report findings.json
    """
    if shopping := shopping_study(study):
        shopping.verify(seal, report)
        return
    from answerprobe.archive import Reader
    from answerprobe.questions.plan.files import setup_from_file
    from answerprobe.questions.review import audit as review
    from answerprobe.questions.review.wording import derivations, verification_text
    from answerprobe.questions.session.in_force import require_amendment_files

    path = archive_file(study)
    with Reader(path) as archive:
        done, ledger = review.verify(archive, seal, report)
        if path != study and ledger.amendments:
            try:
                require_amendment_files(archive, ledger, setup_from_file(study).amendments)
            except PlanChangedError as error:
                raise ArchiveError(f"The archive holds, but {error}") from None
    write([verification_text(done, derivations(done), seal_given=seal is not None)])


@click.command()
@study_argument
@click.option("-o", "--output", type=FILE, required=True, help="The zip file to write.")
@click.option(
    "--withhold",
    metavar="ID",
    multiple=True,
    help="Leave out an answer, or all of an assistant's. Repeat it for more.",
)
@click.option("--reason", metavar="TEXT", help="Why they are withheld. Reviewers will see it.")
@private_option
def bundle(
    study: Path, output: Path, withhold: tuple[str, ...], reason: str | None, private: bool
) -> None:
    """Put all that a reviewer needs into one file, and print its seal.

    \b
    Example:
      answerprobe bundle museums.toml -o museums.zip
      answerprobe bundle museums.toml -o museums.zip --withhold 3f9a1c --reason "It names a guest."
    """
    if shopping := shopping_study(study, private=private):
        if withhold or reason:
            raise click.UsageError("A shopping study withholds its private records by itself.")
        write([shopping.bundle(output, private) + "\n"])
        advice = "It is a private view: do not publish it." if private else _PUBLISH
        say(f"Wrote {output}. {advice}")
        return
    from answerprobe import Study

    done = Study.open(archive_file(study)).bundle(output, withhold=withhold, reason=reason)
    write([done.seal + "\n"])
    withheld = f", with {counted(done.withheld, 'answer')} withheld" * bool(done.withheld)
    say(f"Wrote {output}{withheld}. {_PUBLISH}")
    if done.twins:
        say(f"These answers are in it, and have a withheld one's words: {' '.join(done.twins)}")


COMMANDS = (log, show, verify, bundle)
