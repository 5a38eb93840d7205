"""What the claims of one answer come to, whoever decided them."""

from collections.abc import Container, Iterable

from answerprobe.questions.claims import Assessment, Claim, Result

_WRONG = ("incorrect", "invented")
_GRAVEST_FIRST: tuple[Result, ...] = ("incorrect", "invented", "correct", "unverifiable")


def with_claims(
    assessment: Assessment, claims: Iterable[Claim], asks: Container[str | None]
) -> Assessment:
    """Return the assessment with these claims, and with the result that they come to.

    A wrong claim always counts, and any other only if its fact was asked for. `asks` names those
    facts, also the ones that did not hold on the answer's date, which `asked` leaves out.
    Without a claim that counts, it is not attempted only if every asked fact plainly is.
    An assessment without a result, to a question that asks for no fact, gets none.
    """
    claims, asked = sorted(claims, key=lambda claim: (claim.start, claim.end)), assessment.asked
    wrong = {claim.fact for claim in claims if claim.verdict in _WRONG}
    right = {claim.fact for claim in claims if claim.verdict == "correct"} - wrong
    counted = {claim.verdict for claim in claims if claim.verdict in _WRONG or claim.fact in asks}
    decided = wrong | right
    unattempted = tuple(fact for fact in assessment.unattempted if fact not in decided)
    silent: Result = "not_attempted" if set(asked) <= set(unattempted) else "unverifiable"
    result = next((each for each in _GRAVEST_FIRST if each in counted), silent)
    changes = {
        "claims": tuple(claims),
        "stated_rightly": tuple(fact for fact in asked if fact in right),
        "unattempted": unattempted,
        "result": assessment.result and result,
    }
    return assessment.model_copy(update=changes)
