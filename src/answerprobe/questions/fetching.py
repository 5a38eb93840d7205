"""The step that fetches the cited pages and has their support judged."""

from itertools import zip_longest

from answerprobe.calling.control import Control
from answerprobe.errors import InputError
from answerprobe.lifecycle.amending import note_libraries
from answerprobe.lifecycle.state import NotRegisteredError
from answerprobe.progress import progress_shown
from answerprobe.questions.collect.callees import callees
from answerprobe.questions.collect.pending_call import PendingCall
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.findings.compute import findings_of
from answerprobe.questions.findings.sealing import seal_figures
from answerprobe.questions.report.notebook import Findings
from answerprobe.questions.running import OpenQuestions, Run, setup_in_force
from answerprobe.questions.sources import FetchOptions, has_extra
from answerprobe.questions.sources.by_judge import SupportJudge
from answerprobe.questions.sources.support import check_citations, cited_answers
from answerprobe.questions.state.study import QuestionState
from answerprobe.terminal import counted

_REQUESTS_AT_ONCE = 1000
"""Each holds a page, so no more are in memory."""


def fetch(opened: OpenQuestions, options: FetchOptions, progress: Progress) -> Run:
    if not has_extra():
        raise InputError("Fetching pages needs an extra: pip install 'answerprobe[fetch]'")
    from answerprobe.questions.sources.crawl import Crawl, due_addresses, read_unread

    if (known := opened.in_force()) is None:
        raise NotRegisteredError(opened.setup.archive)
    control, stopped = Control(), {}
    with progress_shown(progress.shown), opened.writing(known) as study:
        judge, before = SupportJudge.of(study.plan), study.seal
        if any(each.collected and each.collected.cited for each in study.slots.values()):
            if judge:
                opened.use_todays_rules(study)  # its replies are read by the plan's reader
            note_libraries(opened.method, study)
        read_unread(study)
        due = due_addresses(study, options)
        if due and (left := Crawl(study, options, control, progress.say).run(due)):
            pages = counted(left, "page")
            stopped["fetch"] = f"the hosts of {pages} asked for a pause or kept timing out"
        if judge and not control.stopping.is_set():
            stopped |= _ask_judge(opened, study, judge, progress, control, options.retry_failed)
        if control.stopping.is_set():
            raise KeyboardInterrupt
        check_citations(study)
        if study.seal != before:
            seal_figures(study)
        return Run(findings=Findings.of(findings_of(study)), stopped=stopped)


def _ask_judge(
    opened: OpenQuestions,
    study: QuestionState,
    judge: SupportJudge,
    progress: Progress,
    control: Control,
    retry_failed: bool,
) -> dict[str, str]:
    """Return why the judge was not asked to the end, if it was not."""
    due = [
        [(answer, *each) for each in dict(answer.requests(retry_failed=retry_failed)).items()]
        for answer in cited_answers(study)
    ]
    if not (count := sum(map(len, due))):
        return {}
    # Only when there is a call to make, because it loads litellm.
    from answerprobe.questions.collect.collector import Collector

    progress.say(f"Asking {judge.judge.describe()} about {counted(count, 'citation')}.")
    models = [judge.callee() if each.id == judge.name else each for each in callees(study.plan)]
    collector = Collector(setup_in_force(opened.setup, study), models, progress, control)
    # An answer's calls are numbered one after another, so each pass has one for each answer.
    for one_each in zip_longest(*due):
        requests = list(filter(None, one_each))
        for first in range(0, len(requests), _REQUESTS_AT_ONCE):
            if collector.stopped or control.stopping.is_set():
                break
            calls = (
                PendingCall(
                    callee=judge.name,
                    slot=answer.state.slot.id,
                    text=answer.message(cited),
                    attempts=answer.state.judge_attempts,
                    basis=study.scope.basis(answer.state.slot),
                    about=name,
                )
                for answer, name, cited in requests[first : first + _REQUESTS_AT_ONCE]
            )
            collector.collect(study, calls, None)
    return collector.stopped
