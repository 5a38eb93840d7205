"""Bundle a shopping study, and verify an archive or a bundle of one."""

from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from answerprobe.archive import Reader, copy_archive, is_zip
from answerprobe.archive.packed import member_names
from answerprobe.errors import ArchiveError, InputError
from answerprobe.lifecycle.contents import check_contents, reports_on
from answerprobe.lifecycle.packing import (
    FINDINGS,
    Members,
    archived_files,
    packing,
    plan_members,
    text,
    write_zip,
)
from answerprobe.lifecycle.published import PublishedReport
from answerprobe.lifecycle.verification import Verification, checking_reports, verified_chain
from answerprobe.rendering.sheets import csv_lines
from answerprobe.shopping.evidence import bundled_name
from answerprobe.shopping.keeping import reading
from answerprobe.shopping.method import Method, OwnBooks
from answerprobe.shopping.reporting import report_text

_PRIVATE = "PRIVATE.txt"
_WARNING = (
    "PRIVATE VIEW. This bundle holds private records and unredacted files. Do not publish it."
)
_REASON = "Private records and files are left out. No figure rests on them."
_MOST_FAULTS = 20


def write_bundle(
    method: Method[Any, OwnBooks], books: OwnBooks, target: Path, private: bool
) -> str:
    """Return the bundle's seal."""
    if private and books.copied_at:
        raise InputError(f"{books.archive.path} is a published copy, which has no private view.")
    entries = () if private else books.archive.entries()
    withheld: dict[int, Any] = {e.seq: {} for e in entries if books.withholds(e) and not e.withheld}
    reason = "" if private or books.copied_at else _REASON
    with packing(books.archive, target) as (copy, packed):
        copy_archive(books.archive, books.last.seq, copy, withheld, reason)
        # Everything else is made from the copy, and so cannot hold what that does not.
        with reading(method, copy, None) as told:
            told.evidence = books.evidence
            write_zip(packed, copy, _members(method, told, private))
        if not private:
            method.require_publishable(books, packed)
    return told.seal


def verify(
    method: Method[Any, OwnBooks], archive: Reader, seal: str | None, report: Path | None
) -> tuple[Verification, OwnBooks]:
    """Raise ArchiveError at the first thing that does not hold."""
    reports = reports_on(archive, report, ("study", "method", "seal"))
    done, books = verified_chain(archive, seal), method.books(archive)
    bundled = member_names(archive.path) if is_zip(archive.path) else []

    def check(report: PublishedReport) -> None:
        derived = method.findings(books, report.is_private).model_dump(mode="json")
        done.unchecked += report.check(derived, method.wording, None)
        done.reports += 1

    for entry in checking_reports(books.replay(), books.seal, reports, check):
        method.derive_again(books, entry, done)
    method.findings(books, False)
    done.findings, done.unchecked = 1, list(dict.fromkeys(done.unchecked))

    private = books.copied_at is None
    named = set(method.files(books, private))
    if faults := sorted(books.evidence.faults(named)):
        more = [f"And {len(faults) - _MOST_FAULTS:,} more."] * (len(faults) > _MOST_FAULTS)
        raise ArchiveError("\n".join(faults[:_MOST_FAULTS] + more))
    done.evidence = len(named)
    if bundled:
        own = archived_files(books.registration, books.amendment_entries)
        check_contents(archive, done, reports, _members(method, books, private), own)
    return done, books


def _members(method: Method[Any, OwnBooks], books: OwnBooks, private: bool) -> Members:
    def table(name: str) -> Iterator[str]:
        return csv_lines(method.columns_of(name, private), method.rows(books, name, private))

    page = Template(files("answerprobe.shopping").joinpath("bundle_page.md").read_text("utf-8"))
    seals = {"seal": books.seal, "registration_seal": books.registration_seal}
    warning = f"{_WARNING}\n\n" * private
    return {
        **({_PRIVATE: text(lambda: [warning])} if private else {}),
        "README.md": text(lambda: [warning, page.substitute(seals, own=method.bundle_page())]),
        "report.html": text(lambda: [report_text(method, books, "html", private)]),
        FINDINGS: text(lambda: [report_text(method, books, "json", private)]),
        **{f"tables/{name}.csv": text(partial(table, name)) for name in method.columns},
        **plan_members(books.archive, books.registration, books.amendment_entries),
        **{
            bundled_name(f): partial(books.evidence.chunks, f) for f in method.files(books, private)
        },
    }
