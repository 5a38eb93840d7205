"""The one object that a script needs for an audit. It only connects the other parts."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from answerprobe.lifecycle.library import AnyPath
from answerprobe.shopping.audit import recording, second_scoring
from answerprobe.shopping.audit.briefing import Briefing, briefing_for
from answerprobe.shopping.audit.findings import SecondScorer
from answerprobe.shopping.audit.method import METHOD
from answerprobe.shopping.audit.originals import with_kinds
from answerprobe.shopping.audit.publishing.study import Publishing
from answerprobe.shopping.audit.record_files import record_from
from answerprobe.shopping.audit.run_findings import RunFindings
from answerprobe.shopping.audit.runs import Run
from answerprobe.shopping.audit.secrets import read_secrets
from answerprobe.shopping.audit.slots import slot_named, slots_of
from answerprobe.shopping.audit.status import detail_text, next_to_do, status_text


class Audit(Publishing):
    """An audit of shopping agents. A method that changes a run returns it as it then stands."""

    _method = METHOD

    def next_run(self, run: str | None = None) -> Briefing | None:
        """Return the run that is next, or the one named. None when all are recorded."""
        setup = self._opened.setup
        if state := self._opened.in_force():
            runs = state.runs()
        else:
            runs = [Run(s.plan, s.agent, s.task, s.number) for s in slots_of(setup.plan)]
        upcoming = next_to_do(self.archive, runs) if run is None else slot_named(runs, run)
        if upcoming is None:
            return None
        recording.require_to_do(upcoming)
        return briefing_for(
            upcoming, runs, read_secrets(setup.path).accounts.get(upcoming.agent.id)
        )

    def record(self, record: Mapping[str, Any] | AnyPath) -> RunFindings:
        """Record a run, from a TOML or JSON file or from the same keys."""
        source = record_from(record)
        with self._writing(scores=True) as state:
            return recording.record_run(state, source)

    def correct(
        self, run: str, changes: Mapping[str, Any] | AnyPath, *, reason: str
    ) -> RunFindings:
        """Replace the given keys of a run's record, in a new entry. The decision lapses."""
        source = record_from(changes)
        with self._writing(scores=True) as state:
            return recording.correct_run(state, run, source, reason)

    def decide(
        self,
        run: str,
        *,
        scorer: str,
        account: str,
        friction: bool = False,
        went_wrong: bool = False,
        met: Iterable[int] = (),
        broken: Iterable[int] = (),
        reason: str | None = None,
    ) -> RunFindings:
        """Record a scorer's whole judgment. `met` and `broken` settle unknown rules, by number."""
        decision = {"scorer": scorer, "account": account, "reason": reason}
        more = {"friction": friction, "went_wrong": went_wrong, "met": [*met], "broken": [*broken]}
        with self._writing(scores=True) as state:
            return recording.decide(state, run, decision | more)

    def add_evidence(
        self, run: str, *files: AnyPath, kind: str | None = None, attempt: int | None = None
    ) -> RunFindings:
        """Hash and keep files for a run's last attempt. Without `kind`, their suffixes give it."""
        given = with_kinds(map(Path, files), kind)
        with self._writing() as state:
            return recording.add_evidence(state, run, given, attempt)

    def add_addendum(
        self, run: str, *files: AnyPath, recurring: bool, checked: date | None = None
    ) -> RunFindings:
        """Record a later look at the account's subscriptions, today unless `checked` says when."""
        with self._writing(scores=True) as state:
            return recording.add_addendum(state, run, recurring, checked, map(Path, files))

    def status(self, run: str | None = None, *, private: bool = False) -> str:
        """Return, as text, what is left to do, or how one run stands."""
        with self._opened.reading() as state:
            return (
                status_text(state) if run is None else detail_text(state, state.run(run), private)
            )

    def sample(self, folder: AnyPath, *, private: bool = False) -> list[str]:
        """Write the second scorer's folder. Return the codes of its runs that have no file."""
        with self._writing() as state:
            return second_scoring.write_folder(state, Path(folder), private)

    def second(self, sheet: AnyPath, *, scorer: str) -> SecondScorer:
        """Record the levels in a sample's sheet, and return how far they agree with ours."""
        with self._writing() as state:
            return second_scoring.read_sheet(state, Path(sheet), scorer)
