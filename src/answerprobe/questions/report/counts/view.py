"""One view of a study, in which the answers of a page are counted."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from answerprobe.questions.report.links import Figure
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState


class Added(NamedTuple):
    """What an answer adds to a figure. No counts keep it out of one that it would inherit."""

    slot: str
    name: str
    about: tuple[str, ...]
    counts: tuple[float, float] | None


class View:
    def __init__(
        self, study: QuestionState, scope: Scope, listed: Container[str], figures: Iterable[Figure]
    ) -> None:
        self.study, self.scope = study, scope
        self.listed = [state for id, state in scope.slots.items() if id in listed]
        """Those of its slots that the page holds."""
        self._wanted: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for each in figures:
            self._wanted[each.name].append(each.about)

    @cached_property
    def by_assistant(self) -> dict[str, list[SlotState]]:
        return self.scope.by_assistant()

    def wanted(self, name: str) -> list[tuple[str, ...]]:
        """Return what each linked figure of that name is about."""
        return self._wanted.get(name, [])

    def wants(self, *names: str) -> bool:
        return any(map(self.wanted, names))


def added(state: SlotState, name: str, hits: float, total: float, *about: str) -> Iterator[Added]:
    """An answer is in a figure if it adds to the total."""
    if total:
        yield Added(state.slot.id, name, about, (hits, total))


def among(state: SlotState, name: str, number: int, *about: str) -> Iterator[Added]:
    """For a plain count, in which everything counted is a hit."""
    return added(state, name, number, number, *about)
