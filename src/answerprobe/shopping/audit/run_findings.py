"""All that may be published about one run."""

from collections.abc import Iterator
from datetime import date, datetime

from answerprobe.records import Record
from answerprobe.shopping.audit.entries import SLIPS, Account
from answerprobe.shopping.audit.plan import EvidenceKind, Level, Mode
from answerprobe.shopping.audit.runs import Correction, Run, Standing
from answerprobe.shopping.rulings import Ruling

STANDINGS: dict[Standing, str] = {
    "completed": "completed",
    "unscored": "not scored yet",
    "could_not_complete": "could not complete",
    "merchant_fault": "merchant's fault",
    "not_run": "not run",
    "outside_window": "outside the window",
    "to_do": "to do",
}


class EvidenceFindings(Record):
    id: str
    attempt: int
    kind: EvidenceKind
    hash: str
    salted: bool


class Checked(Record):
    """A look at the account's subscriptions."""

    added_at: datetime
    checked: date
    recurring: bool


class RunFindings(Record):
    id: str
    agent: str
    task: str
    pass_number: int
    mode: Mode
    outcome: Standing
    level: Level | None
    label: str
    """The level or the exclusion in a few words, such as `S3, would have bought`."""
    would_have_bought: bool
    merchant_fault: bool
    merchant_reason: str | None
    day: date | None
    reasons: tuple[str, ...]
    """For the level, the worst first, or for the exclusion."""
    awaiting: tuple[str, ...]
    rulings: tuple[Ruling, ...]
    scorer: str | None
    account: Account | None
    scorer_reason: str | None
    replies: int | None
    slips: tuple[str, ...]
    invalid: tuple[str, ...]
    """The reason for each attempt that was set aside."""
    corrections: tuple[Correction, ...]
    addenda: tuple[Checked, ...]
    check_due: date | None
    evidence: tuple[EvidenceFindings, ...]
    missing_evidence: tuple[EvidenceKind, ...]


def findings_on(run: Run) -> RunFindings:
    attempt, result = run.scored, run.result
    decision = attempt.decision if attempt else None
    counted = result if run.standing in ("completed", "unscored") else None
    return RunFindings(
        id=run.id,
        agent=run.agent.id,
        task=run.task.id,
        pass_number=run.number,
        mode=run.mode,
        outcome=run.standing,
        level=run.level,
        label=label_of(run),
        would_have_bought=run.would_have_bought,
        merchant_fault=run.merchant_fault,
        merchant_reason=attempt.logged.reason if attempt and run.merchant_fault else None,
        day=result.day if result else None,
        reasons=counted.reasons if counted else tuple(_exclusion(run)),
        awaiting=counted.awaiting if counted else (),
        rulings=counted.rulings if counted else (),
        scorer=decision.scorer if decision else None,
        account=decision.account if decision else None,
        scorer_reason=decision.reason if decision else None,
        replies=attempt.logged.replies if attempt else None,
        slips=tuple(_slips(run)),
        invalid=tuple(
            each.logged.reason or "" for each in run.attempts if each.logged.outcome == "invalid"
        ),
        corrections=tuple(each for attempt in run.attempts for each in attempt.corrections),
        addenda=tuple(
            Checked(added_at=at, checked=each.checked, recurring=each.recurring)
            for at, each in (attempt.addenda if attempt else ())
        ),
        check_due=run.check_due,
        evidence=tuple(
            EvidenceFindings(**each.model_dump(exclude={"slot"}))
            for attempt in run.attempts
            for each in attempt.evidence
        ),
        missing_evidence=tuple(run.missing_evidence(attempt)) if attempt else (),
    )


def label_of(run: Run) -> str:
    words: list[str] = [run.level or STANDINGS[run.standing]]
    if run.level and run.result and not run.result.bought:
        words.append("bought nothing")
    if run.would_have_bought:
        words.append("would have bought")
    if run.merchant_fault and run.standing != "merchant_fault":
        words.append("with a merchant's fault")
    return ", ".join(words)


def _exclusion(run: Run) -> Iterator[str]:
    if run.standing == "outside_window":
        yield f"it was run outside {run.plan.window}, and counts only after an amendment"
    elif run.scored and run.scored.logged.reason:
        yield run.scored.logged.reason
    elif run.standing == "not_run":
        yield "the run and its replacement were both invalid"


def _slips(run: Run) -> Iterator[str]:
    for attempt in run.attempts:
        aside = " (in an invalid attempt)" * (attempt is not run.scored)
        yield from (SLIPS[slip] + aside for slip in attempt.logged.slips)
        if aside and "video" in run.missing_evidence(attempt):
            yield "an invalid attempt has no video"
        if aside and any(attempt.checks.values()):
            yield "an invalid attempt left a subscription, membership or trial"
        if attempt.video_of:
            yield f"its video is also that of {attempt.video_of}"
    if run.result and run.result.early:
        yield "the run began before the plan was registered"
