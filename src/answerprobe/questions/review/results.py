"""What a reviewer is shown once their labels are in."""

from answerprobe.questions.findings.agreement import agreements_of
from answerprobe.questions.report.sections.reviews import agreement_text
from answerprobe.questions.review.entered import Entered
from answerprobe.questions.state.study import QuestionState


def results_text(study: QuestionState, entered: Entered) -> str:
    return "".join(map(agreement_text, agreements_of(study.scope, entered.reviews.values())))
