"""Compare `asked` between assistants and between languages, question by question."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from answerprobe.questions.findings.clusters import Cluster
from answerprobe.questions.findings.corrected import Fill, question_estimate, refused_by_reviewers
from answerprobe.questions.findings.figures import Comparison, Side, Unknown
from answerprobe.questions.findings.labels import Checked
from answerprobe.questions.findings.pairings import Pairing, Repeats, pairings_of
from answerprobe.questions.findings.rates import Tally
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.primary import side_name
from answerprobe.questions.state.draws import reviewable
from answerprobe.questions.state.scope import Scope
from answerprobe.stats import Difference, difference, holm
from answerprobe.stats.corrected import Estimate, corrected_difference

_LEVEL = 0.05
_FILLS: tuple[Fill, ...] = (None, 0, 1)

_Labels = Callable[[Side], tuple[Checked, Plan] | None]
"""Gives the labels that correct a side, if it has such, with the plan that they are of."""
_Primary = Sequence[Sequence[str]] | None


class _Tests(NamedTuple):
    """The differences that decide a comparison."""

    differences: Sequence[Difference]
    """Without the unknown facts, with all of them wrong, and with all of them right."""
    spans: Sequence[tuple[float, float]]
    """Each side's rate with them wrong, and with them right."""
    unknown: Counter[Unknown]

    def is_robust(self, adjusted: Sequence[float]) -> bool:
        value = self.differences[0].value
        ahead, behind = self.spans if value > 0 else reversed(self.spans)
        return (
            all(p < _LEVEL for p in adjusted)
            and all(each.value * value > 0 for each in self.differences)
            and (not self.unknown.total() or ahead[0] > behind[1])
        )


def comparisons_of(
    scope: Scope, checked: Mapping[str, Checked] | None = None
) -> tuple[Comparison, ...]:
    labels = {id: (own, scope.plan) for id, own in (checked or {}).items()}
    return tested(pairings_of(scope), lambda side: labels.get(side.assistant), scope.plan.primary)


def tested(
    pairings: Iterable[Pairing], labels_of: _Labels, registered: _Primary
) -> tuple[Comparison, ...]:
    reviewed = _Reviewed(labels_of)
    made, corrected, tests = [], [], []
    for pairing in pairings:
        if found := _scored(pairing, None):
            corrected.append(reviewed.tests(pairing))
            tests.append(corrected[-1] or _scored_tests(pairing, found))
            made.append((pairing._replace(questions=[]), found))  # many pairs would fill the memory
    primary = [_is_primary(registered, pairing) for pairing, _ in made]
    by_fill = [
        _adjusted([t.differences[n].p for t in tests], primary, registered) for n in range(3)
    ]
    comparisons = []
    for n, ((pairing, found), own) in enumerate(zip(made, tests, strict=True)):
        adjusted = [each[n] for each in by_fill]
        clear = own.is_robust(adjusted)
        hangs = adjusted[0] < _LEVEL and not clear
        comparisons.append(
            Comparison(
                kind=pairing.kind,
                first=pairing.first,
                second=pairing.second,
                difference=found,
                corrected=own.differences[0] if corrected[n] else None,
                exploratory=bool(registered) and not primary[n],
                p_holm=adjusted[0],
                clear=clear,
                hangs_on=dict(sorted(own.unknown.items())) if hangs else {},
            )
        )
    return tuple(comparisons)


def _is_primary(registered: _Primary, pairing: Pairing) -> bool:
    names = {side_name(side.assistant, side.language) for side in (pairing.first, pairing.second)}
    return any(names == set(each) for each in registered or ())


def _adjusted(
    p_values: Sequence[float], primary: Sequence[bool], registered: _Primary
) -> list[float]:
    own = [p for p, is_primary in zip(p_values, primary, strict=True) if is_primary]
    # A primary comparison without answers counts too, or leaving them out would help the others.
    first = iter(holm(own + [1.0] * (len(registered or ()) - len(own))))
    return [
        next(first) if is_primary else p
        for p, is_primary in zip(holm(p_values), primary, strict=True)
    ]


def _scored(pairing: Pairing, fill: Fill) -> Difference | None:
    pairs: dict[Cluster, list[tuple[float, float]]] = defaultdict(list)
    for first, second in pairing.questions:
        one, other = first.shares[fill], second.shares[fill]
        if one is not None and other is not None:
            pairs[first.cluster].append((one, other))
    return difference(pairs.values()) if pairs else None


def _scored_tests(pairing: Pairing, found: Difference) -> _Tests:
    sides = _sides(pairing)
    unknown = sides[0].unknown + sides[1].unknown
    filled = [(_scored(pairing, fill) if unknown else None) or found for fill in _FILLS[1:]]
    spans = [(each.share(0) or 0, each.share(1) or 0) for each in sides]
    return _Tests([found, *filled], spans, unknown)


def _sides(pairing: Pairing) -> tuple[Tally, Tally]:
    def side(n: int) -> Tally:
        own = [pair[n].tally for pair in pairing.questions]
        whole = Tally(sum([each.right for each in own]), sum([each.scored for each in own]))
        for unknown in [each.unknown for each in own if each.unknown]:
            whole.unknown.update(unknown)
        return whole

    return side(0), side(1)


class _Reviewed:
    """Corrected differences. An assistant's estimate serves all of its pairs that it fits."""

    def __init__(self, labels_of: _Labels) -> None:
        self._labels_of = labels_of
        self._estimate = cache(self._new_estimate)

    def tests(self, pairing: Pairing) -> _Tests | None:
        if not (self._labels_of(pairing.first) and self._labels_of(pairing.second)):
            return None
        found = [each for fill in _FILLS if (each := self._difference(pairing, fill))]
        if len(found) < len(_FILLS):
            return None
        first, second = _sides(pairing)
        unknown = first.unknown + second.unknown
        del unknown["undecided"]  # the reviewers decide those
        for n, side in enumerate((pairing.first, pairing.second)):
            states = (state for pair in pairing.questions for state in pair[n].states)
            if (labels := self._labels_of(side)) and (
                gone := refused_by_reviewers(states, labels[0])
            ):
                unknown["excluded"] += sum(len(score.asked) for score in gone)
        spans = (found[1].first, found[2].first), (found[1].second, found[2].second)
        return _Tests(found, spans, unknown)

    def _difference(self, pairing: Pairing, fill: Fill) -> Difference | None:
        def counts(own: Repeats) -> bool:
            return bool(own.tally.planned) and (
                fill is not None or any(map(reviewable, own.states))
            )

        pairs = [pair for pair in pairing.questions if all(map(counts, pair))]
        first, second = (
            self._estimate(side, tuple(pair[n] for pair in pairs), fill)
            for n, side in enumerate((pairing.first, pairing.second))
        )
        return corrected_difference(first, second, {n: e.cluster for n, (e, _) in enumerate(pairs)})

    def _new_estimate(self, side: Side, questions: Sequence[Repeats], fill: Fill) -> Estimate:
        labels = self._labels_of(side)
        assert labels is not None
        return question_estimate((each.states for each in questions), *labels, fill)
