"""Commands for those who write question sets."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from answerprobe.cli.console import write
from answerprobe.errors import InputError
from answerprobe.terminal import escaped, say

_WRITERS = click.Choice(["person", "model"], case_sensitive=False)
_CHECKERS = click.Choice(["person", "model", "nobody"], case_sensitive=False)
_NAMES = {"person": "The person's name", "model": "The model's exact id"}


@click.group()
def questionset() -> None:
    """Start, check and list question sets.

    None of these needs a study or a key.

    \b
    Example:
      answerprobe questionset new museums
      answerprobe questionset check questionsets/museums.de-DE.toml
    """


@questionset.command()
@click.argument("name", type=click.Path(path_type=Path))
@click.option("--language", metavar="TAG", help="The questions' language, such as de-DE.")
@click.option("--written-by", type=_WRITERS, help="Who writes the questions.")
@click.option("--writer", metavar="NAME", help="The person's name, or the model's exact id.")
@click.option("--native/--not-native", default=None, help="Whether the writer is a native speaker.")
@click.option("--checked-by", type=_CHECKERS, help="Who else has read them.")
@click.option("--checker", metavar="NAME", help="That reader's name or model id.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["xlsx", "csv", "toml"], case_sensitive=False),
    default="xlsx",
    show_default=True,
    help="The kind of file to fill in.",
)
def new(
    name: Path,
    language: str | None,
    written_by: str | None,
    writer: str | None,
    native: bool | None,
    checked_by: str | None,
    checker: str | None,
    form: str,
) -> None:
    """Write empty files for a set and its facts.

    They go into questionsets/ and references/, here or in the folder that NAME starts with. It
    asks for what the options leave out.

    \b
    Example:
      answerprobe questionset new museums
      answerprobe questionset new museums --language de-DE --written-by person \\
        --writer "YOUR NAME" --native --checked-by nobody
    """
    from answerprobe.questions.authoring.templates import write_templates

    if language is None:
        language = _ask("--language", "The questions' language, as de-DE or pt-BR", _language)
    written_by = written_by or _ask("--written-by", "Who writes the questions", _WRITERS)
    writer = writer or _ask("--writer", _NAMES[written_by])
    if written_by == "model" and native:
        raise InputError("A model is no native speaker. Leave out --native.")
    if native is None and written_by == "person":
        native = _ask("--native or --not-native", "A native speaker of it (yes, no)", bool)
    checked_by = checked_by or _ask("--checked-by", "Who else has read them", _CHECKERS)
    if checked_by != "nobody":
        checker = checker or _ask("--checker", _NAMES[checked_by])
    elif checker:
        raise InputError("--checker names somebody, and --checked-by says nobody.")
    head = {
        "language": language,
        "written": {"by": written_by, "name": writer, "native": bool(native)},
        "checked": {"by": checked_by, "name": checker},
    }
    files = write_templates(name, head, form)
    write(f"{escaped(str(file))}\n" for file in files)
    say(f"Put your questions in {files[-2]}, and the facts that they ask for in {files[-1]}.")
    say(f'Then run: answerprobe questionset check "{files[0]}"')


def _ask(option: str, question: str, kind: Any = str) -> Any:
    try:
        return click.prompt(question, type=kind, err=True)
    except click.Abort:
        raise InputError(f"\nNothing was written. Answer the question, or give {option}.") from None


def _language(typed: str) -> str:
    """Check the tag at once, so that a slip is asked again and costs no other answer."""
    from answerprobe.questions.plan.questionsets import language_tag
    from answerprobe.questions.plan.rules import language_mistakes

    try:
        tag = language_tag(typed)
    except ValueError as error:
        raise ValueError(f"that {error}") from None
    for _, message in language_mistakes(tag):
        raise ValueError(message)
    return tag


@questionset.command()
@click.argument("name", metavar="SET")
@click.option(
    "--references",
    metavar="FILE",
    multiple=True,
    help="A file of its facts. By default, the files named like the set in references/.",
)
def check(name: str, references: tuple[str, ...]) -> None:
    """List a set's mistakes, give hints, and score its sample answers.

    SET is a file, or a name from `questionset list`. The exit status is 2 for
    mistakes, and 1 if a sample answer is not scored as expected. Warnings do not change it.

    \b
    Example:
      answerprobe questionset check questionsets/museums.de-DE.toml
      answerprobe questionset check shipped:places.ja-JP
    """
    from answerprobe.questions.authoring.draft import read_draft
    from answerprobe.questions.authoring.hints import hints_on
    from answerprobe.questions.authoring.samples import scored_samples
    from answerprobe.questions.authoring.wording import check_lines

    draft, today = read_draft(name, references), datetime.now(UTC).date()
    samples = list(scored_samples(draft, today))
    write(
        f"{escaped(line)}\n" for line in check_lines(draft, list(hints_on(draft, today)), samples)
    )
    if any(sample.result != sample.expected for sample in samples):
        raise SystemExit(1)


@questionset.command("language")
@click.argument("tag")
def language_(tag: str) -> None:
    """Write a template for languages/CODE.toml.

    The file teaches the scoring rules a new language, or more words of a known one.

    \b
    Example:
      answerprobe questionset language pl
    """
    from answerprobe.questions.authoring.templates import write_language

    try:
        tag = _language(tag)
    except ValueError as error:
        raise InputError(f"{tag}: {error}.") from None
    path = Path("languages", f"{tag.partition('-')[0]}.toml")
    write_language(tag, path)
    write([f"{path}\n"])
    say("Fill it in from the top, and add this line below `language` in your question set:")
    say(f'  language_file = "../{path.as_posix()}"')
    say("Then `answerprobe questionset check` shows how the set's sample answers fare.")


@questionset.command("list")
def list_() -> None:
    """Show the sets that come with answerprobe.

    A study uses one by name: `questionsets = ["shipped:places.de-DE"]`.

    \b
    Example:
      answerprobe questionset list
    """
    from answerprobe.questions.authoring.wording import shipped_lines

    write(f"{line}\n" for line in shipped_lines())


COMMANDS = (questionset,)
