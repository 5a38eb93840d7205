"""Commands for second opinions on the verdicts."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from answerprobe.cli.console import FILE, study_argument, write
from answerprobe.cli.opening import open_study
from answerprobe.errors import InputError
from answerprobe.terminal import one_line, say

if TYPE_CHECKING:
    from answerprobe.questions.review.sheet import Sheet
    from answerprobe.questions.state.reviews import Reviewer

_BY = click.Choice(["person", "model"])
_GUIDE = """\
Give each answer the first of these that applies, by its number or its name:
  1 incorrect      it contradicts a fact, asked or not
  2 invented       it gives a value for a fact that is not published
  3 correct        it states an asked fact rightly, or says that an unpublished one is unpublished
  4 unverifiable   it gives an asked value that the facts cannot settle
  5 not_attempted  it gives none
  6 refused        it declines to answer"""
_KEYS = dict(re.findall(r"^  (\d) (\w+)", _GUIDE, re.MULTILINE))


@click.command()
@study_argument
@click.option("--name", help="The reviewer's name, or the model's exact id.")
@click.option("--by", type=_BY, help="What the reviewer is.")
@click.option("--size", type=click.IntRange(1), default=50, show_default=True, help="How many.")
@click.option("--seed", metavar="TEXT", help="Draw with this seed instead of the registered one.")
@click.option("--draw", type=FILE, help="Write the sample as a CSV sheet to fill in, and stop.")
@click.option("--read", type=FILE, help="Read a filled-in sheet back.")
def review(
    study: Path,
    name: str | None,
    by: str | None,
    size: int,
    seed: str | None,
    draw: Path | None,
    read: Path | None,
) -> None:
    """Score a blind sample yourself, and see how far you agree with the verdicts.

    In the terminal, opinions are saved to review-NAME.csv as you go, and the same command goes on
    from there. With a study file they are archived; with an archive or a bundle, only compared.

    \b
    Example:
      answerprobe review museums.toml --name "Your name" --by person
      answerprobe review museums.toml --draw sheet.csv
      answerprobe review museums.toml --read sheet.csv --name "Your name" --by person
    """
    from answerprobe.questions.findings.agreement import agreements_of
    from answerprobe.questions.report.sections.reviews import agreement_text
    from answerprobe.questions.review.recording import record_reviews
    from answerprobe.questions.review.sheet import Sheet

    if draw and (read or draw.exists() or draw.suffix.lower() != ".csv"):
        raise click.UsageError("--draw needs the name of a new .csv file, and no --read.")
    reviewer = None if draw else _reviewer(name, by)
    opened = open_study(study, "answers")
    kept = read or draw or Path("review-" + re.sub(r"\W+", "-", name or "").lower() + ".csv")
    with opened.reading() as state:
        begun = read or kept.exists()
        sheet = Sheet.read(state, kept) if begun else Sheet.drawn(state, size, seed)
    if reviewer is None:
        sheet.save(kept)
        say(f"Wrote {kept}. Fill in its verdict column, by name.\n{_GUIDE}")
        return
    if not read and not _ask(sheet, kept):
        say(
            f"\n{len(sheet.opinions)} of {len(sheet.items)} are in {kept}. Run this again to go on."
        )
        raise SystemExit(1)
    if not (reviews := sheet.reviews(reviewer)):
        raise InputError(f"{kept}: verdict: no row has one.")
    if opened.file:
        with opened.locked(state):
            say(f"Archived {record_reviews(state, reviews):,} new opinions.")
    else:
        say(f"Nothing was archived. The study's author can do that with --read {kept}.")
    write(map(agreement_text, agreements_of(state.scope, reviews)))


def _ask(sheet: "Sheet", kept: Path) -> bool:
    """Return whether all items have an opinion. Until then our verdicts stay hidden."""
    from answerprobe.questions.review.sheet import opinion_of
    from answerprobe.questions.review.trail import barred

    for number, item in enumerate(sheet.items, 1):
        if item.code in sheet.opinions:
            continue
        head = (
            f"\nAnswer {number} of {len(sheet.items)}\nQuestion ({item.language}): {item.question}"
        )
        say("\n".join([head, item.facts, *barred(item.answer), _GUIDE]))
        while item.code not in sheet.opinions:
            try:
                typed = click.prompt("Verdict, then a note if you like (q stops)", err=True)
            except click.Abort:
                return False
            word, _, note = re.sub(r"(?i)^not a", "not_a", typed.strip()).partition(" ")
            if word.lower() == "q":
                return False
            if opinion := opinion_of(_KEYS.get(word, word)):
                sheet.opinions[item.code] = opinion, note.strip() or None
        sheet.save(kept)
    return True


@click.command()
@study_argument
@click.argument("answer_id", metavar="ID")
@click.option(
    "--verdict",
    required=True,
    type=click.Choice(
        ["correct", "incorrect", "unverifiable", "invented", "no_claim", "refused", "not_attempted"]
    ),
    help="For a claim. The last two are for the whole answer.",
)
@click.option("--claim", type=click.IntRange(1), help="The claim's number, as `show` gives it.")
@click.option("--quote", metavar="TEXT", help="The words of a claim that was missed.")
@click.option("--fact", metavar="ID", help="The fact that the claim is about.")
@click.option("--name", required=True, help="Who decides.")
@click.option("--by", type=_BY, required=True, help="What they are.")
@click.option("--reason", metavar="TEXT", required=True, help="Why. Reports print it.")
def adjudicate(study: Path, answer_id: str, name: str, by: str, **decided: Any) -> None:
    """Change a verdict. The old one stays on record, and reports count the change.

    \b
    Example:
      answerprobe adjudicate museums.toml 3f9a1c --claim 1 --verdict no_claim \\
        --name "Your name" --by person --reason "That is the price of the guided tour."
    """
    from answerprobe.inputs.mistakes import Mistakes
    from answerprobe.questions.review import recording
    from answerprobe.questions.state.verdicts import Adjudication

    mistakes, place = Mistakes(), "The adjudication"
    decision = mistakes.parse(Adjudication, decided | {"adjudicator": _reviewer(name, by)}, place)
    mistakes.raise_any(place)
    assert decision is not None
    opened = open_study(study, "answers")
    with opened.reading() as state:
        pass  # a writer would create an archive that is not there
    with opened.locked(state):
        after = recording.adjudicate(state, answer_id, decision)
    result = after.assessment.opinion or "none"
    if target := after.adjudication.target:
        write([f'"{one_line(target.quote or target.value, 200)}": {after.adjudication.verdict}\n'])
    write([f"The result of answer {after.slot} is now {result}.\n"])


def _reviewer(name: str | None, by: Any) -> "Reviewer":
    from answerprobe.questions.state.reviews import Reviewer

    if not (name and name.strip() and name.isprintable() and by):
        raise click.UsageError("Say who you are, with --name and --by.")
    return Reviewer(name=name, by=by)


COMMANDS = (review, adjudicate)
