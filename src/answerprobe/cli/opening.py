"""Open the STUDY of a command, once, and find its method."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from answerprobe.cli.console import is_terminal
from answerprobe.errors import InputError
from answerprobe.methods import commands_of
from answerprobe.terminal import say

if TYPE_CHECKING:
    from answerprobe.archive import Reader
    from answerprobe.lifecycle.amending import Proposal
    from answerprobe.lifecycle.setup import StudyFile
    from answerprobe.lifecycle.study import OpenStudy


def open_study(path: Path, method: str | None = None) -> "OpenStudy[Any, Any]":
    """Open a study file, an archive or a bundle. With `method`, refuse a study of another."""
    from answerprobe.archive import Reader
    from answerprobe.lifecycle.setup import require_method
    from answerprobe.lifecycle.state import registration_in
    from answerprobe.lifecycle.study import OpenStudy

    source = _source(path)
    found = registration_in(source)[1].method if isinstance(source, Reader) else source.method
    require_method(path, found, method or found)
    study = OpenStudy(commands_of(found).method, source)
    if is_terminal():
        study.confirm = _confirm_move
    return study


def open_archive(path: Path, method: str) -> "Reader":
    """Open a study's archive alone, which spares loading the method's code."""
    from answerprobe.archive import Reader, require_nothing_rescued
    from answerprobe.lifecycle.setup import require_method
    from answerprobe.lifecycle.state import registered_archive

    if isinstance(source := _source(path), Reader):
        return source
    require_method(path, source.method, method)
    if not source.archive.exists():
        require_nothing_rescued(source.archive)
    return click.get_current_context().with_resource(registered_archive(source.archive))


def _source(path: Path) -> "Reader | StudyFile":
    from answerprobe.archive import is_archive, is_zip
    from answerprobe.lifecycle.setup import StudyFile
    from answerprobe.lifecycle.state import registered_archive

    if path.suffix.lower() == ".zip" and not path.exists():
        raise InputError(f"{path}: there is no such file.")
    if path.suffix.lower() in (".sqlite", ".zip") or is_archive(path) or is_zip(path):
        return click.get_current_context().with_resource(registered_archive(path))
    return StudyFile.read(path)


def effect_text(title: str, proposal: "Proposal[Any]") -> str:
    from answerprobe.rendering.layout import field_lines, page

    return page([title, *field_lines(proposal.describe())])


def _confirm_move(proposal: "Proposal[Any]") -> None:
    title = "This release no longer has the study's rules. New results need this amendment:"
    say(effect_text(title, proposal))
    click.confirm("It stays on record for good. Record it and go on?", abort=True, err=True)
