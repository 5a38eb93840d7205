"""What an amendment file can change in a shopping study's plan: any key, and any list with ids."""

from collections.abc import Collection
from typing import Any

from answerprobe.lifecycle.amendment_files import PlanEditor, part_name
from answerprobe.lifecycle.plans import STUDY
from answerprobe.lifecycle.state import StudyState
from answerprobe.shopping.plans import Plan, has_ids
from answerprobe.shopping.setup import ShoppingSetup, plan_with_files


class ShoppingPlanEditor(PlanEditor[Plan]):
    def __init__(self, setup: ShoppingSetup[Plan], state: StudyState[Plan], place: str) -> None:
        super().__init__(state, place)
        self._folder, self._plan = setup.path.parent, state.plan

    def lists(self) -> Collection[str]:
        return [key for key, value in self._plan.payload().items() if has_ids(value) or value == []]

    def entry(self, key: str, row: Any, place: str) -> tuple[str, dict[str, Any]] | None:
        if not has_ids([row]):
            self.mistakes.add(place, "id", "is missing")
            return None
        return part_name(key, row["id"]), row

    def set_values(self, values: dict[str, Any]) -> None:
        """A table changes key by key, and any other value as a whole."""
        for key, value in values.items():
            if isinstance(value, dict) and key in self.parts.keys() - {STUDY}:
                self.parts[key] |= value
                continue
            for part in self.parts.keys() - {STUDY}:
                if part == key or (key in self.lists() and part.startswith(part_name(key, ""))):
                    del self.parts[part]
            self.parts[STUDY][key] = value

    def plan(self) -> Plan:
        model, data = type(self._plan), self._plan.data_of(self.parts)
        data.pop("files", None)
        plan, named = plan_with_files(model, data, self._folder, self.place, self.mistakes)
        self.files |= named
        return plan
