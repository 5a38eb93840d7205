"""What a method supplies, so that the rest of the lifecycle can serve it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar
from unicodedata import unidata_version

from answerprobe.archive import Draft, Reader
from answerprobe.lifecycle.amendment_files import PlanEditor
from answerprobe.lifecycle.checker import Checker
from answerprobe.lifecycle.entries import version
from answerprobe.lifecycle.outputs import Outputs
from answerprobe.lifecycle.pilots import ListedPilot
from answerprobe.lifecycle.setup import BaseSetup, StudyFile
from answerprobe.lifecycle.state import Replay, State
from answerprobe.lifecycle.versions import LANGUAGE_FILE, Figure
from answerprobe.values.text.language_files import language_hashes

AnySetup = TypeVar("AnySetup", bound=BaseSetup[Any])


@dataclass(frozen=True, kw_only=True)
class BundleOptions:
    private: bool = False
    with_files: bool = False
    """Keep the author's own files, which can hold notes."""
    withhold: tuple[str, ...] = ()
    reason: str | None = None


@dataclass(frozen=True, kw_only=True)
class Withheld:
    """What a bundle leaves out."""

    stand_ins: Mapping[int, dict[str, Any]] = field(default_factory=dict)
    reason: str = ""
    answers: int = 0
    twins: tuple[str, ...] = ()
    """Ids of answers that stay, and say word for word what a withheld one does."""


class Method(ABC, Generic[State, AnySetup]):
    state: type[State]
    LIBRARIES: ClassVar[tuple[str, ...]]
    """The libraries whose data its rules draw on."""
    WORDING: ClassVar[Set[str]]
    """The names of the fields and columns that hold sentences, which `verify` never compares."""
    HAS_PRIVATE_VIEW: ClassVar[bool] = False
    BUNDLE_PAGE: ClassVar[str]
    """Markdown that tells a reviewer what the method's bundles hold and lack."""

    @abstractmethod
    def read_setup(self, file: StudyFile) -> AnySetup:
        """Return the study, or raise an InputError that lists all of its mistakes."""

    @abstractmethod
    def rules(self, plan: Any) -> dict[str, str]:
        """Return this release's version of each set of rules that the plan's results rest on."""

    @abstractmethod
    def editor(self, setup: AnySetup, state: State, place: str) -> PlanEditor[Any]: ...

    def cached_report(self, archive: Reader, round: int | None) -> tuple[State, Outputs] | None:
        """Return a state that has only the plans, with outputs that need no more than findings."""
        return None

    def report_outputs(self, state: State, private: bool) -> Outputs:
        """Return `outputs`, and keep what `cached_report` needs."""
        return self.outputs(state, private)

    def registered_with(self, setup: AnySetup) -> Iterable[Draft]:
        """Yield the entries that are archived together with the registration."""
        return ()

    def pilots(self, setup: AnySetup) -> tuple[ListedPilot, ...]:
        """Return the trial runs that the registration is to list."""
        return ()

    def due(self, state: State) -> list[Draft]:
        """Return the entries that any command which writes is to add first."""
        return []

    @abstractmethod
    def rescore(self, state: State, setup: AnySetup | None) -> None:
        """Append the results that the newest amendment calls for. Nothing is sent.

        `verify` gives no `setup`, and then none of the study's own code may run.
        """

    @abstractmethod
    def outputs(self, state: State, private: bool) -> Outputs:
        """With `private`, they may hold what is not for publishing, and must say so."""

    @abstractmethod
    def headline(self, findings: Mapping[str, Any]) -> dict[str, Figure]:
        """Return the leading figures of a JSON report, by name."""

    @abstractmethod
    def withheld(self, state: State, options: BundleOptions) -> Withheld:
        """Choose what a bundle leaves out, or raise an InputError if none may be made."""

    @abstractmethod
    def derive_again(self, state: State, replay: Replay, checker: Checker) -> None:
        """Go through all of `replay`, and give `checker` each derived entry beside today's."""

    def libraries(self) -> dict[str, str]:
        files = {LANGUAGE_FILE + name: hash for name, hash in language_hashes().items()}
        return (
            {name: version(name) for name in self.LIBRARIES} | {"Unicode": unidata_version} | files
        )
