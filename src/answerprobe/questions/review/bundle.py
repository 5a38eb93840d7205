"""One zip file with all that a reviewer needs, and without what its author withholds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from string import Template

from answerprobe.archive import Reader, copy_archive
from answerprobe.errors import InputError
from answerprobe.lifecycle.packing import (
    FINDINGS,
    Members,
    archived_files,
    packing,
    plan_members,
    shipped,
    text,
    write_zip,
)
from answerprobe.questions.findings.tables import COLUMNS, rows_of
from answerprobe.questions.report.formats import report_text
from answerprobe.questions.review.withholding import Withholding
from answerprobe.questions.state.opening import reading
from answerprobe.questions.state.study import Ledger
from answerprobe.rendering.sheets import csv_lines


@dataclass(frozen=True, kw_only=True)
class Bundled:
    seal: str
    withheld: int
    """Answers whose payloads were left out."""
    twins: tuple[str, ...]
    """Ids of answers that are in the bundle and say word for word what a withheld one did."""


def write_bundle(
    archive: Reader, ledger: Ledger, target: Path, withhold: Iterable[str], reason: str | None
) -> Bundled:
    """`withhold` holds ids of answers or of assistants."""
    withheld = Withholding(archive, ledger, withhold)
    if bool(withheld.answers) != bool(reason and reason.strip()):
        raise InputError("Withholding needs both the answers to withhold and a reason.")
    withheld.require_absent_from(own_files(ledger))
    with packing(archive, target) as (copy, packed):
        copy_archive(archive, ledger.last.seq, copy, withheld.stand_ins(), reason or "")
        # Everything else is made from the copy, and so cannot hold what that does not.
        with reading(copy) as (published, told):
            write_zip(packed, copy, members(published, told))
    return Bundled(seal=told.seal, withheld=len(withheld.answers), twins=withheld.twins())


def members(archive: Reader, ledger: Ledger) -> Members:
    def table(name: str) -> Iterator[str]:
        return csv_lines(COLUMNS[name], rows_of(archive, ledger, name))

    return {
        "README.md": text(lambda: [_page(ledger)]),
        "report.html": text(lambda: [report_text(archive, ledger, "html")]),
        FINDINGS: text(lambda: [report_text(archive, ledger, "json")]),
        **{f"tables/{name}.csv": text(partial(table, name)) for name in COLUMNS},
        **plan_members(archive, ledger.registration, ledger.amendment_entries),
    }


def own_files(ledger: Ledger) -> dict[str, str]:
    return archived_files(ledger.registration, ledger.amendment_entries)


def _page(ledger: Ledger) -> str:
    seals = {"seal": ledger.seal, "registration_seal": ledger.registration_seal}
    return Template(shipped("bundle_page.md")).substitute(seals)
