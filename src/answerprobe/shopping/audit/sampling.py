"""The second scorer's sample, drawn from the seed that was committed at registration."""

import math
from fractions import Fraction

from answerprobe.archive import sha256
from answerprobe.errors import InputError
from answerprobe.shopping.audit.entries import Sample
from answerprobe.shopping.audit.scoring import DECISION
from answerprobe.shopping.audit.state import AuditState
from answerprobe.terminal import counted

SHARE = Fraction(3, 10)


def draw(state: AuditState, seed: str) -> Sample:
    """Take the first 30% of the completed runs, rounded up, in the order of their codes."""
    completed = sorted((run for run in state.runs() if run.level), key=lambda r: code(seed, r.id))
    drawn = completed[: math.ceil(SHARE * len(completed))]
    return Sample(seed=seed, among=len(completed), slots=tuple(run.key for run in drawn))


def code(seed: str, run: str) -> str:
    return sha256(f"{seed}:{run}".encode()).removeprefix("sha256:")


def drawn_sample(state: AuditState) -> Sample:
    """Return the sample, and archive it if it is new. That publishes the seed."""
    runs = state.runs()
    results = [run.result for run in runs if run.result]
    counts = {
        "to do": sum(run.standing == "to_do" for run in runs),
        "without a scorer's decision": sum(DECISION in each.awaiting for each in results),
        "with an open price watch": sum(bool(r.watch_until and not r.level) for r in results),
    }
    if open_ := [f"{counted(count, 'run')} {what}" for what, count in counts.items() if count]:
        raise InputError(
            f"The audit still has {' and '.join(open_)}. The sample is drawn last, so that nobody "
            "runs or scores with it in view. `answerprobe audit status` lists what is left."
        )
    assert state.seed is not None
    sample = draw(state, state.seed)
    if not sample.slots:
        raise InputError("No run has a level, so there is nothing to sample.")
    if sample != state.sample:
        state.append([sample.draft()])
    return sample
