"""Values as the people of one locale type them, rewritten in the spelling that all share."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from answerprobe.values.facts import Kind
from answerprobe.values.kinds import KINDS, phone
from answerprobe.values.kinds.base import LONGEST_TYPED_VALUE, MisfitError
from answerprobe.values.local.amounts import read_money, read_number, read_quantity
from answerprobe.values.local.dates import read_date
from answerprobe.values.local.hours import read_hours
from answerprobe.values.local.vocabulary import vocabulary
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import load_language
from answerprobe.values.text.tokens import split

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]")
_STATUSES = {"open": "open", "shut": "closed", "gone": "closed", "paused": "temporarily closed"}


@lru_cache(maxsize=1 << 12)
def local_spelling(kind: Kind, typed: str, language: str) -> str | None:
    """Return what the whole value means in that locale, in its canonical spelling.

    None if it means nothing there. Raise MisfitError if there is more to say than that.
    """
    if kind not in _READERS or len(typed) > LONGEST_TYPED_VALUE:
        return None
    plain = re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), typed)
    readings = list(dict.fromkeys(_READERS[kind](_DIRECTION_MARKS.sub("", plain), language)))
    if len(readings) > 1:
        choices = " or ".join(map(repr, readings[:2]))
        raise MisfitError(f"{typed!r} can be read in two ways in {language}. Write {choices}.")
    return KINDS[kind].spell(KINDS[kind].parse(readings[0])) if readings else None


def _hours(typed: str, tag: str) -> list[str]:
    try:
        return [read_hours(typed, tag)]
    except MisfitError as cause:
        raise type(cause)(
            f"{typed!r} cannot be read as hours in {tag}: {cause}. Write days and times, as in "
            "'Tue-Sun 10am-6pm, closed Mon' or 'Tu-Su 10:00-18:00; Mo off'."
        ) from None


def _listed(meanings: dict[str, str]) -> Callable[[str, str], list[str]]:
    def read(typed: str, tag: str) -> list[str]:
        words = split(typed.rstrip("."))
        marks = vocabulary(tag).scan(words)
        return [value for key, value in meanings.items() if 0 < marks.past(key, 0) == len(words)]

    return read


def _phone(typed: str, tag: str) -> list[str]:
    """Read a number after a label such as `Tel.:`."""
    answer = Answer(typed, load_language(tag))
    label = answer.marks.at("about", 0)
    rest = answer.text[answer.ends[label.end - 1] :] if label and "phone" in label.value else typed
    try:
        return [phone.parse(rest.lstrip(".: "))]
    except MisfitError:
        return []


_READERS: dict[Kind, Callable[[str, str], list[str]]] = {
    "number": read_number,
    "quantity": read_quantity,
    "money": read_money,
    "date": read_date,
    "hours": _hours,
    "phone": _phone,
    "yesno": _listed({"yes": "yes", "no": "no"}),
    "status": _listed(_STATUSES),
}
