"""Take an entry's payload as a record."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from answerprobe.archive.chain import Entry
from answerprobe.archive.reader import Reader

Payload = TypeVar("Payload", bound=BaseModel)


def payload_of(archive: Reader, entry: Entry | int, model: type[Payload]) -> Payload:
    """Return the payload of an entry, given as itself or by its number."""
    entry = archive.entry(entry) if isinstance(entry, int) else entry
    try:
        return model.model_validate(entry.payload)
    except ValidationError:
        raise archive.damaged(f"entry {entry.seq} ({entry.kind}) is malformed") from None
