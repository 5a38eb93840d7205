"""Tell an earlier output, which can be made again, from somebody's work, which cannot."""

import csv
import json
import re
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import click

from answerprobe.archive import is_archive, is_zip, sha256
from answerprobe.cli.checksums import is_edited
from answerprobe.cli.console import is_terminal
from answerprobe.errors import InputError
from answerprobe.inputs.toml import as_path
from answerprobe.lifecycle.state import StudyState
from answerprobe.rendering.json import json_text
from answerprobe.terminal import escaped

_Rows = Generator[list[Any], None, None]
_SEAL = re.compile(r"sha256:[0-9a-f]{64}")
_PAGE_START = re.compile(r"\s*<!doctype html>.* answerprobe report</title>", re.DOTALL)
_START_LENGTH = 4096
_LONGEST_CELL = 2**31 - 1


def require_replaceable(
    output: Path | None, study: Path, state: StudyState[Any], is_earlier: Callable[[Path], bool]
) -> None:
    """Refuse a study's own files. Ask about any other work, or refuse it if nobody is there."""
    if output is None:
        return
    if _is_the_studys(output, study, state):
        raise InputError(
            f"{output} is an archive, a bundle or one of a study's own files. Choose another name."
        )
    if not output.is_file() or not output.stat().st_size:
        return
    with suppress(Exception):  # whatever cannot be read as our output is not one
        if is_earlier(output):
            return
    found = f"{output} exists, and is no earlier output of this command, or may have been edited."
    if not is_terminal():
        raise InputError(f"{found} Choose another name, or remove it first.")
    click.confirm(escaped(f"{found} Overwrite it?"), abort=True, err=True)


def is_report(path: Path, title: str) -> bool:
    """Whether the file begins as a report does, gives a seal, and shows no sign of an edit."""
    text = path.read_text("utf-8")
    if not _SEAL.search(text) or is_edited(text):
        return False
    if text.startswith("{"):
        return next(iter(data := json.loads(text))) == "study" and text == json_text(data)
    if _PAGE_START.match(text[:_START_LENGTH]):
        return text.rstrip().endswith("</html>")
    heading = text.partition("\n")[0].removeprefix("# ").replace("\\", "").strip()
    return heading in (title, f"Study {title}")


def is_export(path: Path, tables: Collection[Sequence[str]]) -> bool:
    """An export has the columns of one of the `tables`, and no note or answer typed into it."""
    with closing(_sheet_rows(path) if is_zip(path) else _text_rows(path)) as rows:
        names = next(rows)
        # An earlier release had fewer columns.
        if not any(names[:3] == [*own[:3]] and set(names) <= set(own) for own in tables):
            return False
        return not any(
            _is_note(row) or _is_typed(dict(zip(names, row, strict=False))) for row in rows
        )


def _is_note(row: list[Any]) -> bool:
    return sum(cell not in (None, "") for cell in row) < 2


def _is_typed(row: dict[str, Any]) -> bool:
    """An export of unasked slots makes a handy form for answers that are collected by hand."""
    was_sent = row.get("sent_search") not in (None, "")
    return bool(row.get("text")) and row.get("imported") not in (True, "TRUE") and not was_sent


def _text_rows(path: Path) -> _Rows:
    """A row that does not fit the columns is given as empty."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        first = file.readline()
        file.seek(0)
        if first.startswith("{"):
            yield (names := list(json.loads(first)))
            yield from ([*row.values()] if [*row] == names else [] for row in map(json.loads, file))
        else:
            csv.field_size_limit(_LONGEST_CELL)
            yield (names := next(rows := csv.reader(file)))
            yield from (row if len(row) == len(names) else [] for row in rows)


def _sheet_rows(path: Path) -> _Rows:
    from openpyxl import load_workbook

    with path.open("rb") as file, closing(load_workbook(file, read_only=True)) as book:
        first, *others = book.sheetnames
        is_resaved = book.properties.lastModifiedBy or book.properties.revision
        if is_resaved or not all(name.startswith(f"{first} ") for name in others):
            yield []
        yield from map(list, book[first].values)


def _is_the_studys(output: Path, study: Path, state: StudyState[Any]) -> bool:
    """A table of facts can have the very name that an export would get."""
    if output.name.endswith((".sqlite-wal", ".sqlite-shm", ".sqlite.lock")):
        return True
    if not output.is_file():
        return False
    if output.suffix.lower() in (".toml", ".zip") or is_archive(output):
        return True
    content = sha256(output.read_bytes())
    return any(
        file.blob == content or (study.parent / as_path(file.path)).resolve() == output.resolve()
        for file in state.authors_files()
    )
