"""`init`, `check` and `run` for a question study."""

from answerprobe.errors import InputError
from answerprobe.lifecycle.commands import Commands, InitOptions, RunOptions, RunSummary
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.method import METHOD
from answerprobe.questions.plan.starter import starter_files
from answerprobe.questions.report.forecast import forecast_text
from answerprobe.questions.report.sections import document_of
from answerprobe.questions.running import OpenQuestions, Run, Session, forecasts, setup_in_force
from answerprobe.questions.state.study import QuestionState
from answerprobe.rendering.plain import document_text

_MODEL = "local/smollm2-360m"


class QuestionCommands(Commands):
    method = METHOD

    def starter(self, name: str, options: InitOptions) -> dict[str, str]:
        return starter_files(
            name, _MODEL if options.model is None else options.model, options.judge
        )

    def check(self, study: OpenQuestions, state: QuestionState | None) -> str:
        setup = setup_in_force(study.setup, state)
        return forecast_text(
            setup, state.registration_seal if state else None, forecasts(setup, state)
        )

    def run(self, study: OpenQuestions, options: RunOptions) -> RunSummary:
        if options.strict:
            raise InputError('--strict is for method = "checkout".')
        session = Session(study, Progress(True))
        return summary_of(
            session.run(retry_failed=options.retry_failed, new_round=options.new_round)
        )


def summary_of(run: Run) -> RunSummary:
    advice = [f"Stopped early: {callee}, because {why}." for callee, why in run.stopped.items()]
    assistants = run.findings.assistants.values()
    if any(a.slots.failed + a.slots.timed_out for a in assistants if a.conditions.access == "api"):
        advice.append("To ask the failed and timed-out slots again, run with --retry-failed.")
    if any(each.unscored for each in assistants):
        advice.append(
            "Some answers are unscored; `export answers` has the reasons. `score` tries them again."
        )
    report = document_text(document_of(run.findings))
    return RunSummary(report=report, advice=advice, succeeded=not run.stopped)


COMMANDS = QuestionCommands()
