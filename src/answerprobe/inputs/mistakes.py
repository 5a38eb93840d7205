"""Gather all mistakes of a user's files, each with its place."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, RootModel, ValidationError
from pydantic_core import ErrorDetails

from answerprobe.errors import InputError

Model = TypeVar("Model", bound=BaseModel)

_MOST_SHOWN = 200
_WORDING = {
    "missing": "is missing",
    "union_tag_not_found": "is missing",
    "model_attributes_type": "must be a table of keys and values",
    "string_type": "must be text in quotes",
    "string_too_short": "is empty",
    "string_unicode": "is not valid Unicode text",
    "too_short": "is empty",
    "string_pattern_mismatch": "may hold only letters, digits and . _ : -",
    "timezone_aware": "needs its offset from UTC, as in 2026-12-01T14:30:00-05:00",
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
            # A list whose only item is bad is reported as empty too, which would mislead.
            if error["type"] == "too_short" and error["input"]:
                continue
            self.add(place, _field(data, error), _message(model, error))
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


def _field(data: Any, error: ErrorDetails) -> str:
    """Name the place as its author sees it, as in `task 2 (cable): rule 1: amount`."""
    words, steps = "", error["loc"]
    for depth, step in enumerate(steps, 1):
        if isinstance(step, int):
            if isinstance(data, list) and step < len(data) and isinstance(data[step], dict):
                data = data[step]
                name = f" ({data['id']})" if isinstance(data.get("id"), str) else ""
                words = f"{words.removesuffix('.').removesuffix('s')} {step + 1}{name}: "
        elif isinstance(data, dict) and step in data:
            data, words = data[step], f"{words}{step}."
        elif error["type"] == "missing" and depth == len(steps):
            words += step  # any other step that is not in the data names a member of a union
    if error["type"].startswith("union_tag"):
        words += error["ctx"]["discriminator"].strip("'")
    return words.rstrip(".: ")


def _message(model: type[BaseModel], error: ErrorDetails) -> str:
    if isinstance(error["input"], ValueError):  # stands in for a value that could not be read
        return str(error["input"])
    if error["type"] == "extra_forbidden":
        *path, key = error["loc"]
        return "unknown key" + _nearest(str(key), _keys_at(model, path))
    if error["type"] == "union_tag_invalid":
        known = error["ctx"]["expected_tags"].replace("'", "").split(", ")
        return "is not known" + _nearest(str(error["ctx"]["tag"]), known)
    plain = error["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return _WORDING.get(error["type"], plain)


def _nearest(word: str, known: list[str]) -> str:
    return _suggestion(word, known) or f"; known are {', '.join(known)}"


def _keys_at(model: type[BaseModel], path: Sequence[str | int]) -> list[str]:
    is_union = issubclass(model, RootModel)
    models = _models_in(model.model_fields["root"].annotation) if is_union else [model]
    for step in (step for step in path if isinstance(step, str)):
        tagged = [each for each in models if len(models) > 1 and _has_tag(each, step)]
        fields = (each.model_fields[step] for each in models if step in each.model_fields)
        models = tagged or [m for each in fields for m in _models_in(each.annotation)] or models
    return list(dict.fromkeys(key for each in models for key in each.model_fields))


def _has_tag(model: type[BaseModel], tag: str) -> bool:
    return any(tag in get_args(field.annotation) for field in model.model_fields.values())


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for each in get_args(annotation) for model in _models_in(each)]
