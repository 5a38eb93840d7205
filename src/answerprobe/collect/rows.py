"""The rows of a file of answers that were collected elsewhere."""

import json
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt, model_validator

from answerprobe.errors import InputError
from answerprobe.plan.mistakes import Mistakes
from answerprobe.providers import PASTED, ROUTES
from answerprobe.providers.body import parse
from answerprobe.records.attempts import Reply
from answerprobe.records.base import Record, Text, listed
from answerprobe.records.questions import language_tag
from answerprobe.tables.text import decode, read_bytes

_MEGABYTES = 500


def _moment(value: object) -> datetime:
    """A time with no zone is taken as UTC, and a date as its first moment."""
    try:
        text = value.isoformat() if isinstance(value, date) else value
        moment = datetime.fromisoformat(text.strip().upper())  # type: ignore[attr-defined]
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, AttributeError, OverflowError):
        raise ValueError('must be written year first, as "2026-12-02T14:30:00+01:00"') from None
    if moment > datetime.now(UTC) + timedelta(days=1):
        raise ValueError("is in the future")
    return moment


def _provider(name: str) -> str:
    if name.lower() not in ROUTES:
        raise ValueError(f"must be one of {', '.join(ROUTES)}")
    return name.lower()


class Row(Record):
    assistant: Text
    question: Text
    language: Annotated[str, AfterValidator(language_tag)]
    collected_at: Annotated[datetime, BeforeValidator(_moment)]
    repeat: Annotated[StrictInt, Field(ge=1)] | None = None
    text: str | None = None
    model: Text | None = None
    outcome: Literal["observed", "refused", "truncated", "timed_out", "failed"] | None = None
    cited: Annotated[tuple[Text, ...], BeforeValidator(listed)] | None = None
    response: Any = None
    provider: Annotated[Text, AfterValidator(_provider)] | None = None
    status: Annotated[int, Field(ge=100, le=599)] | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        raw = [self.response, self.provider, self.status]
        if raw == [None] * 3:
            if self.text is None and self.outcome in (None, "observed"):
                raise ValueError("needs either text, or response with provider and status")
        elif None in raw:
            raise ValueError("a raw response needs all of response, provider and status")
        elif any(each is not None for each in (self.text, self.model, self.outcome, self.cited)):
            raise ValueError("text, model, outcome and cited are read from a response; remove them")
        return self

    @property
    def wire_format(self) -> str:
        return self.provider or PASTED

    def reply(self) -> Reply:
        """Return the response as given. For pasted text, the row's own fields stand in for one."""
        body = self.response
        if self.provider is None:
            body = self.model_dump(include={"text", "model", "outcome", "cited"}, exclude_none=True)
        text = body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
        return Reply(status=self.status or 200, body=text.encode())


def read_rows(path: Path, mistakes: Mistakes) -> Iterator[tuple[str, Row]]:
    """Yield the sound rows of a JSON Lines file, each with its place."""
    try:
        text = decode(read_bytes(path, _MEGABYTES))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not text.strip():
        raise InputError(f"{path}: has no rows")
    for number, line in enumerate(text.split("\n"), 1):
        place = f"{path}: line {number}"
        if not line.strip():
            continue
        if (data := parse(line.encode())) is None:
            mistakes.add(place, None, "is not one JSON object; JSON Lines has one on each line")
        elif row := mistakes.parse(Row, data, place):
            yield place, row
