"""What each answer adds to the figures about sources, cited pages and names."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from answerprobe.questions.findings.citations import CheckedCitations
from answerprobe.questions.findings.clusters import Clusters
from answerprobe.questions.findings.domains import SiteTally, domain_of
from answerprobe.questions.findings.mentions import names_in
from answerprobe.questions.findings.own_source import OwnSources
from answerprobe.questions.findings.rates import counted_score
from answerprobe.questions.findings.sources import (
    Pools,
    cited_by_repeat,
    fetches_in,
    pools_of,
    searches_in,
)
from answerprobe.questions.plan.sites import Groups
from answerprobe.questions.report.counts.view import Added, View, added, among
from answerprobe.questions.state.slots import SlotState


def web_use(view: View) -> Iterator[Added]:
    if not view.wants("searched", "cited", "cited_pages"):
        return
    plan, listed = view.scope.plan, {state.slot.id: state for state in view.listed}
    clusters, own, groups = Clusters(plan), OwnSources(plan), Groups(plan.sites)
    for pools in filter(lambda each: each.has_sources, map(pools_of, view.by_assistant.values())):
        citing, fetching, telling = (
            {each.slot.id for each in pool if each.slot.id in listed}
            for pool in (pools.citing, pools.fetching, pools.telling)
        )
        for seen in (each for each in pools.seen if each.slot.id in listed):
            id, answer = seen.slot.id, seen.collected
            state = listed[id]
            yield from among(state, "with_sources", 1)
            yield from added(state, "searched", *searches_in(answer))
            yield from added(state, "cited", bool(answer.cited), id in telling)
            cited, fetched = fetches_in(answer)
            if id in citing:
                yield Added(id, "cited_pages", (), (cited, cited))
            if id in fetching:
                yield Added(id, "retrieved_pages", (), (fetched - cited, fetched - cited))
                yield from added(state, "cited_of_fetched", cited, fetched)
            alone = Pools([seen], [seen] if id in citing else [], [seen] if id in fetching else [])
            yield from _sites(state, "domain", alone.tally(clusters, domain_of, 0))
            if groups.names:
                yield from _sites(state, "group", alone.tally(clusters, groups.of, 0))
            for name, find in (("own_page", own.page), ("own_site", own.site)):
                cases = defaultdict(list)
                for fact in seen.score.asked:
                    cases[find(fact, answer) or ""].append(fact in seen.score.stated_rightly)
                for case, hits in cases.items():
                    yield from added(state, name, sum(hits), len(hits), case)


def _sites(state: SlotState, kind: str, tally: SiteTally) -> Iterator[Added]:
    """A figure about one site inherits the totals, so only the answers with a hit name it."""
    for name, field in (("citing", "cited"), ("share", "pages"), ("retrieving", "retrieved")):
        total = getattr(tally.totals, field).total()
        yield from added(state, name, 0, total)
        for site, own in tally.counts.items():
            if hits := getattr(own, field).total():
                yield Added(state.slot.id, name, (kind, site), (hits, total))
    for site, own in tally.counts.items():
        yield from added(state, "fetched", own.fetched_and_cited, own.fetched, kind, site)


def overlaps(view: View) -> Iterator[Added]:
    """A domain that both answers cite is counted at the first assistant's."""
    if not (pairs := view.wanted("overlap")):
        return
    clusters = Clusters(view.scope.plan)
    cited = {id: cited_by_repeat(own, clusters) for id, own in view.by_assistant.items()}
    listed: dict[str, dict[tuple[str, str, int], str]] = defaultdict(dict)
    for slot in (state.slot for state in view.listed):
        if (key := (slot.language, slot.question.id, slot.repeat)) in cited[slot.assistant.id]:
            listed[slot.assistant.id][key] = slot.id
    for about in pairs:
        for own, other in (about, about[::-1]):
            for key, id in listed[own].items():
                if key in cited[other]:
                    domains = set(cited[own][key][1])
                    shared = len(domains.intersection(cited[other][key][1]))
                    counts = (
                        (shared, len(domains)) if own == about[0] else (0, len(domains) - shared)
                    )
                    yield Added(id, "overlap", about, counts)


def citations(view: View) -> Iterator[Added]:
    for state in filter(counted_score, view.listed) if view.wants("links", "dead") else ():
        answer = CheckedCitations(view.study, state)
        if not answer.citations:
            continue
        own, fully = answer.counts(), answer.is_fully_supported
        yield from added(state, "dead", own["dead"], own["dead"] + own["live"])
        yield from added(
            state, "supported", own["supported"], own["supported"] + own["unsupported"]
        )
        yield from added(state, "fully_supported", fully is True, fully is not None)
        for name, counts in (
            ("links", own),
            ("support", own),
            ("causes", Counter(answer.causes())),
            ("origins", Counter(each.origin for each in answer.origins)),
        ):
            for value, count in counts.items():
                yield from among(state, name, count, str(value))


def mentions(view: View) -> Iterator[Added]:
    """A figure about one entity inherits the totals, so only the answers with its name name it."""
    for state in view.listed if view.wants("with_names", "named") else ():
        if not (names := names_in(view.study.archive, view.scope, state)):
            continue
        ranks = names.ranks()
        yield from among(state, "with_names", 1)
        yield from added(state, "naming", bool(ranks), 1)
        yield from added(state, "named", 0, 1)
        yield from added(state, "mentions", 0, len(ranks))
        for entity in ranks:
            yield from added(state, "named", 1, 1, entity)
            yield from added(state, "mentions", 1, len(ranks), entity)
            yield from among(state, "ranked", 1, entity)
        for entity, count in Counter(names.doubts()).items():
            yield from among(state, "unclear", count, entity)
        for entity in sorted(names.prompted):
            yield Added(state.slot.id, "named", (entity,), None)
            yield from among(state, "prompted", 1, entity)
