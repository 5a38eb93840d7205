"""Whether an answer drew on the very source that a reference fact names."""

import re

from answerprobe.providers.sources.urls import page_and_domain
from answerprobe.questions.findings.figures import Presence
from answerprobe.questions.plan.model import Plan
from answerprobe.questions.state.slots import Collected

_URL = re.compile(r"https?://\S+", re.IGNORECASE)


class OwnSources:
    """Each method returns None for a fact whose source is no URL."""

    def __init__(self, plan: Plan) -> None:
        self._facts = plan.fact_by_id
        self._places: dict[str, tuple[str | None, str | None]] = {}

    def page(self, fact: str, answer: Collected) -> Presence | None:
        page, domain = self._place(fact)
        if page is None:
            return None
        if page in answer.cited:
            return "cited"
        if answer.cited.hidden & {domain, None} or answer.retrieved is None:
            return "not_observable"
        if page in answer.retrieved:
            return "retrieved"
        return "not_observable" if answer.retrieved.hidden & {domain, None} else "absent"

    def site(self, fact: str, answer: Collected) -> Presence | None:
        _, domain = self._place(fact)
        if domain is None:
            return None
        if domain in answer.cited.domains:
            return "cited"
        if None in answer.cited.domains or answer.retrieved is None:
            return "not_observable"
        if domain in answer.retrieved.domains:
            return "retrieved"
        return "not_observable" if None in answer.retrieved.domains else "absent"

    def _place(self, fact: str) -> tuple[str | None, str | None]:
        source = self._facts[fact].source or ""
        if source not in self._places:
            is_url = _URL.fullmatch(source)
            self._places[source] = page_and_domain(source, None) if is_url else (None, None)
        return self._places[source]
