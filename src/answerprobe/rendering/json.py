"""JSON that is safe to print: control characters are always escaped."""

import json
from collections.abc import Iterable, Iterator

from answerprobe.terminal import escaped


def json_text(data: object) -> str:
    return escaped(json.dumps(data, ensure_ascii=False, indent=2)) + "\n"


def json_lines(rows: Iterable[object]) -> Iterator[str]:
    for row in rows:
        yield escaped(json.dumps(row, ensure_ascii=False)) + "\n"
