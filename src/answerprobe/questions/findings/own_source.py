"""Whether an answer drew on the very source that a reference fact names."""

import re
from collections.abc import Callable

from answerprobe.providers.sources.hosts import Site, site_of
from answerprobe.providers.sources.urls import page_and_domain
from answerprobe.questions.findings.figures import Presence
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.slots import Collected, Pages

_URL = re.compile(r"https?://\S+", re.IGNORECASE)


class OwnSources:
    """Each method returns None for a fact whose source is no URL."""

    def __init__(self, plan: Plan) -> None:
        self._facts = plan.fact_by_id
        self._places: dict[str, tuple[str | None, Site]] = {}

    def page(self, fact: str, answer: Collected) -> Presence | None:
        page, own = self._place(fact)
        if page is None:
            return None

        def holds(pages: Pages) -> bool | None:
            if page in pages:
                return True
            if page.partition("#")[0] in pages:
                return None  # the link may have lost the fragment that names the page
            return None if any(not s.host and s.may_hide(own) for s in pages.sites) else False

        return _presence(answer, holds)

    def site(self, fact: str, answer: Collected) -> Presence | None:
        page, own = self._place(fact)
        if own.domain is None:
            return None

        def holds(pages: Pages) -> bool | None:
            found = {site.is_on(own) for site in pages.sites}
            if True in found or (page and page in pages):
                return True
            return None if None in found else False

        return _presence(answer, holds)

    def _place(self, fact: str) -> tuple[str | None, Site]:
        source = self._facts[fact].source or ""
        if source not in self._places:
            is_url = _URL.fullmatch(source)
            page, domain = page_and_domain(source, None) if is_url else (None, None)
            self._places[source] = page, site_of(page, domain)
        return self._places[source]


def _presence(answer: Collected, holds: Callable[[Pages], bool | None]) -> Presence:
    if cited := holds(answer.cited):
        return "cited"
    if cited is None or answer.retrieved is None:
        return "not_observable"
    if retrieved := holds(answer.retrieved):
        return "retrieved"
    return "not_observable" if retrieved is None else "absent"
