"""Questions, and the sets they come in."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from answerprobe.inputs.tables.header import column_name
from answerprobe.inputs.toml import composed
from answerprobe.records import Id, Record, Text, listed

TAG_COLUMN = "tag:"
"""With a tag's name after it, that tag's column in a table, and its filter in a page."""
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

    by: Literal["person", "model", "nobody", "unknown"]
    name: Text | None = None
    native: bool | None = None
    how: Text | None = None

    @model_validator(mode="after")
    def _named(self) -> Self:
        if self.by in ("person", "model") and self.name is None:
            raise ValueError(f"needs the name of the {self.by}")
        return self


def _somebody(writers: tuple[Provenance, ...]) -> tuple[Provenance, ...]:
    if any(writer.by == "nobody" for writer in writers):
        raise ValueError('must be by "person" or "model"')
    return writers


Credits = Annotated[tuple[Provenance, ...], BeforeValidator(listed), Field(min_length=1)]
Writers = Annotated[Credits, AfterValidator(_somebody)]


def _tags(typed: object) -> object:
    """Name a tag as a column is named, so that a table and TOML give the same plan."""
    if not isinstance(typed, Mapping):
        return typed
    tags = {}
    for name, value in typed.items():
        if (key := column_name(str(name))) in tags:
            raise ValueError(f'names "{key}" twice')
        if isinstance(value, list | tuple):
            raise ValueError(f'"{key}" can have only one value; make a tag for each')
        if isinstance(value, int | float | Decimal | date):
            value = str(value).lower()
        tags[key] = " ".join(composed(value).split()) if isinstance(value, str) else value
    return {name: value for name, value in sorted(tags.items()) if value not in ("", None)} or None


class Question(Record):
    """A question as it is put, and the ids of the facts it asks for."""

    id: Id
    text: Text
    facts: Annotated[tuple[Id, ...], BeforeValidator(listed)] = ()
    tags: Annotated[dict[Id, Text] | None, BeforeValidator(_tags)] = None

    def grounds(self) -> dict[str, Any]:
        """Return what a verdict can depend on, which tags are not."""
        return self.model_dump(mode="json", exclude_none=True, exclude={"tags"})

    def tag_cells(self) -> dict[str, str]:
        return {TAG_COLUMN + name: value for name, value in (self.tags or {}).items()}


class QuestionSet(Record):
    """Questions in one declared language, with who wrote and who checked them."""

    language: Annotated[str, AfterValidator(language_tag)]
    written: Writers
    checked: Credits
    questions: tuple[Question, ...] = ()
