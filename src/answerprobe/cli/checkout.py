"""Commands of the checkout method."""

from pathlib import Path
from typing import Any

import click

from answerprobe.cli.console import study_argument, write
from answerprobe.cli.opening import open_study


@click.command()
@study_argument
@click.argument("before", type=int, required=False)
@click.argument("after", type=int, required=False)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@click.option("--strict", is_flag=True, help="Exit with 1 unless confirmed, with nothing worse.")
@click.option("--accept", metavar="REASON", help="Archive why what got worse may stay so.")
@click.option("--task", help="Accept it only for this task.")
@click.option("--agent", help="Accept it only for this agent.")
@click.option(
    "--worse", type=click.Choice(["time", "retries", "end_state"]), help="Accept only this."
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
    """Compare two rounds of a checkout study, to confirm a fix.

    BEFORE and AFTER are their numbers, and by default those of the last two. Worse time, retries
    and end states are flagged.

    \b
    Example:
      answerprobe compare checkout.toml
      answerprobe compare checkout.toml 1 3 --strict
      answerprobe compare checkout.toml --worse time --accept "Stock is now checked."
    """
    from answerprobe.rendering.document import Document, Section
    from answerprobe.rendering.json import json_text
    from answerprobe.rendering.plain import document_text
    from answerprobe.shopping import Checkout
    from answerprobe.shopping.checkout.report.comparing import comparison_blocks

    if accept is None and any(only.values()):
        raise click.UsageError("--task, --agent and --worse need --accept.")
    checkout = Checkout(open_study(study, "checkout"))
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


COMMANDS: tuple[click.Command, ...] = (compare,)
