"""What a pilot says about the cost of the whole study."""

from collections.abc import Sequence
from decimal import Decimal

from answerprobe.archive import Reader
from answerprobe.providers import EMBEDDED
from answerprobe.questions.findings.attempts import attempt_rows
from answerprobe.questions.plan.model import Pilot
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState


class PilotFindings(Pilot):
    whole_cost: dict[str, Decimal | None]
    """US dollars for each assistant, with its judging. None when the pilot cannot tell."""


def pilot_of(study: QuestionState) -> PilotFindings | None:
    if not (pilot := study.plans[0].pilot):
        return None
    is_judged_free = all(each.model.startswith(EMBEDDED) for each in study.plan.scoring_models())
    costs = {}
    for id, states in study.scope.by_assistant().items():
        mean = _mean_cost(study.archive, states, is_judged_free)
        costs[id] = None if mean is None else round(mean * pilot.whole, 6)
    return PilotFindings(**dict(pilot), whole_cost=costs)


def _mean_cost(archive: Reader, states: Sequence[SlotState], judged_free: bool) -> Decimal | None:
    """Of the slots that were answered and scored. A failed call would make it look cheap."""
    done = [each for each in states if each.settled and not each.unscored]
    total = Decimal(0)
    for state in done:
        free = {False: state.slot.assistant.model.startswith(EMBEDDED), True: judged_free}
        for row in (r for j in free if not free[j] for r in attempt_rows(archive, state, judge=j)):
            if (cost := row["cost"]) is None and row["outcome"] not in ("failed", "timed_out"):
                return None
            total += Decimal(cost or 0)
    return total / len(done) if done else None
