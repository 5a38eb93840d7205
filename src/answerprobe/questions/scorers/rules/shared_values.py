"""Facts of different kinds are read apart, so two of them may lay claim to one value."""

from collections.abc import Iterator, Sequence

from answerprobe.questions.claims import Claim
from answerprobe.values.kinds import KINDS

_FIGURES = ("money", "number", "quantity", "date")


def without_shared(claims: list[Claim], unnamed: Sequence[Claim], asked: set[str]) -> list[Claim]:
    """A value that answers the question is no claim about an unasked fact, unless only it is named.

    `unnamed` holds the typed claims that no word ties to their fact.
    """
    if all(claim.fact in asked for claim in claims):
        return claims
    loose = {(claim.fact, claim.start) for claim in unnamed}
    dropped = set()
    for answer, other in _overlaps(claims, asked):
        # A description may be long, and hold a price that is not itself the answer.
        same_value = other.start <= answer.start or (
            other.kind == "text" and answer.kind in _FIGURES
        )
        if (other.fact, other.start) in loose:
            dropped.add(other)
        elif (answer.fact, answer.start) in loose and (
            other.kind != "text" or other.verdict == "correct"
        ):
            dropped.add(other if answer.verdict == "correct" else answer)
        elif same_value and answer.verdict != "unverifiable":
            dropped.add(other)
    return [claim for claim in claims if claim not in dropped] if dropped else claims


def _overlaps(claims: list[Claim], asked: set[str]) -> Iterator[tuple[Claim, Claim]]:
    """Yield each claim about an asked fact with each unasked one of another kind in its place."""
    # A yes, a status or a day's hours quotes a whole clause, which may hold other values.
    values = (c for c in claims if not (KINDS[c.kind].find_for or KINDS[c.kind].piecemeal))
    earlier: list[Claim] = []
    for claim in sorted(values, key=lambda claim: claim.start):
        earlier = [one for one in earlier if one.end > claim.start]
        for one in earlier:
            if one.kind != claim.kind and (one.fact in asked) != (claim.fact in asked):
                yield (one, claim) if one.fact in asked else (claim, one)
        earlier.append(claim)
