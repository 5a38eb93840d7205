"""The findings as a script gets them, which a notebook shows as a report."""

from dataclasses import replace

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
