"""The plan of a shopping study, and its parts, which are compared and amended one by one."""

from collections.abc import Iterable, Iterator
from typing import Any, Self, TypeGuard, TypeVar

from answerprobe.inputs.mistakes import Mistakes
from answerprobe.lifecycle.amendment_files import part_name
from answerprobe.lifecycle.entries import RegisteredFile
from answerprobe.lifecycle.plans import STUDY, BasePlan, Outline
from answerprobe.lifecycle.setup import StudyName


class ShoppingPlan(BasePlan):
    """Everything that is registered. A plan must come out of its own payload unchanged.

    Each table is a part, and so is each entry of a list whose entries have an `id`.
    """

    name: StudyName
    files: tuple[RegisteredFile, ...] | None = None
    """The hash of each of `named_files`, so that an edit to one is a change of plan."""

    def mistakes(self) -> Iterable[tuple[str, str]]:
        """Yield a place and a message for each way in which sound entries do not fit together."""
        return ()

    def outline(self) -> Outline:
        parts: dict[str, dict[str, Any]] = {STUDY: {}}
        for key, value in self.payload().items():
            if has_ids(value):
                parts |= {part_name(key, entry["id"]): entry for entry in value}
            elif isinstance(value, dict):
                parts[key] = value
            elif value != []:
                parts[STUDY][key] = value
        return parts

    @classmethod
    def data_of(cls, outline: Outline) -> dict[str, Any]:
        data = dict(outline[STUDY])
        lists = {key.removesuffix("s"): key for key in cls.model_fields}
        for part, fields in outline.items():
            kind, is_entry, _ = part.partition(" ")
            if is_entry:
                data.setdefault(lists[kind], []).append(dict(fields))
            elif part != STUDY:
                data[part] = dict(fields)
        return data

    @classmethod
    def parsed(cls, data: dict[str, Any], place: str, mistakes: Mistakes) -> Self | None:
        """Return the plan that `data` describes, or note its mistakes."""
        for mistake in _repeated_ids(data):
            mistakes.add(place, *mistake)
        plan = mistakes.parse(cls, data, place)
        for mistake in plan.mistakes() if plan else ():
            mistakes.add(place, *mistake)
        return plan


Plan = TypeVar("Plan", bound=ShoppingPlan)


def has_ids(value: object) -> TypeGuard[list[dict[str, Any]]]:
    entries = value if isinstance(value, list) else []
    return bool(entries) and all(isinstance(each, dict) and "id" in each for each in entries)


def _repeated_ids(data: dict[str, Any]) -> Iterator[tuple[str, str]]:
    seen = set()
    for key, entries in data.items():
        for part in (part_name(key, each["id"]) for each in entries) if has_ids(entries) else ():
            if part in seen:
                yield part, "this id is used twice"
            seen.add(part)
