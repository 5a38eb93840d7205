"""The pages behind the answers. What an API hides is in no numerator and no denominator."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import NamedTuple, get_args

from answerprobe.providers.sources.hosts import Site
from answerprobe.questions.findings.clusters import Cluster, Clusters, clustered
from answerprobe.questions.findings.domains import SiteTally, domain_of
from answerprobe.questions.findings.figures import (
    Domain,
    Overlap,
    PagesPerAnswer,
    Presence,
    SiteGroup,
    SourceFindings,
)
from answerprobe.questions.findings.own_source import OwnSources
from answerprobe.questions.findings.rates import counted_score
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.plan.sites import Groups
from answerprobe.questions.plan.slots import Slot
from answerprobe.questions.state.slots import Collected, Score, SlotState
from answerprobe.stats import Rate

MOST_DOMAINS = 10
OFTEN, SELDOM = 5, 0.2
"""Fetched for this many answers or more, and cited in this share of them or less."""


class _Seen(NamedTuple):
    slot: Slot
    collected: Collected
    score: Score


class Pools(NamedTuple):
    """One assistant's scored answers, and those of them whose citations and fetches count."""

    seen: list[_Seen]
    citing: list[_Seen]
    fetching: list[_Seen]

    @property
    def has_sources(self) -> bool:
        return any(
            s.slot.assistant.search or s.collected.cited or s.collected.retrieved for s in self.seen
        )

    @property
    def telling(self) -> list[_Seen]:
        """Those in `cited`, which would be 100% where only citing answers are observable."""
        return [] if any(each.collected.citations_hidden for each in self.seen) else self.citing

    def tally(
        self, clusters: Clusters, names_of: Callable[[Site], Iterable[str]], excluded: int
    ) -> SiteTally:
        citing, fetching = (
            [(clusters.of(each.slot.question), each.collected) for each in pool]
            for pool in (self.citing, self.fetching)
        )
        return SiteTally(citing, fetching, names_of, excluded)

    def sites(self) -> set[Site]:
        pages = (p for each in self.seen for p in (each.collected.cited, each.collected.retrieved))
        return {site for each in pages if each for site in each.sites}


def pools_of(states: Iterable[SlotState]) -> Pools:
    seen = list(_seen(states))
    # Pasted answers without a single link may just have been pasted without their links.
    links_kept = any(each.collected.cited for each in seen)
    citing = [each for each in seen if links_kept or each.collected.searched is not None]
    if any(each.collected.citations_hidden for each in seen):
        citing = [each for each in citing if each.collected.cited]
    # Where searches hide their fetches, the answers without a search would stand for all of
    # them with a zero, so they are left out too.
    visible = [each for each in seen if each.collected.retrieved is not None]
    fetching = [each for each in visible if each.collected.searched or len(visible) == len(seen)]
    return Pools(seen, citing, fetching)


def sources_of(
    states: Iterable[SlotState], clusters: Clusters, own: OwnSources, groups: Groups, excluded: int
) -> SourceFindings | None:
    """Return None for an assistant that was offered no search and shows no page."""
    seen, citing, fetching = pools = pools_of(states)
    if not pools.has_sources:
        return None

    def share(answers: Iterable[_Seen], counts: Callable[[Collected], tuple[int, int]]) -> Rate:
        triples = ((clusters.of(each.slot.question), *counts(each.collected)) for each in answers)
        return clustered(triples, excluded)

    def own_source(find: Callable[[str, Collected], Presence | None]) -> dict[Presence, Rate]:
        trials = defaultdict(list)
        for slot, collected, score in seen:
            for fact in score.asked:
                right = fact in score.stated_rightly
                trials[find(fact, collected)].append((clusters.of(slot.question, fact), right, 1))
        return {case: clustered(trials[case], excluded) for case in get_args(Presence)}

    def top(names: Iterable[str]) -> tuple[Domain, ...]:
        return tuple(Domain(domain=n, **domains.figures(n)) for n in islice(names, MOST_DOMAINS))

    domains = pools.tally(clusters, domain_of, excluded)
    return SourceFindings(
        answers=len(seen),
        searched=share(seen, searches_in),
        cited=_cited(pools, clusters, excluded),
        cited_pages=_per_answer([len(each.collected.cited) for each in citing]),
        retrieved_pages=_per_answer([len(each.collected.retrieved or ()) for each in fetching]),
        cited_of_fetched=share(fetching, fetches_in),
        top_cited=top(domains.ranked(lambda each: each.cited.total())),
        top_retrieved=top(domains.ranked(lambda each: each.retrieved.total())),
        seldom_cited=top(
            domains.ranked(lambda e: _if_seldom_cited(e.fetched, e.fetched_and_cited))
        ),
        groups=_groups(pools, clusters, groups, excluded) if groups.names else (),
        own_page=own_source(own.page),
        own_site=own_source(own.site),
    )


def searches_in(answer: Collected) -> tuple[int, int]:
    return int(bool(answer.searched)), int(answer.searched is not None)


def fetches_in(answer: Collected) -> tuple[int, int]:
    """Return how many pages it cited, and how many it fetched."""
    return len(answer.cited), len(answer.cited) + len(answer.retrieved or ())


def cited_rate(states: Iterable[SlotState], clusters: Clusters, excluded: int) -> Rate | None:
    pools = pools_of(states)
    return _cited(pools, clusters, excluded) if pools.has_sources else None


def _cited(pools: Pools, clusters: Clusters, excluded: int) -> Rate:
    counts = ((clusters.of(e.slot.question), bool(e.collected.cited), 1) for e in pools.telling)
    return clustered(counts, excluded)


def overlaps_of(
    plan: Plan, states: Mapping[str, Sequence[SlotState]], excluded: Mapping[str, int]
) -> Iterator[Overlap]:
    clusters = Clusters(plan)
    cited = {each.id: cited_by_repeat(states[each.id], clusters) for each in plan.assistants}
    for first, second in combinations(cited, 2):
        both = [key for key in cited[first] if key in cited[second]]
        counts = []
        for key in both:
            (cluster, ours), (_, theirs) = cited[first][key], cited[second][key]
            shared = len(set(ours).intersection(theirs))
            counts.append((cluster, shared, len(ours) + len(theirs) - shared))
        if counts:
            yield Overlap(
                first=first,
                second=second,
                pairs=len(both),
                shared=clustered(counts, excluded[first] + excluded[second]),
            )


def _seen(states: Iterable[SlotState]) -> Iterator[_Seen]:
    for state in states:
        if (score := counted_score(state)) and state.collected and not state.withheld:
            yield _Seen(state.slot, state.collected, score)


def cited_by_repeat(
    states: Iterable[SlotState], clusters: Clusters
) -> dict[tuple[str, str, int], tuple[Cluster, tuple[str, ...]]]:
    # One answer meets one answer, or the side with more repeats would seem to cite more widely.
    return {
        (slot.language, slot.question.id, slot.repeat): (clusters.of(slot.question), domains)
        for slot, collected, _ in _seen(states)
        if (domains := tuple(_named(collected.cited.domains)))
    }


def _per_answer(pages: Sequence[int]) -> PagesPerAnswer:
    value = sum(pages) / len(pages) if pages else None
    return PagesPerAnswer(pages=sum(pages), answers=len(pages), value=value)


def _groups(
    pools: Pools, clusters: Clusters, groups: Groups, excluded: int
) -> tuple[SiteGroup, ...]:
    tally = pools.tally(clusters, groups.of, excluded)
    in_doubt = {group for site in pools.sites() for group in groups.in_doubt(site)}
    return tuple(
        SiteGroup(group=name, **tally.figures(name, known=name not in in_doubt))
        for name in groups.names
    )


def _named(domains: Iterable[str | None]) -> set[str]:
    return set(filter(None, domains))


def _if_seldom_cited(fetched: int, cited: int) -> int:
    return fetched if fetched >= OFTEN and cited / fetched <= SELDOM else 0
