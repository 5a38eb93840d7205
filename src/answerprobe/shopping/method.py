"""What a shopping method supplies. Registering, amending, reporting and verifying are shared."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from answerprobe.archive import Draft, Entry
from answerprobe.lifecycle.verification import Verification
from answerprobe.records import Record
from answerprobe.rendering.document import Document
from answerprobe.rendering.page import Evidence
from answerprobe.shopping.evidence import Stored
from answerprobe.shopping.plans import Plan
from answerprobe.shopping.setup import Setup
from answerprobe.shopping.state import Books

OwnBooks = TypeVar("OwnBooks", bound=Books[Any])
Told = Iterable[tuple[str, str]]
"""Short labels, each with its text."""


class Method(ABC, Generic[Plan, OwnBooks]):
    """With `private`, an output may hold what is not for publishing, and must say so."""

    books: type[OwnBooks]
    settings: ClassVar[type[Record]] = Record
    rules: ClassVar[dict[str, str]]
    """The version of each set of rules. It rises when a record would score otherwise."""
    columns: ClassVar[Mapping[str, Sequence[str]]]
    """For each table that `export` writes."""
    wording: ClassVar[Sequence[str]] = ("notes", "limits")
    """The keys of the findings that `verify` lets differ, since they hold no figure."""

    @abstractmethod
    def starter(self, name: str) -> dict[str, str]:
        """Return the files that `init` writes, by path. The first is the study file."""

    @abstractmethod
    def forecast(self, setup: Setup[Plan], plan: Plan, books: OwnBooks | None) -> Told:
        """Say what `check` tells of `plan`, which is in force, or raise an InputError."""

    def registered_with(self, setup: Setup[Plan]) -> Iterable[Draft]:
        """Yield entries that are archived with the registration, in its transaction."""
        return ()

    def effect(self, books: OwnBooks, plan: Plan) -> Told:
        """Say what amending to `plan` would do to the runs, or refuse it with an InputError."""
        return ()

    def pending(self, books: OwnBooks) -> Iterable[Draft]:
        """Yield the derived entries that are due, as after an amendment or a crash."""
        return ()

    @abstractmethod
    def findings(self, books: OwnBooks, private: bool) -> Record:
        """Return the figures, with at least `study`, `method`, `seal`, `amendments` and `private`.

        Without `private`, they must be the same for an archive and for its published copy.
        """

    @abstractmethod
    def document(self, books: OwnBooks, private: bool) -> Document: ...

    @abstractmethod
    def exhibits(self, books: OwnBooks, private: bool) -> Evidence: ...

    @abstractmethod
    def rows(self, books: OwnBooks, table: str, private: bool) -> Iterator[dict[str, Any]]: ...

    def columns_of(self, table: str, private: bool) -> Sequence[str]:
        return self.columns[table]

    @abstractmethod
    def files(self, books: OwnBooks, private: bool) -> Iterable[Stored]:
        """Yield the evidence that a bundle takes. With `private`, all that entries name."""

    @abstractmethod
    def derive_again(self, books: OwnBooks, entry: Entry, done: Verification) -> None:
        """Raise ArchiveError unless `entry` follows from `books`, which end just before it.

        Count it in `done.verdicts`, or say in `done.unchecked` why it could not be derived.
        """

    def require_reportable(self, books: OwnBooks) -> None:
        """Raise an InputError if a report that is not private may not go out."""

    def require_publishable(self, books: OwnBooks, bundle: Path) -> None:
        """Raise an InputError if a finished bundle of the whole `books` may not go out."""

    @abstractmethod
    def bundle_page(self) -> str:
        """Return the Markdown that tells a reviewer what this method's bundles hold and lack."""

    @abstractmethod
    def tell(self, books: OwnBooks, entry: Entry) -> str | None:
        """Return a line for `log` that holds nothing private, or None to leave the entry out."""
