"""Commands for second opinions on the verdicts."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from answerprobe.cli.console import FILE, round_option, study_argument, write
from answerprobe.cli.opening import open_study
from answerprobe.errors import InputError
from answerprobe.terminal import counted, one_line, say

if TYPE_CHECKING:
    from answerprobe.questions.review.results import Reviewed
    from answerprobe.questions.running import OpenQuestions
    from answerprobe.questions.state.reviews import Reviewer

_BY = click.Choice(["person", "model"])


@click.command()
@study_argument
@click.option("--name", metavar="NAME", help="The reviewer's name, or the model's exact id.")
@click.option("--by", type=_BY, help="What the reviewer is.")
@click.option(
    "--size",
    type=click.IntRange(1),
    metavar="N",
    help="The sample's size. By default, 30 answers for each assistant, and at least 50.",
)
@click.option("--seed", metavar="TEXT", help="Draw with this seed instead of the registered one.")
@click.option("--draw", type=FILE, help="Write the sample as a CSV sheet.")
@click.option("--read", type=FILE, help="Read a filled-in sheet back.")
@click.option("--labels", type=FILE, help="Read a table of labels made elsewhere.")
@click.option(
    "--width",
    type=click.FloatRange(0, 100, min_open=True),
    metavar="POINTS",
    help="Say how many more reviews would narrow each corrected interval to this width.",
)
@round_option
def review(
    study: Path,
    name: str | None,
    by: str | None,
    size: int | None,
    seed: str | None,
    draw: Path | None,
    read: Path | None,
    labels: Path | None,
    width: float | None,
    number: int | None,
) -> None:
    """Label a blind sample to check verdicts and correct figures.

    Labels are saved to review-NAME.csv as you go, so you can resume. With a study file, the draw
    and labels are archived. With an archive or a bundle, they are only compared.

    \b
    Example:
      answerprobe review museums.toml --name "Your name" --by person
      answerprobe review museums.toml --draw sheet.csv
      answerprobe review museums.toml --read sheet.csv --name "Your name" --by person
    """
    from answerprobe.questions.review import steps
    from answerprobe.questions.review.width import width_advice

    if sum(map(bool, (draw, read, labels, width))) > 1:
        raise click.UsageError("Give only one of --draw, --read, --labels and --width.")
    if draw:
        steps.require_new_csv("--draw", draw)
    opened = open_study(study, "answers").of_round(number)
    if width:
        with opened.reading() as state:
            write(f"{line}\n" for line in width_advice(state, width))
        return
    if draw:
        drawn = steps.draw(opened, size, seed, _reviewer(name, by) if name and by else None, draw)
        on_record = "" if opened.is_read_only else " The draw is archived, and reports list it."
        say(f"Wrote {draw}, with {counted(drawn.answers, 'answer')}.{on_record}")
        say(drawn.guide)
        return
    reviewer = _reviewer(name, by)
    path = labels or read or Path("review-" + re.sub(r"\W+", "-", reviewer.name).lower() + ".csv")
    if read or labels:
        done = steps.review(opened, path, reviewer, is_sheet=not labels)
    else:
        done = _ask(opened, path, size, seed, reviewer)
    if done.skipped:
        say(f"Skipped {counted(done.skipped, 'row')} without a scored answer.")
    if done.archived is None:
        option = "--labels" if labels else "--read"
        say(f"Nothing was archived. The study's author can do that with {option} {path}.")
    else:
        say(f"Archived {counted(done.archived, 'new label')}.")
    write([done.text])


def _ask(
    opened: "OpenQuestions", path: Path, size: int | None, seed: str | None, reviewer: "Reviewer"
) -> "Reviewed":
    from answerprobe.questions.review import steps
    from answerprobe.questions.review.asking import ask
    from answerprobe.questions.review.sheet import Sheet

    with opened.reading() as state:
        sheet = Sheet.resumed(state, path, size, seed, reviewer)
    steps.record_draw(opened, state, sheet)
    ask(sheet, _prompt, partial(sheet.save, path))
    if left := len(sheet.open_items()):
        done = f"{len(sheet.items) - left} of {len(sheet.items)}"
        say(f"\n{done} are in {path}. Run this again to go on.")
        raise SystemExit(1)
    assert sheet.entered is not None
    return steps.conclude(opened, state, sheet.entered, path)


def _prompt(text: str) -> str:
    try:
        return str(click.prompt(text, err=True))
    except click.Abort:
        return "q"


@click.command()
@study_argument
@click.argument("answer_id", metavar="ID", required=False)
@click.option(
    "--verdict",
    type=click.Choice(
        ["correct", "incorrect", "unverifiable", "invented", "no_claim", "refused", "not_attempted"]
    ),
    help="The new verdict. The last two can apply to the whole answer.",
)
@click.option(
    "--claim", type=click.IntRange(1), metavar="N", help="The claim's number, as `show` gives it."
)
@click.option("--quote", metavar="TEXT", help="The words of a claim that was missed.")
@click.option(
    "--fact", metavar="ID", help="The claim's fact or, without a claim, the asked fact to decide."
)
@click.option("--name", metavar="NAME", help="Who decides.")
@click.option("--by", type=_BY, help="What the adjudicator is.")
@click.option("--reason", metavar="TEXT", help="The reason, which reports print.")
@click.option("--sheet", type=FILE, help="Write the disputed and undecided answers as a CSV sheet.")
@click.option("--read", type=FILE, help="Apply such a sheet. If one row is bad, none is applied.")
@round_option
def adjudicate(
    study: Path,
    answer_id: str | None,
    name: str | None,
    by: str | None,
    reason: str | None,
    sheet: Path | None,
    read: Path | None,
    number: int | None,
    **decided: Any,
) -> None:
    """Change one answer's verdict, or many from a sheet.

    The old verdicts stay on record, and reports list both.

    \b
    Example:
      answerprobe adjudicate museums.toml 3f9a1c --claim 1 --verdict no_claim \\
        --name "Your name" --by person --reason "That is the price of the guided tour."
      answerprobe adjudicate museums.toml --sheet open.csv
      answerprobe adjudicate museums.toml --read open.csv --name "Your name" --by person
    """
    from answerprobe.questions.review import steps

    if sum(map(bool, (answer_id, sheet, read))) != 1 or (any(decided.values()) and not answer_id):
        raise click.UsageError("Give an answer's ID with its verdict, or --sheet, or --read.")
    if answer_id and not (decided["verdict"] and reason):
        raise click.UsageError("An adjudication needs --verdict and --reason.")
    if sheet:
        steps.require_new_csv("--sheet", sheet)
    opened = open_study(study, "answers").of_round(number)
    if sheet:
        written = steps.disputes(opened, sheet)
        say(f"Wrote {sheet}, with {counted(written.answers, 'answer')}. {written.guide}")
        return
    if read:
        done = steps.adjudicate_rows(opened, read, _reviewer(name, by), reason)
        same = f" {counted(done.unchanged, 'row')} changed nothing." if done.unchanged else ""
        write([f"Archived {counted(len(done.made), 'adjudication')}.{same}\n"])
        return
    assert answer_id is not None
    decided |= {"adjudicator": _reviewer(name, by), "reason": reason}
    (after,) = steps.adjudicate(opened, answer_id, decided).made
    result = after.assessment.opinion or "none"
    if target := after.adjudication.target:
        words = f'"{one_line(target.quote, 200)}"' if target.quote else target.fact
        write([f"{words}: {after.adjudication.verdict}\n"])
    write([f"The result of answer {after.slot} is now {result}.\n"])


def _reviewer(name: str | None, by: str | None) -> "Reviewer":
    from answerprobe.questions.review.steps import reviewer_of

    try:
        return reviewer_of(name, by)
    except InputError:
        raise click.UsageError("Say who you are, with --name and --by.") from None


COMMANDS = (review, adjudicate)
