"""Findings and forecasts as a script gets them, which a notebook shows as reports."""

from dataclasses import dataclass, replace
from decimal import Decimal

from answerprobe.questions.collect.forecast import Forecast
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.report.sections import document_of
from answerprobe.rendering.page import fragment_html

# A notebook keeps every output, and these can run to thousands of rows.
_TOO_LONG = ("Breakdowns", "Questions")


class Findings(StudyFindings):
    @classmethod
    def of(cls, findings: StudyFindings) -> "Findings":
        return cls.model_construct(**dict(findings))

    def _repr_html_(self) -> str:
        document = document_of(self)
        sections = [each for each in document.sections if each.title not in _TOO_LONG]
        return fragment_html(replace(document, sections=sections))


@dataclass(frozen=True, kw_only=True, repr=False)
class Checked:
    """What a run would send. It shows as the text of `check`."""

    seal: str | None
    """That of the registration, if there is one."""
    forecasts: dict[str, Forecast]
    """For each assistant that is asked, and each judge."""
    text: str

    @property
    def calls(self) -> int:
        return sum(each.calls for each in self.forecasts.values())

    @property
    def dollars(self) -> tuple[Decimal, Decimal] | None:
        """A low and a high estimate. None when a price is unknown."""
        pairs = [each.dollars for each in self.forecasts.values() if each.calls]
        if None in pairs:
            return None
        low, high = (sum((pair[end] for pair in pairs if pair), Decimal(0)) for end in (0, 1))
        return low, high

    def __repr__(self) -> str:
        return self.text
