"""Register, ask, import and score."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from answerprobe.archive import Draft, Reader, Writer
from answerprobe.calling.control import Control
from answerprobe.calling.keys import Scrubber
from answerprobe.errors import InputError
from answerprobe.lifecycle.compare import require_same_rules
from answerprobe.lifecycle.folder import restore_files
from answerprobe.lifecycle.freeze import registration_draft
from answerprobe.lifecycle.opening import NotRegisteredError
from answerprobe.questions.collect.forecast import Forecast, forecast, require_prices
from answerprobe.questions.collect.importing import Import, withdrawn_rows
from answerprobe.questions.collect.pending_call import PendingCall, asking
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.findings.archived import archived_form
from answerprobe.questions.findings.compute import findings_of
from answerprobe.questions.findings.model import Findings
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.judge import JUDGE
from answerprobe.questions.plan.slots import Slot, in_asking_order, slots_of
from answerprobe.questions.scorers.judge import brief
from answerprobe.questions.scorers.verdicts import Ruled, score_at_once, score_pending
from answerprobe.questions.scorers.versions import library_versions, rule_versions
from answerprobe.questions.session.in_force import (
    amendment_files,
    callees,
    in_force,
    is_mid_amendment,
    require_amendment_files,
)
from answerprobe.questions.state.opening import reading
from answerprobe.questions.state.study import METHOD, Ledger
from answerprobe.terminal import counted
from answerprobe.ticker import ticks_shown

if TYPE_CHECKING:
    from answerprobe.questions.collect.collector import Collector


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

    def __init__(self, setup: Setup, progress: Progress, control: Control | None = None) -> None:
        self.setup, self._progress, self._control = setup, progress, control or Control()
        self._stopped: dict[str, str] = {}
        self.ledger: Ledger | None = None
        with suppress(NotRegisteredError), reading(setup.archive) as (archive, self.ledger):
            require_amendment_files(archive, self.ledger, setup.amendments)
            self.setup = in_force(setup, self.ledger)
            _require_same_rules(self.ledger, setup.name)
        self._callees = callees(self.setup.plan)
        require_prices(setup.name, self._callees, self.setup.settings)

    def forecasts(self) -> list[Forecast]:
        """Return what a run would send. The judge's prompts lack the answers, not known yet."""
        plan, questions = self.setup.plan, defaultdict(list)
        for slot in self._due(retry_failed=False):
            questions[slot.assistant.id].append(slot.question.text)
        for slot in slots_of(plan) if plan.judge else ():
            state = self.ledger and self.ledger.slots[slot.id]
            if not state or state.unscored or not state.settled:
                questions[JUDGE].append(brief(slot, plan.facts_about(slot.question), ""))
        return [forecast(each, questions[each.id], self.setup.settings) for each in self._callees]

    def register(self) -> str:
        if self.ledger:
            return self.ledger.registration_seal
        with self._writing() as (_, ledger):
            return ledger.registration_seal

    def run(self, *, retry_failed: bool) -> Run:
        if due := {slot.assistant.id for slot in self._due(retry_failed=retry_failed)}:
            self._collector.prepare(due | {JUDGE} if self.setup.plan.judge else due)
            if due <= self._stopped.keys():
                problems = (f"{id}: {problem}" for id, problem in self._stopped.items())
                raise InputError("\n  ".join(["No assistant can be asked:", *problems]))
        if self._control.stopping.is_set():
            raise KeyboardInterrupt
        if not due and self.ledger and _is_concluded(self.ledger):
            return Run(findings=findings_of(self.ledger), stopped={})
        with self._writing() as (archive, ledger):
            if due:
                slots = in_asking_order(
                    self._due(retry_failed=retry_failed), ledger.registration.seed
                )
                calls = (asking(slot, ledger.slots[slot.id].attempts) for slot in slots)
                self._collector.collect(
                    archive, ledger, calls, partial(score_at_once, ledger.scope)
                )
            return self._conclude(archive, ledger)

    def import_answers(self, path: Path) -> Run:
        withdrawn = set()
        if self.ledger and self.ledger.amendments:
            with Reader(self.setup.archive) as reader:
                withdrawn = withdrawn_rows(reader, self.ledger)
        rows = Import(self.setup, path, withdrawn)
        with self._writing() as (archive, ledger):
            added = rows.store(archive, ledger)
            held = f"; {rows.rows - added:,} were in the archive already" * (added < rows.rows)
            self._progress.say(f"Imported {counted(added, 'row')}{held}.")
            return self._conclude(archive, ledger)

    def score(self) -> Run:
        if self.ledger is None:
            raise NotRegisteredError(self.setup.archive)
        with self._writing() as (archive, ledger):
            return self._conclude(archive, ledger)

    def _due(self, *, retry_failed: bool) -> list[Slot]:
        if self.ledger:
            return [each.slot for each in self.ledger.slots.values() if each.is_due(retry_failed)]
        return [slot for slot in slots_of(self.setup.plan) if slot.assistant.access == "api"]

    @cached_property
    def _collector(self) -> "Collector":
        # Only when there is a call to make, because it loads litellm.
        from answerprobe.questions.collect.collector import Collector

        collector = Collector(self.setup, self._callees, self._progress, self._control)
        self._stopped = collector.stopped
        return collector

    @contextmanager
    def _writing(self) -> Iterator[tuple[Writer, Ledger]]:
        with ticks_shown(self._progress.shown), Writer(self.setup.archive) as archive:
            # Another command may have registered or amended the study since it was last read.
            ledger = self.ledger = self.ledger or Ledger.begin(archive) or self._register(archive)
            plan = ledger.catch_up(archive).plan
            if plan != self.setup.plan and plan.outline() != self.setup.plan.outline():
                raise InputError(f"The plan in {archive.path} changed meanwhile. Try again.")
            _require_same_rules(ledger, self.setup.name)
            if is_mid_amendment(ledger):
                for path in restore_files(archive, self.setup.amendments, amendment_files(ledger)):
                    self._progress.say(f"Wrote {path}, which an interrupted amendment had not.")
            yield archive, ledger

    def _register(self, archive: Writer) -> Ledger:
        setup, scrub = self.setup, Scrubber(self.setup.settings.connections)
        files = {path: scrub(content) for path, content in setup.files.items()}
        versions = rule_versions(setup.plan), library_versions()
        archive.append([registration_draft(METHOD, setup.plan.payload(), files, *versions)])
        ledger = Ledger.begin(archive)
        assert ledger is not None
        self._progress.say(f"Registered {setup.plan.name} with the seal {ledger.seal}")
        return ledger

    def _conclude(self, archive: Writer, ledger: Ledger) -> Run:
        waiting: Ruled = {}
        if for_judge := score_pending(archive, ledger, waiting):
            calls = (
                PendingCall(
                    callee=JUDGE,
                    slot=state.slot.id,
                    text=text,
                    attempts=state.judge_attempts,
                    basis=ledger.scope.basis(state.slot),
                )
                for state, text in for_judge
            )
            self._collector.collect(archive, ledger, calls, None)
            score_pending(archive, ledger, waiting)
        findings = archive_findings(archive, ledger)
        if self._control.stopping.is_set():
            raise KeyboardInterrupt
        return Run(findings=findings, stopped=self._stopped)


def archive_findings(archive: Writer, ledger: Ledger) -> Findings:
    """Return the findings, and archive their figures unless nothing has happened."""
    findings = findings_of(ledger)
    if ledger.last.kind in ("findings", "registration"):
        return findings
    archive.append([Draft("findings", archived_form(ledger))])
    return findings.model_copy(update={"seal": ledger.catch_up(archive).seal})


def _is_concluded(ledger: Ledger) -> bool:
    """With nothing to add, the archive is not opened for writing, which would touch its file."""
    states = (state for scope in ledger.reported for state in scope.slots.values())
    return ledger.last.kind == "findings" and not any(state.unscored for state in states)


def _require_same_rules(ledger: Ledger, name: str) -> None:
    require_same_rules(name, ledger.rules, rule_versions(ledger.plan))
