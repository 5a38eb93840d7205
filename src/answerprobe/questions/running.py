"""The steps that add answers and verdicts: ask, import and score."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING

from answerprobe.archive import Reader
from answerprobe.calling.control import Control
from answerprobe.errors import InputError
from answerprobe.inputs.frames import Source
from answerprobe.lifecycle.state import NotRegisteredError
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.progress import progress_shown
from answerprobe.questions.collect.callees import callees, settings_for
from answerprobe.questions.collect.forecast import Forecast, forecast, require_prices
from answerprobe.questions.collect.importing import Import, withdrawn_rows
from answerprobe.questions.collect.pending_call import PendingCall, asking
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.findings.cache import findings_to_cache
from answerprobe.questions.findings.sealing import seal_figures
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.slots import Slot, in_asking_order, slots_of
from answerprobe.questions.report.notebook import Findings
from answerprobe.questions.scoring.adjudication import carry_adjudications
from answerprobe.questions.scoring.cases import SlotResources, case_of
from answerprobe.questions.scoring.rereading import rereadings
from answerprobe.questions.scoring.verdicts import PendingScores, score_at_once
from answerprobe.questions.sources.support import check_citations
from answerprobe.questions.state.figures import SealedFigures
from answerprobe.questions.state.rounds import NewRound
from answerprobe.questions.state.study import QuestionState
from answerprobe.terminal import counted

if TYPE_CHECKING:
    from answerprobe.questions.collect.collector import Collector

_USUAL_ANSWER = "word " * 300
OpenQuestions = OpenStudy[QuestionState, Setup]


@dataclass(frozen=True, kw_only=True)
class Run:
    """How a run ended."""

    findings: Findings
    stopped: dict[str, str]
    """For each assistant, or the judge, that was not asked to the end, the reason."""

    def _repr_html_(self) -> str:
        return self.findings._repr_html_()


class Session:
    """A study whose files say what was registered, if anything was."""

    def __init__(
        self, opened: OpenQuestions, progress: Progress, control: Control | None = None
    ) -> None:
        self._opened, self._progress, self._control = opened, progress, control or Control()
        self._stopped: dict[str, str] = {}
        self._study = opened.in_force()
        self._setup = setup_in_force(opened.setup, self._study)

    def run(self, *, retry_failed: bool, new_round: bool = False) -> Run:
        called = {each.id for each in self._setup.plan.assistants if each.access == "api"}
        if new_round and not called:
            raise InputError("No assistant is asked through an API. Use import --new-round.")
        new_round = new_round and self._has_answers_from(called)
        due = {slot.assistant.id for slot in _due(self._setup, self._study, retry_failed)}
        if due := called if new_round else due:
            self._collector.prepare(due | {each.id for each in self._setup.plan.scoring_models()})
            if due <= self._stopped.keys():
                problems = (f"{id}: {problem}" for id, problem in self._stopped.items())
                raise InputError("\n  ".join(["No assistant can be asked:", *problems]))
        if self._control.stopping.is_set():
            raise KeyboardInterrupt
        # With nothing to add, the archive is not opened for writing, which would touch its file.
        if not due and self._study and _is_concluded(self._study):
            with Reader(self._setup.archive) as self._study.archive:  # mentions read the answers
                return self._ended(self._study)
        with self._writing() as study:
            if due:
                self._opened.use_todays_rules(study)
                if new_round:
                    self._begin_round(study)
                slots = _due(self._setup, study, retry_failed)
                calls = (
                    asking(slot, study.slots[slot.id].attempts)
                    for slot in in_asking_order(slots, study.registration.seed)
                )
                self._collector.collect(study, calls, partial(score_at_once, study.scope))
            return self._conclude(study)

    def import_answers(self, source: Source, *, new_round: bool = False) -> Run:
        withdrawn = set()
        if self._study and (self._study.amendments or new_round or len(self._study.rounds) > 1):
            with Reader(self._setup.archive) as self._study.archive:
                withdrawn = withdrawn_rows(self._study, new_round=new_round)
        with ExitStack() as writing:
            # The rows' memory is free again before the study takes the new entries in.
            with Import(self._setup, source, withdrawn) as rows:
                study = writing.enter_context(self._writing())
                if new_round and rows.assistants() and self._has_answers_from(rows.assistants()):
                    self._opened.use_todays_rules(study)
                    self._begin_round(study)
                if new := rows.drop_held(study):
                    self._opened.use_todays_rules(study)
                    study.writer.append(rows.drafts(study))
            study.catch_up()
            held = rows.rows - new
            already = (
                f"; {held:,} {'was' if held == 1 else 'were'} in the archive already"
                if held
                else ""
            )
            self._progress.say(f"Imported {counted(new, 'row')}{already}.")
            return self._conclude(study)

    def score(self) -> Run:
        if self._study is None:
            raise NotRegisteredError(self._setup.archive)
        with self._writing() as study:
            return self._conclude(study)

    def _has_answers_from(self, assistants: set[str]) -> bool:
        """Without any, the latest round is the new one, as when another command has begun it."""
        if self._study is None:
            return False
        states = (state for _, state in self._study.round.ever_planned().values())
        answered = {state.slot.assistant.id for state in states if state.settled}
        # One that an amendment has put in another's place was not there to answer.
        there = {each.id for each in self._study.round.scopes[0].plan.assistants}
        if answered & assistants or (answered and not assistants <= there):
            return True
        self._progress.say(
            f"Round {self._study.round.number} has no such answers yet, so it goes on."
        )
        return False

    def _begin_round(self, study: QuestionState) -> None:
        with study.writer.transaction():
            study.append([NewRound(number=len(study.rounds) + 1).draft()])
            study.append(rereadings(study))
        self._progress.say(f"Began round {study.round.number}.")

    @cached_property
    def _collector(self) -> "Collector":
        # Only when there is a call to make, because it loads litellm.
        from answerprobe.questions.collect.collector import Collector

        collector = Collector(self._setup, callees(self._setup.plan), self._progress, self._control)
        self._stopped = collector.stopped
        return collector

    @contextmanager
    def _writing(self) -> Iterator[QuestionState]:
        with progress_shown(self._progress.shown), self._opened.writing(self._study) as study:
            # Another command may have amended the study since it was last read.
            plan = self._setup.plan
            if study.plan != plan and study.plan.outline() != plan.outline():
                raise InputError(f"The plan in {study.archive.path} changed meanwhile. Try again.")
            if self._study is None and not plan.pilot:
                self._study = study
                self._progress.say(
                    f"Registered {plan.name} with the seal {study.registration_seal}"
                )
            yield study

    def _conclude(self, study: QuestionState) -> Run:
        if any(s.unscored for each in study.rounds for s in each.scope.slots.values()):
            self._opened.use_todays_rules(study)
        pending = PendingScores(study, self._setup.folder)
        while requests := pending.score_pending():
            calls = (
                PendingCall(
                    callee=each.callee,
                    slot=each.state.slot.id,
                    text=each.text,
                    attempts=each.state.judge_attempts,
                    basis=each.basis,
                    about=each.about,
                )
                for each in requests
            )
            self._collector.collect(study, calls, None)
        carry_adjudications(study)
        check_citations(study)
        seal_figures(study)
        if self._control.stopping.is_set():
            raise KeyboardInterrupt
        self._opened.stamp(study)  # before the findings, so that they have the newest seal
        return self._ended(study)

    def _ended(self, study: QuestionState) -> Run:
        return Run(findings=Findings.of(findings_to_cache(study)), stopped=self._stopped)


def setup_in_force(setup: Setup, study: QuestionState | None) -> Setup:
    """Return `setup` with the plan as amended, or raise an InputError if it cannot be run."""
    if study:
        setup = replace(setup, plan=study.plan, settings=settings_for(study.plan, setup, study, {}))
    require_prices(setup.name, callees(setup.plan), setup.settings)
    return setup


def forecasts(setup: Setup, study: QuestionState | None) -> list[Forecast]:
    """Return what a run would send. A judge is taken to get answers of a usual length."""
    plan, questions = setup.plan, defaultdict(list)
    for slot in _due(setup, study, retry_failed=False):
        questions[slot.assistant.id].append(slot.question.text)
    today, resources = datetime.now(UTC).date(), SlotResources(setup.folder)
    for slot in slots_of(plan, study.round.number if study else 1) if plan.scoring_models() else ():
        state = study and study.slots[slot.id]
        if not state or state.unscored or not state.settled:
            case = case_of(plan, slot, _USUAL_ANSWER, today)
            for name, scorer in plan.chain.items():
                questions[name] += scorer.messages(case, resources)
    return [forecast(each, questions[each.id], setup.settings) for each in callees(plan)]


def _due(setup: Setup, study: QuestionState | None, retry_failed: bool) -> list[Slot]:
    if study:
        return [each.slot for each in study.slots.values() if each.is_due(retry_failed)]
    return [slot for slot in slots_of(setup.plan) if slot.assistant.access == "api"]


def _is_concluded(study: QuestionState) -> bool:
    scopes = (scope for each in study.rounds for scope in each.reported)
    states = (state for scope in scopes for state in scope.slots.values())
    return study.last.kind == SealedFigures.KIND and not any(state.unscored for state in states)
