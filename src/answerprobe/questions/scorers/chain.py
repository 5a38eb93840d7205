"""The table of scorers, and how the verdicts of several come together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import Field

from answerprobe.questions.claims import Assessment
from answerprobe.questions.scorers.base import Case, ReplyNeeded, Resources, Scorer, ScorerError
from answerprobe.questions.scorers.by_rules import Rules
from answerprobe.questions.scorers.judge import Judge
from answerprobe.questions.scorers.python import PythonScorer
from answerprobe.records import Record
from answerprobe.terminal import one_line

AnyScorer = Annotated[Rules | Judge | PythonScorer, Field(discriminator="use")]
"""A new scorer is added here."""

LONGEST_ANSWER = 500_000
"""In characters, which is some 80,000 words."""


class ScorerVerdicts(Record):
    """What one scorer made of an answer. Its `asked` has the facts that it speaks for."""

    scorer: str
    assessment: Assessment | None = None
    """None when it passed, or had nothing left to decide."""


class Combined(NamedTuple):
    assessment: Assessment
    disputed: bool
    """An earlier scorer decided the answer, and a later one gave another result."""


def next_verdicts(
    scorers: Mapping[str, Scorer], done: Sequence[ScorerVerdicts], case: Case, resources: Resources
) -> ScorerVerdicts:
    """Put the case to the first scorer that is not `done`. Raise ScorerError or ReplyNeeded."""
    name, scorer = list(scorers.items())[len(done)]
    if len(case.answer) > LONGEST_ANSWER:
        raise ScorerError(
            f"it has {len(case.answer):,} characters, and the limit is {LONGEST_ANSWER:,}"
        )
    if done:
        so_far = combined(scorers, done, case).assessment
        case = replace(case, claims=so_far.claims, refused=so_far.refused)
        if scorer.decides == "open":
            if not so_far.undecided:
                return ScorerVerdicts(scorer=name)
            case = replace(case, asked=so_far.undecided)
    try:
        return ScorerVerdicts(scorer=name, assessment=scorer.score(case, resources))
    except ReplyNeeded:
        raise
    except ScorerError as error:
        raise ScorerError(f"{scorer.describe()} failed: {error}") from None
    except Exception as error:  # one answer must not stop a paid run or a whole import
        fault = one_line(f"{type(error).__name__}: {error}", 200)
        raise ScorerError(f"{scorer.describe()} failed: {fault}") from None


def combined(scorers: Mapping[str, Scorer], done: Sequence[ScorerVerdicts], case: Case) -> Combined:
    so_far, disputed = None, False
    unread = case.assess(()).model_copy(update={"unpublished": ()})
    for each in done:
        if (new := each.assessment) is None:
            continue
        if so_far is None and (new.refused or set(case.asked) <= set(new.asked)):
            so_far = new
            continue
        before, only_open = so_far or unread, scorers[each.scorer].decides == "open"
        after = _overlaid(before, new, case, only_open=only_open)
        was_decided = before.opinion not in (None, "unverifiable")
        disputed |= was_decided and not only_open and after.opinion != before.opinion
        so_far = after.model_copy(
            update={"other_language": before.other_language or new.other_language}
        )
    return Combined(so_far or unread, disputed)


def _overlaid(before: Assessment, new: Assessment, case: Case, *, only_open: bool) -> Assessment:
    if new.refused:
        decided = any(claim.verdict != "unverifiable" for claim in before.claims)
        return before if only_open and decided else new
    facts = {fact for fact in new.asked if not only_open or fact in before.undecided}
    if not (only_open or new.asked_only) and facts >= set(case.asked):
        return new
    claims = [claim for claim in before.claims if claim.fact not in facts]
    settled = [claim for claim in new.claims if claim.fact in facts]
    # A value that an earlier scorer could tie to no fact is not counted a second time.
    claims = [c for c in claims if c.fact or not any(c.overlaps(each) for each in settled)]
    unattempted = {*before.unattempted} - facts | {*new.unattempted} & facts
    after = case.assess([*claims, *settled], unattempted)
    checked = {*before.unpublished, *facts}
    return after.model_copy(
        update={"unpublished": tuple(fact for fact in after.unpublished if fact in checked)}
    )
