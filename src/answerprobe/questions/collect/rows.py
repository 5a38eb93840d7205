"""The rows of a file of answers that were collected elsewhere."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from answerprobe.errors import InputError
from answerprobe.inputs.frames import Frame, Source, cell_of
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.inputs.tables import Cell, is_table, read_table
from answerprobe.inputs.tables.cells import RETYPE
from answerprobe.inputs.text import decoded_lines, read_bytes
from answerprobe.providers import PASTED, ROUTES
from answerprobe.providers.body import at, parse
from answerprobe.providers.replies import Reply
from answerprobe.providers.sources.lists import addresses_in, is_list, separated
from answerprobe.questions.plan.questionsets import language_tag
from answerprobe.questions.plan.sheets import as_typed
from answerprobe.questions.plan.typed import as_meant
from answerprobe.records import Record, Text, listed
from answerprobe.values.typed import day_of

_MEGABYTES = 500
_REQUIRED = ("assistant", "question", "language", "collected_at")
_FULL_CELL = 32_767
_CLOCK = re.compile(
    r"(?:,? (?:at )?|T)(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([AP]M)? ?(?:UTC|GMT)?(Z|[+-][\d:]+)?$",
    re.IGNORECASE,
)
_CLOCK_ERROR = timedelta(minutes=5)


def _moment(value: object) -> datetime:
    """A time with no zone is taken as UTC, and a date as its first moment."""
    text = value.isoformat() if isinstance(value, date) else " ".join(str(value).split())
    try:
        try:
            moment = datetime.fromisoformat(text.upper())
        except ValueError:
            moment = _typed_moment(text)
        has_offset = moment.tzinfo is not None
        moment = moment if has_offset else moment.replace(tzinfo=UTC)
        moment.astimezone(UTC)  # fails at the calendar's very ends
    except (ValueError, OverflowError) as error:
        raise ValueError(f'must be written year first, as "2026-12-02T14:30Z": {error}') from None
    if (ahead := moment - datetime.now(UTC)) > _CLOCK_ERROR:
        raise ValueError(f"is in the future. {_cause_of(ahead, has_offset)}")
    return moment


def _cause_of(ahead: timedelta, has_offset: bool) -> str:
    if ahead > timedelta(hours=14):  # no time zone is further ahead
        return "Check the year, and the order of day and month"
    fault = "Its offset may be wrong" if has_offset else "It has no offset, so it was read as UTC"
    return f'{fault}. Write a local time with its offset, as "2026-12-02T14:30+09:00"'


def _typed_moment(text: str) -> datetime:
    """Read `02.12.2026 14:30` or `12/25/2026 2:30 PM`, as spreadsheets save a date with a time."""
    if (clock := _CLOCK.search(text)) is None:
        return datetime.combine(day_of(text), time())
    hours, rest, half, zone = clock.groups("")
    hour = int(hours) % 12 + 12 * (half.upper() == "PM") if half else int(hours)
    clock_time = time.fromisoformat(f"{hour:02}{rest}{zone.upper()}")
    return datetime.combine(day_of(text[: clock.start()]), clock_time)


def _whole(value: object) -> int:
    """Tools that write tables and JSON Lines often give 1 as 1.0 or as text."""
    if not (whole := re.fullmatch(r"(\d{1,9})([.,]0{1,2})?", str(value).strip())):
        raise ValueError("must be a whole number")
    return int(whole[1])


def _provider(name: str) -> str:
    if name.lower() not in ROUTES:
        raise ValueError(f"must be one of {', '.join(ROUTES)}")
    return name.lower()


def _whole_list(cell: str) -> str:
    """The cell is archived as it is, and taken apart when the answer is read."""
    addresses_in(cell)
    return cell


def _kept_gap(cell: object) -> object:
    """A gap keeps its place in a list, so that each [n] still names the right address."""
    return "" if cell is None else cell


_Links = Annotated[
    str,
    StringConstraints(strip_whitespace=True),
    BeforeValidator(_kept_gap),
    AfterValidator(_whole_list),
]


class Row(Record):
    assistant: Annotated[Text, BeforeValidator(as_meant)]
    question: Annotated[Text, BeforeValidator(as_meant)]
    language: Annotated[str, AfterValidator(language_tag)]
    collected_at: Annotated[datetime, BeforeValidator(_moment)]
    repeat: Annotated[int, Field(ge=1), BeforeValidator(_whole)] | None = None
    text: str | None = None
    model: Text | None = None
    outcome: Literal["observed", "refused", "truncated", "timed_out", "failed"] | None = None
    cited: Annotated[tuple[_Links, ...], BeforeValidator(listed)] | None = None
    response: Any = None
    provider: Annotated[Text, AfterValidator(_provider)] | None = None
    status: Annotated[int, Field(ge=100, le=599), BeforeValidator(_whole)] | None = None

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


def read_rows(source: Source, mistakes: Mistakes) -> Iterator[tuple[str, Row]]:
    """Yield the sound rows of a frame, a table or a JSON Lines file, each with its place."""
    if isinstance(source, Frame):
        rows = _frame(source)
    else:
        rows = _table(source) if is_table(source) else _json_lines(source)
    for place, data in rows:
        if data is None:
            mistakes.add(place, None, "is not one JSON object; JSON Lines has one on each line")
        elif row := mistakes.parse(Row, data, place):
            yield place, row


def _json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any] | None]]:
    is_empty = True
    try:
        for number, line in enumerate(decoded_lines(read_bytes(path, _MEGABYTES), path), 1):
            if is_empty and line.lstrip().startswith("["):
                raise InputError("is one JSON list; JSON Lines has one object on each line")
            if line.strip():
                is_empty = False
                yield f"{path}: line {number}", parse(line.encode())
        if is_empty:
            raise InputError("has no rows")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _table(path: Path) -> Iterator[tuple[str, dict[str, Any] | None]]:
    for row in read_table(path, Row.model_fields, _REQUIRED).rows:
        yield row.place, {column: _field(column, cell) for column, cell in row.cells.items()}


def _frame(frame: Frame) -> Iterator[tuple[str, dict[str, Any] | None]]:
    for place, row in frame.read(Row.model_fields, _REQUIRED):
        filled = {column: value for column, value in row.items() if value != "" or column == "text"}
        if filled.get("text") == "" and "response" in filled:
            del filled["text"]
        yield place, {column: _value(column, value) for column, value in filled.items()}


def _value(column: str, value: Any) -> object:
    """An answer stays exactly as it is, as it would in JSON Lines."""
    if column == "response":
        try:
            json.dumps(body := value.decode() if isinstance(value, bytes) else value)
        except (TypeError, ValueError):
            return ValueError("must be the response's text, or its JSON as dicts and lists")
        return body
    if (column == "text" and isinstance(value, str)) or isinstance(value, list | dict):
        return value
    cell = cell_of(value)
    if column == "text" and not cell.text.isdigit():
        return ValueError(f"was turned into {cell.text}. Read the column as text")
    return ValueError(f"holds {cell.text}") if cell.type == "error" else _field(column, cell)


def _field(column: str, cell: Cell) -> object:
    if column == "collected_at":
        return cell.text
    if column == "outcome":
        return re.sub(r"[ -]", "_", cell.text.lower())
    if column == "cited":
        return _links(cell.text)
    if column == "text" and cell.type != "text" and not cell.text.isdigit():
        return ValueError(f"the spreadsheet turned this answer into {cell.text}. {RETYPE}")
    if len(cell.text.encode("utf-16-le")) == 2 * _FULL_CELL:
        return ValueError("fills its cell, so the spreadsheet has cut it. Import it as JSON Lines")
    return as_typed(cell)


def _links(text: str) -> object:
    listing = at(parse(f'{{"links": {text}}}'.encode()), "links")
    if isinstance(listing, list) and all(isinstance(each, str) and each for each in listing):
        return listing
    return [text] if is_list(text) else separated(text)
