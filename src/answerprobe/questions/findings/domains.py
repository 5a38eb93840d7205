"""How often one assistant cites and retrieves each domain, and each of the study's groups."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from answerprobe.providers.sources.hosts import Site
from answerprobe.questions.findings.clusters import Cluster
from answerprobe.questions.state.slots import Collected, Pages
from answerprobe.stats.shares import Shares

Answers = Iterable[tuple[Cluster, Collected]]


def shares_of(totals: Mapping[Cluster, int], excluded: int) -> Shares[Cluster]:
    units = {cluster.unit for cluster, total in totals.items() if total}
    return Shares(totals, unit=units.pop() if len(units) == 1 else "cluster", excluded=excluded)


def domain_of(site: Site) -> tuple[str, ...]:
    return (site.domain,) if site.domain else ()


def tells_domains(pages: Pages | None) -> bool:
    """An answer whose links all hide their domains says nothing about any domain."""
    return not pages or any(site.domain for site in pages.sites)


@dataclass(slots=True)
class _Counts:
    """All but `pages` count answers."""

    cited: Counter[Cluster] = field(default_factory=Counter)
    pages: Counter[Cluster] = field(default_factory=Counter)
    retrieved: Counter[Cluster] = field(default_factory=Counter)
    fetched: int = 0
    fetched_and_cited: int = 0


class SiteTally:
    """Counts pages under the names that `names_of` gives to their sites."""

    def __init__(
        self,
        citing: Answers,
        fetching: Answers,
        names_of: Callable[[Site], Iterable[str]],
        excluded: int,
    ) -> None:
        def names(pages: Pages | None) -> list[str]:
            return [name for site in (pages.sites if pages else ()) for name in names_of(site)]

        self.counts: dict[str, _Counts] = defaultdict(_Counts)
        self.totals = every = _Counts()
        for cluster, answer in citing:
            every.cited[cluster] += tells_domains(answer.cited)
            every.pages[cluster] += sum(site.domain is not None for site in answer.cited.sites)
            for name, pages in Counter(names(answer.cited)).items():
                self.counts[name].cited[cluster] += 1
                self.counts[name].pages[cluster] += pages
        for cluster, answer in fetching:
            every.retrieved[cluster] += tells_domains(answer.retrieved)
            used, unused = set(names(answer.cited)), set(names(answer.retrieved))
            for name in used | unused:
                own = self.counts[name]
                own.fetched += 1
                own.fetched_and_cited += name in used
                if name in unused:
                    own.retrieved[cluster] += 1
        self._citing, self._pages, self._fetching = (
            shares_of(each, excluded) for each in (every.cited, every.pages, every.retrieved)
        )
        self._unknown = shares_of({}, excluded).rate({})

    def figures(self, name: str, *, known: bool = True) -> dict[str, Any]:
        """Return the fields of `SiteFigures`. Unless they are `known`, the rates have no value."""
        own = self.counts.get(name) or _Counts()
        # What shows only in answers with hidden fetches has no known count of fetches.
        seen = known and bool(own.fetched or not own.cited)
        retrieving = self._fetching.rate(own.retrieved) if seen else self._unknown
        seen = bool(retrieving.total or own.fetched) and seen
        return {
            "cited": own.cited.total() if known else None,
            "retrieved": own.retrieved.total() if seen else None,
            "fetched": own.fetched if seen else None,
            "fetched_and_cited": own.fetched_and_cited if seen else None,
            "citing": self._citing.rate(own.cited) if known else self._unknown,
            "share": self._pages.rate(own.pages) if known else self._unknown,
            "retrieving": retrieving,
        }

    def ranked(self, count: Callable[[_Counts], int]) -> list[str]:
        """Return the names that have a count, the greatest first."""
        counted = ((-n, name) for name, own in self.counts.items() if (n := count(own)))
        return [name for _, name in sorted(counted)]
