"""Who gets named: the registered entities in each assistant's answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from answerprobe.archive import Reader
from answerprobe.progress import tracked
from answerprobe.questions.findings.clusters import Cluster, Clusters, clustered
from answerprobe.questions.findings.domains import shares_of
from answerprobe.questions.findings.figures import SlotCounts, Span
from answerprobe.questions.findings.rates import counted_score, span_of
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.scoring.cases import text_of
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.slots import SlotState
from answerprobe.records import Record
from answerprobe.stats import Rate
from answerprobe.values.entities import Entity
from answerprobe.values.entities.finding import Mention, NameFinder

_WIDEST_SPAN = 0.1
"""Where unclear names leave more than this open, a rate would say more of the rules."""


class MeanRank(Record):
    """Over the answers that name the entity. A single cluster gives no interval."""

    value: float | None
    low: float | None
    high: float | None
    answers: int
    clusters: int


class EntityFindings(Record):
    id: str
    name: str
    named: Rate
    """Like `share` and `naming`, it has no value where its span is over a tenth wide."""
    named_span: Span | None
    """From no unclear name meaning the entity, to all of them."""
    rank: MeanRank
    share: Rate
    """Of the assistant's mentions of all entities, each counted once in an answer."""
    share_span: Span | None
    prompted: int
    """Answers to a question that names the entity itself. They are in none of its figures."""
    unclear: int
    """Answers in which its name may mean something else."""


class MentionFindings(Record):
    answers: int
    withheld: int
    """Scored answers whose text this copy lacks, and which are outside `answers`."""
    naming: Rate
    """Answers that name any entity."""
    naming_span: Span | None
    unclear: int
    """Answers with an unclear name."""
    entities: tuple[EntityFindings, ...]
    """The most often named come first."""


class Names(NamedTuple):
    """The entities of one answer."""

    mentions: tuple[Mention, ...]
    unclear: tuple[Mention, ...]
    prompted: frozenset[str]
    """Those that its question names."""

    def ranks(self) -> dict[str, int]:
        """Repeating a name from the question is no choice of the assistant's, and takes no rank."""
        chosen = (each.entity for each in self.mentions if each.entity not in self.prompted)
        return {entity: rank for rank, entity in enumerate(chosen, 1)}

    def doubts(self) -> list[str]:
        return [each.entity for each in self.unclear if each.entity not in self.prompted]


class _Index:
    def __init__(self, plan: Plan) -> None:
        self._finder = NameFinder(plan.entities or (), plan.languages or ())
        self._prompted: dict[tuple[str, str], frozenset[str]] = {}
        self._found: dict[int, Names] = {}

    def names(self, archive: Reader, state: SlotState) -> Names:
        assert state.collected is not None
        entry, asked = (
            state.collected.reading_entry,
            (state.slot.question.text, state.slot.language),
        )
        if asked not in self._prompted:
            self._prompted[asked] = self._finder.asked_about(*asked)
        if entry not in self._found:
            named = self._finder.find(text_of(archive, state), asked[1], asked[0])
            self._found[entry] = Names(*named, self._prompted[asked])
        return self._found[entry]


# The figures, the page and the table all need the names, and each text is searched once.
_INDEXES: WeakKeyDictionary[Scope, _Index] = WeakKeyDictionary()


def names_in(archive: Reader, scope: Scope, state: SlotState) -> Names | None:
    """Return None for a slot that is in no figure about names."""
    if not scope.plan.entities or not counted_score(state) or state.withheld:
        return None
    if scope not in _INDEXES:
        _INDEXES[scope] = _Index(scope.plan)
    return _INDEXES[scope].names(archive, state)


def mentions_of(
    archive: Reader, scope: Scope, states: Sequence[SlotState], clusters: Clusters
) -> MentionFindings | None:
    """Return the figures of one assistant's slots, or None for a study without entities."""
    if not scope.plan.entities:
        return None
    answers = [
        (clusters.of(state.slot.question), names)
        for state in tracked("Finding names", states, len(states))
        if (names := names_in(archive, scope, state))
    ]
    excluded = SlotCounts.of(states).excluded
    entities = _entities(scope.plan.entities, answers, excluded)
    naming = clustered(((at, bool(names.ranks()), 1) for at, names in answers), excluded)
    only_unclear = sum(bool(names.doubts()) and not names.ranks() for _, names in answers)
    span = span_of(naming.hits, only_unclear, naming.total)
    return MentionFindings(
        answers=len(answers),
        withheld=sum(state.withheld for state in states if counted_score(state)),
        naming=_if_clear(naming, span),
        naming_span=span,
        unclear=sum(bool(names.doubts()) for _, names in answers),
        entities=tuple(sorted(entities, key=_most_named)),
    )


def _most_named(each: EntityFindings) -> tuple[float, float, str]:
    span = each.named_span or Span(low=0, high=0)
    return -span.low, -span.high, each.name


def _if_clear(rate: Rate, span: Span | None) -> Rate:
    is_wide = span and round(span.high - span.low, 9) > _WIDEST_SPAN
    return replace(rate, value=None, low=None, high=None) if is_wide else rate


def _share_span(share: Rate, own: int, others: int) -> Span | None:
    """It is least if only the others' unclear names are mentions, and most if only its own."""
    if not share.total:
        return None
    high = (share.hits + own) / (share.total + own)
    return Span(low=share.hits / (share.total + others), high=high)


def _entities(
    entities: Sequence[Entity], answers: Sequence[tuple[Cluster, Names]], excluded: int
) -> Iterator[EntityFindings]:
    ranks: dict[str, list[tuple[Cluster, int]]] = defaultdict(list)
    prompted: dict[str, Counter[Cluster]] = defaultdict(Counter)
    unclear, mentions = Counter[str](), Counter[Cluster]()
    for cluster, names in answers:
        for entity, rank in names.ranks().items():
            ranks[entity].append((cluster, rank))
            mentions[cluster] += 1
        for entity in names.prompted:
            prompted[entity][cluster] += 1
        unclear.update(names.doubts())
    of_answers = shares_of(Counter(cluster for cluster, _ in answers), excluded)
    of_mentions, unknown = shares_of(mentions, excluded), shares_of({}, excluded)
    last = max((rank for own in ranks.values() for _, rank in own), default=1)
    all_unclear = unclear.total()
    for each in entities:
        hits = Counter(cluster for cluster, _ in ranks[each.id])
        named = of_answers.rate(hits, prompted[each.id])
        share, own = (of_mentions if named.total else unknown).rate(hits), unclear[each.id]
        named_span = span_of(named.hits, own, named.total)
        share_span = _share_span(share, own, all_unclear - own)
        yield EntityFindings(
            id=each.id,
            name=each.name,
            named=_if_clear(named, named_span),
            named_span=named_span,
            rank=_mean_rank(ranks[each.id], min(last + 1, len(entities))),
            share=_if_clear(share, share_span),
            share_span=share_span,
            prompted=prompted[each.id].total(),
            unclear=own,
        )


def _mean_rank(ranks: Sequence[tuple[Cluster, int]], last: int) -> MeanRank:
    """A rank is a share of the way from first to `last`, and so has a rate's interval."""
    steps = max(1, last - 1)
    way = clustered(((cluster, rank - 1, steps) for cluster, rank in ranks), 0)
    value = sum(rank for _, rank in ranks) / len(ranks) if ranks else None
    low, high = (
        None if end is None or way.clusters < 2 else round(1 + end * (last - 1), 6)
        for end in (way.low, way.high)
    )
    return MeanRank(value=value, low=low, high=high, answers=len(ranks), clusters=way.clusters)
