"""Check an archive or a bundle: its chain, its derived entries, its figures and its files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from answerprobe.archive import checking_chain, is_zip, scratch_copy
from answerprobe.errors import ArchiveError, InputError
from answerprobe.lifecycle.bundling import archived_files, omissible_blobs
from answerprobe.lifecycle.checker import Checker
from answerprobe.lifecycle.contents import unconfirmed_contents
from answerprobe.lifecycle.entries import Amendment, Timestamp, listed_files, software
from answerprobe.lifecycle.meaning import mismatches
from answerprobe.lifecycle.method import Method
from answerprobe.lifecycle.outputs import faults_in
from answerprobe.lifecycle.published import PublishedReport, bundled_report, read_report
from answerprobe.lifecycle.state import MisfitEntryError, Replay, State, StudyState
from answerprobe.lifecycle.timestamps.proofs import check_dates
from answerprobe.lifecycle.verification import Verification, drift_sentences
from answerprobe.lifecycle.versions import LANGUAGES, STATISTICS, Figure, Move
from answerprobe.terminal import at_most

_MOST_FAULTS = 20


def verify(
    method: Method[State, Any],
    state: State,
    seal: str | None,
    report: Path | None,
    roots: Path | None,
) -> Verification:
    """Raise ArchiveError at the first thing that does not hold.

    `state` must stand at the registration, and ends at the newest entry.
    """
    archive, own_report = state.archive, bundled_report(state.archive)
    reports = [*filter(None, (own_report, read_report(report) if report else None))]
    checker = Checker(state, method.libraries(), method.WORDING)
    with checking_chain(archive, None if seal is None else _seal(seal)) as checked_chain:
        if own_report and (newest := archive.newest()) and own_report.seal != newest.hash:
            raise ArchiveError(f"{own_report.name} is older than the archive beside it.")
        replay = _checked_replay(method, state, checker, reports, withholds=archive.withholds())
        try:
            method.derive_again(state, replay, checker)
        except MisfitEntryError as misfit:
            raise archive.damaged(f"entry {state.head.seq + 1} {misfit}") from None
        chain = checked_chain()
    if strays := archive.omitted - omissible_blobs(state):
        raise archive.damaged(f"blob {min(strays)} was removed")
    dates = check_dates(state, roots)

    private = method.HAS_PRIVATE_VIEW and state.copied_at is None
    outputs = method.outputs(state, private)
    if faults := list(faults_in(outputs.evidence)):
        raise ArchiveError("\n".join(at_most(_MOST_FAULTS, faults)))
    if is_zip(archive.path):
        checker.unchecked += list(unconfirmed_contents(method, state, outputs, private, checker))

    drift = checker.drift if checker.drift.older_rules or checker.drift.libraries else None
    if drift:
        drift.moves = list(_moves(method, state, checker, own_report))
    return Verification(
        seal=chain.seal,
        entries=chain.entries,
        blobs=chain.blobs,
        withheld=chain.withheld,
        after_seal=dict(chain.later),
        findings=checker.done["figures"],
        readings=checker.done["readings"],
        verdicts=checker.done["verdicts"],
        pages=checker.done["pages"],
        support=checker.done["support"],
        omitted_pages=len(archive.omitted - set(archived_files(state).values())),
        evidence=len(outputs.evidence),
        reports=len(reports),
        omitted=[name for name, blob in archived_files(state).items() if blob in archive.omitted],
        drift=drift,
        dates=dates,
        caveats=list(outputs.caveats()),
        unchecked=[
            *(drift_sentences(drift) if drift else ()),
            *filter(None, [archive.notice]),
            *checker.unchecked,
            *dates.unchecked,
            *dates.contradictions,
        ],
    )


def _checked_replay(
    method: Method[State, Any],
    state: State,
    checker: Checker,
    reports: list[PublishedReport],
    *,
    withholds: bool,
) -> Replay:
    """Pass on the replay, checking each plan's rule versions, and each report at its own seal."""
    due, path = list(reports), state.archive.path

    def check_reports() -> None:
        for report in [each for each in due if each.seal == state.seal]:
            derived = method.outputs(state, report.is_private).data()
            report.check(method, derived, checker, withheld=withholds and not state.copied_at)
            due.remove(report)

    checker.admit(state.rules, method.rules(state.plan), f"The registration in {path}")
    for entry, payload in state.replay("Deriving each entry again"):
        check_reports()
        if isinstance(payload, Amendment):
            today = method.rules(state.plan_of(payload.plan))
            checker.admit(payload.rules, today, f"Entry {entry.seq} of {path}")
        if not isinstance(payload, Timestamp):
            yield entry, payload
    check_reports()
    for report in due:
        raise ArchiveError(f"{report.name} was computed at a seal that this archive does not have.")


def _moves(
    method: Method[State, Any], state: State, checker: Checker, report: PublishedReport | None
) -> Iterator[Move]:
    def headline(state: State) -> dict[str, Figure]:
        return method.headline(method.outputs(state, False).data())

    drift, today = checker.drift, headline(state)
    if checker.sealed:
        sealed = method.headline(checker.sealed)
    else:
        sealed = report.headline(method) if report else today
    if drift.libraries or drift.older_rules.keys() - {STATISTICS}:
        with scratch_copy(state.archive) as copy:
            trial = state.of_copy(copy)
            trial.is_scratch = True
            trial.append([_move_to_todays_rules(trial).draft(b"")])
            method.rescore(trial, None)
            today = headline(trial)
    for name, figure in sealed.items():
        if any(mismatches(figure, moved := today.get(name, Figure(None)), name)):
            yield Move(name, figure, moved)


def _move_to_todays_rules(state: StudyState[Any]) -> Amendment:
    """Every version is named anew, so that all is derived again even if only a library differs."""
    return Amendment(
        reason="A trial of today's rules.",
        plan=state.plan.payload(),
        rules=dict.fromkeys([*state.rules, LANGUAGES], "today"),
        seen=state.results_seen(),
        file=listed_files({"": b""})[0],
        files=(),
        software=software(),
    )


def _seal(typed: str) -> str:
    digits = typed.strip().lower().removeprefix("sha256:")
    if not re.fullmatch("[0-9a-f]{64}", digits):
        raise InputError('A seal is "sha256:" and 64 hexadecimal digits. Give the whole of it.')
    return f"sha256:{digits}"
