"""The language that each reference is typed in, and how its values were read."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from answerprobe.inputs.mistakes import Mistakes
from answerprobe.questions.plan.questionsets import language_tag
from answerprobe.questions.plan.rules import fact_mistakes
from answerprobe.questions.plan.typed import DAYS, as_meant, kind_of
from answerprobe.records import listed
from answerprobe.terminal import escaped
from answerprobe.values.doubts import doubt_about
from answerprobe.values.facts import Fact, Kind
from answerprobe.values.references import canonical_fact, missing_values
from answerprobe.values.text.language import load_language
from answerprobe.values.typed import canonical_value

_log = logging.getLogger(__name__)
_SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-]\d\d(?:\d\d)?(?: .*)?")
_Data = Mapping[str, Any] | None


class Reading(NamedTuple):
    """A value that is registered in another spelling than it was typed in, or that is in doubt."""

    fact: Fact
    field: str
    typed: str
    read: str
    language: str | None
    doubt: str | None = None

    def __str__(self) -> str:
        name = self.fact.id if self.field == "value" else f"{self.fact.id}, {self.field}"
        said = f"{name}: {self.typed!r} is read as {self.read!r}"
        return f"{said}. {self.doubt}" if self.doubt else said


@dataclass
class FactReader:
    """Reads facts for a study with these question sets, given as they were typed."""

    sets: list[_Data] = field(default_factory=list)
    registered: bool = False
    """A value that is in doubt keeps its neutral reading, and is not refused."""
    aloud: bool = False
    """Each reading gets a notice."""
    readings: list[Reading] = field(default_factory=list)
    languages: dict[str, str | None] = field(default_factory=dict)
    """By the id of each fact that was read."""

    def language_of(self, reference: _Data) -> str | None:
        """Return the language that a file states, or else that of the sets that use it."""
        if reference and "language" in reference:
            return _tag(reference)
        ids = {str(row.get("id")).strip() for row in _rows(reference, "facts")}
        using = [each for each in self.sets if each and ("templates" in each or ids & _asked(each))]
        return only(map(_tag, using or self.sets))

    def read(self, row: Any, language: str | None, place: str, mistakes: Mistakes) -> Fact | None:
        """Return an entry's fact as it is registered, or note its mistakes."""
        fact = mistakes.parse(Fact, as_meant(row, fact=True, language=language), place)
        if fact is None:
            return None
        for mistake in (found := list(fact_mistakes(fact, language, registered=self.registered))):
            mistakes.add(place, *mistake)
        if found:
            return None
        clean = canonical_fact(fact, language)
        readings = _readings(row, fact, clean, language)
        if not self.registered and (doubtful := [each for each in readings if each.doubt]):
            for each in doubtful:
                mistakes.add(place, each.field, ambiguity(fact.kind, each.typed, language) or "")
            return None
        self.languages[fact.id] = language
        self.readings += readings
        for reading in readings if self.aloud else ():
            _log.warning("%s", escaped(f"Fact {reading}"))
        return clean

    def in_force(self, facts: Mapping[str, Fact]) -> list[Reading]:
        """Return the readings of the facts that no amendment has replaced or withdrawn."""
        return [each for each in self.readings if facts.get(each.fact.id) == each.fact]


def ambiguity(kind: Kind, typed: str, language: str | None) -> str | None:
    """Say what else a readable value may mean, and how to write each meaning."""
    if not (doubt := doubt_about(kind, typed, language)):
        return None
    read = canonical_value(kind, typed, language)
    if kind == "list":
        remedy = "End a single item with a semicolon."
    elif not doubt_about(kind, read, language):
        remedy = f"For {read!r}, write that."
    elif kind == "hours":
        remedy = "Or else spell out the days, and say which half of the day each time is in."
    else:
        remedy = ""
    return f"{typed!r} is ambiguous. {doubt} {remedy}".strip()


def date_order_mistakes(reference: _Data, language: str | None) -> Iterator[tuple[str, str]]:
    """A spreadsheet saves dates in its own order, which 12/25/2026 in a Brazilian file shows."""
    orders = load_language(language).date_orders if language else ()
    typed = [
        str(row.get(key)).strip()
        for row in _rows(reference, "facts")
        for key in (*DAYS, "value")
        if key != "value" or kind_of(str(row.get("kind"))) == "date"
    ]
    days = [day for day in map(_SLASHED.fullmatch, typed) if day and len(orders) == 1]
    against = [day[0] for day in days if int(day[2 if orders == ("dmy",) else 1]) > 12]
    either = [day[0] for day in days if 12 >= int(day[1]) != int(day[2]) <= 12]
    if against and either:
        cause = f"{against[0]} is not in the order of {language}, so {either[0]} may not be either"
        yield "facts", f"{cause}. Write dates as 2026-12-01"


def only(languages: Iterable[str | None]) -> str | None:
    """Return the language that all have, if there is one."""
    distinct = set(languages)
    return distinct.pop() if len(distinct) == 1 else None


def _readings(row: Any, fact: Fact, clean: Fact, language: str | None) -> list[Reading]:
    missing = {name for name, _ in missing_values(fact)}
    found = []
    for (name, typed), (_, read) in zip(fact.typed_values(), clean.typed_values(), strict=True):
        doubt = doubt_about(fact.kind, typed, language)
        if name in missing:
            doubt = "That is what a program writes for a missing value. Amend the fact."
        found.append(Reading(clean, name, typed, read, language, doubt))
    for name in ("tolerance", *DAYS):
        if (value := getattr(clean, name)) is not None:
            found.append(Reading(clean, name, str(row[name]), str(value), language))
    return [each for each in found if each.doubt or each.typed != each.read]


def _tag(file: _Data) -> str | None:
    """A wrong tag is reported with its file's other mistakes."""
    with suppress(ValueError):
        return language_tag(str((file or {}).get("language", "")).strip())
    return None


def _rows(file: _Data, key: str) -> list[dict[str, Any]]:
    rows = (file or {}).get(key)
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []


def _asked(questionset: _Data) -> set[str]:
    named = (listed(row.get("facts", [])) for row in _rows(questionset, "questions"))
    return {str(id).strip() for ids in named if isinstance(ids, list | tuple) for id in ids}
