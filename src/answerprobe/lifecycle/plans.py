"""A plan of any method, as named parts that are compared and amended one by one."""

import json
import unicodedata
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BeforeValidator
from rapidfuzz.distance import Postfix, Prefix

from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.toml import composed
from answerprobe.records import Record, Text, listed

Outline = Mapping[str, Mapping[str, Any]]
"""A plan's parts with their fields, such as `{"fact harbour.adult": {"value": ...}}`."""
STUDY = "study"
"""The part that holds the plan's single values."""
_FEW, _LONG = 3, 100


_Texts = Annotated[
    tuple[Text, ...] | None, BeforeValidator(lambda typed: composed(listed(typed)) or None)
]


class Authorship(Record):
    """Keys that any study can register. An unset one is no part of its plan."""

    authors: _Texts = None
    licence: Annotated[Text | None, BeforeValidator(composed)] = None
    hypotheses: _Texts = None


class PossibleSecret(NamedTuple):
    place: str
    value: str
    advice: str


class BasePlan(Authorship):
    """Everything that is registered."""

    name: str

    @abstractmethod
    def outline(self) -> Outline: ...

    def named_files(self) -> Iterable[str]:
        """Yield the author's files that results rest on, such as code. Every bundle has them."""
        return ()

    def possible_secrets(self) -> Iterable[PossibleSecret]:
        return ()


AnyPlan = TypeVar("AnyPlan", bound=BasePlan)


def require_no_secrets(
    source: str, plans: Iterable[BasePlan], archived: Iterable[BasePlan] = ()
) -> None:
    """Refuse plans that would publish a secret. One that is archived already stops nothing."""
    known = {each.value for plan in archived for each in plan.possible_secrets()}
    found = (each for plan in plans for each in plan.possible_secrets() if each.value not in known)
    mistakes = Mistakes()
    for each in dict.fromkeys(found):
        mistakes.add(source, each.place, each.advice)
    mistakes.raise_any(source)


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
                    unseen = _unseen_edit(was, now)
                    yield f"{part}: {field}{unseen} was {_shown(was)} and is now {_shown(now)}"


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


def _shown(value: object) -> str:
    return "unset" if value is None else json.dumps(value, ensure_ascii=False)


def _unseen_edit(was: object, now: object) -> str:
    """Spell out an edit that a reader would miss: of spaces, look-alikes, or far into a text."""
    if not (isinstance(was, str) and isinstance(now, str)):
        return ""
    start = Prefix.similarity(was, now)
    end = Postfix.similarity(was[start:], now[start:])
    old, new = (text[start : len(text) - end] for text in (was, now))
    if _visible(was) == _visible(now):
        return f" (only spaces or invisible characters differ, from character {start + 1} on)"
    if max(len(old), len(new)) <= _FEW and not (old + new).isascii():
        old, new = (" ".join(f"U+{ord(each):04X}" for each in text) for text in (old, new))
    elif len(was) > _LONG:
        old, new = (text and _shown(text[:_LONG]) for text in (old, new))
    else:
        return ""
    return f" (at character {start + 1}, {old or 'nothing'} became {new or 'nothing'})"


def _visible(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text)
    return "".join(each for each in letters if unicodedata.category(each)[0] not in "CZ")
