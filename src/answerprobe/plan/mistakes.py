"""Gather all mistakes of a user's files, each with its place."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from answerprobe.errors import InputError

Model = TypeVar("Model", bound=BaseModel)

_MOST_SHOWN = 200
_WORDING = {
    "missing": "is missing",
    "string_type": "must be text in quotes",
    "string_too_short": "is empty",
    "string_unicode": "is not valid Unicode text",
    "too_short": "is empty",
    "string_pattern_mismatch": "may hold only letters, digits and . _ : -",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "int_type": "must be a whole number",
    "decimal_parsing": "must be a number such as 0.5",
    "decimal_type": "must be a number such as 0.5",
    "tuple_type": "must be a list in [brackets]",
    "list_type": "must be a list in [brackets]",
    "model_type": "must be a table of keys and values",
    "dict_type": "must be a table of keys and values",
    "date_from_datetime_parsing": "must be a date written year first, such as 2026-12-01",
    "date_from_datetime_inexact": "must be a date written year first, such as 2026-12-01",
}


class Mistakes:
    def __init__(self) -> None:
        self._lines: list[str] = []

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, place: str, field: str | None, message: str) -> None:
        """Note a mistake. `place` names the file and the entry."""
        self._lines.append(": ".join(filter(None, (place, field, message))))

    def parse(self, model: type[Model], data: object, place: str) -> Model | None:
        """Return `data` as a `model`, or note what stands in the way."""
        try:
            return model.model_validate(data)
        except ValidationError as invalid:
            errors = invalid.errors()
        for error in errors:
            where = error["loc"]
            # A list whose only item is bad is reported as empty too, which would mislead.
            if error["type"] == "too_short" and error["input"]:
                continue
            field = ".".join(step for step in where if isinstance(step, str))
            self.add(place, field, _message(model, error))
        return None

    def suggestion(self, word: str, known: Iterable[str]) -> str:
        """Return "; did you mean ...?", or nothing. Mistakes that go unshown skip the search."""
        return _suggestion(word, known) if len(self) < _MOST_SHOWN else ""

    def raise_any(self, subject: str, consequence: str = "") -> None:
        if count := len(self):
            lines = [f"{subject} has {count} mistake{'s' * (count > 1)}{consequence}:"]
            lines += self._lines[:_MOST_SHOWN]
            if count > _MOST_SHOWN:
                lines.append(f"and {count - _MOST_SHOWN} more")
            raise InputError("\n  ".join(lines))


def _suggestion(word: str, known: Iterable[str]) -> str:
    nearest = difflib.get_close_matches(word.lower(), known, n=1)
    return f'; did you mean "{nearest[0]}"?' if nearest else ""


def _message(model: type[BaseModel], error: ErrorDetails) -> str:
    if isinstance(error["input"], ValueError):  # stands in for a value that could not be read
        return str(error["input"])
    if error["type"] == "extra_forbidden":
        *path, key = error["loc"]
        known = _keys_at(model, path)
        return "unknown key" + (_suggestion(str(key), known) or f"; known are {', '.join(known)}")
    plain = error["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return _WORDING.get(error["type"], plain)


def _keys_at(model: type[BaseModel], path: Sequence[str | int]) -> list[str]:
    for step in path:
        if isinstance(step, str):
            model = _model_in(model.model_fields[step].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
