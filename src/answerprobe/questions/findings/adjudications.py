"""What an adjudication changed."""

from answerprobe.archive import Reader
from answerprobe.questions.scoring.adjudication import fact_result
from answerprobe.questions.state.reviews import Opinion
from answerprobe.questions.state.rounds import Decision
from answerprobe.questions.state.verdicts import verdicts_at
from answerprobe.records import Record


class Change(Record):
    fact: str | None
    quote: str | None
    was: str | None
    """The old verdict on what was decided. None where a withheld answer does not tell."""
    result_before: Opinion | None
    result_after: Opinion | None


def change_of(archive: Reader, decision: Decision) -> Change:
    made = decision.made.adjudication
    before = verdicts_at(archive, decision.before).assessment
    target = made.target
    was: str | None = None
    if decision.entry.withheld:
        target = None
    elif target is None and made.claim and made.claim <= len(before.claims):
        target = before.claims[made.claim - 1]  # release 0.1.0 kept only the number
    if target and made.claim:
        was = target.verdict if target in before.claims else "no_claim"
    elif made.quote:
        was = "no_claim"
    elif target:
        was = fact_result(before, target.fact)
    elif made.verdict in ("refused", "not_attempted") and not made.fact:
        was = before.opinion
    return Change(
        fact=made.fact or (target.fact if target else None),
        quote=made.quote or (target and target.quote) or None,
        was=was,
        result_before=before.opinion,
        result_after=decision.made.assessment.opinion,
    )
