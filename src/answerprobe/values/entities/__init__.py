"""Registered names, and where a text has them."""

from typing import Annotated

from pydantic import BeforeValidator, Field, StrictBool

from answerprobe.records import Id, Record, Text, listed

_Name = Annotated[Text, Field(max_length=200)]


class Entity(Record):
    """A business, product or place that an answer may name."""

    id: Id
    name: _Name
    aliases: Annotated[tuple[_Name, ...], BeforeValidator(listed)] = ()
    ordinary: StrictBool | None = None
    """Whether its shortest name is also an everyday word or phrase. By default a list says."""
