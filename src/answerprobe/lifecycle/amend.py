"""Amendments: dated changes to a registered plan. The plan is any method's JSON data."""

from collections.abc import Mapping
from typing import Any

from answerprobe.archive import Draft
from answerprobe.lifecycle.freeze import RegisteredFile, listed_files, software
from answerprobe.records import Record


class Amendment(Record):
    reason: str
    plan: dict[str, Any]
    """The whole plan as amended, so that no later release has to apply the change again."""
    written: dict[str, Any] | None = None
    """The plan as the author's files had it, if they were not edited to match."""
    rules: dict[str, str]
    seen: int
    """How many results were in."""
    file: RegisteredFile
    """The dated file, named relative to the study's folder of amendments."""
    files: tuple[RegisteredFile, ...]
    """The author's own files."""
    settings: dict[str, Any] | None = None
    """Unregistered settings for what the amendment adds, until the author's files have them."""
    software: str


def amendment_draft(dated: tuple[str, bytes], files: Mapping[str, bytes], **fields: Any) -> Draft:
    (file,) = listed_files(dict([dated]))
    amendment = Amendment(file=file, files=listed_files(files), software=software(), **fields)
    return Draft("amendment", amendment.payload(), (dated[1], *files.values()))
