"""Work out the verdicts that follow from an adjudicator's decision."""

from collections.abc import Sequence

from answerprobe.archive import Reader, payload_of
from answerprobe.errors import InputError
from answerprobe.questions.claims import Assessment, Claim
from answerprobe.questions.scorers.merge import possible_verdicts
from answerprobe.questions.scorers.results import with_claims
from answerprobe.questions.scorers.verdicts import facts_held, text_of
from answerprobe.questions.state.entries import VerdictsEntry
from answerprobe.questions.state.reviews import Adjudication
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.state import SlotState
from answerprobe.values.facts import Fact

_WHOLE = ("refused", "not_attempted")


def adjudicated(
    archive: Reader, scope: Scope, state: SlotState, decision: Adjudication
) -> VerdictsEntry:
    """Return the answer's verdicts after `decision`, or raise an InputError if it does not fit."""
    if state.score is None:
        raise InputError(f"Answer {state.slot.id} has no verdicts to change.")
    earlier = payload_of(archive, state.score.entry, VerdictsEntry)
    before, facts = earlier.assessment, facts_held(scope, state)
    if (decision.verdict in _WHOLE) != (decision.claim is None and decision.quote is None):
        raise InputError(
            "refused and not_attempted are about the whole answer. Every other verdict needs the "
            "number of a claim, or the quote of one that was missed."
        )
    if decision.verdict == "refused":
        after = Assessment(refused=True, other_language=before.other_language)
    else:
        claims = _claims(before.claims, decision, text_of(archive, state), facts)
        after = with_claims(_answered(before, state, facts), claims, state.slot.question.facts)
    if after == before:
        raise InputError("That is the verdict already, so there is nothing to change.")
    return earlier.model_copy(update={"assessment": after, "adjudication": decision})


def _answered(assessment: Assessment, state: SlotState, facts: Sequence[Fact]) -> Assessment:
    """A refusal was held against no facts, so overruling one has to bring them in."""
    if not assessment.refused:
        return assessment
    asks = state.slot.question.facts
    return Assessment(
        result="not_attempted" if asks else None,
        asked=tuple(fact.id for fact in facts if fact.id in asks),
        unpublished=tuple(fact.id for fact in facts if not fact.published),
        other_language=assessment.other_language,
    )


def _claims(
    claims: Sequence[Claim], decision: Adjudication, text: str, facts: Sequence[Fact]
) -> list[Claim]:
    if decision.verdict == "not_attempted":
        return []
    if decision.claim is None:
        quote = decision.quote or ""
        if (start := text.find(quote)) < 0:
            raise InputError(f'The answer does not say "{quote}". Quote it exactly.')
        place = {"quote": quote, "value": quote, "start": start, "end": start + len(quote)}
        old = Claim(**place, kind="text", verdict="unverifiable", reason="")
    elif decision.quote is None and 1 <= decision.claim <= len(claims):
        old = claims[decision.claim - 1]
    else:
        raise InputError(f"Give either a quote, or a claim's number up to {len(claims)}.")
    others = [claim for claim in claims if claim is not old]
    if decision.verdict == "no_claim":
        return others
    by_id = {fact.id: fact for fact in facts}
    if decision.fact and decision.fact not in by_id:
        raise InputError(f"The answer is held against these facts: {', '.join(by_id) or 'none'}.")
    fact = by_id.get(decision.fact or old.fact or "")
    if decision.verdict not in (possible := possible_verdicts(fact)):
        about = f"about {fact.id}" if fact else "about no fact"
        raise InputError(f"A claim {about} can only be {' or '.join(possible)}.")
    if decision.verdict == old.verdict and decision.claim and decision.fact in (None, old.fact):
        return list(claims)
    changes = {"verdict": decision.verdict, "reason": decision.reason, "by": "adjudication"}
    changes |= {"fact": fact.id, "kind": fact.kind} if fact else {}
    new = old.model_copy(update=changes)
    if not any(_counts_as_one(new, other) for other in others):
        return [*others, new]
    if decision.claim is None:
        raise InputError("The answer has that claim already. Change it by its number.")
    return others


def _counts_as_one(claim: Claim, other: Claim) -> bool:
    """A claim counts once for a fact and a value, and all right values are one value."""
    overlap = claim.start < other.end and other.start < claim.end
    both_right = claim.verdict == other.verdict == "correct"
    return claim.fact == other.fact and (overlap or both_right or claim.value == other.value)
