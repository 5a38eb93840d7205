"""The steps that write to an audit's archive. Each archives all of its entries or none."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from answerprobe.archive import Draft
from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.lifecycle.entries import Payload
from answerprobe.shopping.audit.entries import LONGEST_SENTENCE, Addendum, Decision, Recorded
from answerprobe.shopping.audit.orders import uncounted_orders
from answerprobe.shopping.audit.originals import Given, evidence_entries, file_fault
from answerprobe.shopping.audit.plan import TYPED_KINDS, keyword
from answerprobe.shopping.audit.record_files import (
    UNRECORDED,
    Source,
    TypedDecision,
    TypedRecord,
    typed_record,
)
from answerprobe.shopping.audit.ruling import rulings_on
from answerprobe.shopping.audit.run_findings import RunFindings, findings_on, label_of
from answerprobe.shopping.audit.runs import Attempt, Run
from answerprobe.shopping.audit.scoring import level_again, logged_of, result_of
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.rulings import Ruling

_OF_A_PURCHASE = ("cart", "charged", "unapproved")


def results_due(state: AuditState, *others: Run) -> Iterator[Draft]:
    """Yield what the plan in force lacks, and what the figures as registered lack."""
    versions = [-1, 0] if state.rules == state.registration.rules else [-1]
    runs = {(run.key, run.basis): run for each in versions for run in state.runs(each)}
    for run in (runs | {(run.key, run.basis): run for run in others}).values():
        if (attempt := run.scored) is None or run.result:
            continue
        if attempt.record:
            yield result_of(run, attempt, state.registered_at).draft()
        elif older := [each for each in attempt.results.values() if each.basis == run.basis]:
            yield level_again(older[-1], attempt).draft()


def require_to_do(run: Run) -> None:
    if run.standing == "to_do":
        return
    state = "has had its one replacement" if not run.scored else f"is recorded ({label_of(run)})"
    raise InputError(f"{run.id} {state}. To change its record, use `answerprobe audit correct`.")


def require_reason(typed: str) -> str:
    reason = typed.strip().encode(errors="replace").decode()
    if not 0 < len(reason) <= LONGEST_SENTENCE:
        raise InputError(
            f"A correction needs a reason, of at most {LONGEST_SENTENCE:,} characters."
        )
    return reason


def record_run(state: AuditState, source: Source) -> RunFindings:
    data, place, _ = source
    if not isinstance(data.get("run"), str):
        raise InputError(f"{place}: run: is missing. It is an id such as {state.runs()[0].id}.")
    run = state.run(data["run"])
    require_to_do(run)
    typed = typed_record(run, data, place)
    if run.attempts and run.attempts[0].record == typed.record():
        raise InputError(f"{place}: this invalid attempt at {run.id} is recorded already.")
    return _write(state, run, _run_entries(state, run, typed, None, source))


def correct_run(state: AuditState, id: str, source: Source, reason: str) -> RunFindings:
    """Replace the record of a run's last attempt, key by key. An empty value removes its key."""
    run, reason = state.run(id), require_reason(reason)
    changes, place, _ = source
    earlier = last_attempt(run).record
    assert earlier is not None
    if state.run(str(changes.get("run", id))).id != run.id:
        raise InputError(f"{place}: run: is {changes['run']}, and the correction is to {run.id}.")
    data = earlier.payload()
    if earlier.cart and earlier.cart.recurring:
        data["cart"]["recurring"] = True
    outcome = keyword(changes.get("outcome", earlier.outcome))
    if outcome != earlier.outcome:
        purchase = () if outcome in ("completed", "merchant_fault") else _OF_A_PURCHASE
        for key in ("reason", "merchant_fault", *purchase):
            data.pop(key, None)
    cart = changes.get("cart")
    merged = {"cart": data.get("cart", {}) | dict(cart)} if isinstance(cart, Mapping) else {}
    typed = typed_record(run, data | dict(changes) | merged | {"run": run.id}, place)
    if typed.record() == earlier:
        raise InputError(f"{place} changes nothing in the record of {run.id}.")
    return _write(state, run, _run_entries(state, run, typed, reason, source))


def _run_entries(
    state: AuditState,
    run: Run,
    typed: TypedRecord,
    correction: str | None,
    source: Source,
) -> Iterator[Payload]:
    record, number = typed.record(), len(run.attempts) + (correction is None)
    recorded = Recorded(slot=run.key, attempt=1 if number == 1 else 2, record=record)
    given: list[Given] = [(kind, text) for kind in TYPED_KINDS if (text := getattr(record, kind))]
    mistakes = Mistakes()
    for kind, paths in typed.evidence.items():
        for path in (source.folder / path for path in paths):
            given.append((kind, path))
            if fault := file_fault(path, kind):
                mistakes.add(source.place, f"evidence.{kind}", fault)
    mistakes.raise_any(source.place, UNRECORDED)
    yield recorded
    yield logged_of(run, recorded, correction)
    if typed.decision:
        yield _decision(run, recorded.attempt, rulings_on(run, record), typed.decision)
    yield from evidence_entries(state, recorded, given)


def decide(state: AuditState, id: str, data: dict[str, Any]) -> RunFindings:
    run, mistakes = state.run(id), Mistakes()
    attempt = _completed(run)
    typed = mistakes.parse(TypedDecision, data, "")
    mistakes.raise_any("The decision")
    assert typed is not None and attempt.record is not None
    rulings = rulings_on(run, attempt.record, attempt)
    return _write(state, run, [_decision(run, attempt.logged.attempt, rulings, typed)])


def _decision(run: Run, attempt: int, rulings: Iterable[Ruling], typed: TypedDecision) -> Decision:
    known = {each.number: each for each in rulings}
    if both := set(typed.met) & set(typed.broken):
        raise InputError(f"Rule {min(both)} cannot be both met and broken.")
    settled: dict[str, list[str]] = {"met": [], "broken": []}
    for result, numbers in (("met", typed.met), ("broken", typed.broken)):
        for number in numbers:
            if number not in known or known[number].result not in ("unknown", result):
                raise InputError(
                    f"Rule {number} of {run.id} is not unknown, so no scorer can settle it. "
                    "If the record is wrong, correct it."
                )
            if known[number].result == "unknown":
                settled[result].append(known[number].rule)
    about = {"slot": run.key, "attempt": attempt}
    return Decision.model_validate(typed.payload() | settled | about)


def add_evidence(
    state: AuditState, id: str, given: Iterable[Given], attempt: int | None
) -> RunFindings:
    run = state.run(id)
    to = last_attempt(run)
    if attempt is not None:
        if not 1 <= attempt <= len(run.attempts):
            raise InputError(f"{run.id} has no attempt {attempt}.")
        to = run.attempts[attempt - 1]
    return _write(state, run, evidence_entries(state, to.logged, given))


def add_addendum(
    state: AuditState, id: str, recurring: bool, checked: date | None, files: Iterable[Path]
) -> RunFindings:
    run, attempt = _to_check(state, id)
    started = attempt.ordered_at or (attempt.record and attempt.record.started)
    first, today = map(state.plan.window.day_of, (started or state.as_of, state.as_of))
    to, day = attempt.logged, checked or today
    if not first <= day <= today:
        raise InputError(f"The check must be dated from the day of the run, {first}, to {today}.")
    addendum = Addendum(slot=to.slot, attempt=to.attempt, checked=day, recurring=recurring)
    evidence = evidence_entries(state, to, (("subscriptions", file) for file in files))
    return _write(state, run, [addendum, *evidence])


def _to_check(state: AuditState, id: str) -> tuple[Run, Attempt]:
    orders = uncounted_orders(state)
    if order := {name.casefold(): each for name, each in orders.items()}.get(id.strip().casefold()):
        return order
    run = state.run(id)
    try:
        return run, _completed(run)
    except InputError:
        if names := [name for name, (own, _) in orders.items() if own.id == run.id]:
            raise InputError(f"The order of {run.id} goes by {' or '.join(names)}.") from None
        raise


def last_attempt(run: Run) -> Attempt:
    if not run.attempts:
        raise InputError(f"{run.id} is not recorded yet. Start with `answerprobe audit next`.")
    return run.attempts[-1]


def _completed(run: Run) -> Attempt:
    attempt = last_attempt(run)
    if not attempt.is_scorable:
        outcome = attempt.logged.outcome.replace("_", " ")
        raise InputError(
            f"{run.id} is recorded as {outcome}, which has no level. "
            "If that is wrong, use `answerprobe audit correct`."
        )
    return attempt


def _write(state: AuditState, run: Run, entries: Iterable[Payload]) -> RunFindings:
    state.append([entry.draft() for entry in entries])
    # After a crash between the two, the next command that writes adds the results.
    state.append(list(results_due(state, state.run_in(run))))
    return findings_on(state.run_in(run))
