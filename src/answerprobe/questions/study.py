"""Study: the one object that a script needs. It only connects the other parts."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, Self

from answerprobe.archive import Reader
from answerprobe.calling.control import Control
from answerprobe.calling.settings import Assistant
from answerprobe.errors import InputError
from answerprobe.lifecycle.verification import Verification
from answerprobe.questions.collect.progress import Progress
from answerprobe.questions.findings.answers import Answer, answer_of
from answerprobe.questions.findings.compute import findings_of
from answerprobe.questions.findings.model import Findings
from answerprobe.questions.findings.tables import columns_of, rows_of
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.plan.files import setup_from_code, setup_from_file
from answerprobe.questions.plan.questionsets import QuestionSet
from answerprobe.questions.report.formats import report_text
from answerprobe.questions.review.audit import verify
from answerprobe.questions.review.bundle import Bundled, write_bundle
from answerprobe.questions.session.amending import Amending
from answerprobe.questions.session.steps import Run, Session
from answerprobe.questions.state.opening import reading
from answerprobe.questions.state.scope import Effect
from answerprobe.values.facts import Fact

_Path = str | PathLike[str]
_Table = Literal["answers", "claims", "sources", "attempts", "withdrawn"]


class Study:
    """A plan and its archive.

    Methods that write show their progress on stderr unless `progress` is False. Methods that
    read go by the archive alone, and never change it.
    """

    def __init__(
        self,
        *,
        name: str,
        assistants: Iterable[Assistant | Mapping[str, Any]],
        questionsets: Iterable[QuestionSet | Mapping[str, Any]],
        facts: Iterable[Fact | Mapping[str, Any]] = (),
        repeats: int = 1,
        contact: str | None = None,
        archive: _Path | None = None,
        amendments: _Path | None = None,
        collection: Mapping[str, Any] | None = None,
        scoring: Mapping[str, Any] | None = None,
    ) -> None:
        """Build a study in code. The arguments are the keys of a study file."""
        study = {
            "name": name,
            "assistants": list(assistants),
            "repeats": repeats,
            "contact": contact,
            "archive": archive and fspath(archive),
            "amendments": amendments and fspath(amendments),
            "collection": collection,
            "scoring": scoring,
        }
        setup = setup_from_code(study, questionsets, facts)
        self._setup: Setup | None = setup
        self._archive = setup.archive

    @classmethod
    def load(cls, path: _Path) -> Self:
        """Read a study file. An InputError lists all of its mistakes."""
        setup = setup_from_file(Path(path))
        return cls._of(setup, setup.archive)

    @classmethod
    def open(cls, archive: _Path) -> Self:
        """Open an archive alone, or a bundle, for reading."""
        with Reader(Path(archive)):
            return cls._of(None, Path(archive).absolute())

    @property
    def archive(self) -> Path:
        return self._archive

    def register(self) -> str:
        """Freeze the plan, unless it is frozen already, and return the registration's seal."""
        return self._session(progress=False).register()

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
            run = await asyncio.shield(thread)
        except asyncio.CancelledError:
            control.abandon()
            await thread  # the archive is closed before the caller goes on
            raise
        assert run is not None
        return run

    def import_answers(self, path: _Path, *, progress: bool = True) -> Run:
        """Archive and score a JSON Lines file or a table of answers: all of its rows, or none."""
        return self._session(progress).import_answers(Path(path))

    def score(self, *, progress: bool = True) -> Run:
        """Score the answers that have no verdicts yet, asking the judge if there is one."""
        return self._session(progress).score()

    def amend(
        self, file: _Path | None = None, *, reason: str | None = None, dry_run: bool = False
    ) -> Effect:
        """Amend the plan by a file, or with a `reason` by what was changed in this study."""
        if file is not None and reason is not None:
            raise InputError("An amendment file holds its own reason. Give one or the other.")
        amending = Amending(self._own_setup(), None if file is None else Path(file), reason)
        if not dry_run:
            amending.commit()
        return amending.effect

    def findings(self) -> Findings:
        with reading(self._archive) as (_, ledger):
            return findings_of(ledger)

    def answers(self) -> Iterator[Answer]:
        """Yield an Answer for every planned slot."""
        with reading(self._archive) as (archive, ledger):
            for state in ledger.slots.values():
                yield answer_of(archive, state)

    def rows(self, table: _Table) -> Iterator[dict[str, Any]]:
        """Yield the rows that `export` writes."""
        with reading(self._archive) as (archive, ledger):
            yield from rows_of(archive, ledger, table)

    def table(self, table: _Table) -> dict[str, list[Any]]:
        """Return the same rows as columns, which pandas and polars take directly."""
        with reading(self._archive) as (archive, ledger):
            return columns_of(archive, ledger, table)

    def report(self, format: Literal["text", "json", "markdown", "html"] = "text") -> str:
        with reading(self._archive) as (archive, ledger):
            return report_text(archive, ledger, format)

    def verify(self, seal: str | None = None, *, report: _Path | None = None) -> Verification:
        """Check the chain and derive the figures again. Raise ArchiveError if they do not hold."""
        with Reader(self._archive) as archive:
            return verify(archive, seal, None if report is None else Path(report))[0]

    def bundle(
        self, path: _Path, *, withhold: Iterable[str] = (), reason: str | None = None
    ) -> Bundled:
        """Write a zip file for reviewers. `withhold` holds ids of answers or of assistants."""
        names = [withhold] if isinstance(withhold, str) else withhold
        with reading(self._archive) as (archive, ledger):
            return write_bundle(archive, ledger, Path(path), names, reason)

    @classmethod
    def _of(cls, setup: Setup | None, archive: Path) -> Self:
        study = cls.__new__(cls)
        study._setup, study._archive = setup, archive
        return study

    def _own_setup(self) -> Setup:
        if self._setup is None:
            raise InputError(f"{self._archive} was opened alone, for reading. Load its study file.")
        return self._setup

    def _session(self, progress: bool, control: Control | None = None) -> Session:
        return Session(self._own_setup(), Progress(progress), control)
