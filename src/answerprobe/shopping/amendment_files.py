"""Amendment files: apply one to a plan's outline, and write one from two outlines."""

from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import BeforeValidator, ConfigDict, Field

from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.toml import composed, read_study
from answerprobe.lifecycle.compare import Outline
from answerprobe.records import Record, Text, listed
from answerprobe.shopping.plans import STUDY, ShoppingPlan, has_ids, part_name

_Entries = dict[str, Annotated[list[dict[str, Any]], BeforeValidator(listed)]]
_Names = Annotated[tuple[Text, ...], BeforeValidator(listed)]


class AmendmentFile(Record):
    """Any other key is one of the plan's. A table is changed key by key."""

    model_config = ConfigDict(extra="allow")

    reason: Text
    rules: Literal["current"] | None = None
    add: _Entries = Field(default_factory=dict)
    replace: _Entries = Field(default_factory=dict)
    withdraw: dict[str, _Names] = Field(default_factory=dict)
    unset: _Names = ()
    """Keys that go back to their default, as `contact` or `window.note`."""


def read_amendment(path: Path, plan: ShoppingPlan) -> tuple[AmendmentFile, dict[str, Any], bytes]:
    """Return the file, the data of the plan that it leads to, and the file's bytes."""
    content, typed = read_study(path)
    place, mistakes = str(path), Mistakes()
    for key in typed.keys() & {"date", "results_seen"}:
        mistakes.add(place, key, "is added when the amendment is archived; leave it out")
    file = mistakes.parse(AmendmentFile, composed(typed), place)
    mistakes.raise_any(place)
    assert file is not None
    parts = {part: dict(fields) for part, fields in plan.outline().items()}
    parts[STUDY].pop("files", None)
    _change_entries(file, plan, parts, place, mistakes)
    data = plan.data_of(parts)
    for name in file.unset:
        table, _, key = name.rpartition(".")
        holder = data.get(table) if table else data
        if not isinstance(holder, dict) or holder.pop(key, None) is None:
            mistakes.add(place, "unset", f"the plan has no {name}")
    for key, value in (file.model_extra or {}).items():
        merges = isinstance(value, dict) and isinstance(data.get(key), dict)
        data[key] = data[key] | value if merges else value
    mistakes.raise_any(place)
    return file, data, content


def _change_entries(
    file: AmendmentFile, plan: ShoppingPlan, parts: dict[str, Any], place: str, mistakes: Mistakes
) -> None:
    def lacks(action: str, part: str) -> None:
        mistakes.add(place, action, f"the plan has no {part}{mistakes.suggestion(part, parts)}")

    known = [key for key, value in plan.payload().items() if has_ids(value) or value == []]
    for part in (part_name(key, id) for key, ids in file.withdraw.items() for id in ids):
        if parts.pop(part, None) is None:
            lacks("withdraw", part)
    for action, lists in (("add", file.add), ("replace", file.replace)):
        for key, entry in ((key, entry) for key, entries in lists.items() for entry in entries):
            part = part_name(key, entry.get("id"))
            if key not in known:
                mistakes.add(
                    place, f"{action}.{key}", "unknown key" + mistakes.suggestion(key, known)
                )
            elif "id" not in entry:
                mistakes.add(place, f"{action}.{key}", "id: is missing")
            elif action == "add" and part in parts:
                mistakes.add(place, part, f"is in the plan already; use [[replace.{key}]]")
            elif action == "replace" and part not in parts:
                lacks(action, part)
            else:
                parts[part] = entry


def dated_content(
    old: Outline, new: Outline, *, at: datetime, seen: int, reason: str, newer_rules: bool
) -> bytes:
    """Return the dated file. Without its first two keys, it is an amendment file like any other."""
    file: dict[str, Any] = {"date": at, "results_seen": seen, "reason": reason}
    file |= {"rules": "current"} if newer_rules else {}
    actions: dict[str, Any] = defaultdict(lambda: defaultdict(list))
    for part in (part for part in {**old, **new} if old.get(part) != new.get(part)):
        kind, _, id = part.partition(" ")
        was, now = old.get(part, {}), new.get(part, {})
        if id:
            action = "withdraw" if not now else "replace" if was else "add"
            actions[action][f"{kind}s"].append(now or id)
            continue
        changed = {key: now[key] for key in now if now[key] != was.get(key) and key != "files"}
        file |= changed if part == STUDY else {part: changed} if changed else {}
        prefix = f"{part}." * (part != STUDY)
        gone = [prefix + key for key in was if key not in now and key != "files"]
        if gone := gone if part in new else [part]:
            file["unset"] = [*file.get("unset", []), *gone]
    return tomli_w.dumps(file | actions).encode()
