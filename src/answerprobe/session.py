"""The steps that write to a study's archive, in the order in which the method allows them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from answerprobe import claims, providers
from answerprobe.archive import Draft, Writer
from answerprobe.collect.control import Control
from answerprobe.collect.forecast import require_prices
from answerprobe.collect.importing import Import
from answerprobe.collect.keys import Scrubber
from answerprobe.collect.progress import Progress
from answerprobe.errors import InputError, PlanChangedError
from answerprobe.findings import Findings, archived_form, findings_of
from answerprobe.ledger import METHOD, Ledger, NotRegisteredError, reading
from answerprobe.plan import Setup, slots_of
from answerprobe.records.slots import Slot
from answerprobe.registration import differences, registration_draft
from answerprobe.scoring import score_pending
from answerprobe.terminal import counted

_RULES = {"reading": providers.VERSION, "claims": claims.VERSION}
_MOST_DIFFERENCES = 50


@dataclass(frozen=True, kw_only=True)
class Run:
    """How a run ended."""

    findings: Findings
    stopped: dict[str, str]
    """For each assistant that was not asked to the end, the reason."""


class Session:
    """A study whose files say what was registered, if anything was."""

    def __init__(self, setup: Setup, progress: Progress) -> None:
        self._setup, self._progress = setup, progress
        self.ledger: Ledger | None = None
        with suppress(NotRegisteredError), reading(setup.archive) as (_, self.ledger):
            self._require_unchanged(self.ledger)

    def due(self, *, retry_failed: bool = False) -> list[Slot]:
        """Return the slots that a run would ask."""
        require_prices(self._setup.name, self._setup.plan, self._setup.settings)
        if self.ledger:
            return [each.slot for each in self.ledger.slots.values() if each.is_due(retry_failed)]
        return [slot for slot in slots_of(self._setup.plan) if slot.assistant.access == "api"]

    def register(self) -> str:
        if self.ledger:
            return self.ledger.registration_seal
        with self._writing() as (_, ledger):
            return ledger.registration_seal

    def run(self, control: Control, *, retry_failed: bool) -> Run:
        due = {slot.assistant.id for slot in self.due(retry_failed=retry_failed)}
        collector = None
        if due:
            # Only now, because it loads litellm.
            from answerprobe.collect.collector import Collector

            assistants = [each for each in self._setup.plan.assistants if each.id in due]
            collector = Collector(self._setup, assistants, self._progress, control)
        if control.stopping.is_set():
            raise KeyboardInterrupt
        with self._writing() as (archive, ledger):
            if collector:
                collector.collect(archive, ledger, retry_failed=retry_failed)
            findings = self._conclude(archive, ledger)
        if control.stopping.is_set():
            raise KeyboardInterrupt
        return Run(findings=findings, stopped=collector.stopped if collector else {})

    def import_answers(self, path: Path) -> Findings:
        rows = Import(self._setup, path)
        with self._writing() as (archive, ledger):
            added = rows.store(archive, ledger)
            held = f"; {rows.rows - added:,} were in the archive already" * (added < rows.rows)
            self._progress.say(f"Imported {counted(added, 'row')}{held}.")
            return self._conclude(archive, ledger)

    def score(self) -> Findings:
        if self.ledger is None:
            raise NotRegisteredError(self._setup.archive)
        with self._writing() as (archive, ledger):
            return self._conclude(archive, ledger)

    @contextmanager
    def _writing(self) -> Iterator[tuple[Writer, Ledger]]:
        with Writer(self._setup.archive) as archive:
            if self.ledger is None:
                # Another command may have registered the study since it was last read.
                self.ledger = Ledger.begin(archive) or self._register(archive)
                self._require_unchanged(self.ledger)
            yield archive, self.ledger.catch_up(archive)

    def _register(self, archive: Writer) -> Ledger:
        setup, scrub = self._setup, Scrubber(self._setup.settings.connections)
        files = {path: scrub(content) for path, content in setup.files.items()}
        archive.append([registration_draft(METHOD, setup.plan.payload(), files, _RULES)])
        ledger = Ledger.begin(archive)
        assert ledger is not None
        self._progress.say(f"Registered {setup.plan.name} with the seal {ledger.seal}")
        return ledger

    def _conclude(self, archive: Writer, ledger: Ledger) -> Findings:
        """Score what awaits verdicts, and archive the figures unless nothing has happened."""
        score_pending(archive, ledger, partial(self._progress.track, "Answers to score"))
        findings = findings_of(ledger)
        if ledger.last.kind not in ("findings", "registration"):
            archive.append([Draft("findings", archived_form(findings))])
            findings = findings.model_copy(update={"seal": ledger.catch_up(archive).seal})
        return findings

    def _require_unchanged(self, ledger: Ledger) -> None:
        require_same_plan(self._setup, ledger)
        if ledger.registration.rules != _RULES:
            raise InputError(
                f"{self._setup.name} was registered with the rule versions "
                f"{ledger.registration.rules}, and this release has {_RULES}. One figure never "
                f"mixes versions, so go on with {ledger.registration.software}."
            )


def require_same_plan(setup: Setup, ledger: Ledger) -> None:
    if setup.plan == ledger.plan:
        return
    if changes := list(differences(ledger.plan.outline(), setup.plan.outline())):
        if len(changes) > _MOST_DIFFERENCES:
            changes[_MOST_DIFFERENCES:] = [f"and {len(changes) - _MOST_DIFFERENCES:,} more"]
        raise PlanChangedError(
            f"{setup.name} differs from the plan registered on {ledger.registered_at:%Y-%m-%d}:\n"
            + "".join(f"  {change}\n" for change in changes)
            + "Restore it, or give the changed study a name and an archive of its own."
        )
