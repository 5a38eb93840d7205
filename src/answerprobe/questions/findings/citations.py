"""Dead links, support and the origin of wrong values. What is unknown is in no rate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from typing import get_args

from answerprobe.lifecycle.entries import payload_of
from answerprobe.lifecycle.outputs import Row
from answerprobe.questions.findings.clusters import Cluster, Clusters, clustered
from answerprobe.questions.findings.figures import SlotCounts
from answerprobe.questions.findings.rates import counted_score
from answerprobe.questions.state.citations import Citation, citations_of, support_of
from answerprobe.questions.state.pages import Link, Origin, Page, Support, SupportVerdict
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState
from answerprobe.records import Record
from answerprobe.stats import Rate

CAUSES = {
    "not_tried": "it has not been tried yet",
    "no_address": "it is no web address",
    "private": "the address is not public",
    "terms": "it is a redirect link of Gemini, whose terms were not accepted",
    "robots": "robots.txt does not allow it",
    "crawl_delay": "robots.txt asks for over a minute between requests",
    "paused": "its host asked for a pause",
    "no_robots": "the server failed to give its robots.txt",
    "no_host": "no host of that name was found",
    "tls": "no secure connection could be made",
    "timeout": "no whole response came in time",
    "connection": "the connection failed",
    "encoding": "its compressed body could not be unpacked",
    "too_large": "it is over the limit of size",
    "redirects": "its redirects lead to no page",
    "wall": "it shows a paywall, a login or a check for robots",
    "outage": "it says that the site is down",
    "not_found": "it says that the page was not found",
    "to_home": "it redirects to the home page",
    "to_other_home": "it redirects to the home page of another site",
}


class CitationFindings(Record):
    """What became of the citations in one assistant's scored answers."""

    assistant: str
    first_fetched: datetime
    last_fetched: datetime
    """These two are those of the whole study."""
    answers: int
    """Those with a citation."""
    links: dict[Link, int]
    """A link counts once in each answer that cites it."""
    causes: dict[str, int]
    """Why links are neither live nor dead."""
    dead: Rate
    support: dict[Support, int]
    """Pairs of a statement and a live page."""
    judged: int
    """Those of them that the judge decided."""
    supported: Rate
    fully_supported: Rate
    answers_left_out: int
    """Those of `answers` that are not in `fully_supported`."""
    origins: dict[Origin, int]
    """Incorrect claims whose statement has a citation."""


class CheckedCitations:
    """One answer's citations, with their verdicts."""

    def __init__(self, study: QuestionState, state: SlotState) -> None:
        self.by_source = citations_of(study, state)
        self.citations = list(dict.fromkeys(self.by_source.values()))
        checked = support_of(study, state) if self.citations else None
        self.origins = checked.origins if checked else ()
        self._verdicts = (
            {(e.url, (e.start, e.end)): e for e in checked.citations} if checked else {}
        )

    def verdict(self, citation: Citation) -> SupportVerdict | None:
        return self._verdicts.get((citation.url, citation.span)) if citation.span else None

    def support(self, citation: Citation) -> Support | None:
        if citation.link != "live":
            return None
        return verdict.support if (verdict := self.verdict(citation)) else "unknown"

    def reason(self, citation: Citation) -> str:
        if citation.link != "live":
            return cause_text(citation.cause)
        if verdict := self.verdict(citation):
            return verdict.reason
        return "`fetch` has not checked it yet" if citation.span else "its statement is not known"

    def counts(self) -> Counter[str | None]:
        """Count its links by what became of them, and its citations by their support."""
        own = Counter[str | None](each.link for each in self._pages())
        own.update(map(self.support, self.citations))
        return own

    def causes(self) -> list[str]:
        return [each.cause for each in self._pages() if each.link not in ("live", "dead")]

    def _pages(self) -> Iterable[Citation]:
        return {each.url: each for each in self.citations}.values()

    @property
    def is_fully_supported(self) -> bool | None:
        """None unless each citation is judged or dead, and one is judged.

        One failure would settle it sooner than that, and so make failing answers count more often.
        """
        found = {self.support(each) or each.link for each in self.citations}
        if found - {"supported", "unsupported", "dead"} or not found - {"dead"}:
            return None
        return found == {"supported"}


def citation_findings(study: QuestionState) -> Iterator[CitationFindings]:
    """Yield them for each assistant that cites a page, once any page was tried."""
    if not (dates := study.round.pages.dates):
        return
    clusters = Clusters(study.plan)
    for assistant, states in study.scope.by_assistant().items():
        answers = (
            (clusters.of(state.slot.question), CheckedCitations(study, state))
            for state in states
            if counted_score(state)
        )
        found = _findings(assistant, dates, answers, SlotCounts.of(states).excluded)
        if found.answers:
            yield found


def _findings(
    assistant: str,
    dates: tuple[datetime, datetime],
    answers: Iterable[tuple[Cluster, CheckedCitations]],
    excluded: int,
) -> CitationFindings:
    counts, causes, origins = Counter[str | None](), Counter[str](), Counter[Origin]()
    dead, supported, whole = [], [], []
    for cluster, answer in answers:
        if not answer.citations:
            continue
        own = answer.counts()
        counts.update(own)
        counts.update(each.by for each in map(answer.verdict, answer.citations) if each)
        causes.update(answer.causes())
        origins.update(each.origin for each in answer.origins)
        dead.append((cluster, own["dead"], own["dead"] + own["live"]))
        supported.append((cluster, own["supported"], own["supported"] + own["unsupported"]))
        fully = answer.is_fully_supported
        whole.append((cluster, int(fully is True), int(fully is not None)))
    return CitationFindings(
        assistant=assistant,
        first_fetched=dates[0],
        last_fetched=dates[1],
        answers=len(whole),
        links={link: counts[link] for link in get_args(Link)},
        causes=dict(sorted(causes.items())),
        dead=clustered(dead, excluded),
        support={support: counts[support] for support in get_args(Support)},
        judged=counts["judge"],
        supported=clustered(supported, excluded),
        fully_supported=clustered(whole, excluded),
        answers_left_out=sum(not total for *_, total in whole),
        origins={origin: origins[origin] for origin in get_args(Origin)},
    )


def cause_text(cause: str) -> str:
    return CAUSES.get(cause, f"HTTP {cause}")


def with_pages(study: QuestionState, table: str, rows: Iterable[Row]) -> Iterator[Row]:
    """Fill in the columns of `sources` and `claims` that rest on fetched pages."""
    if table not in ("sources", "claims") or not study.round.pages.read:
        unfetched = {"link": "not_fetched"}
        yield from (row | unfetched if table == "sources" and row["url"] else row for row in rows)
        return
    for slot, own in groupby(rows, lambda row: row["id"]):
        answer = CheckedCitations(study, study.slots[slot])
        origins = {(each.fact, each.start, each.end): each.origin for each in answer.origins}
        for row in own:
            if table == "claims":
                yield row | {"origin": origins.get((row["fact"], row["start"], row["end"]))}
            elif row["role"] == "cited":
                citation = answer.by_source[row["url"], row["start"], row["end"]]
                yield row | _columns(answer, citation) | _response(study, citation)
            else:
                yield row | {"link": "not_fetched"} if row["url"] else row


def _response(study: QuestionState, citation: Citation) -> Row:
    if citation.page is None or citation.link == "not_fetched":
        return {}
    page = payload_of(study.archive, citation.page.attempt, Page)
    last = page.hops[-1]
    at = page.model_dump(mode="json")["fetched_at"]
    return {"final_url": last.url, "http_status": last.status, "fetched_at": at}


def _columns(answer: CheckedCitations, citation: Citation) -> Row:
    verdict = answer.verdict(citation)
    return {
        "link": citation.link,
        "support": answer.support(citation),
        "passages": list(verdict.passages) if verdict and verdict.passages else None,
        "reason": answer.reason(citation),
    }
