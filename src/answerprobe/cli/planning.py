"""Commands that start, check and freeze a study."""

from pathlib import Path

import click

from answerprobe.cli.console import say, study_argument, study_file, write


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option("--model", default="local/smollm2-360m", show_default=True, help="The model to ask.")
def init(folder: Path, model: str) -> None:
    """Write a small working study into DIR.

    \b
    Example:
      answerprobe init museums
      answerprobe init museums --model openai/gpt-5
    """
    from answerprobe.plan.starter import write_starter

    study = write_starter(folder, model)
    write([f"{study}\n"])
    say(f'Edit the study and its files, or try it as it is: answerprobe run "{study}"')


@click.command()
@study_argument
def check(study: Path) -> None:
    """List a study's mistakes, or else its calls and cost.

    Nothing is sent and nothing is written.

    \b
    Example:
      answerprobe check museums.toml
    """
    from answerprobe.collect.progress import Progress
    from answerprobe.plan import setup_from_file
    from answerprobe.report import forecast_text
    from answerprobe.session import Session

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
    from answerprobe import Study

    loaded = Study.load(study_file(study))
    write([loaded.register() + "\n"])
    say(f"The plan is registered in {loaded.archive}. Publish this seal before you collect.")


COMMANDS = (init, check, register)
