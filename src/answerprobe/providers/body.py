"""Response bytes as JSON."""

import json
import re
from decimal import Decimal
from typing import Any

Json = dict[str, Any]

MAX_NESTING = 100

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse(body: bytes) -> Json | None:
    """Return the JSON object in `body`, or None if it holds anything else."""
    try:
        text = body.decode("utf-8-sig")
        data = json.loads(text)
        if _SURROGATE_ESCAPE.search(text):
            data = json.loads(well_formed(json.dumps(data, ensure_ascii=False)))
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) and _is_shallow(data) else None


def _is_shallow(data: Json) -> bool:
    """A stated limit, since Python's own would depend on who is calling."""
    level: list[Any] = [data]
    for _ in range(MAX_NESTING):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [v for values in inside for v in values if isinstance(v, dict | list)]):
            return True
    return False


def well_formed(text: str) -> str:
    """Replace each half of a cut emoji, which UTF-8 cannot hold, and keep the offsets."""
    return _SURROGATE.sub("\ufffd", text)


def at(data: Any, *path: str) -> Any:
    """Follow `path` through nested objects. A missing step gives None."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def count(value: Any) -> int | None:
    """Return a sane count, or None: odd usage figures must not cost an answer."""
    return value if type(value) is int and 0 <= value < 2**40 else None


def total(*values: Any) -> int | None:
    counts = [number for number in map(count, values) if number is not None]
    return sum(counts) if counts else None


def decimal(value: Any) -> Decimal | None:
    sane = type(value) in (int, float) and 0 <= value < 2**53
    return Decimal(str(value)) if sane else None
