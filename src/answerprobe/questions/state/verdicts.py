"""The entries that hold an answer's verdicts: a scorer's, and those after an adjudication."""

from collections.abc import Mapping
from typing import Any, Literal

from answerprobe.archive import Entry, Reader
from answerprobe.lifecycle.entries import Labelled, payload_of
from answerprobe.questions.claims import Assessment, Claim
from answerprobe.questions.scorers.chain import ScorerVerdicts
from answerprobe.questions.state.attempts import AboutAttempt, kept
from answerprobe.questions.state.reviews import Reviewer
from answerprobe.records import Record, Text
from answerprobe.values.facts import Verdict

Decided = Literal[Verdict, "no_claim", "refused", "not_attempted"]

_WITHHELD = "withheld"
_COUNTED = (
    "refused",
    "result",
    "asked",
    "stated_rightly",
    "unattempted",
    "unpublished",
    "other_language",
)


class Adjudication(Record):
    """A decision on a claim, on all that is said of an asked fact, or else on the whole answer."""

    adjudicator: Reviewer
    reason: Text
    verdict: Decided
    claim: int | None = None
    """The claim's number, as it was typed."""
    quote: Text | None = None
    """The words of a claim that was missed."""
    fact: str | None = None
    target: Claim | None = None
    """The claim as it stood. Its offsets tie the decision to the text, under any rules."""

    @property
    def is_about_fact(self) -> bool:
        return self.target is not None and self.claim is None and self.quote is None


class VerdictsEntry(AboutAttempt):
    KIND = "verdicts"

    version: str
    assessment: Assessment
    """What counts."""
    scorers: tuple[ScorerVerdicts, ...] | None = None
    """Each scorer's own verdicts, unless the rules are the only one."""
    disputed: bool | None = None
    judge_reading: int | None = None
    rejected: int | None = None
    """These two are in entries of release 0.1.0: the judge's reply, and its claims that failed."""

    def why_refused(self) -> str:
        return "the text declines to answer"

    def counts(self) -> Mapping[str, int]:
        return {"scored": 1}

    def stand_in(self) -> dict[str, Any]:
        kept_fields = self._kept("disputed", "judge_reading", "rejected", "carried_from")
        if self.scorers is not None:
            kept_fields["scorers"] = [
                {"scorer": each.scorer}
                | ({"assessment": _counted(each.assessment)} if each.assessment else {})
                for each in self.scorers
            ]
        return kept_fields | {"assessment": _counted(self.assessment)}


class Unscored(AboutAttempt):
    """Why an answer has no verdicts. `score` tries it again."""

    KIND = "unscored"

    reason: str

    def counts(self) -> Mapping[str, int]:
        return {"left unscored": 1}

    def stand_in(self) -> dict[str, Any]:
        return self._kept() | {"reason": _WITHHELD}


class Adjudicated(VerdictsEntry):
    KIND = "adjudication"

    adjudication: Adjudication
    """The decision that led from the verdicts before to these."""
    carried_from: int | None = None
    """The entry in which the decision was made, if this applies it to newer verdicts."""

    def why_refused(self) -> str:
        return f"adjudicated as a refusal: {self.adjudication.reason}"

    def describe(self) -> Labelled:
        if self.carried_from is None:
            yield "by", str(self.adjudication.adjudicator)
            yield "answer", f"{self.slot}: {self.adjudication.verdict}"
            yield "reason", self.adjudication.reason

    def counts(self) -> Mapping[str, int]:
        return {} if self.carried_from is None else {"adjudicated as before": 1}

    def stand_in(self) -> dict[str, Any]:
        decision = kept(self.adjudication.payload(), "adjudicator", "verdict", "claim", "fact")
        return super().stand_in() | {"adjudication": decision | {"reason": _WITHHELD}}


def verdicts_at(archive: Reader, entry: Entry | int) -> VerdictsEntry:
    entry = archive.entry(entry) if isinstance(entry, int) else entry
    if entry.kind == Adjudicated.KIND:
        return payload_of(archive, entry, Adjudicated)
    return payload_of(archive, entry, VerdictsEntry)


def _counted(assessment: Assessment) -> dict[str, Any]:
    blank = {"quote": "", "start": 0, "end": 0, "value": _WITHHELD, "reason": _WITHHELD}
    claims = [kept(c.payload(), "fact", "kind", "verdict", "by") | blank for c in assessment.claims]
    fields = assessment.model_dump(mode="json", exclude_unset=True)
    return kept(fields, *_COUNTED) | {"claims": claims}
