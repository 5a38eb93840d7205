"""What a reviewer is shown once their labels are in."""

from dataclasses import dataclass, field

from answerprobe.questions.findings.agreement import (
    Agreement,
    MutualAgreement,
    agreements_of,
    between_reviewers,
)
from answerprobe.questions.findings.draws import draws_of
from answerprobe.questions.findings.rubrics import rubrics_of
from answerprobe.questions.report.sections.reviews import review_blocks
from answerprobe.questions.report.sections.rubrics import rubric_blocks
from answerprobe.questions.review.entered import Entered
from answerprobe.questions.state.study import QuestionState
from answerprobe.rendering.document import Section
from answerprobe.rendering.plain import section_text


@dataclass(frozen=True, kw_only=True)
class Reviewed:
    archived: int | None
    """How many labels were new. None when the study is only open for reading."""
    skipped: int
    """Rows about a slot without a scored answer."""
    agreements: list[Agreement] = field(repr=False)
    between_reviewers: list[MutualAgreement] = field(repr=False)
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


def results_of(
    study: QuestionState, entered: Entered, archived: int | None, skipped: int
) -> Reviewed:
    """The labels need not be archived. Other reviewers' disagreements are not shown."""
    reviews = [*study.round.reviews, *entered.reviews.values()]
    own = list(agreements_of(study, [e for e in reviews if e.reviewer == entered.reviewer]))
    mutual = [e for e in between_reviewers(study, reviews) if entered.reviewer in e.reviewers]
    blocks = list(review_blocks(list(draws_of(study)), own, mutual, {}))
    if entered.codings:
        blocks += rubric_blocks(
            rubrics_of(study, [*study.round.codings, *entered.codings.values()]), {}
        )
    text = section_text(Section("Second scoring", blocks))
    return Reviewed(
        archived=archived, skipped=skipped, agreements=own, between_reviewers=mutual, text=text
    )
