"""An answer's citations, each with its statement and with what became of its page."""

from dataclasses import dataclass

from answerprobe.lifecycle.entries import payload_of
from answerprobe.providers.sources.statements import Statements
from answerprobe.questions.state.attempts import ReadingEntry
from answerprobe.questions.state.pages import Fetched, Link, SupportEntry, address_for, address_of
from answerprobe.questions.state.slots import SlotState
from answerprobe.questions.state.study import QuestionState


@dataclass(frozen=True, slots=True)
class Citation:
    url: str
    """The address to request. If there is none, the URL as cited."""
    span: tuple[int, int] | None
    """That of its statement, where that is known."""
    may_fetch: bool
    page: Fetched | None

    @property
    def link(self) -> Link:
        return self.page.link if self.page else "not_fetched"

    @property
    def cause(self) -> str:
        """Why the link has that status: a short name, or an HTTP status."""
        if self.page:
            return self.page.cause
        return "not_tried" if self.may_fetch else "terms" if address_of(self.url) else "no_address"


def citations_of(
    study: QuestionState, state: SlotState
) -> dict[tuple[str, int | None, int | None], Citation]:
    """Return them by the URL and the offsets of each cited source."""
    if state.outcome != "observed" or not (state.collected and state.collected.cited):
        return {}
    reading = payload_of(study.archive, state.collected.reading_entry, ReadingEntry).reading
    only = None
    if reading.text and any(source.start is None for source in reading.cited):
        # A link that is listed beside an answer of one sentence can only be for that sentence.
        statements = Statements(reading.text)
        only = statements.at(0) if statements.at(0) == statements.at(len(reading.text)) else None
    found = {}
    for source in reading.cited:
        address = address_for(state.slot.assistant, source.url)
        span = only if source.start is None or source.end is None else (source.start, source.end)
        found[source.url, source.start, source.end] = Citation(
            address or address_of(source.url) or source.url,
            span,
            bool(address),
            study.round.pages.read.get(address or ""),
        )
    return found


def support_of(study: QuestionState, state: SlotState) -> SupportEntry | None:
    """Return the check of an answer's citations that goes with its claims in force."""
    entry = state.score and study.round.pages.support.get(state.score.entry)
    return payload_of(study.archive, entry, SupportEntry) if entry else None
