"""Number an answer's claims so that no adjudication changes what a number stands for."""

from answerprobe.archive import Reader
from answerprobe.questions.claims import Claim
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.verdicts import verdicts_at


def numbered_claims(archive: Reader, state: SlotState) -> list[tuple[Claim, bool]]:
    """Return the claims in the order of their numbers, each with whether it still counts."""
    if (first := state.overruled or state.score) is None:
        return []
    claims = list(verdicts_at(archive, first.entry).assessment.claims)
    counting = tuple(claims)
    for _, entry in state.adjudications:
        counting = verdicts_at(archive, entry).assessment.claims
        for new in (claim for claim in counting if claim not in claims):
            replaced = [
                number
                for number, old in enumerate(claims)
                if old not in counting and _place(old) == _place(new)
            ]
            if replaced:
                claims[replaced[0]] = new
            else:
                claims.append(new)
    return [(claim, claim in counting) for claim in claims]


def _place(claim: Claim) -> object:
    """A bare result quotes nothing, so its fact tells it from the others."""
    return (claim.start, claim.end) if claim.quote else claim.fact
