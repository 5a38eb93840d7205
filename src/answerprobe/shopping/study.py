"""What Audit and Checkout have in common. It only connects the other parts."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import Any, Generic, Self, TypeVar, cast

from answerprobe.errors import InputError
from answerprobe.lifecycle.opening import registered_archive
from answerprobe.lifecycle.verification import Verification
from answerprobe.questions.report.formats import Format
from answerprobe.records import Record
from answerprobe.shopping import bundling, keeping
from answerprobe.shopping.amending import Amending
from answerprobe.shopping.method import Method, OwnBooks
from answerprobe.shopping.plans import Plan
from answerprobe.shopping.reporting import report_text
from answerprobe.shopping.setup import Setup, read_setup

AnyPath = str | PathLike[str]
Findings = TypeVar("Findings", bound=Record)


class ShoppingStudy(Generic[Plan, OwnBooks, Findings]):
    """A plan and its archive. Methods that read go by the archive alone, and never change it."""

    _method: Method[Plan, OwnBooks]
    _archive: Path
    _file: Path | None = None
    _loaded: Setup[Plan] | None = None

    @classmethod
    def load(cls, path: AnyPath) -> Self:
        """Read a study file. An InputError lists its mistakes."""
        study = cls()
        books, study._file = study._method.books, Path(path)
        study._loaded = read_setup(study._file, books.METHOD, books.model, study._method.settings)
        study._archive = study._loaded.archive
        return study

    @classmethod
    def open(cls, archive: AnyPath) -> Self:
        """Open an archive alone, or a bundle, for reading."""
        study = cls()
        study._archive = Path(archive).absolute()
        with registered_archive(study._archive) as opened:
            study._method.books(opened)
        return study

    @property
    def archive(self) -> Path:
        return self._archive

    def register(self) -> str:
        """Freeze the plan, unless it is frozen already, and return the registration's seal."""
        with self._writing() as books:
            return books.registration_seal

    def amend(
        self, file: AnyPath | None = None, *, reason: str | None = None, dry_run: bool = False
    ) -> tuple[str, ...]:
        """Amend the plan by a file, or with a `reason` by its edits. Return the changes."""
        if file is not None and reason is not None:
            raise InputError("An amendment file holds its own reason. Give one or the other.")
        amending = Amending(self._method, self._setup, None if file is None else Path(file), reason)
        if not dry_run:
            amending.commit()
        return amending.changes

    def findings(self, *, private: bool = False) -> Findings:
        with self._reading() as books:
            return cast(Findings, self._method.findings(books, private))

    def rows(self, table: str, *, private: bool = False) -> Iterator[dict[str, Any]]:
        """Yield the rows that `export` writes."""
        if table not in self._method.columns:
            raise InputError(
                f"There is no table {table}; there are {', '.join(self._method.columns)}."
            )
        with self._reading() as books:
            yield from self._method.rows(books, table, private)

    def report(self, format: Format = "text", *, private: bool = False) -> str:
        with self._reading() as books:
            return report_text(self._method, books, format, private)

    def verify(self, seal: str | None = None, *, report: AnyPath | None = None) -> Verification:
        """Check the chain, the evidence and the figures. Raise ArchiveError if they do not hold."""
        given = None if report is None else Path(report)
        with registered_archive(self._archive) as archive:
            return bundling.verify(self._method, archive, seal, given)[0]

    def bundle(self, path: AnyPath, *, private: bool = False) -> str:
        """Write a zip file for reviewers, and return its seal."""
        with self._reading() as books:
            return bundling.write_bundle(self._method, books, Path(path), private)

    @property
    def _setup(self) -> Setup[Plan]:
        if self._loaded is None:
            raise InputError(f"{self._archive} was opened alone, for reading. Load its study file.")
        return self._loaded

    def _reading(self) -> AbstractContextManager[OwnBooks]:
        return keeping.reading(self._method, self._archive, self._file)

    def _writing(self) -> AbstractContextManager[OwnBooks]:
        return keeping.writing(self._method, self._setup)
