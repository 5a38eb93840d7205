"""Entries as people type them, in a table or in TOML.

A value that cannot be read is replaced by a ValueError, which is reported with the entry's other
mistakes.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import Annotated, Any

from pydantic import BeforeValidator

from answerprobe.inputs.toml import composed
from answerprobe.questions.plan.questionsets import Question
from answerprobe.records import Text, listed
from answerprobe.values.facts import looks_grouped, number_fields
from answerprobe.values.text.language import load_language
from answerprobe.values.typed import SERIAL_DATE, canonical_value, fact_day

DAYS = ("checked", "valid_from", "valid_until")
_SAMPLE = "sample_"
_Samples = Annotated[tuple[Text, ...], BeforeValidator(listed)]
# A spreadsheet saves its TRUE and FALSE in its own language.
_TRUE = "1 true wahr vrai verdadero vero verdadeiro waar sant sand sann prawda pravda doğru истина"
_FALSE = "0 false falsch faux falso onwaar falskt falsk usann fałsz nepravda yanliş ложь"
_TRUTHS = dict.fromkeys(_TRUE.split(), "yes") | dict.fromkeys(_FALSE.split(), "no")


class QuestionEntry(Question):
    """A question with sample answers, each under the result that its author expects."""

    sample_correct: _Samples = ()
    sample_incorrect: _Samples = ()
    sample_invented: _Samples = ()
    sample_unverifiable: _Samples = ()
    sample_not_attempted: _Samples = ()
    sample_refused: _Samples = ()

    def question(self) -> Question:
        return Question(id=self.id, text=self.text, facts=self.facts)

    def samples(self) -> Iterator[tuple[str, str]]:
        """Yield each expected result with its answer."""
        for key, answers in self:
            if key.startswith(_SAMPLE):
                yield from ((key.removeprefix(_SAMPLE), answer) for answer in answers)


def as_meant(entry: Any, *, fact: bool = False, language: str | None = None) -> Any:
    """Even out the ways to type one thing, so that none of them is a change of plan."""
    entry = composed(entry)
    if not fact or not isinstance(entry, dict):
        return entry
    for key in DAYS:
        if isinstance(entry.get(key), int) and SERIAL_DATE.fullmatch(str(entry[key])):
            entry[key] = str(entry[key])
    for key, read in _fact_readers(language).items():
        if isinstance(entry.get(key), str):
            try:
                entry[key] = read(entry[key])
            except ValueError as error:
                entry[key] = error
    value = entry.get("value")
    if entry.get("kind") == "yesno" and isinstance(value, str):
        entry["value"] = _TRUTHS.get(value.strip().lower(), value)
    if entry.get("kind") == "phone" and isinstance(value, int):
        entry["value"] = ValueError('loses its + as a number; put it in quotes: "+49 40 1234567"')
    # TOML takes 11.000 for eleven, which its author may not.
    for key in number_fields(entry):
        values = entry[key] if isinstance(entry[key], list) else [entry[key]]
        grouped = [each for each in values if isinstance(each, Decimal) and looks_grouped(each)]
        if grouped and not (language and load_language(language).decimal_mark == "."):
            whole = str(grouped[0]).replace(".", "")
            entry[key] = ValueError(f"can be read in two ways. Write {whole} or {grouped[0]}0")
    return entry


def kind_of(typed: str) -> str:
    """Make `Yes/No` and `E-Mail` the names of their kinds."""
    return re.sub(r"[\s/_.-]", "", unicodedata.normalize("NFKC", typed)).lower()


def truth_of(typed: str, language: str | None = None) -> bool:
    return canonical_value("yesno", _TRUTHS.get(typed.strip().lower(), typed), language) == "yes"


def _one_line(typed: str) -> str:
    return " ".join(typed.split())


def _fact_readers(language: str | None) -> dict[str, Callable[[str], object]]:
    return {
        "kind": kind_of,
        "published": partial(truth_of, language=language),
        **{key: partial(fact_day, language=language, recent=key == "checked") for key in DAYS},
        # Facts are grouped by these, so a space that nobody sees must not part them.
        **dict.fromkeys(("subject", "subject_id", "label"), _one_line),
    }
