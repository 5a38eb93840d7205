"""What both shopping methods supply to the lifecycle."""

from abc import abstractmethod
from typing import Any, ClassVar, TypeVar

from answerprobe.errors import InputError
from answerprobe.lifecycle.amendment_files import PlanEditor
from answerprobe.lifecycle.commands import Commands, InitOptions
from answerprobe.lifecycle.entries import Labelled
from answerprobe.lifecycle.method import BundleOptions, Method, Withheld
from answerprobe.lifecycle.setup import StudyFile
from answerprobe.lifecycle.study import OpenStudy
from answerprobe.lifecycle.versions import LANGUAGES
from answerprobe.records import Record
from answerprobe.rendering.layout import field_lines, page
from answerprobe.shopping.editing import ShoppingPlanEditor
from answerprobe.shopping.setup import ShoppingSetup, read_setup
from answerprobe.shopping.state import ShoppingState

OwnState = TypeVar("OwnState", bound=ShoppingState[Any])
VALUE_READERS = ("babel", "Unicode", LANGUAGES)
"""What the reading of amounts and measures rests on, beside a method's own rules."""
_REASON = "Private records and files are left out. No figure rests on them."


class ShoppingMethod(Method[OwnState, ShoppingSetup[Any]]):
    settings: ClassVar[type[Record]] = Record
    LIBRARIES: ClassVar[tuple[str, ...]] = ("babel",)
    HAS_PRIVATE_VIEW = True

    def read_setup(self, file: StudyFile) -> ShoppingSetup[Any]:
        return read_setup(file, self.state.plan_type, self.settings)

    def editor(self, setup: ShoppingSetup[Any], state: OwnState, place: str) -> PlanEditor[Any]:
        return ShoppingPlanEditor(setup, state, place)

    def withheld(self, state: OwnState, options: BundleOptions) -> Withheld:
        if options.withhold or options.reason:
            raise InputError("A shopping study withholds its private records by itself.")
        if options.private and state.copied_at:
            raise InputError(
                f"{state.archive.path} is a published copy, which has no private view."
            )
        if options.private:
            return Withheld()
        entries = (e for e in state.archive.entries() if state.withholds(e) and not e.withheld)
        reason = "" if state.copied_at else _REASON
        return Withheld(stand_ins={entry.seq: {} for entry in entries}, reason=reason)


class ShoppingCommands(Commands):
    @abstractmethod
    def files(self, name: str) -> dict[str, str]: ...

    @abstractmethod
    def forecast(self, setup: ShoppingSetup[Any], state: Any) -> Labelled: ...

    def starter(self, name: str, options: InitOptions) -> dict[str, str]:
        if options != InitOptions():
            raise InputError(
                "Options but --method are for a question study. Name agents in the file."
            )
        return self.files(name)

    def check(self, study: OpenStudy[Any, Any], state: ShoppingState[Any] | None) -> str:
        registered = "It is not registered yet."
        if state:
            registered = f"It is registered with the seal {state.registration_seal}"
        fields = field_lines(self.forecast(study.setup, state))
        return page([f"{study.file} has no mistakes.", registered, *fields])
