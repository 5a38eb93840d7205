"""Work out the verdicts that follow from an adjudicator's decision."""

import re
from collections.abc import Sequence
from contextlib import suppress

from answerprobe.errors import InputError
from answerprobe.questions.claims import Assessment, Claim
from answerprobe.questions.scorers.base import Case, possible_verdicts
from answerprobe.questions.scorers.stated import bare_claim
from answerprobe.questions.scoring.cases import archived_case, text_of
from answerprobe.questions.state.numbering import numbered_claims
from answerprobe.questions.state.reviews import WRONG
from answerprobe.questions.state.rounds import Decision
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.questions.state.verdicts import (
    Adjudicated,
    Adjudication,
    VerdictsEntry,
    verdicts_at,
)
from answerprobe.values.facts import Fact

_BY = "adjudication"
_WHOLE = ("refused", "not_attempted")


class UnchangedError(InputError):
    def __init__(self) -> None:
        super().__init__("That is the verdict already, so there is nothing to change.")


def fact_result(assessment: Assessment, fact: str | None) -> str:
    verdicts = {claim.verdict for claim in assessment.claims if claim.fact == fact}
    silent = "not_attempted" if fact in assessment.unattempted else "unverifiable"
    found = next((each for each in (*WRONG, "correct") if each in verdicts), silent)
    return "refused" if assessment.refused else found


def aimed_now(study: QuestionState, state: SlotState, decision: Adjudication) -> Adjudication:
    """Return a new decision with its target, which a fact that is named alone has too."""
    if state.score is None or state.withheld:
        raise InputError(f"Answer {state.slot.id} has no verdicts to change.")
    case = archived_case(study.archive, study.scope, state)
    names_no_claim = decision.claim is None and decision.quote is None
    if decision.fact and names_no_claim and decision.verdict not in ("refused", "no_claim"):
        if decision.fact not in case.asked:
            raise InputError(
                f"The question asks for {', '.join(case.asked) or 'no fact'}. For another fact, "
                "give the number of a claim, or the quote of one that was missed."
            )
        target = bare_claim("unverifiable", study.plan.fact_by_id[decision.fact], _BY)
        return decision.model_copy(update={"target": target.model_copy(update={"reason": ""})})
    claims = [claim for claim, _ in numbered_claims(study.archive, state)]
    return aimed(decision, claims, case.answer)


def aimed(decision: Adjudication, claims: Sequence[Claim], text: str) -> Adjudication:
    """Return the decision with the claim that its number or its quote stands for."""
    if decision.is_about_fact:
        return decision
    if (decision.verdict in _WHOLE) != (decision.claim is None and decision.quote is None):
        raise InputError(
            "refused is about the whole answer, and not_attempted about that or an asked fact. "
            "Every other verdict needs the number of a claim, the quote of one that was missed, "
            "or but for no_claim an asked fact."
        )
    if decision.target or decision.verdict in _WHOLE:
        return decision
    if decision.claim is None:
        quote = decision.quote or ""
        if (start := text.find(quote)) < 0:
            raise InputError(f'The answer does not say "{quote}". Quote it exactly.')
        place = {"quote": quote, "value": quote, "start": start, "end": start + len(quote)}
        target = Claim(**place, kind="text", verdict="unverifiable", reason="")
    elif decision.quote is None and 1 <= decision.claim <= len(claims):
        target = claims[decision.claim - 1]
    else:
        raise InputError(f"Give either a quote, or a claim's number up to {len(claims)}.")
    return decision.model_copy(update={"target": target})


def adjudicated(
    study: QuestionState,
    state: SlotState,
    decision: Adjudication,
    carried_from: int | None = None,
    *,
    earlier: VerdictsEntry | None = None,
) -> Adjudicated:
    """Return the answer's verdicts after `decision`, or raise an InputError if it does not fit.

    `earlier` has the verdicts to start from, if they are not archived yet.
    """
    if state.score is None:
        raise InputError(f"Answer {state.slot.id} has no verdicts to change.")
    earlier = earlier or verdicts_at(study.archive, state.score.entry)
    before, case = earlier.assessment, archived_case(study.archive, study.scope, state)
    target = aimed(decision, before.claims, case.answer).target
    if target and decision.is_about_fact:
        if fact_result(before, target.fact) == decision.verdict and not carried_from:
            raise UnchangedError
        after, target = _with_fact_decided(before, case, target, decision), None
    elif target:
        target = _in_text(target, case.answer)
        replaced = _replaced(before.claims, target, decision) if carried_from else [target]
        claims = _claims(before.claims, replaced, target, decision, case.facts)
        after = case.assess(claims, before.unattempted)
    elif decision.verdict == "refused":
        after = Assessment(refused=True)
    else:
        after = case.assess((), case.asked)
    after = after.model_copy(update={"other_language": before.other_language})
    if (after == before or (target and after.claims == before.claims)) and not carried_from:
        if decision.quote and decision.verdict != "no_claim":
            raise InputError("The answer has that claim already. Change it by its number.")
        raise UnchangedError
    changes = {"assessment": after, "adjudication": decision, "carried_from": carried_from}
    return Adjudicated(**dict(earlier) | changes)


def carried(study: QuestionState, decision: Decision) -> Adjudicated | None:
    """Return a decision applied to the verdicts in force, if it holds and they lack it."""
    made, seq = decision.made, decision.entry.seq
    if not study.scope.label_holds(made.slot, made.basis):
        return None
    state = study.slots[made.slot]
    if state.score is None or state.withheld or state.has_decision(seq):
        return None
    if state.collected and state.collected.attempt != made.attempt:
        return None  # a newer reader found no answer in that attempt, and another was bought
    # It lapses if a newer reader no longer takes its words for part of the answer.
    with suppress(InputError):
        claims = verdicts_at(study.archive, decision.before).assessment.claims
        own = aimed(made.adjudication, claims, text_of(study.archive, state))
        return adjudicated(study, state, own, seq)
    return None


def carry_adjudications(study: QuestionState) -> None:
    for round in study.each_round():
        for decision in list(round.decisions.values()):
            if entry := carried(study, decision):
                study.append([entry.draft()])


def _with_fact_decided(
    before: Assessment, case: Case, target: Claim, decision: Adjudication
) -> Assessment:
    """The decision stands in place of every claim about its fact."""
    claims = [claim for claim in before.claims if claim.fact != target.fact]
    unattempted = [fact for fact in before.unattempted if fact != target.fact]
    if decision.verdict == "not_attempted":
        return case.assess(claims, [*unattempted, target.fact or ""])
    return case.assess(_claims(claims, (), target, decision, case.facts), unattempted)


def _in_text(claim: Claim, text: str) -> Claim:
    """A newer reader may have moved the claim's words."""
    if text[claim.start : claim.end] == claim.quote:
        return claim
    starts = [found.start() for found in re.finditer(re.escape(claim.quote), text)]
    if not starts:
        raise InputError(f'The answer does not say "{claim.quote}".')
    start = min(starts, key=lambda each: abs(each - claim.start))
    return claim.model_copy(update={"start": start, "end": start + len(claim.quote)})


def _replaced(claims: Sequence[Claim], target: Claim, decision: Adjudication) -> list[Claim]:
    """Return what other rules made of the target's words, or of its value said elsewhere."""
    return [
        claim
        for claim in claims
        if claim.fact in (None, target.fact, decision.fact)
        and (claim.overlaps(target) or (claim.fact, claim.value) == (target.fact, target.value))
    ]


def _claims(
    claims: Sequence[Claim],
    replaced: Sequence[Claim],
    target: Claim,
    decision: Adjudication,
    facts: Sequence[Fact],
) -> list[Claim]:
    others = [claim for claim in claims if claim not in replaced]
    if decision.verdict == "no_claim":
        return others
    by_id = {fact.id: fact for fact in facts}
    if decision.fact and decision.fact not in by_id:
        raise InputError(f"The answer is held against these facts: {', '.join(by_id) or 'none'}.")
    fact = by_id.get(decision.fact or target.fact or "")
    if decision.verdict not in (possible := possible_verdicts(fact)):
        about = f"about {fact.id}" if fact else "about no fact"
        raise InputError(f"A claim {about} can only be {' or '.join(possible)}.")
    stands = decision.verdict == target.verdict and decision.fact in (None, target.fact)
    if stands and target in claims:
        return list(claims)
    changes = {"verdict": decision.verdict, "reason": decision.reason, "by": _BY}
    changes |= {"fact": fact.id, "kind": fact.kind} if fact else {}
    new = target.model_copy(update=changes)
    if not any(_counts_as_one(new, other) for other in others):
        return [*others, new]
    return others


def _counts_as_one(claim: Claim, other: Claim) -> bool:
    """A claim counts once for a fact and a value, and all right values are one value."""
    both_right = claim.verdict == other.verdict == "correct"
    return claim.fact == other.fact and (
        claim.overlaps(other) or both_right or claim.value == other.value
    )
