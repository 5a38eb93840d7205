"""Amend a registered plan: work out the effect first, then archive it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from answerprobe.archive import Draft, Reader, Writer
from answerprobe.calling.keys import Scrubber
from answerprobe.errors import ArchiveError, InputError
from answerprobe.lifecycle.amend import amendment_draft
from answerprobe.lifecycle.folder import dated_file, restore_files
from answerprobe.questions.plan.amendments import (
    Proposal,
    amendment_file,
    checked_plan,
    read_amendment,
)
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.scorers.rereading import read_again, unread_attempts
from answerprobe.questions.scorers.verdicts import score_pending
from answerprobe.questions.scorers.versions import rule_versions
from answerprobe.questions.session.in_force import (
    amendment_files,
    edited_outline,
    require_amendment_files,
    require_unedited,
    settings_for,
)
from answerprobe.questions.session.steps import archive_findings
from answerprobe.questions.state.opening import reading
from answerprobe.questions.state.scope import Scope
from answerprobe.questions.state.study import Ledger


class Amending:
    """An amendment that fits the study. Making one writes nothing."""

    def __init__(self, setup: Setup, file: Path | None, reason: str | None) -> None:
        """Take it from `file`, or else from the edits to the study's files, with a `reason`."""
        self._setup = setup
        with reading(setup.archive) as (archive, self._ledger):
            require_amendment_files(archive, self._ledger, setup.amendments)
        ledger = self._ledger
        newer_rules = ledger.rules != rule_versions(ledger.plan)
        if file:
            self._proposal = read_amendment(file, ledger.plan)
            require_unedited(setup, ledger, self._proposal.plan)
        else:
            self._proposal = _from_edits(setup, ledger, reason, newer_rules)
        if newer_rules and not self._proposal.newer_rules:
            raise InputError(f'{file}: this release has newer rules; add rules = "current".')
        plan = self._proposal.plan
        self._settings = settings_for(plan, setup, ledger, self._proposal.connections)
        self._scope = Scope(plan, rule_versions(plan), datetime.now(UTC), ledger.scopes)
        self.effect = self._scope.effect_on(ledger.scope)
        self.seen = ledger.answers_seen()
        if not self.effect.changes:
            behind = not file and setup.plan.outline() != ledger.plan.outline()
            undo = " Where it differs, an amendment file prevails; only another can undo that."
            raise InputError(f"{file or setup.name} changes nothing in the plan.{undo * behind}")

    def commit(self) -> tuple[Path, str]:
        """Archive the amendment, write its file and score again. Return the file and the seal."""
        ledger, folder, now = self._ledger, self._setup.amendments, datetime.now(UTC)
        dated = dated_file(folder, len(ledger.amendments) + 1, now)
        with Writer(self._setup.archive) as archive:
            if next(archive.entries(after=ledger.last), None):
                raise ArchiveError(f"{archive.path} grew meanwhile. Try the amendment again.")
            archive.append(self._drafts(archive, dated.name, now.replace(microsecond=0)))
            restore_files(archive, folder, amendment_files(ledger.catch_up(archive)))
            score_pending(archive, ledger)
            archive_findings(archive, ledger)
        return dated, ledger.amendments[-1].seal

    def _drafts(self, archive: Reader, name: str, now: datetime) -> Iterator[Draft]:
        proposal, setup = self._proposal, self._setup
        scrub = Scrubber([*setup.settings.connections, *self._settings.connections])
        yield amendment_draft(
            (name, amendment_file(self._ledger.plan, proposal, now, self.seen)),
            {path: scrub(content) for path, content in (setup.files | proposal.files).items()},
            reason=proposal.reason,
            plan=proposal.plan.payload(),
            written=None if setup.plan == proposal.plan else setup.plan.payload(),
            rules=self._scope.rules,
            seen=self.seen,
            settings={id: each.payload() for id, each in proposal.connections.items()} or None,
        )
        # In the same transaction, or a crash would leave answered slots looking unasked.
        for entry in unread_attempts(archive, self._scope):
            again = read_again(archive, self._scope, entry).payload()
            yield Draft("rereading", again | {"attempt_entry": entry.seq})


def restore_amendments(setup: Setup) -> list[Path]:
    """Write the amendment files that are missing, and return their paths."""
    with reading(setup.archive) as (archive, ledger):
        written = restore_files(archive, setup.amendments, amendment_files(ledger))
        require_amendment_files(archive, ledger, setup.amendments)
    return written


def _from_edits(setup: Setup, ledger: Ledger, reason: str | None, newer_rules: bool) -> Proposal:
    if not (reason and reason.strip()):
        raise InputError("An amendment needs a reason.")
    plan = checked_plan(edited_outline(setup, ledger), setup.name)
    if plan.name != ledger.plan.name:
        raise InputError(f"{setup.name}: name: cannot be amended, since folders are named by it.")
    return Proposal(
        reason=reason.strip().encode(errors="replace").decode(),
        plan=plan,
        newer_rules=newer_rules,
        connections={},
        files={},
    )
