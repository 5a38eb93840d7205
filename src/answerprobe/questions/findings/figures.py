"""The records that hold a study's figures. docs/reference/figures.md defines each."""

from collections.abc import Iterable
from typing import Literal, Self

from answerprobe.questions.state.slots import SlotState
from answerprobe.records import Record
from answerprobe.stats import Difference, Rate
from answerprobe.stats.corrected import CorrectedRate

Unknown = Literal["undecided", "excluded", "unscored", "not_run"]
"""Why an asked fact has no verdict."""
Sides = Literal["assistants", "search", "languages", "rounds"]
Presence = Literal["cited", "retrieved", "absent", "not_observable"]

TITLES = {
    "asked": "Facts stated correctly",
    "accuracy": "Correct when it gave a value",
    "invented": "Answers with an invented value",
    "unverifiable": "Claims that cannot be checked",
    "not_attempted": "Questions not attempted",
    "wrong": "Answers with an error",
    "repeatability": "Same result when asked again",
    "searched": "Answers that used search",
    "cited": "Answers that cite a page",
    "cited_of_fetched": "Fetched pages that were cited",
}
"""What reports call each rate, by its name in the JSON."""


class SlotCounts(Record):
    """The six outcomes add up to `planned`."""

    planned: int
    observed: int = 0
    refused: int = 0
    truncated: int = 0
    timed_out: int = 0
    failed: int = 0
    not_run: int = 0

    @classmethod
    def of(cls, states: Iterable[SlotState]) -> Self:
        outcomes: list[str] = [state.outcome for state in states]
        return cls(planned=len(outcomes), **{name: outcomes.count(name) for name in set(outcomes)})

    @property
    def excluded(self) -> int:
        return self.refused + self.truncated + self.timed_out + self.failed


class ClaimCounts(Record):
    correct: int = 0
    incorrect: int = 0
    unverifiable: int = 0
    invented: int = 0


class ResultCounts(Record):
    """Scored answers to questions that ask for a fact."""

    correct: int = 0
    incorrect: int = 0
    unverifiable: int = 0
    invented: int = 0
    not_attempted: int = 0


class Span(Record):
    """Where a rate would lie had all that is unknown been wrong, and had all of it been right."""

    low: float
    high: float


class Rates(Record):
    """The five rates of some slots, with what became of those slots."""

    slots: SlotCounts
    unscored: int
    """Observations that have no verdicts, and so are in no rate."""
    asked: Rate
    accuracy: Rate
    """It has no value where over a tenth of the asked facts are undecided."""
    invented: Rate
    unverifiable: Rate
    not_attempted: Rate
    undecided: int
    """Asked facts that no claim decides, and that are not plainly unattempted."""
    accuracy_span: Span | None


class Corrected(Record):
    """An assistant's rates as the reviewers would have scored all of its answers."""

    by: Literal["person", "model"]
    reviewers: tuple[str, ...]
    reviewed: int
    answers: int
    """Those from which the reviewed ones were drawn."""
    blind: bool
    """False if some labels were made elsewhere, and not on a sheet that hides the assistant."""
    refusals: int
    """Reviewed answers that a reviewer calls a refusal and the scorers do not."""
    asked: CorrectedRate | None
    """None if the reviewers call every answer a refusal."""
    wrong: CorrectedRate | None
    """Answers with an incorrect or invented claim."""
    wrong_as_scored: Rate


class Breakdowns(Record):
    """An assistant's rates, part by part."""

    language: dict[str, Rates]
    kind: dict[str, Rates]
    subject: dict[str, Rates]
    model: dict[str, Rates]
    tags: dict[str, dict[str, Rates]]
    """By a tag's name, and then by its value."""


class Side(Record):
    assistant: str
    language: str | None = None
    round: int | None = None


class Comparison(Record):
    """`asked` on the questions that both sides answered."""

    kind: Sides
    first: Side
    second: Side
    difference: Difference
    """By the scorers' verdicts."""
    corrected: Difference | None
    """As the reviewers would have scored it. Where there is one, it decides all that follows."""
    exploratory: bool
    """The study registered its primary comparisons, and this is not among them."""
    p_holm: float
    """Adjusted for the primary comparisons if it is one, and else for all."""
    clear: bool
    hangs_on: dict[Unknown, int]
    """If unknown verdicts could overturn a significant difference, the asked facts behind them."""

    @property
    def ahead(self) -> Side | None:
        if not self.clear:
            return None
        return self.first if (self.corrected or self.difference).value > 0 else self.second


class PagesPerAnswer(Record):
    pages: int
    answers: int
    value: float | None


class SiteFigures(Record):
    """Each count is a number of answers. None is not observable."""

    cited: int | None
    retrieved: int | None
    """Answers that fetched a page of the domain and did not cite that page."""
    fetched: int | None
    """Answers with observable retrieval that cited or retrieved the domain."""
    fetched_and_cited: int | None
    citing: Rate
    share: Rate
    """Its cited pages, of all cited pages."""
    retrieving: Rate


class Domain(SiteFigures):
    domain: str


class SiteGroup(SiteFigures):
    group: str


class SourceFindings(Record):
    """The pages behind one assistant's scored answers."""

    answers: int
    searched: Rate
    cited: Rate
    cited_pages: PagesPerAnswer
    retrieved_pages: PagesPerAnswer
    cited_of_fetched: Rate
    top_cited: tuple[Domain, ...]
    top_retrieved: tuple[Domain, ...]
    seldom_cited: tuple[Domain, ...]
    groups: tuple[SiteGroup, ...]
    own_page: dict[Presence, Rate]
    """`asked`, by what became of the page that each asked fact names as its source."""
    own_site: dict[Presence, Rate]
    """The same for any page of that page's site, which on a shared host is its account."""


class Overlap(Record):
    """Domains that two assistants both cited for a question, of those that either cited."""

    first: str
    second: str
    pairs: int
    """Pairs of answers to one question and repeat in which both cite a domain."""
    shared: Rate


class QuestionResults(Record):
    id: str
    language: str
    text: str
    standings: dict[str, dict[str, int]]
    """For each assistant, how many repeats had each result, or else each outcome."""
