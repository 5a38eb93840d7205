"""Study: the one object that a script needs. It only connects the other parts."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from os import fspath
from pathlib import Path
from typing import Any, Literal

from answerprobe.calling.control import Control
from answerprobe.calling.settings import Assistant
from answerprobe.lifecycle.bundling import Bundled
from answerprobe.lifecycle.library import AnyPath, BaseStudy, optional_path
from answerprobe.lifecycle.method import BundleOptions
from answerprobe.lifecycle.outputs import Format
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.fetching import fetch
from answerprobe.questions.findings.answers import Answer, answer_of
from answerprobe.questions.findings.compute import findings_of
from answerprobe.questions.findings.tables import COLUMNS
from answerprobe.questions.method import METHOD
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.files import setup_from_code
from answerprobe.questions.plan.questionsets import QuestionSet
from answerprobe.questions.report.notebook import Findings
from answerprobe.questions.running import Run, Session
from answerprobe.questions.sources import FetchOptions
from answerprobe.questions.state.scope import Effect
from answerprobe.questions.state.study import QuestionState
from answerprobe.signals import stop_signals
from answerprobe.values.facts import Fact

_Table = Literal["answers", "claims", "sources", "domains", "mentions", "attempts", "withdrawn"]


class Study(BaseStudy[QuestionState, Setup]):
    """A plan and its archive.

    Methods that write show their progress on stderr unless `progress` is False. Methods that
    read go by the archive alone, and never change it.
    """

    _method = METHOD

    def __init__(
        self,
        *,
        name: str,
        assistants: Iterable[Assistant | Mapping[str, Any]],
        questionsets: Iterable[QuestionSet | Mapping[str, Any]],
        facts: Iterable[Fact | Mapping[str, Any]] = (),
        entities: Iterable[Mapping[str, Any]] | AnyPath = (),
        sites: Mapping[str, Iterable[str]] | None = None,
        repeats: int = 1,
        primary: Iterable[Sequence[str]] = (),
        contact: str | None = None,
        authors: str | Sequence[str] = (),
        licence: str | None = None,
        hypotheses: str | Sequence[str] = (),
        timestamp_authority: str | None = None,
        archive: AnyPath | None = None,
        amendments: AnyPath | None = None,
        collection: Mapping[str, Any] | None = None,
        scoring: Mapping[str, Any] | None = None,
    ) -> None:
        """Build a study in code. The arguments are the keys of a study file."""
        study = {
            "name": name,
            "assistants": list(assistants),
            "entities": entities,
            "sites": sites,
            "repeats": repeats,
            "primary": list(primary),
            "contact": contact,
            "authors": authors,
            "licence": licence,
            "hypotheses": hypotheses,
            "timestamp_authority": timestamp_authority,
            "archive": archive and fspath(archive),
            "amendments": amendments and fspath(amendments),
            "collection": collection,
            "scoring": scoring,
        }
        self._opened = OpenStudy(METHOD, setup_from_code(study, questionsets, facts))

    def run(self, *, retry_failed: bool = False, progress: bool = True) -> Run:
        """Register the study if need be, ask what is missing, and score it.

        It works inside a running event loop too. On Ctrl-C it archives and scores the calls in
        flight, and then raises KeyboardInterrupt.
        """
        return self._session(progress).run(retry_failed=retry_failed)

    async def arun(self, *, retry_failed: bool = False, progress: bool = True) -> Run:
        """Do the same as `run` without blocking the loop. Cancelling drops the calls in flight."""
        control = Control()

        def work() -> Run | None:
            with suppress(KeyboardInterrupt):
                return self._session(progress, control).run(retry_failed=retry_failed)
            return None

        thread = asyncio.create_task(asyncio.to_thread(work))
        try:
            with stop_signals(lambda _: control.stopping.set()):
                run = await asyncio.shield(thread)
        except asyncio.CancelledError:
            control.abandon()
            await thread  # the archive is closed before the caller goes on
            raise
        if run is None:
            raise KeyboardInterrupt
        return run

    def import_answers(self, path: AnyPath, *, progress: bool = True) -> Run:
        """Archive and score a JSON Lines file or a table of answers: all of its rows, or none."""
        return self._session(progress).import_answers(Path(path))

    def score(self, *, progress: bool = True) -> Run:
        """Score the answers that have no verdicts yet, asking the judge if there is one."""
        return self._session(progress).score()

    def fetch(
        self,
        *,
        allow_private: bool = False,
        retry_failed: bool = False,
        delay: float = 1,
        timeout: float = 30,
        progress: bool = True,
    ) -> Run:
        """Archive the cited pages, and judge whether they support their statements."""
        options = FetchOptions(allow_private, retry_failed, delay, timeout)
        return fetch(self._opened, options, Progress(progress))

    def amend(
        self, file: AnyPath | None = None, *, reason: str | None = None, dry_run: bool = False
    ) -> Effect:
        """Amend the plan by a file, or with a `reason` by what was changed in this study."""
        proposal = self._opened.propose(optional_path(file), reason)
        effect = proposal.state.effect(proposal.plan, proposal.rules)
        if not dry_run:
            self._opened.amend(proposal)
        return effect

    def findings(self) -> Findings:
        with self._opened.reading() as study:
            return Findings.of(findings_of(study))

    def answers(self) -> Iterator[Answer]:
        """Yield an Answer for every planned slot."""
        with self._opened.reading() as study:
            for state in study.slots.values():
                yield answer_of(study.archive, state)

    def rows(self, table: _Table) -> Iterator[dict[str, Any]]:
        """Yield the rows that `export` writes."""
        with self._opened.reading() as study:
            yield from self._opened.outputs(study).table(table)

    def table(self, table: _Table) -> dict[str, list[Any]]:
        """Return the same rows as columns, which pandas and polars take directly."""
        rows = list(self.rows(table))
        return {name: [row[name] for row in rows] for name in COLUMNS[table]}

    def report(self, format: Format = "text") -> str:
        with self._opened.reading() as study:
            return self._opened.outputs(study).report(format)

    def bundle(
        self,
        path: AnyPath,
        *,
        withhold: Iterable[str] = (),
        reason: str | None = None,
        with_files: bool = False,
    ) -> Bundled:
        """Write a zip file for reviewers. `withhold` holds ids of answers or of assistants."""
        names = (withhold,) if isinstance(withhold, str) else tuple(withhold)
        options = BundleOptions(withhold=names, reason=reason, with_files=with_files)
        return self._opened.bundle(Path(path), options)

    def _session(self, progress: bool, control: Control | None = None) -> Session:
        return Session(self._opened, Progress(progress), control)
