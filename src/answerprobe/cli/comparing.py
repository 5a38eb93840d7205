"""The command that sets two rounds side by side."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from answerprobe.cli.console import study_argument, write
from answerprobe.cli.opening import open_study

if TYPE_CHECKING:
    from answerprobe.questions.running import OpenQuestions


@click.command()
@study_argument
@click.argument("before", type=int, required=False)
@click.argument("after", type=int, required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="The output format.",
)
@click.option(
    "--strict", is_flag=True, help="Exit with 1 unless the fix is confirmed and nothing got worse."
)
@click.option("--accept", metavar="REASON", help="Archive why a regression is accepted.")
@click.option("--task", metavar="ID", help="Accept it only for this task.")
@click.option("--agent", metavar="ID", help="Accept it only for this agent.")
@click.option(
    "--worse", type=click.Choice(["time", "retries", "end_state"]), help="Accept only this kind."
)
def compare(
    study: Path,
    before: int | None,
    after: int | None,
    form: str,
    strict: bool,
    accept: str | None,
    **only: Any,
) -> None:
    """Compare two rounds of a question or checkout study.

    BEFORE and AFTER are round numbers, by default the last two. A question study gets paired
    differences and the questions that got better or worse. A checkout study gets its regressions,
    and only it takes options other than --format.

    \b
    Example:
      answerprobe compare museums.toml
      answerprobe compare checkout.toml 1 3 --strict
      answerprobe compare checkout.toml --worse time --accept "Stock is now checked."
    """
    opened = open_study(study)
    if opened.method.state.METHOD == "answers":
        if strict or accept or any(only.values()):
            raise click.UsageError("Of the options, a question study takes only --format.")
        _compare_answers(opened, before, after, form)
        return
    from answerprobe.lifecycle.setup import require_method
    from answerprobe.rendering.document import Document, Section
    from answerprobe.rendering.json import json_text
    from answerprobe.rendering.plain import document_text
    from answerprobe.shopping import Checkout
    from answerprobe.shopping.checkout.report.comparing import comparison_blocks

    if accept is None and any(only.values()):
        raise click.UsageError("--task, --agent and --worse need --accept.")
    require_method(study, opened.method.state.METHOD, "checkout")
    checkout = Checkout(opened)
    if accept is None:
        compared = checkout.compare(before, after)
    else:
        compared = checkout.accept(accept, before, after, **only)
    if form == "json":
        write([json_text(compared.model_dump(mode="json"))])
    else:
        title = f"Round {compared.after} against round {compared.before}"
        section = Section("Comparison", list(comparison_blocks(compared)))
        write([document_text(Document(title=study.name, dateline=title, sections=[section]))])
    if strict and (compared.worsened or not compared.confirmed):
        raise SystemExit(1)


def _compare_answers(
    opened: "OpenQuestions", before: int | None, after: int | None, form: str
) -> None:
    from answerprobe.questions.findings.rounds import compare_rounds
    from answerprobe.questions.report.sections.rounds import comparison_document
    from answerprobe.rendering.json import json_text
    from answerprobe.rendering.plain import document_text

    with opened.reading() as state:
        found = compare_rounds(state, before, after)
    as_json = form == "json"
    write(
        [
            json_text(found.model_dump(mode="json"))
            if as_json
            else document_text(comparison_document(found))
        ]
    )


COMMANDS: tuple[click.Command, ...] = (compare,)
