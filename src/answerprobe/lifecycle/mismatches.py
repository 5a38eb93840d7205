"""Find where stated JSON data differs from what was derived again."""

import math
from collections.abc import Callable, Iterator
from typing import Any


def mismatches(
    stated: Any, derived: Any, place: str, absent: Callable[[str], None] | None = None
) -> Iterator[str]:
    """Yield the path of each value that differs. With `absent`, missing keys go there instead."""
    if stated == derived:
        return
    if isinstance(stated, dict) and isinstance(derived, dict):
        for key in stated | derived:
            if absent and key not in stated:
                absent(f"{place}.{key}")
            else:
                yield from mismatches(stated.get(key), derived.get(key), f"{place}.{key}", absent)
    elif isinstance(stated, list) and isinstance(derived, list) and len(stated) == len(derived):
        for index, (one, other) in enumerate(zip(stated, derived, strict=True)):
            yield from mismatches(one, other, f"{place}[{index}]", absent)
    elif not _close(stated, derived):
        yield place


def _close(one: Any, other: Any) -> bool:
    """Platforms can round the last bit of a float apart."""
    floats = isinstance(one, float) and isinstance(other, float)
    return floats and math.isclose(one, other, abs_tol=1e-9)
