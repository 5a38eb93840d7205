"""Name what differs between two plans."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from answerprobe.errors import InputError, PlanChangedError

_MOST_DIFFERENCES = 50

Outline = Mapping[str, Mapping[str, Any]]
"""A plan as named parts with their fields, such as `{"fact harbour.adult": {"value": ...}}`."""


def differences(registered: Outline, current: Outline) -> Iterator[str]:
    """Yield a line for each change. The order of the parts does not count."""
    for part in {**registered, **current}:
        if part not in current:
            yield f"{part} was removed"
        elif part not in registered:
            yield f"{part} was added"
        else:
            old, new = registered[part], current[part]
            for field in {**old, **new}:
                was, now = old.get(field), new.get(field)
                if was != now:
                    yield f"{part}: {field} was {_shown(was)} and is now {_shown(now)}"


def require_same(
    registered: Outline, current: Outline, name: str, registered_at: datetime, *, amended: bool
) -> None:
    """Raise a PlanChangedError that names each edit to the study that is called `name`."""
    if changes := list(differences(registered, current)):
        if len(changes) > _MOST_DIFFERENCES:
            changes[_MOST_DIFFERENCES:] = [f"and {len(changes) - _MOST_DIFFERENCES:,} more"]
        raise PlanChangedError(
            f"{name} differs from the plan registered on "
            f"{registered_at:%Y-%m-%d}{' and amended since' * amended}:\n"
            + "".join(f"  {change}\n" for change in changes)
            + "Restore it, or record the change: answerprobe amend STUDY --from-edits --reason TEXT"
        )


def require_same_rules(name: str, registered: Mapping[str, str], own: Mapping[str, str]) -> None:
    if registered != own:
        raise InputError(
            f"{name} follows the rule versions {registered}, and this release has {own}. One "
            "figure never mixes versions. Go on with the earlier release, or score everything "
            "again: answerprobe amend STUDY --from-edits --reason TEXT"
        )


def _shown(value: object) -> str:
    return "unset" if value is None else json.dumps(value, ensure_ascii=False)


def with_edits(current: Outline, before: Outline, after: Outline) -> Outline:
    """Return `current` with the edits that turned `before` into `after`, field by field.

    An amendment changes the plan and not its author's files, so only their edits may count.
    """
    edited = dict(current)
    for part in {**before, **after}:
        old, new = before.get(part), after.get(part)
        if old == new:
            continue
        if new is None:
            edited.pop(part, None)
        elif old is None:
            edited[part] = new
        elif part in current:  # an edit does not bring back what an amendment withdrew
            changed = {f: new.get(f) for f in {**old, **new} if old.get(f) != new.get(f)}
            fields = {**current[part], **changed}
            edited[part] = {field: value for field, value in fields.items() if value is not None}
    return edited
