"""Add the judge's claims to the rules' verdicts. What a rule decided stands."""

from collections.abc import Iterable, Sequence
from typing import Any, get_args

from answerprobe.records.claims import Assessment, Claim, Result
from answerprobe.records.facts import Fact, Kind
from answerprobe.scoring.judge import JudgedClaim

_GRAVEST_FIRST: tuple[Result, ...] = (
    "incorrect", "invented", "correct", "unverifiable", "not_attempted",
)  # fmt: skip


def merged(
    ruled: Assessment, judged: Iterable[JudgedClaim], text: str, facts: Sequence[Fact]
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
    new = list(added.values())
    right = {claim.fact for claim in new if claim.verdict == "correct"}
    right -= {claim.fact for claim in new if claim.verdict in ("incorrect", "invented")}
    changes = {
        "claims": tuple(sorted([*decided, *undecided, *new], key=lambda claim: claim.start)),
        "stated_rightly": tuple(
            fact for fact in ruled.asked if fact in right or fact in ruled.stated_rightly
        ),
        "result": _result(ruled, new),
    }
    return ruled.model_copy(update=changes), placed.count(None)


def _placed(claim: JudgedClaim, text: str, facts: dict[str, Fact]) -> Claim | None:
    """Return the claim at its offsets, or None if its quote, fact or verdict is impossible."""
    quote, fact = claim.quote.strip(), facts.get(claim.fact or "")
    start = text.find(quote)
    possible = ["unverifiable"]
    if fact:
        possible += ["correct", "incorrect" if fact.published else "invented"]
    if not quote or start < 0 or (claim.fact and not fact) or claim.verdict not in possible:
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


def _result(ruled: Assessment, added: Iterable[Claim]) -> Result | None:
    if ruled.result is None:
        return None
    results: list[Result] = [ruled.result]
    results += [
        claim.verdict
        for claim in added
        if claim.fact in ruled.asked or claim.verdict in ("incorrect", "invented")
    ]
    return min(results, key=_GRAVEST_FIRST.index)
