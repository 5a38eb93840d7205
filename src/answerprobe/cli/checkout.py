"""Commands of the checkout method."""

from pathlib import Path

import click

from answerprobe.cli.console import study_argument, write
from answerprobe.cli.opening import open_study


@click.command()
@study_argument
@click.argument("before", type=int, required=False)
@click.argument("after", type=int, required=False)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@click.option("--strict", is_flag=True, help="Exit with 1 unless confirmed, with nothing worse.")
def compare(study: Path, before: int | None, after: int | None, form: str, strict: bool) -> None:
    """Compare two rounds of a checkout study, to confirm a fix.

    BEFORE and AFTER are their numbers, and by default those of the last two. Worse time, retries
    and end states are flagged.

    \b
    Example:
      answerprobe compare checkout.toml
      answerprobe compare checkout.toml 1 3 --strict
    """
    from answerprobe.rendering.document import Document, Section
    from answerprobe.rendering.json import json_text
    from answerprobe.rendering.plain import document_text
    from answerprobe.shopping import Checkout
    from answerprobe.shopping.checkout.report.comparing import comparison_blocks

    compared = Checkout(open_study(study, "checkout")).compare(before, after)
    if form == "json":
        write([json_text(compared.model_dump(mode="json"))])
    else:
        title = f"Round {compared.after} against round {compared.before}"
        section = Section("Comparison", list(comparison_blocks(compared)))
        write([document_text(Document(title=study.name, dateline=title, sections=[section]))])
    if strict and (compared.worsened or not compared.confirmed):
        raise SystemExit(1)


COMMANDS: tuple[click.Command, ...] = (compare,)
