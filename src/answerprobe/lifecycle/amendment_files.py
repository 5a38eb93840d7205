"""Amendment files: apply one to a plan, and write the one that leads from a plan to another."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, Generic, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from answerprobe.calling.settings import Connection
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.toml import composed, read_named
from answerprobe.lifecycle.plans import STUDY, AnyPlan, Outline
from answerprobe.lifecycle.state import StudyState
from answerprobe.records import Record, Text, listed

_List = Annotated[list[Any], BeforeValidator(listed)]


class _AmendmentFile(Record):
    """Any other key is one of the plan's."""

    model_config = ConfigDict(extra="allow")

    reason: Text
    rules: Literal["current"] | None = None
    add: dict[str, _List] = Field(default_factory=dict)
    replace: dict[str, _List] = Field(default_factory=dict)
    withdraw: dict[str, bool | _List] = Field(default_factory=dict)
    unset: Annotated[tuple[Text, ...], BeforeValidator(listed)] = ()
    """Keys that go back to their default, as `contact` or `window.note`."""


class PlanEditor(ABC, Generic[AnyPlan]):
    """The outline of a plan, in the course of being amended. A method says what its parts are."""

    def __init__(self, state: StudyState[AnyPlan], place: str) -> None:
        self.place, self.mistakes = place, Mistakes()
        self.parts = {part: dict(fields) for part, fields in state.plan.outline().items()}
        self.files: dict[str, bytes] = {}
        """Those that the amendment brings with it."""
        self.connections: dict[str, Connection] = {}
        """Settings for the models that it adds or replaces, which are not registered."""
        self.seen_key = f"{state.RESULT}s_seen"

    @abstractmethod
    def lists(self) -> Collection[str]:
        """Return the keys of the plan's lists, whose entries are added, replaced and withdrawn."""

    @abstractmethod
    def entry(self, key: str, row: Any, place: str) -> tuple[str, dict[str, Any]] | None:
        """Return the part and the fields of a list's entry as typed, or note its mistakes."""

    @abstractmethod
    def set_values(self, values: dict[str, Any]) -> None:
        """Give new values to keys of the plan."""

    @abstractmethod
    def plan(self) -> AnyPlan:
        """Return the plan of `parts`, or raise an InputError that lists its mistakes."""

    def parts_named(self, key: str, name: Any) -> list[str]:
        """Return the parts that a name under `withdraw` stands for."""
        return [part_name(key, name)]

    def name_of(self, fields: Mapping[str, Any]) -> Any:
        """Return the name by which an entry is withdrawn."""
        return fields["id"]

    def apply(self, path: Path) -> str:
        """Make the changes of an amendment file, and return its reason."""
        self.files[path.name], typed = read_named(path)
        for key in [key for key in ("date", self.seen_key) if key in typed]:
            self._note(key, "is added when the amendment is archived; leave it out")
            del typed[key]
        if file := self.mistakes.parse(_AmendmentFile, composed(typed), self.place):
            self._withdraw(file.withdraw)
            for name in file.unset:
                self._unset("unset", name)
            self.set_values(file.model_extra or {})
            self._put("add", file.add)
            self._put("replace", file.replace)
        self.mistakes.raise_any(self.place)
        assert file is not None
        return file.reason

    def file_between(self, old: Outline, new: Outline) -> dict[str, Any]:
        """Return the changes of the amendment file that turns `old` into `new`."""
        file: dict[str, Any] = {}
        actions: dict[str, Any] = defaultdict(lambda: defaultdict(list))
        for part in (part for part in {**old, **new} if old.get(part) != new.get(part)):
            key, is_entry, _ = part.removeprefix("the ").partition(" ")
            was, now = old.get(part, {}), new.get(part, {})
            if is_entry:
                action = "withdraw" if not now else "replace" if was else "add"
                actions[action][f"{key}s"].append(now or self.name_of(was))
                continue
            if part == STUDY:
                # The hashes under `files` follow from the rest.
                file |= {k: v for k, v in now.items() if v != was.get(k) and k != "files"}
                gone = [k for k in was if k not in now and k != "files"]
            elif part in new:
                file[key], gone = now, [f"{key}.{k}" for k in was if k not in now]
            else:
                gone = [key]
            if gone:
                file.setdefault("unset", []).extend(gone)
        return file | actions

    def _withdraw(self, withdrawals: Mapping[str, bool | list[Any]]) -> None:
        for key, names in withdrawals.items():
            if isinstance(names, bool):
                if names:
                    self._unset("withdraw", key)
            elif self._is_list("withdraw", key):
                for part in [part for name in names for part in self.parts_named(key, name)]:
                    if self._has(f"{self.place}: withdraw", part):
                        del self.parts[part]

    def _unset(self, action: str, name: str) -> None:
        table, _, key = name.rpartition(".")
        holder: dict[str, Any] = self.parts.get(self._table(table) if table else STUDY, {})
        if not table and self._table(key) in self.parts.keys() - {STUDY}:
            holder, key = self.parts, self._table(key)
        if holder.pop(key, None) is None:
            self._note(action, f"the plan has no {name}")

    def _put(self, action: str, lists: Mapping[str, list[Any]]) -> None:
        for key in (key for key in lists if self._is_list(action, key)):
            for number, row in enumerate(lists[key], 1):
                place = f"{self.place}: {action}.{key} {number}"
                if not (found := self.entry(key, row, place)):
                    continue
                part, fields = found
                if action == "add" and part in self.parts:
                    self.mistakes.add(place, "id", f"is in the plan already; use [[replace.{key}]]")
                elif action == "add" or self._has(place, part):
                    self.parts[part] = fields

    def _table(self, key: str) -> str:
        return f"the {key}" if f"the {key}" in self.parts else key

    def _is_list(self, action: str, key: str) -> bool:
        if key not in self.lists():
            self._note(
                f"{action}.{key}", "unknown key" + self.mistakes.suggestion(key, self.lists())
            )
        return key in self.lists()

    def _has(self, place: str, part: str) -> bool:
        if part not in self.parts:
            hint = self.mistakes.suggestion(part, self.parts)
            self.mistakes.add(place, None, f"the plan has no {part}{hint}")
        return part in self.parts

    def _note(self, key: str, message: str) -> None:
        self.mistakes.add(self.place, key, message)


def part_name(key: str, id: object) -> str:
    return f"{key.removesuffix('s')} {str(id).strip()}"
