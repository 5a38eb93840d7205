"""Apply the rules first to many answers, on several cores when that repays starting them."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Generic, Self, TypeVar

from answerprobe.processes import process_pool
from answerprobe.questions.claims import Assessment
from answerprobe.questions.scorers.base import Case
from answerprobe.questions.scorers.by_rules import Rules
from answerprobe.questions.scorers.chain import LONGEST_ANSWER

_LEAST_SHARED = 5_000
_BATCH = 200
_MOST_WORKERS = 8

Tag = TypeVar("Tag")
Ruled = tuple[Tag, Case, Assessment | None]
_Found = list[Assessment | None]


class RulesPool(Generic[Tag]):
    """Gives back cases in the order given, each with its assessment or None if that is not made.

    Only a few batches are in memory at once. Use it as a context manager.
    """

    def __init__(self, count: int) -> None:
        """`count` is about how many cases will come."""
        self._is_shared, self._stack = count >= _LEAST_SHARED, ExitStack()
        self._batch: list[tuple[Tag, Case]] = []
        self._running: deque[tuple[list[tuple[Tag, Case]], Future[_Found]]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def add(self, tag: Tag, case: Case) -> list[Ruled[Tag]]:
        """Take a case, and return those that are done."""
        if not self._is_shared:
            return [(tag, case, None)]
        self._batch.append((tag, case))
        if len(self._batch) < _BATCH:
            return []
        self._submit()
        return self._oldest() if len(self._running) > 2 * self._workers[1] else []

    def finish(self) -> Iterator[Ruled[Tag]]:
        """Yield all that are left. More can be added afterwards."""
        while self._running:
            yield from self._oldest()
        batch, self._batch = self._batch, []
        yield from ((tag, case, None) for tag, case in batch)

    def _submit(self) -> None:
        batch, self._batch = self._batch, []
        cases = [case for _, case in batch]
        self._running.append((batch, self._workers[0].submit(_assess_all, cases)))

    def _oldest(self) -> list[Ruled[Tag]]:
        batch, future = self._running.popleft()
        return [(*each, found) for each, found in zip(batch, future.result(), strict=True)]

    @cached_property
    def _workers(self) -> tuple[Executor, int]:
        from loky import cpu_count

        count = min(cpu_count(), _MOST_WORKERS)
        return self._stack.enter_context(process_pool(count)), count


def by_rules(cases: Iterable[Case], count: int) -> Iterator[tuple[Case, Assessment | None]]:
    """Yield each case with its assessment, or with None if that is still to be made."""
    with RulesPool[None](count) as pool:
        for case in cases:
            yield from (each[1:] for each in pool.add(None, case))
        yield from (each[1:] for each in pool.finish())


def _assess_all(cases: list[Case]) -> _Found:
    found: _Found = [None] * len(cases)
    for number, case in enumerate(cases):
        # The parent tries such an answer again, and notes why it fails.
        with suppress(Exception):
            found[number] = Rules().score(case) if len(case.answer) <= LONGEST_ANSWER else None
    return found
