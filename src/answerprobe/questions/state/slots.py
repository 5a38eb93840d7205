"""What is kept in memory about a slot. Texts stay in the archive until they are wanted."""

from array import array
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import lru_cache
from typing import Any, NamedTuple, Self

from answerprobe.providers.conditions import Sent
from answerprobe.providers.readings import SETTLING, Reading, Source
from answerprobe.providers.sources.hosts import Site, site_of
from answerprobe.questions.claims import Result
from answerprobe.questions.plan.slots import Outcome, Slot
from answerprobe.questions.state.verdicts import VerdictsEntry
from answerprobe.values.facts import Kind, Verdict

_MOST_SHARED = 2**16


@dataclass(frozen=True, slots=True)
class Pages:
    """Distinct pages, in 16 bytes each: a large study has millions."""

    sites: tuple[Site, ...]
    _hashes: "array[int]" = field(hash=False)

    @classmethod
    def of(cls, sources: Sequence[Source]) -> "Pages":
        if not sources:
            return _NO_PAGES
        pages = {source.page or source.url: source for source in sources}
        sites = tuple(site_of(each.page, each.domain, each.title) for each in pages.values())
        return cls(sites, array("q", map(hash, pages)))

    @property
    def domains(self) -> list[str | None]:
        return [site.domain for site in self.sites]

    def __len__(self) -> int:
        return len(self.sites)

    def __contains__(self, page: str) -> bool:
        return hash(page) in self._hashes


_NO_PAGES = Pages((), array("q"))


@dataclass(kw_only=True, slots=True)
class Collected:
    """A finished attempt, in brief."""

    attempt: int
    at: datetime
    day: date
    """Where the answer was collected, if an import says so, and else in UTC."""
    imported: bool
    sent: Sent | None
    retry_due: bool
    command: int = 0
    """The entry that began its run or import."""
    replaces: "Collected | None" = None
    """The failure that it follows, if that was imported or had ended an earlier run."""
    outcome: Outcome = "failed"
    reading_entry: int = 0
    model: str | None = None
    searched: bool | None = None
    search_failed: bool = False
    cited: Pages = _NO_PAGES
    citations_hidden: bool = False
    retrieved: Pages | None = None
    """None when the API hides its fetches."""

    def take_reading(self, entry: int, reading: Reading) -> None:
        self.reading_entry = entry
        self.outcome, self.model = reading.outcome, shared(reading.model)
        self.searched, self.cited = reading.searched, Pages.of(reading.cited)
        self.retrieved = None if reading.retrieved is None else Pages.of(reading.retrieved)
        self.citations_hidden = bool(reading.citations_hidden)
        self.search_failed = bool(reading.search_errors) and not (self.cited or self.retrieved)
        if self.citations_hidden:
            self.retrieved = None  # which of the fetched pages went unused is unknown too


class CountedClaim(NamedTuple):
    """The countable part of a claim."""

    fact: str | None
    kind: Kind
    verdict: Verdict
    by: str


@dataclass(kw_only=True, slots=True)
class Score:
    """The countable part of an answer's verdicts. It is never changed."""

    entry: int
    refused: bool
    result: Result | None
    claims: tuple[CountedClaim, ...]
    asked: tuple[str, ...]
    stated_rightly: tuple[str, ...]
    unpublished: tuple[str, ...]
    other_language: bool
    undecided: tuple[str, ...]
    disputed: bool
    opinions: tuple[tuple[str, str | None], ...]
    """Each scorer's name with its own result, unless the rules are the only one."""

    @classmethod
    def of(cls, entry: int, verdicts: VerdictsEntry) -> Self:
        assessment = verdicts.assessment
        opinions = [
            (each.scorer, each.assessment.opinion if each.assessment else None)
            for each in verdicts.scorers or ()
        ]
        return cls(
            entry=entry,
            refused=assessment.refused,
            result=assessment.result,
            claims=tuple([_claim(c.fact, c.kind, c.verdict, c.by) for c in assessment.claims]),
            asked=shared(assessment.asked),
            stated_rightly=shared(assessment.stated_rightly),
            unpublished=shared(assessment.unpublished),
            other_language=assessment.other_language is not None,
            undecided=shared(assessment.undecided),
            disputed=bool(verdicts.disputed),
            opinions=shared(tuple(opinions)) if opinions else (),
        )

    def about(self, facts: Container[str | None], claims: Iterable[CountedClaim]) -> "Score":
        """Return the score with some of its facts and claims alone."""
        return Score(
            entry=self.entry,
            refused=self.refused,
            result=self.result,
            claims=tuple(claims),
            asked=_among(self.asked, facts),
            stated_rightly=self.stated_rightly,
            unpublished=_among(self.unpublished, facts),
            other_language=self.other_language,
            undecided=_among(self.undecided, facts),
            disputed=self.disputed,
            opinions=self.opinions,
        )


def _among(own: tuple[str, ...], facts: Container[str | None]) -> tuple[str, ...]:
    return own and tuple([fact for fact in own if fact in facts])


@lru_cache(_MOST_SHARED)
def shared(value: Any) -> Any:
    """Return an equal value that is in memory already: a million answers have few distinct ones."""
    return value


_claim = lru_cache(_MOST_SHARED)(CountedClaim)


@dataclass(slots=True)
class SlotState:
    slot: Slot
    planned_at: datetime
    """The time of the registration or amendment that first had this slot."""
    entries: "array[int]" = field(default_factory=lambda: array("Q"))
    attempts: int = 0
    """Attempts begun, interrupted ones included."""
    judge_attempts: int = 0
    judge_replies: tuple[tuple[str | None, int], ...] = ()
    """What each whole reply of a judge is about, and its entry, from the oldest on."""
    problem: str | None = None
    """Why it is unscored, if a scorer failed."""
    collected: Collected | None = None
    """The attempt that settled the slot, or else the last one that finished."""
    score: Score | None = None
    overruled: Score | None = None
    """The score before the first adjudication, if there was one."""
    adjudications: tuple[tuple[int, int], ...] = ()
    """Each that led to `score`: the entry of the decision, and the entry that applied it here."""
    withheld: bool = False
    """This copy of the archive has only stand-ins for the answer."""

    @property
    def settled(self) -> bool:
        return self.collected is not None and self.collected.outcome in SETTLING

    @property
    def outcome(self) -> Outcome:
        if self.score and self.score.refused:
            return "refused"
        return self.collected.outcome if self.collected else "not_run"

    @property
    def unscored(self) -> bool:
        return self.score is None and self.outcome == "observed"

    @property
    def is_replaced(self) -> bool:
        """Whether a later command filled the slot after a failure."""
        return self.settled and bool(self.collected and self.collected.replaces)

    def has_decision(self, entry: int) -> bool:
        return any(decided == entry for decided, _ in self.adjudications)

    def is_due(self, retry_failed: bool) -> bool:
        """Whether a run asks this slot: it is not begun, was cut short, or is to be retried."""
        if self.settled or self.slot.assistant.access == "manual":
            return False
        last = self.collected
        return retry_failed or last is None or last.retry_due or last.attempt < self.attempts
