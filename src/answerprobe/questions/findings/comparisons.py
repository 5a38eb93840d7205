"""Compare `asked` between assistants and between languages, question by question."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Literal, NamedTuple, TypeVar

from answerprobe.providers.conditions import Conditions
from answerprobe.questions.findings.clusters import Cluster, Clusters
from answerprobe.questions.findings.figures import Comparison, Side, Unknown
from answerprobe.questions.findings.rates import Tally
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.slots import SlotState
from answerprobe.stats import Difference, difference, holm

_LEVEL = 0.05
# A location and the accepted terms only ever go with a search.
_APART_FROM_SEARCH = {"id", "name", "search", "location", "terms_accepted"}

_Tallies = dict[tuple[str, str], tuple[Cluster, Tally]]
"""By language and question, over all repeats."""
_Key = TypeVar("_Key")
_Share = Callable[[Tally], float | None]


class _Pairing(NamedTuple):
    kind: Literal["assistants", "search", "languages"]
    first: Side
    second: Side
    questions: list[tuple[Cluster, Tally, Tally]]

    def difference(self, share: _Share) -> Difference | None:
        pairs: dict[Cluster, list[tuple[float, float]]] = defaultdict(list)
        for cluster, first, second in self.questions:
            if (one := share(first)) is not None and (other := share(second)) is not None:
                pairs[cluster].append((one, other))
        return difference(pairs.values()) if pairs else None

    def sides(self) -> tuple[Tally, Tally]:
        sides = Tally(), Tally()
        for _, *own in self.questions:
            for side, tally in zip(sides, own, strict=True):
                side.right, side.scored = side.right + tally.right, side.scored + tally.scored
                side.unknown.update(tally.unknown)
        return sides


def comparisons_of(
    plan: Plan, states: Mapping[str, Sequence[SlotState]], uncovered: Sequence[str]
) -> tuple[Comparison, ...]:
    clusters = Clusters(plan)
    tallies = {each.id: _tallies(states[each.id], plan, clusters) for each in plan.assistants}
    pairings = (*_assistants(plan, tallies), *_languages(tallies, uncovered))
    made = [(each, found) for each in pairings if (found := each.difference(_as_scored))]
    corrected = holm([found.p for _, found in made])
    holds = [all(each) for each in zip(*(_holds(made, s) for s in _GUARDS), strict=True)]
    comparisons = []
    for (pairing, found), p, is_robust in zip(made, corrected, holds, strict=True):
        first, second = pairing.sides()
        clear = p < _LEVEL and is_robust and _are_apart(first, second, found)
        unknown: Counter[Unknown] = first.unknown + second.unknown
        comparisons.append(
            Comparison(
                kind=pairing.kind,
                first=pairing.first,
                second=pairing.second,
                difference=found,
                p_holm=p,
                clear=clear,
                hangs_on=dict(sorted(unknown.items())) if p < _LEVEL and not clear else {},
            )
        )
    return tuple(comparisons)


def _as_scored(tally: Tally) -> float | None:
    return tally.right / tally.scored if tally.scored else None


def _unknown_as_wrong(tally: Tally) -> float | None:
    return tally.right / tally.planned if tally.planned else None


def _unknown_as_right(tally: Tally) -> float | None:
    return (tally.right + tally.unknown.total()) / tally.planned if tally.planned else None


_GUARDS = (_unknown_as_wrong, _unknown_as_right)


def _holds(made: Sequence[tuple[_Pairing, Difference]], share: _Share) -> list[bool]:
    """Whether each difference is significant, and points the same way, under `share` too."""
    again = [pairing.difference(share) or found for pairing, found in made]
    corrected = holm([each.p for each in again])
    return [
        p < _LEVEL and each.value * found.value > 0
        for (_, found), each, p in zip(made, again, corrected, strict=True)
    ]


def _are_apart(first: Tally, second: Tally, found: Difference) -> bool:
    """Whether the side that is ahead stays so with its unknowns wrong and the other's right."""
    if not (first.unknown.total() or second.unknown.total()):
        return True
    ahead, behind = (first.span, second.span) if found.value > 0 else (second.span, first.span)
    return bool(ahead and behind and ahead.low > behind.high)


def _tallies(states: Sequence[SlotState], plan: Plan, clusters: Clusters) -> _Tallies:
    tallies: _Tallies = {}
    for state in (state for state in states if state.slot.question.facts):
        key = state.slot.language, state.slot.question.id
        if key not in tallies:
            tallies[key] = clusters.of(state.slot.question), Tally()
        tallies[key][1].add(state, plan)
    return tallies


def _assistants(plan: Plan, tallies: Mapping[str, _Tallies]) -> Iterator[_Pairing]:
    for first, second in combinations(plan.assistants, 2):
        by_search = _differ_in_search_alone(first, second)
        if by_search and second.search:
            first, second = second, first
        sides = Side(assistant=first.id), Side(assistant=second.id)
        questions = _paired(tallies[first.id], tallies[second.id])
        yield _Pairing("search" if by_search else "assistants", *sides, questions)


def _languages(tallies: Mapping[str, _Tallies], uncovered: Sequence[str]) -> Iterator[_Pairing]:
    for assistant, own in tallies.items():
        languages: dict[str, dict[str, tuple[Cluster, Tally]]] = defaultdict(dict)
        for (language, question), tally in own.items():
            languages[language][question] = tally
        # Where the rules lack words, a difference could be theirs and not the assistant's.
        for pair in combinations([each for each in languages if each not in uncovered], 2):
            first, second = (Side(assistant=assistant, language=each) for each in pair)
            yield _Pairing("languages", first, second, _paired(*map(languages.__getitem__, pair)))


def _paired(
    first: Mapping[_Key, tuple[Cluster, Tally]], second: Mapping[_Key, tuple[Cluster, Tally]]
) -> list[tuple[Cluster, Tally, Tally]]:
    return [(*first[key], second[key][1]) for key in first if key in second]


def _differ_in_search_alone(first: Conditions, second: Conditions) -> bool:
    rest = [each.model_dump(exclude=_APART_FROM_SEARCH) for each in (first, second)]
    return first.search != second.search and rest[0] == rest[1]
