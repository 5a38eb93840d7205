"""Questions, and the sets they come in."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from answerprobe.records import Id, Record, Text, listed

_TAG = re.compile(r"([a-z]{2,3})(-[a-z]{4})?(-(?:[a-z]{2}|\d{3}))?((?:-[a-z\d]{4,8})*)")


def language_tag(tag: str) -> str:
    """Return a BCP 47 tag in its usual letter case, so that `de_de` and `de-DE` are one."""
    match = _TAG.fullmatch(tag.strip().replace("_", "-").lower())
    if not match:
        raise ValueError('is not a language tag; write one such as "en", "de-DE" or "zh-Hant"')
    language, script, region, variants = match.groups("")
    return language + script.title() + region.upper() + variants


class Provenance(Record):
    """Who wrote or checked a question set, and how."""

    by: Literal["person", "model", "nobody"]
    name: Text | None = None
    native: bool | None = None
    how: Text | None = None

    @model_validator(mode="after")
    def _named(self) -> Self:
        if self.by != "nobody" and self.name is None:
            raise ValueError(f"needs the name of the {self.by}")
        return self


def _somebody(writers: tuple[Provenance, ...]) -> tuple[Provenance, ...]:
    if any(writer.by == "nobody" for writer in writers):
        raise ValueError('must be by "person" or "model"')
    return writers


Credits = Annotated[tuple[Provenance, ...], BeforeValidator(listed), Field(min_length=1)]
Writers = Annotated[Credits, AfterValidator(_somebody)]


class Question(Record):
    """A question as it is put, and the ids of the facts it asks for."""

    id: Id
    text: Text
    facts: Annotated[tuple[Id, ...], BeforeValidator(listed)] = ()


class QuestionSet(Record):
    """Questions in one declared language, with who wrote and who checked them."""

    language: Annotated[str, AfterValidator(language_tag)]
    written: Writers
    checked: Credits
    questions: tuple[Question, ...] = ()
