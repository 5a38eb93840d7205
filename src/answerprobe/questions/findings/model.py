"""The findings of a study. Every report is a rendering of these."""

from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from pydantic import field_serializer

from answerprobe.lifecycle.about import AboutStudy
from answerprobe.lifecycle.pilots import ListedPilot
from answerprobe.providers.conditions import Conditions, Sent
from answerprobe.questions.findings.agreement import Agreement, MutualAgreement
from answerprobe.questions.findings.changes import AdjudicationSummary, AmendmentSummary
from answerprobe.questions.findings.citations import CitationFindings
from answerprobe.questions.findings.draws import DrawSummary
from answerprobe.questions.findings.figures import (
    Breakdowns,
    ClaimCounts,
    Comparison,
    Corrected,
    Overlap,
    QuestionResults,
    Rates,
    ResultCounts,
    Side,
    SourceFindings,
    Span,
)
from answerprobe.questions.findings.mentions import MentionFindings
from answerprobe.questions.findings.pilot import PilotFindings
from answerprobe.questions.findings.rubrics import RubricFindings
from answerprobe.questions.plan.questionsets import Provenance
from answerprobe.questions.scorers.judge import JudgeConditions
from answerprobe.questions.state.reviews import Reviewer
from answerprobe.records import Record
from answerprobe.stats import Rate


class ReturnedModel(Record):
    """A model's name as the responses gave it, and when they did."""

    model: str | None
    answers: int
    first: datetime
    last: datetime


class _Named(Record):
    id: str
    name: str


class AssistantFindings(Rates, _Named):
    conditions: Conditions
    """As registered."""
    sent: tuple[Sent, ...]
    """As found in the requests."""
    models: tuple[ReturnedModel, ...]
    corrected: Corrected | None
    """None until reviewers have labelled a random sample of its answers."""
    imported: int
    replaced: int
    """Slots that a later command filled after a failure."""
    withheld: int
    before_registration: int
    searched: int | None
    """Observations in which a search was seen to run. None when no response could tell."""
    search_failed: int
    other_language: int
    results: ResultCounts
    claims: ClaimCounts
    judged_claims: int
    """Those of `claims` that the judge decided."""
    adjudicated_claims: int
    """Those that an adjudication decided."""
    undecided_answers: int
    """Answers with an `undecided` fact."""
    disputed: int
    """Answers that an earlier scorer decided, and to which a later one gave another result."""
    by_scorer: dict[str, dict[str, int]]
    """With several scorers, how many answers each gave each result, or left to the others."""
    judged_by_its_maker: bool
    asked_span: Span | None
    uneven_exclusions: bool
    """A far greater share of its slots was excluded or unscored than of another assistant's."""
    repeatability: Rate
    by: Breakdowns
    sources: SourceFindings | None
    """None when it was offered no search and showed no page."""
    mentions: MentionFindings | None
    """None in a study without entities."""


class Leading(Rates):
    """One assistant's leading figures."""

    asked_span: Span | None
    cited: Rate | None
    corrected: Corrected | None


class AssistantRound(Leading, _Named):
    models: tuple[str, ...]
    """As the responses named them."""
    model_changed: bool
    """They, or the conditions, differ from those in its last earlier round."""
    asked_before_changes: Rate | None
    """Without the author's changes to this round, if it has any."""


class RoundSummary(Record):
    number: int
    first_collected: datetime | None
    last_collected: datetime | None
    assistants: tuple[AssistantRound, ...]


class AssistantChange(_Named):
    """`before` or `after` is None if the plan then lacks the assistant. The rest count answers."""

    before: Leading | None
    after: Leading | None
    adjudicated: int
    replaced: int
    withdrawn: int
    asked_again: int
    """Those of `withdrawn` whose question has another answer now."""


class ComparisonChange(Record):
    first: Side
    second: Side
    before: Comparison | None
    after: Comparison | None
    depends: bool
    """Who is ahead, if anyone is, depends on the changes."""


class AuthorChanges(Record):
    """The figures without and with all that was changed after the first answer."""

    amendments: int
    amended: tuple[str, ...]
    """The kinds of thing in the plan that they changed, such as "facts" or "primary"."""
    assistants: tuple[AssistantChange, ...]
    comparisons: tuple[ComparisonChange, ...]


class OtherVerdicts(Record):
    """A comparison whose conclusion would be another if other verdicts counted."""

    reviewer: Reviewer | None
    """The one whose labels alone would give it, all of them counted. None for the scorers."""
    comparison: Comparison


class ScorerSummary(Record):
    name: str
    description: str
    decides: Literal["all", "open"]


class QuestionSetCredits(Record):
    language: str
    questions: int
    written: tuple[Provenance, ...]
    checked: tuple[Provenance, ...]


class SettingChange(Record):
    at: datetime
    assistant: str | None
    setting: str
    before: str | None
    after: str | None


class Cost(Record):
    """US dollars, estimated. A call of unknown cost counts at what was reserved for it."""

    dollars: Decimal
    unpriced_calls: int
    """Calls with no known price. They are missing from `dollars`."""
    unknown_calls: int
    """All calls of unknown cost, those with no price among them."""
    reserved: Decimal
    """The part of `dollars` that was only reserved for them."""
    budget: Decimal | None
    overshoot: Decimal | None


class StudyFindings(AboutStudy):
    registration_seal: str
    registered_at: datetime
    pilot: PilotFindings | None
    """None unless these are the findings of a pilot."""
    pilots: tuple[ListedPilot, ...]
    """Those that came before."""
    first_collected: datetime | None
    last_collected: datetime | None
    contact: str | None
    """Where to send a correction."""
    rules: dict[str, str]
    statistics: str
    """The version of the statistics that gave these figures."""
    judge: JudgeConditions | None
    """The first, if there are several."""
    scorers: tuple[ScorerSummary, ...]
    repeats: int
    subjects: int
    facts: int
    unchecked_facts: int
    questionsets: tuple[QuestionSetCredits, ...]
    uncovered_languages: tuple[str, ...]
    """Those of the study's languages for which the rules have no words."""
    amendments: tuple[AmendmentSummary, ...]
    round: int
    """The one that these findings are of."""
    rounds: tuple[RoundSummary, ...]
    """All of the study's, if it has several."""
    assistants: dict[str, AssistantFindings]
    as_registered: dict[str, AssistantFindings] | None = None
    """The figures without amendments and adjudications, when there are any."""
    comparisons_as_registered: tuple[Comparison, ...] | None = None
    by_other_verdicts: tuple[OtherVerdicts, ...]
    author_changes: AuthorChanges | None = None
    withdrawn: int
    """Answers that amendments took out of the figures. They stay in the archive."""
    withdrawn_unanswered: int = 0
    """Slots that amendments took out of the plan before they had an answer."""
    reviews: tuple[Agreement, ...]
    between_reviewers: tuple[MutualAgreement, ...]
    draws: tuple[DrawSummary, ...]
    rubrics: tuple[RubricFindings, ...]
    adjudications: tuple[AdjudicationSummary, ...]
    withholding: tuple[str, ...]
    """Why this copy of the archive withholds answers, if it does."""
    comparisons: tuple[Comparison, ...]
    overlaps: tuple[Overlap, ...]
    citations: tuple[CitationFindings, ...]
    """For each assistant that cites pages, once they were fetched."""
    questions: tuple[QuestionResults, ...]
    """The questions with the most incorrect or invented answers come first."""
    setting_changes: tuple[SettingChange, ...]
    cost: Cost
    notes: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()

    @field_serializer("assistants", "as_registered", when_used="json-unless-none")
    def _listed(self, assistants: dict[str, AssistantFindings]) -> list[AssistantFindings]:
        return list(assistants.values())

    def to_dict(self) -> dict[str, Any]:
        """Return what `report --format json` prints."""
        return self.model_dump(mode="json")

    def __repr__(self) -> str:
        return f"<Findings of {self.study!r} at {self.seal}>"
