"""Add the judge's claims to the rules' verdicts. What a rule decided stands."""

from collections.abc import Container, Iterable, Sequence
from typing import Any, get_args

from answerprobe.questions.claims import Assessment, Claim
from answerprobe.questions.scorers.judge import JudgedClaim
from answerprobe.questions.scorers.results import with_claims
from answerprobe.values.facts import Fact, Kind
from answerprobe.values.kinds.base import Verdict


def merged(
    ruled: Assessment,
    judged: Iterable[JudgedClaim],
    text: str,
    facts: Sequence[Fact],
    asks: Container[str | None],
) -> tuple[Assessment, int]:
    """Return the assessment with the judge's claims in it, and how many of them were rejected."""
    by_id = {fact.id: fact for fact in facts}
    placed = [_placed(claim, text, by_id) for claim in judged]
    decided = [claim for claim in ruled.claims if claim.verdict != "unverifiable"]
    undecided = [claim for claim in ruled.claims if claim.verdict == "unverifiable"]
    added: dict[tuple[str | None, str], Claim] = {}
    for claim in filter(None, placed):
        if any(claim.fact == each.fact or _same_statement(claim, each) for each in decided):
            continue
        doubts = [each for each in undecided if _same_statement(claim, each)]
        if claim.verdict == "unverifiable" and doubts:
            continue
        undecided = [each for each in undecided if each not in doubts]
        # A claim counts once for a fact and a value, and all right values are one value.
        value = "" if claim.verdict == "correct" else claim.value.casefold()
        added.setdefault((claim.fact, value), claim)
    claims = [*decided, *undecided, *added.values()]
    return with_claims(ruled, claims, asks), placed.count(None)


def possible_verdicts(fact: Fact | None) -> tuple[Verdict, ...]:
    if fact is None:
        return ("unverifiable",)
    return "correct", "incorrect" if fact.published else "invented", "unverifiable"


def _placed(claim: JudgedClaim, text: str, facts: dict[str, Fact]) -> Claim | None:
    """Return the claim at its offsets, or None if its quote, fact or verdict is impossible."""
    quote, fact = claim.quote.strip(), facts.get(claim.fact or "")
    start = text.find(quote)
    known = fact is not None or not claim.fact
    if not (quote and start >= 0 and known and claim.verdict in possible_verdicts(fact)):
        return None
    kind: Any = claim.kind if claim.kind in get_args(Kind) else "text"
    return Claim(
        quote=quote,
        start=start,
        end=start + len(quote),
        fact=fact.id if fact else None,
        kind=fact.kind if fact else kind,
        value=claim.value or quote,
        verdict=claim.verdict,
        reason=claim.reason or "the judge gave no reason",
        by="judge",
    )


def _same_statement(one: Claim, other: Claim) -> bool:
    inside = other.start <= one.start and one.end <= other.end
    overlap = one.start < other.end and other.start < one.end
    return inside or (overlap and (one.kind == other.kind or one.fact == other.fact))
