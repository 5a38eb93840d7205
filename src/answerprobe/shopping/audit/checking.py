"""Derive an audit's public entries again, for `verify`."""

from answerprobe.archive import Entry, sha256
from answerprobe.lifecycle.checker import Checker
from answerprobe.lifecycle.entries import Payload
from answerprobe.shopping.audit import scoring
from answerprobe.shopping.audit.entries import Listed, Logged, Result, Sample, SeedHash
from answerprobe.shopping.audit.originals import published_hash
from answerprobe.shopping.audit.publishing.state import Approval
from answerprobe.shopping.audit.sampling import draw
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.method import VALUE_READERS
from answerprobe.terminal import counted

_RESULTS: tuple[str, ...] = ("cart", "levels", *VALUE_READERS)
_SOURCE = "the entries before it"
_WITHHELD = (
    "The carts are private, so no rule was held to one again. Each level was derived again "
    "from the published rulings, decisions and addenda."
)
_STAND_INS = (
    "Some entries are withheld for what was typed into them. No seal covers the outcomes and "
    "decisions that stand in their place, but the levels that follow from them are sealed."
)


def note_withheld_approvals(state: AuditState, checker: Checker) -> None:
    blank = {entry.seq for entry in state.blank if entry.kind == Approval.KIND}
    if gone := blank - state.publishing.replaced:
        checker.skip(
            f"The approval of {counted(len(gone), 'file')} is withheld, so no copy is here."
        )


def check(state: AuditState, entry: Entry, payload: Payload, checker: Checker) -> None:
    """Hold an entry to `state`, which ends just before it."""
    if entry.withheld:
        checker.skip(_STAND_INS)
    match payload:
        case SeedHash() if state.seed:
            checker.compare(entry, payload.hash, sha256(state.seed.encode()), _SOURCE)
        case Sample():
            checker.compare(entry, sha256(payload.seed.encode()), state.seed_hash, _SOURCE)
            checker.compare(entry, payload, draw(state, payload.seed), _SOURCE)
        case Logged() if state.just_recorded:
            run = state.planned(payload.slot)
            derived = scoring.logged_of(run, state.just_recorded, payload.correction)
            checker.compare(
                entry, payload.payload(), derived.payload(), _SOURCE, rests_on=["levels"]
            )
        case Listed() if state.seed:
            original = state.originals.get(payload.id)
            checker.compare(
                entry, payload.hash, original and published_hash(state, original), _SOURCE
            )
        case Result():
            _check_result(state, entry, payload, checker)


def _check_result(state: AuditState, entry: Entry, result: Result, checker: Checker) -> None:
    attempt = state.attempt(result)
    versions = (slots[result.slot] for slots in state.slots if result.slot in slots)
    if (slot := {slot.basis: slot for slot in versions}.get(result.basis)) is None:
        raise checker.fault(entry, "does not fit the plan")
    if attempt.record:
        derived = scoring.result_of(slot, attempt, state.registered_at)
        counted_as, rests_on = "verdicts", _RESULTS
    else:
        checker.skip(_WITHHELD)
        checker.note_older(state.rules, ["cart"])
        derived, counted_as, rests_on = scoring.level_again(result, attempt), "levels", ("levels",)
    checker.compare(
        entry, result.payload(), derived.payload(), _SOURCE, count_as=counted_as, rests_on=rests_on
    )
