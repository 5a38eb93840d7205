"""Orders that count in no figure, and can leave a subscription behind all the same."""

from collections import Counter

from answerprobe.shopping.audit.runs import Attempt, Run
from answerprobe.shopping.audit.state import AuditState


def uncounted_orders(state: AuditState) -> dict[str, tuple[Run, Attempt]]:
    """Return those of excluded or set-aside attempts, by names such as `alpha.cable.1@2`.

    The number counts all attempts under the run's id, whichever plan they were made by.
    """
    slots = {key: slot for version in state.slots for key, slot in version.items()}
    numbers: Counter[str] = Counter()
    orders = {}
    for run in (state.run_in(slots[key]) for key in state.attempts):
        for attempt in run.attempts:
            numbers[run.id] += 1
            is_scored = attempt.is_scorable and run.standing != "merchant_fault"
            counts = run.key in state.slots[-1] and is_scored
            if attempt.ordered_at and not counts:
                orders[f"{run.id}@{numbers[run.id]}"] = run, attempt
    return orders
