"""Lists: several names or descriptions, in any order. The text rules find each item."""

import re

from answerprobe.values.kinds.base import Kind, MisfitError

_MOST_ITEMS = 200


def parse(typed: str) -> tuple[str, ...]:
    items = tuple(dict.fromkeys(" ".join(item.split()) for item in re.split("[;；\n]", typed)))
    items = tuple(filter(None, items))
    if not 0 < len(items) <= _MOST_ITEMS:
        raise MisfitError(
            f"{typed[:80]!r} is no list. Write 1 to {_MOST_ITEMS} items with semicolons between "
            "them, such as 'English; French; Polish'."
        )
    return items


KIND: Kind[tuple[str, ...]] = Kind(parse=parse, spell="; ".join)
