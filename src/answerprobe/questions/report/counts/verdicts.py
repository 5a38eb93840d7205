"""What each answer adds to the figures about outcomes, verdicts and comparisons."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from answerprobe.questions.findings.breakdowns import Parts
from answerprobe.questions.findings.corrected import has_error
from answerprobe.questions.findings.figures import SlotCounts
from answerprobe.questions.findings.questions import standing
from answerprobe.questions.findings.rates import TRIALS, Tally, counted_score
from answerprobe.questions.report.counts.view import Added, View, added, among
from answerprobe.questions.state.draws import reviewable
from answerprobe.questions.state.slots import Score, SlotState


def outcomes(view: View) -> Iterator[Added]:
    for state in view.listed:
        slots = SlotCounts.of([state])
        yield from among(state, "planned", 1)
        yield from added(state, "observed", slots.observed, 1)
        yield from added(state, "excluded", slots.excluded, 1)
        yield from added(state, "left_out", not counted_score(state), 1)
        yield from among(state, "disputed", bool(state.score and state.score.disputed))
        yield from among(state, "replaced", state.is_replaced)
        yield from among(state, "adjudicated", bool(state.adjudications))


def rates(view: View) -> Iterator[Added]:
    parts = Parts(view.scope.plan)
    for state in view.listed:
        tally = Tally.of([state], view.scope.plan)
        yield from added(state, "asked_span", tally.right, tally.planned)
        if not (score := counted_score(state)):
            continue
        yield from _rates(state, score)
        for by, split in (("kind", parts.by_kind), ("subject", parts.by_subject)):
            for part, share in split(score).items():
                yield from _rates(state, share, by, part)
        yield from added(state, "undecided", len(score.undecided), len(score.asked))
        yield from added(state, "wrong", has_error(score), reviewable(state))
        yield from among(state, "claims", len(score.claims))
        for verdict, count in Counter(claim.verdict for claim in score.claims).items():
            yield from among(state, "claims", count, verdict)


def _rates(state: SlotState, score: Score, *about: str) -> Iterator[Added]:
    for name, trials in TRIALS.items():
        hits = [hit for _, hit in trials(score)]
        yield from added(state, name, sum(hits), len(hits), *about)
        if name == "accuracy":
            total = len(hits) + len(score.undecided)
            yield from added(state, "accuracy_span", sum(hits), total, *about)


def repeats(view: View) -> Iterator[Added]:
    """A pair of repeats is counted at the later of the two."""
    if not view.wants("repeatability"):
        return
    for states in (own for own in _repeats(view, _has_result) if len(own) > 1):
        seen = Counter[str]()
        for earlier, state in enumerate(states):
            yield Added(state.slot.id, "repeatability", (), (seen[standing(state)], earlier))
            seen[standing(state)] += 1


def pairs(view: View) -> Iterator[Added]:
    """A comparison inherits the counts of all answers, and keeps out those without a partner."""
    for suffix, answers in (("", _is_asked), ("_corrected", reviewable)):
        if view.wants(f"by_question{suffix}"):
            yield from _by_question(view, f"by_question{suffix}", answers)
            yield from _unpaired(view, f"paired{suffix}", answers, 0)
            yield from _unpaired(view, f"paired_languages{suffix}", answers, 1)


def _by_question(view: View, name: str, answers: Callable[[SlotState], bool]) -> Iterator[Added]:
    """A question counts once in a comparison, so its answers share it by their asked facts.

    A refusal in prose, which only a corrected comparison pairs, takes its share out of the total.
    """
    for states in _repeats(view, answers):
        tallies = [Tally.of([state], view.scope.plan) for state in states]
        facts = sum(each.planned for each in tallies)
        for state, own in zip(states, tallies, strict=True):
            counts = (own.right / facts, own.scored / facts) if facts else (0, 0)
            yield Added(state.slot.id, name, (), counts)


def _repeats(view: View, answers: Callable[[SlotState], bool]) -> Iterable[list[SlotState]]:
    """Return all repeats of each listed answer, whether the page holds them or not."""
    found: dict[tuple[str, ...], list[SlotState]] = {_asking(state): [] for state in view.listed}
    for state in filter(answers, view.scope.slots.values()):
        if (own := found.get(_asking(state))) is not None:
            own.append(state)
    return found.values()


def _unpaired(
    view: View, name: str, answers: Callable[[SlotState], bool], differing: int
) -> Iterator[Added]:
    """`differing` is the place in `_asking` of what the two sides differ in."""

    def split(state: SlotState) -> tuple[str, tuple[str, ...]]:
        key = _asking(state)
        return key[differing], key[:differing] + key[differing + 1 :]

    partners: dict[str, dict[str, list[tuple[str, ...]]]] = defaultdict(lambda: defaultdict(list))
    for first, second in view.wanted(name):
        partners[first][second].append((first, second))
        partners[second][first].append((first, second))
    answered: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for side, shared in map(split, filter(answers, view.scope.slots.values())) if partners else ():
        answered[shared].add(side)
    for state in filter(answers, view.listed) if partners else ():
        side, shared = split(state)
        for other in sorted(partners[side].keys() - answered[shared]):
            yield from (Added(state.slot.id, name, about, None) for about in partners[side][other])


def _has_result(state: SlotState) -> bool:
    return bool((score := counted_score(state)) and score.result)


def _is_asked(state: SlotState) -> bool:
    return bool((score := counted_score(state)) and score.asked)


def _asking(state: SlotState) -> tuple[str, str, str]:
    return state.slot.assistant.id, state.slot.language, state.slot.question.id
