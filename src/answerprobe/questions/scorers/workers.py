"""Apply the rules to many answers, on several cores when that repays starting them."""

import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import date
from itertools import islice

from answerprobe.questions.claims import Assessment
from answerprobe.questions.plan.questionsets import Question
from answerprobe.questions.scorers.rules.check import check_answer
from answerprobe.values.facts import Fact

_LEAST_SHARED = 5_000
_BATCH = 200
_MOST_WORKERS = 8


@dataclass(frozen=True)
class Case:
    """All that the rules go by."""

    text: str
    facts: list[Fact]
    language: str
    question: Question
    day: date

    def assess(self) -> Assessment:
        return check_answer(
            self.text,
            self.facts,
            language=self.language,
            question=self.question.text,
            asks=self.question.facts,
            on=self.day,
        )


def assessments(cases: Iterable[Case], count: int) -> Iterator[Assessment]:
    """Yield the assessment of each case, in order. Only a few batches are in memory at once."""
    if count < _LEAST_SHARED:
        yield from map(Case.assess, cases)
        return
    # Unlike the standard pool, loky's does not run a researcher's script again in each worker.
    from loky import ProcessPoolExecutor, cpu_count

    workers, rest = min(cpu_count(), _MOST_WORKERS), iter(cases)
    with ProcessPoolExecutor(workers, initializer=_leave_ctrl_c_to_the_parent) as pool:
        running: deque[Future[list[Assessment]]] = deque()
        while batch := list(islice(rest, _BATCH)):
            running.append(pool.submit(_assess_all, batch))
            if len(running) > 2 * workers:
                yield from running.popleft().result()
        for future in running:
            yield from future.result()


def _assess_all(cases: list[Case]) -> list[Assessment]:
    return [case.assess() for case in cases]


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
