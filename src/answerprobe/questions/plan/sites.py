"""The study's own groups of domains."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from answerprobe.inputs.mistakes import Mistakes
from answerprobe.providers.sources.hosts import Site
from answerprobe.records import listed

_GROUP = re.compile(r"\w[\w -]{0,59}")
_PATTERN = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*(\.\*)?")


def read_sites(typed: Any, place: str, mistakes: Mistakes) -> dict[str, tuple[str, ...]]:
    """Return each group's patterns in one spelling and order, so that neither is a change."""
    if not isinstance(typed, Mapping):
        mistakes.add(place, "sites", 'must be a table of groups, as directory = ["yell.com"]')
        return {}
    groups = {}
    for group, entries in typed.items():
        field, patterns = f"sites.{group}", set()
        if not isinstance(group, str) or not _GROUP.fullmatch(group):
            mistakes.add(place, field, "a group's name is up to 60 letters, digits, spaces, _ or -")
        entries = listed(entries)
        if not (isinstance(entries, list) and entries and all(isinstance(e, str) for e in entries)):
            mistakes.add(place, field, 'must list domains in quotes, as ["yell.com", "yelp.*"]')
            continue
        for entry in entries:
            try:
                patterns.add(_pattern(entry))
            except ValueError as error:
                mistakes.add(place, field, f'"{entry}" {error}')
        groups[group] = tuple(sorted(patterns))
    return groups


def _pattern(typed: str) -> str:
    host = re.sub(r"^https?://", "", typed.strip().lower()).removesuffix("/")
    if re.search(r"[\s,;]", host):
        raise ValueError("is not one domain; put each in its own quotes")
    if re.search("[/?#]", host):
        raise ValueError("is a page; a group takes whole domains, such as yell.com")
    if host and "." not in host and "*" not in host:
        raise ValueError(f"has no ending; write {host}.com, or {host}.* for any ending")
    host = re.sub(r"^(\*?\.|www\.(?=.+\.))", "", host).removesuffix(".")
    if "*" in host.removesuffix(".*"):
        raise ValueError("may have * only as a whole first or last part: *.gov.uk, tripadvisor.*")
    try:
        host = host.encode("idna").decode()
    except ValueError:
        host = ""
    if not _PATTERN.fullmatch(host):
        raise ValueError("is no domain; write one such as yell.com or tripadvisor.*")
    # A bare ending keeps its sign, so that the registered spelling can be typed again.
    return host if "." in host else f"*.{host}"


class Groups:
    """A pattern holds its domain and every subdomain. A site can be in several groups."""

    def __init__(self, sites: Mapping[str, Sequence[str]] | None) -> None:
        self.names = sorted(sites or ())
        self._holding: dict[str, set[str]] = defaultdict(set)
        self._beneath: dict[str, set[str]] = defaultdict(set)
        for group, patterns in (sites or {}).items():
            for pattern in patterns:
                whole, *parents = _with_parents(pattern.removeprefix("*."))
                self._holding[whole].add(group)
                for parent in parents:
                    self._beneath[parent].add(group)
        self._known: dict[str | None, frozenset[str]] = {None: frozenset()}

    def of(self, site: Site) -> frozenset[str]:
        host = site.host or site.domain if self.names else None
        if host and host not in self._known:
            forms = (form for whole in _forms(host) for form in _with_parents(whole))
            self._known[host] = frozenset(g for form in forms for g in self._holding.get(form, ()))
        return self._known[host]

    def in_doubt(self, site: Site) -> set[str]:
        """Return the groups that hold a part of the domain, if a link hides which part this is."""
        if site.host or not site.domain or not self.names:
            return set()
        partly = {group for form in _forms(site.domain) for group in self._beneath.get(form, ())}
        return partly - self.of(site)


def _with_parents(host: str) -> list[str]:
    labels = host.split(".")
    return [".".join(labels[start:]) for start in range(len(labels))]


def _forms(host: str) -> tuple[str, str]:
    """Return the host, and the same with * for its ending, so `tripadvisor.fake.com` is apart."""
    return host, host.removesuffix(_endings().publicsuffix(host) or "") + "*"


@cache
def _endings() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(only_icann=True)
