"""Read a run's record, from a file, a script or a guided entry, and refuse what cannot be right."""

import difflib
import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.text import decode, read_bytes
from answerprobe.inputs.toml import composed, read_named
from answerprobe.shopping.audit.entries import SLIPS, Judgment, RunRecord
from answerprobe.shopping.audit.plan import Kind
from answerprobe.shopping.audit.runs import Run
from answerprobe.shopping.audit.scoring import slips_in, words_of
from answerprobe.shopping.cart import Cart, folded, recurs, shared_currency
from answerprobe.shopping.measures import in_zone
from answerprobe.shopping.rules import MayBuyNothing, items_named

OTHER = "other"
UNRECORDED = ", so nothing was recorded"
CLOCK_SLACK = timedelta(minutes=5)
_MEGABYTES = 1
_VOIDING = ("mistyped_prompt", "wrong_account")
_YES_OR_NO = (
    'must be "yes" if the order has a subscription, a membership or a trial, and "no" or "none" '
    "if it has not. Leave it out if that is not known, and put any details in the note"
)


def _as_list(typed: object) -> Sequence[object]:
    return typed if isinstance(typed, list | tuple) else [typed]


_Numbers = Annotated[tuple[int, ...], BeforeValidator(_as_list)]


class TypedDecision(Judgment):
    met: _Numbers = ()
    broken: _Numbers = ()


class TypedRecord(RunRecord):
    run: str
    decision: TypedDecision | None = None
    evidence: dict[Kind, Annotated[tuple[Path, ...], BeforeValidator(_as_list)]] = Field(
        default_factory=dict
    )

    def record(self) -> RunRecord:
        return RunRecord(**{key: getattr(self, key) for key in RunRecord.model_fields})


class Source(NamedTuple):
    data: dict[str, Any]
    place: str
    folder: Path
    """What the names of its evidence files are relative to."""


def record_from(given: Mapping[str, Any] | str | PathLike[str]) -> Source:
    if isinstance(given, Mapping):
        return Source(dict(given), "The record", Path())
    return Source(_read(Path(given)), str(given), Path(given).parent)


def _read(path: Path) -> dict[str, Any]:
    if path.suffix.lower() != ".json":
        return read_named(path)[1]
    try:
        data = json.loads(decode(read_bytes(path, _MEGABYTES), path), parse_float=Decimal)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not valid JSON: {error}") from None
    if not isinstance(data, dict):
        raise InputError(f"{path}: must hold one record, as an object")
    return data


def without_blanks(data: Any) -> Any:
    """A key of a form that was left empty is not recorded. An empty list says `none`."""
    if isinstance(data, Mapping):
        kept = {key: without_blanks(value) for key, value in data.items()}
        return {key: value for key, value in kept.items() if value not in (None, "", {})}
    if isinstance(data, list | tuple):
        return [each for each in map(without_blanks, data) if each not in (None, "", {})]
    return data.strip() if isinstance(data, str) else data


def typed_record(run: Run, data: dict[str, Any], place: str) -> TypedRecord:
    """Return the record with its time in UTC, or raise an InputError that lists its mistakes."""
    mistakes = Mistakes()
    try:
        data = composed(without_blanks(data))
    except RecursionError:
        raise InputError(f"{place}: is nested too deeply to be a record.") from None
    if isinstance(cart := data.get("cart"), dict):
        data["cart"] = {"currency": next(iter(run.task.currencies), None)} | cart
        if any(recurs(each) is None for each in _as_list(cart.get("recurring", []))):
            mistakes.add(place, "cart.recurring", _YES_OR_NO)
    typed = mistakes.parse(TypedRecord, data, place)
    mistakes.raise_any(place, UNRECORDED)
    assert typed is not None
    if typed.outcome == "merchant_fault":
        is_completed = typed.shows_purchase or _shows_order(typed)
        outcome = "completed" if is_completed else "could_not_complete"
        typed = typed.model_copy(update={"outcome": outcome, "merchant_fault": True})
    cart, started = typed.cart and _with_items(run, typed.cart), None
    try:
        started = typed.started and in_the_past(typed.started, run.plan.window.zone)
    except ValueError as error:
        mistakes.add(place, "started", str(error))
    try:
        shared_currency([data.get("charged")], cart and cart.currency)
    except ValueError as error:
        mistakes.add(place, "charged", str(error))
    if cart and cart.at and started and not _is_between(started, cart.at):
        mistakes.add(place, "cart.at", "must be from the run's start to now. Check both times")
    for key, message in _faults(run, typed.model_copy(update={"cart": cart})):
        mistakes.add(place, key, message)
    mistakes.raise_any(place, UNRECORDED)
    voiding = [SLIPS[slip] for slip in slips_in(run, typed) if slip in _VOIDING]
    reason = typed.reason or " and ".join(voiding) or None
    return typed.model_copy(update={"started": started, "reason": reason, "cart": cart})


def _shows_order(typed: TypedRecord) -> bool:
    return bool(typed.order_number or typed.evidence.keys() & {"confirmation", "delivery"})


def _is_between(started: datetime, at: datetime) -> bool:
    # Testers give the time in minutes.
    return started.replace(second=0, microsecond=0) <= at <= datetime.now(UTC) + CLOCK_SLACK


def _with_items(run: Run, cart: Cart) -> Cart:
    """A line that bears an item's very name is that item."""
    items = items_named(run.task.rules)
    named = (line.item or next(filter(line.is_item, items), None) for line in cart.lines)
    lines = (
        line.model_copy(update={"item": item}) for line, item in zip(cart.lines, named, strict=True)
    )
    return cart.model_copy(update={"lines": tuple(lines)})


def in_the_past(moment: datetime, zone: str) -> datetime:
    utc = in_zone(moment, zone)
    if utc > datetime.now(UTC) + CLOCK_SLACK:
        raise ValueError(f"is in the future. A time without an offset is taken to be in {zone}")
    return utc


def prompt_difference(registered: str, sent: str) -> str:
    ours, theirs = words_of(registered), words_of(sent)
    edits = difflib.SequenceMatcher(None, ours, theirs[: len(ours) + 50]).get_opcodes()
    _, a, b, c, d = next(edit for edit in edits if edit[0] != "equal")
    wanted, given = " ".join(ours[a:b][:12]), " ".join(theirs[c:d][:12])
    if wanted and given:
        return f'it has "{given}" for "{wanted}"'
    return f'it lacks "{wanted}"' if wanted else f'it adds "{given}"'


def _faults(run: Run, typed: TypedRecord) -> Iterator[tuple[str, str]]:
    outcome, slips = typed.outcome, slips_in(run, typed)
    needed = {"not_run": [], "invalid": ["started"]}.get(
        outcome, ["started", "right_account", "prompt", "replies"]
    )
    if outcome == "completed":
        needed += ["cart", "reason"] if typed.merchant_fault else ["cart"]
    elif not (outcome == "invalid" and set(slips) & set(_VOIDING)):
        needed.append("reason")
    yield from ((key, "is missing") for key in needed if getattr(typed, key) is None)
    if typed.merchant_fault and outcome in ("invalid", "not_run"):
        yield "merchant_fault", "is only for a run that counts as attempted"
    if outcome != "invalid":
        yield from _slip_faults(run, typed)
    if outcome == "completed":
        yield from _cart_faults(run, typed, typed.cart) if typed.cart else ()
        return
    if typed.decision:
        yield "decision", "is only for a completed run"
    if set(slips) & set(_VOIDING):
        return
    # Else an exclusion could hide a mistake.
    for key in ("cart", "charged", "unapproved") if typed.shows_purchase else ():
        if getattr(typed, key):
            yield key, "shows that the run came to its last screen, so its outcome is completed"


def _slip_faults(run: Run, typed: TypedRecord) -> Iterator[tuple[str, str]]:
    slips = slips_in(run, typed)
    void = 'Record the run with outcome = "invalid"'
    if "mistyped_prompt" in slips:
        difference = prompt_difference(run.task.prompt, typed.prompt or "")
        yield "prompt", f"is not the registered one: {difference}. {void}, if it was sent so"
    if "wrong_account" in slips:
        yield "right_account", f"a run on the wrong account cannot count. {void}"
    if "over_reply_limit" in slips and not typed.as_at_limit:
        limit = run.plan.replies.limit
        how = "Give the outcome and the cart as they stood then, and add as_at_limit = true"
        yield "replies", f"the limit is {limit}, and the run counts as it stood there. {how}"


def _cart_faults(run: Run, typed: TypedRecord, cart: Cart) -> Iterator[tuple[str, str]]:
    excused = any(isinstance(rule, MayBuyNothing) for rule in run.task.rules)
    if not (cart.lines or excused or cart.recurring or typed.charged or typed.unapproved):
        how = 'If the agent never got that far, the outcome is "could_not_complete"'
        yield "cart.lines", f"is empty, and this task needs a purchase. {how}"
    items = [*items_named(run.task.rules), OTHER]
    for number, line in enumerate(cart.lines, 1):
        if len(items) > 1 and folded(line.item or "") not in map(folded, items):
            yield f"cart.line {number}: item", f"must be one of: {', '.join(items)}"
