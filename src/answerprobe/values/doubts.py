"""Values that have a neutral reading, and that a local may mean otherwise.

The neutral reading stands, since registered studies rest on it. The author is told.
"""

import re
from functools import lru_cache

from answerprobe.values.facts import Kind
from answerprobe.values.kinds import KINDS
from answerprobe.values.kinds.base import MisfitError, UnclearError
from answerprobe.values.local import local_spelling

_AMOUNTS = ("number", "money", "quantity")


@lru_cache(maxsize=1 << 12)
def doubt_about(kind: Kind, typed: str, language: str | None) -> str | None:
    """Return why the value may not have been read as it was meant."""
    if kind == "list" and not re.search("[;；\n]", typed) and re.search("[,、，]", typed):
        return "That is one item. Put semicolons between several."
    if kind not in ("date", "hours", "yesno", "status", *_AMOUNTS):
        return None
    try:
        spelled = KINDS[kind].spell(KINDS[kind].parse(typed))
    except MisfitError:
        return None
    in_english = kind in ("hours", *_AMOUNTS) and typed != spelled
    for tag in filter(None, (language, "en" if in_english else None)):
        try:
            local = local_spelling(kind, typed, tag)
        except UnclearError as error:
            return str(error)
        except MisfitError:
            continue
        if local and _differ(kind, local, spelled):
            return f"In {tag} it can mean {local!r}. If so, write that."
        if local:
            return None
    if language and kind in _AMOUNTS and re.search("[a-z]", typed) and typed != spelled:
        return f"That is by the words of another language than {language}."
    return None


def _differ(kind: Kind, one: str, other: str) -> bool:
    if kind == "hours":
        return bool(KINDS[kind].parse(one).days != KINDS[kind].parse(other).days)
    return one != other
