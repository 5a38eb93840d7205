"""From an answer and its facts to an assessment."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from itertools import accumulate
from typing import Any

from answerprobe.questions.claims import Assessment, Claim
from answerprobe.questions.scorers.results import with_claims
from answerprobe.questions.scorers.rules.brief import brief_for
from answerprobe.questions.scorers.rules.comparison import LESS_THAN_ASKED
from answerprobe.questions.scorers.rules.shared_values import without_shared
from answerprobe.questions.scorers.rules.typed import typed_claims
from answerprobe.questions.scorers.rules.unattempted import unattempted
from answerprobe.questions.scorers.rules.unpublished import unpublished_claims
from answerprobe.questions.scorers.rules.worded import worded_claims
from answerprobe.values.facts import Fact
from answerprobe.values.kinds import KINDS
from answerprobe.values.references import ACCEPTED
from answerprobe.values.text.answer import Answer, read_short
from answerprobe.values.text.detection import detect
from answerprobe.values.text.language import load_language
from answerprobe.values.text.own_language import LanguageFile
from answerprobe.values.text.replies import declines

_EXPIRED = {"verdict": "unverifiable", "reason": "the fact did not hold on the answer's date"}


def check_answer(
    text: str,
    facts: Iterable[Fact | Mapping[str, Any]],
    *,
    language: str = "en",
    question: str = "",
    asks: Iterable[str] | None = None,
    on: date | None = None,
    language_file: LanguageFile | None = None,
) -> Assessment:
    """Find the claims in an answer and check them against facts, by rules alone.

    `language` is the question's BCP 47 tag. `asks` holds the ids of the facts that the question
    asks for; None means all of them. With `on`, the answer's date, a fact counts only if it held
    that day. `language_file` is a study's own. Any text can be checked; a faulty fact, tag or id
    raises ValueError.
    """
    known = tuple(fact if isinstance(fact, Fact) else Fact.model_validate(fact) for fact in facts)
    wanted = _wanted(known, asks)
    on = on.date() if isinstance(on, datetime) else on
    rules = load_language(language, own=language_file)
    read = read_short(question, rules)
    answer = Answer(text, rules, read.fresh())
    detection = detect(answer)
    if detection.read_as:
        answer = Answer(text, load_language(detection.read_as), answer.question)
    brief = brief_for(read, answer.language, known, wanted, on)
    targets, asked, expired = brief.targets, brief.asked, brief.expired
    tied, unnamed, untied = typed_claims(answer, brief)
    tied += worded_claims(answer, targets)
    tied = without_shared(tied, unnamed, asked)
    tied += unpublished_claims(answer, targets, {c.fact for c in tied if c.verdict == "invented"})
    tied = [c.model_copy(update=_EXPIRED) if c.fact in expired else c for c in tied]
    if all(claim.verdict == "unverifiable" for claim in tied) and declines(answer):
        return Assessment(refused=True, other_language=detection.flag)
    # What gives less than was asked is kept on record, and counts for no fact.
    partial = {claim.fact for claim in tied if claim.reason == LESS_THAN_ASKED.reason}
    tied = [
        claim.model_copy(update={"fact": None}) if claim.reason == LESS_THAN_ASKED.reason else claim
        for claim in tied
    ]
    held = [target for target in targets if target.holds]
    unanswered = Assessment(
        result="not_attempted" if asked else None,
        asked=tuple(target.fact.id for target in held if target.asked),
        unattempted=unattempted(answer, targets, tied, partial),
        unpublished=tuple(target.fact.id for target in held if not target.fact.published),
        other_language=detection.flag,
    )
    return with_claims(unanswered, _distinct([*tied, *_outside(untied, tied)]), asked)


def _wanted(facts: Sequence[Fact], asks: Iterable[str] | None) -> frozenset[str]:
    ids = frozenset(fact.id for fact in facts)
    if len(ids) < len(facts):
        twice = next(name for name, count in Counter(f.id for f in facts).items() if count > 1)
        raise ValueError(f"Two facts have the id {twice!r}. Give each its own.")
    wanted = ids if asks is None else frozenset([asks] if isinstance(asks, str) else asks)
    if unknown := wanted - ids:
        raise ValueError(f"asks names {min(unknown)!r}, but no fact has that id.")
    return wanted


def _outside(untied: list[Claim], tied: list[Claim]) -> Iterable[Claim]:
    """Yield the values that are no part of another claim: 1665 may be a year and a number."""
    spans = sorted((claim.start, claim.end) for claim in tied if claim.value != "not published")
    reach = list(accumulate((end for _, end in spans), max))
    said = {(claim.kind, claim.value) for claim in tied}
    untied = [claim for claim in untied if (claim.kind, claim.value) not in said]
    done = 0
    for claim in sorted(untied, key=lambda claim: (claim.start, -claim.end)):
        before = bisect_left(spans, (claim.end,))
        if claim.start >= done and not (before and reach[before - 1] > claim.start):
            done = claim.end
            yield claim


def _distinct(claims: list[Claim]) -> Iterable[Claim]:
    """Keep one claim for each fact and value."""
    first: dict[tuple[str | None, str, str], Claim] = {}
    for claim in sorted(claims, key=lambda claim: claim.verdict == "unverifiable"):
        # `330 m (1,083 ft)` is one right value in two spellings.
        single = claim.verdict == "correct" and not KINDS[claim.kind].piecemeal
        value = "" if single and claim.reason != ACCEPTED.reason else claim.value
        first.setdefault((claim.fact, claim.kind, value), claim)
    return first.values()
