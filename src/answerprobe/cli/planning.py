"""Commands that start, check and freeze a study."""

from pathlib import Path

import click

from answerprobe.cli.console import (
    say,
    shopping_study,
    study_argument,
    study_file,
    write,
)

_MODEL = "local/smollm2-360m"


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option(
    "--method",
    type=click.Choice(["answers", "audit", "checkout"], case_sensitive=False),
    default="answers",
    help="A question study (the default), an audit of shopping agents, or a test of a shop.",
)
@click.option("--model", help=f"For a question study, the model to ask.  [default: {_MODEL}]")
def init(folder: Path, method: str, model: str | None) -> None:
    """Write a small working study into DIR.

    \b
    Example:
      answerprobe init museums
      answerprobe init museums --model openai/gpt-5
      answerprobe init round-one --method audit
    """
    if method == "answers":
        from answerprobe.questions.plan.starter import write_starter

        study = write_starter(folder, _MODEL if model is None else model)
    elif model is None:
        from answerprobe.cli.shopping import Shopping

        study = Shopping(method, folder).init()
    else:
        raise click.UsageError("--model is for a question study. Name agents in the study file.")
    command = "audit next" if method == "audit" else "run"
    write([f"{study}\n"])
    say(f'Edit the study and its files, or try it as it is: answerprobe {command} "{study}"')


@click.command()
@study_argument
def check(study: Path) -> None:
    """List a study's mistakes, or else its calls and cost.

    Nothing is sent and nothing is written.

    \b
    Example:
      answerprobe check museums.toml
    """
    if shopping := shopping_study(study):
        shopping.check()
        return
    from answerprobe.questions.collect.progress import Progress
    from answerprobe.questions.plan.files import setup_from_file
    from answerprobe.questions.report.forecast import forecast_text
    from answerprobe.questions.session.steps import Session

    setup = setup_from_file(study_file(study))
    session = Session(setup, Progress(shown=False))
    forecasts = session.forecasts()
    seal = session.ledger.registration_seal if session.ledger else None
    write([forecast_text(session.setup, seal, forecasts)])


@click.command()
@study_argument
def register(study: Path) -> None:
    """Freeze the plan and print its seal.

    Publish the seal before you collect: it shows that the plan came first.

    \b
    Example:
      answerprobe register museums.toml
    """
    if shopping := shopping_study(study):
        seal, archive = shopping.register()
    else:
        from answerprobe import Study

        loaded = Study.load(study_file(study))
        seal, archive = loaded.register(), loaded.archive
    write([seal + "\n"])
    say(f"The plan is registered in {archive}. Publish this seal before you collect.")


COMMANDS = (init, check, register)
