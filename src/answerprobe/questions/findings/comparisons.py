"""Compare `asked` between assistants and between languages, on questions that both answered."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Literal, TypeVar

from answerprobe.providers.conditions import Conditions
from answerprobe.questions.findings.clusters import Cluster, Clusters
from answerprobe.questions.findings.figures import Comparison, Side
from answerprobe.questions.findings.rates import counted_score
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.slots import SlotState
from answerprobe.stats import Difference, difference, holm

_LEVEL = 0.05
# A location and the accepted terms only ever go with a search.
_APART_FROM_SEARCH = {"id", "name", "search", "location", "terms_accepted"}

_Key = TypeVar("_Key")
_Share = tuple[Cluster, float]
_Shares = dict[tuple[str, str], _Share]
"""By language and question: the share of asked facts stated rightly, over all repeats."""
_Kind = Literal["assistants", "search", "languages"]


def comparisons_of(
    plan: Plan, states: Mapping[str, Sequence[SlotState]], uncovered: Sequence[str]
) -> tuple[Comparison, ...]:
    clusters = Clusters(plan)
    shares = {each.id: _shares(states[each.id], clusters) for each in plan.assistants}
    made = [
        (kind, first, second, found)
        for kind, first, second, found in (
            *_assistants(plan, shares),
            *_languages(shares, uncovered),
        )
        if found
    ]
    corrected = holm([found.p for *_, found in made])
    return tuple(
        Comparison(
            kind=kind, first=first, second=second, difference=found, p_holm=p, clear=p < _LEVEL
        )
        for (kind, first, second, found), p in zip(made, corrected, strict=True)
    )


def _shares(states: Iterable[SlotState], clusters: Clusters) -> _Shares:
    sums: dict[tuple[str, str], tuple[Cluster, int, int]] = {}
    for state in states:
        if (score := counted_score(state)) and score.asked:
            question = state.slot.question
            key = state.slot.language, question.id
            cluster, right, asked = sums.get(key) or (clusters.of(question), 0, 0)
            sums[key] = cluster, right + len(score.stated_rightly), asked + len(score.asked)
    return {key: (cluster, right / asked) for key, (cluster, right, asked) in sums.items()}


def _assistants(
    plan: Plan, shares: Mapping[str, _Shares]
) -> Iterator[tuple[_Kind, Side, Side, Difference | None]]:
    for first, second in combinations(plan.assistants, 2):
        kind: _Kind = "search" if _differ_in_search_alone(first, second) else "assistants"
        if kind == "search" and second.search:
            first, second = second, first
        found = _paired(shares[first.id], shares[second.id])
        yield kind, Side(assistant=first.id), Side(assistant=second.id), found


def _languages(
    shares: Mapping[str, _Shares], uncovered: Sequence[str]
) -> Iterator[tuple[_Kind, Side, Side, Difference | None]]:
    for assistant, own in shares.items():
        languages: dict[str, dict[str, _Share]] = defaultdict(dict)
        for (language, question), share in own.items():
            languages[language][question] = share
        # Where the rules lack words, a difference could be theirs and not the assistant's.
        for pair in combinations([each for each in languages if each not in uncovered], 2):
            first, second = (Side(assistant=assistant, language=each) for each in pair)
            yield "languages", first, second, _paired(languages[pair[0]], languages[pair[1]])


def _paired(first: Mapping[_Key, _Share], second: Mapping[_Key, _Share]) -> Difference | None:
    pairs: dict[Cluster, list[tuple[float, float]]] = defaultdict(list)
    for key, (cluster, share) in first.items():
        if other := second.get(key):
            pairs[cluster].append((share, other[1]))
    return difference(pairs.values()) if pairs else None


def _differ_in_search_alone(first: Conditions, second: Conditions) -> bool:
    rest = [each.model_dump(exclude=_APART_FROM_SEARCH) for each in (first, second)]
    return first.search != second.search and rest[0] == rest[1]
