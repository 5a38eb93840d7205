"""Which sides are compared, and on which questions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, TypeVar

from answerprobe.providers.conditions import Conditions
from answerprobe.questions.findings.clusters import Cluster, Clusters
from answerprobe.questions.findings.figures import Side, Sides
from answerprobe.questions.findings.rates import Tally
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState

# A location and the accepted terms only ever go with a search.
_APART_FROM_SEARCH = {"id", "name", "search", "location", "terms_accepted"}


@dataclass(eq=False)
class Repeats:
    """One assistant's slots for one question in one language."""

    cluster: Cluster
    tally: Tally = field(default_factory=Tally)
    states: list[SlotState] = field(default_factory=list)

    @cached_property
    def shares(self) -> dict[int | None, float | None]:
        """Its `asked` without the unknown facts, with all of them wrong, and with all right."""
        return {fill: self.tally.share(fill) for fill in (None, 0, 1)}


class Pairing(NamedTuple):
    kind: Sides
    first: Side
    second: Side
    questions: list[tuple[Repeats, Repeats]]


_Questions = dict[tuple[str, str], Repeats]
"""By language and question."""
_Key = TypeVar("_Key")


def pairings_of(scope: Scope) -> Iterator[Pairing]:
    asked = _asked(scope)
    yield from _assistants(scope.plan, asked)
    yield from _languages(asked, scope.rules.get("uncovered", "").split())


def round_pairings(later: tuple[int, Scope], earlier: tuple[int, Scope]) -> Iterator[Pairing]:
    """Pair each assistant with itself in two numbered rounds, on the questions worded alike."""

    def text(own: Repeats) -> str:
        return own.states[0].slot.question.text

    new, old = _asked(later[1]), _asked(earlier[1])
    for id in (id for id in new if id in old):
        sides = Side(assistant=id, round=later[0]), Side(assistant=id, round=earlier[0])
        pairs = [(a, b) for a, b in _paired(new[id], old[id]) if text(a) == text(b)]
        yield Pairing("rounds", *sides, pairs)


def _asked(scope: Scope) -> dict[str, _Questions]:
    clusters = Clusters(scope.plan)
    return {id: _questions(own, scope.plan, clusters) for id, own in scope.by_assistant().items()}


def _questions(states: Sequence[SlotState], plan: Plan, clusters: Clusters) -> _Questions:
    questions: _Questions = {}
    for state in states:
        key = state.slot.language, state.slot.question.id
        if key not in questions:
            questions[key] = Repeats(clusters.of(state.slot.question))
        questions[key].tally.add(state, plan)
        questions[key].states.append(state)
    return questions


def _assistants(plan: Plan, asked: Mapping[str, _Questions]) -> Iterator[Pairing]:
    for first, second in combinations(plan.assistants, 2):
        by_search = _differ_in_search_alone(first, second)
        if by_search and second.search:
            first, second = second, first
        sides = Side(assistant=first.id), Side(assistant=second.id)
        questions = _paired(asked[first.id], asked[second.id])
        yield Pairing("search" if by_search else "assistants", *sides, questions)


def _languages(asked: Mapping[str, _Questions], uncovered: Sequence[str]) -> Iterator[Pairing]:
    for assistant, own in asked.items():
        languages: dict[str, dict[str, Repeats]] = defaultdict(dict)
        for (language, question), repeats in own.items():
            languages[language][question] = repeats
        # Where the rules lack words, a difference could be theirs and not the assistant's.
        for pair in combinations([each for each in languages if each not in uncovered], 2):
            first, second = (Side(assistant=assistant, language=each) for each in pair)
            yield Pairing("languages", first, second, _paired(*map(languages.__getitem__, pair)))


def _paired(
    first: Mapping[_Key, Repeats], second: Mapping[_Key, Repeats]
) -> list[tuple[Repeats, Repeats]]:
    return [(first[key], second[key]) for key in first if key in second]


def _differ_in_search_alone(first: Conditions, second: Conditions) -> bool:
    rest = [each.model_dump(exclude=_APART_FROM_SEARCH) for each in (first, second)]
    return first.search != second.search and rest[0] == rest[1]
