"""Find where stated JSON data means something else than what was derived again."""

import math
from collections.abc import Callable, Iterator, Mapping, Set
from typing import Any

# Intervals are rounded to six places, and platforms can round the last one apart.
_ROUNDING = 1.5e-6


def mismatches(
    stated: Any,
    derived: Any,
    place: str,
    wording: Set[str] = frozenset(),
    absent: Callable[[str], None] | None = None,
) -> Iterator[str]:
    """Yield the path of each value that differs, but for sentences under a key in `wording`.

    With `absent`, the paths of keys that `stated` lacks go there instead.
    """
    if stated == derived:
        return
    if isinstance(stated, dict) and isinstance(derived, dict):
        for key in stated | derived:
            one, other = stated.get(key), derived.get(key)
            if is_wording(key, derived, wording) and _is_text(one) and _is_text(other):
                continue
            if absent and key not in stated:
                absent(f"{place}.{key}")
            else:
                yield from mismatches(one, other, f"{place}.{key}", wording, absent)
    elif isinstance(stated, list | tuple) and isinstance(derived, list | tuple):
        if len(stated) != len(derived):
            yield place
            return
        for index, (one, other) in enumerate(zip(stated, derived, strict=True)):
            yield from mismatches(one, other, f"{place}[{index}]", wording, absent)
    elif not _is_close(stated, derived):
        yield place


def is_wording(key: str, record: Mapping[str, Any], wording: Set[str]) -> bool:
    """The reason for a dated change or an adjudicated claim is a person's, and is on record."""
    is_a_persons = key == "reason" and ("at" in record or record.get("by") == "adjudication")
    return key in wording and not is_a_persons


def _is_text(value: Any) -> bool:
    return all(map(_is_text, value)) if isinstance(value, list) else isinstance(value, str | None)


def _is_close(one: Any, other: Any) -> bool:
    floats = isinstance(one, float) and isinstance(other, float)
    return floats and math.isclose(one, other, abs_tol=_ROUNDING)
