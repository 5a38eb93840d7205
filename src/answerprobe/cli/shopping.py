"""The commands of every method, as they work on a shopping study. Loaded only for one."""

from contextlib import AbstractContextManager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from answerprobe.cli.console import archive_file, say, study_file, write
from answerprobe.errors import ArchiveError, InputError, PlanChangedError
from answerprobe.lifecycle.compare import require_same_rules
from answerprobe.lifecycle.opening import NotRegisteredError, registered_archive
from answerprobe.lifecycle.starting import name_for, write_new
from answerprobe.questions.review.wording import change_lines, verification_text
from answerprobe.rendering.layout import field, page
from answerprobe.shopping import amending, bundling, keeping
from answerprobe.shopping.history import history_text
from answerprobe.shopping.method import Method
from answerprobe.shopping.reporting import timing_text
from answerprobe.shopping.setup import Setup, read_setup
from answerprobe.shopping.state import Books
from answerprobe.terminal import counted


class Shopping:
    def __init__(self, method: str, study: Path) -> None:
        self.method: Method[Any, Any] = import_module(
            f"answerprobe.shopping.{method}.method"
        ).METHOD
        self._study = study

    def init(self) -> Path:
        files, ignore = self.method.starter(name_for(self._study)), self._study / ".gitignore"
        if ignore.exists() and (lines := files.pop(ignore.name, None)):
            say(f"{ignore} is left as it is. Add these lines to it:\n{lines}")
        return write_new(self._study, files)

    def check(self) -> None:
        setup, state = self._setup(), "It is not registered yet."
        told = None
        with suppress(NotRegisteredError), self.reading() as books:
            keeping.require_in_force(setup, books)
            require_same_rules(str(setup.path), books.rules, self.method.rules)
            state = f"It is registered with the seal {books.registration_seal}"
            told = list(self.method.forecast(setup, books.plan, books))
        told = list(self.method.forecast(setup, setup.plan, None)) if told is None else told
        write([page([f"{setup.path} has no mistakes.", state, *(field(*each) for each in told)])])

    def register(self) -> tuple[str, Path]:
        with keeping.writing(self.method, self._setup()) as books:
            return books.registration_seal, books.archive.path

    def amending(
        self, file: Path | None, reason: str | None
    ) -> tuple[amending.Amending, list[str]]:
        """Return an amendment that is yet to be committed, and the lines that tell its effect."""
        made = amending.Amending(self.method, self._setup(), file, reason)
        told = [*made.effect, ("made", timing_text(made.seen))]
        return made, [*change_lines(made.changes), *(field(*each) for each in told)]

    def restore_amendments(self) -> list[Path]:
        return amending.restore_amendments(self.method, self._setup())

    def reading(self) -> AbstractContextManager[Books[Any]]:
        path = archive_file(self._study)
        return keeping.reading(self.method, path, None if path == self._study else self._study)

    def warn_of_edits(self, books: Books[Any]) -> None:
        try:
            if books.study_file:
                keeping.require_in_force(self._setup(), books)
        except InputError as error:
            say(f"The findings follow the registered plan, not the files as they are. {error}")

    def log(self) -> None:
        with self.reading() as books:
            write([history_text(self.method, books)])

    def verify(self, seal: str | None, report: Path | None) -> None:
        path = archive_file(self._study)
        with registered_archive(path) as archive:
            done, books = bundling.verify(self.method, archive, seal, report)
            if path != self._study and books.amendments:
                try:
                    keeping.require_amendment_files(self._setup(), books)
                except PlanChangedError as error:
                    raise ArchiveError(f"The archive holds, but {error}") from None
        derived = {
            "figures": "added up again from the results of the runs",
            "results": f"{done.verdicts:,} derived again from their records",
            "evidence": f"{counted(done.evidence, 'file')} hashed again",
        }
        write([verification_text(done, derived, seal_given=seal is not None)])

    def bundle(self, output: Path, private: bool) -> str:
        with self.reading() as books:
            return bundling.write_bundle(self.method, books, output, private)

    def _setup(self) -> Setup[Any]:
        books = self.method.books
        return read_setup(study_file(self._study), books.METHOD, books.model, self.method.settings)
