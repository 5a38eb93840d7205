"""What a reviewer is shown once their labels are in."""

from answerprobe.questions.findings.agreement import agreements_of, between_reviewers
from answerprobe.questions.findings.draws import draws_of
from answerprobe.questions.findings.rubrics import rubrics_of
from answerprobe.questions.report.sections.reviews import review_blocks
from answerprobe.questions.report.sections.rubrics import rubric_blocks
from answerprobe.questions.review.entered import Entered
from answerprobe.questions.state.study import QuestionState
from answerprobe.rendering.document import Section
from answerprobe.rendering.plain import section_text


def results_text(study: QuestionState, entered: Entered) -> str:
    """The labels need not be archived. Other reviewers' disagreements are not shown."""
    reviews = [*study.round.reviews, *entered.reviews.values()]
    own = [each for each in reviews if each.reviewer == entered.reviewer]
    mutual = [e for e in between_reviewers(study, reviews) if entered.reviewer in e.reviewers]
    blocks = list(review_blocks(list(draws_of(study)), list(agreements_of(study, own)), mutual))
    if entered.codings:
        blocks += rubric_blocks(
            rubrics_of(study, [*study.round.codings, *entered.codings.values()]), {}
        )
    return section_text(Section("Second scoring", blocks))
