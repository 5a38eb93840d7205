"""One zip file with all that a reviewer needs, and without what its author withholds."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from answerprobe.archive import Reader, copy_archive
from answerprobe.archive.packed import MEMBER, is_bundle
from answerprobe.errors import InputError
from answerprobe.findings import COLUMNS, rows_of
from answerprobe.ledger import Ledger, reading
from answerprobe.registration import RegisteredFile
from answerprobe.report import csv_lines, json_text, report_text
from answerprobe.review.withholding import Withholding

FINDINGS, PLAN = "findings.json", "plan.json"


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
    if target.exists() and (not is_bundle(target) or target.samefile(archive.path)):
        raise InputError(f"{target} exists, and is no earlier bundle. Choose another name.")
    if not target.absolute().parent.is_dir():
        raise InputError(f"There is no folder {target.parent}.")
    withheld = Withholding(archive, ledger, withhold)
    if bool(withheld.answers) != bool(reason and reason.strip()):
        raise InputError("Withholding needs both the answers to withhold and a reason.")
    withheld.require_absent_from(archived_files(ledger))
    # Beside the target, so that the finished file can be moved into place whole.
    with TemporaryDirectory(dir=target.parent) as scratch:
        copy, packing = Path(scratch, MEMBER), Path(scratch, "bundle.zip")
        copy_archive(archive, ledger.last.seq, copy, withheld.stand_ins(), reason or "")
        # Everything else is made from the copy, and so cannot hold what that does not.
        with reading(copy) as (published, told), ZipFile(packing, "w", ZIP_DEFLATED) as bundle:
            bundle.write(copy, MEMBER)
            for name, content in members(published, told).items():
                with bundle.open(name, "w", force_zip64=True) as file:
                    file.writelines(content())
        packing.replace(target)
    return Bundled(seal=told.seal, withheld=len(withheld.answers), twins=withheld.twins())


def members(archive: Reader, ledger: Ledger) -> dict[str, Callable[[], Iterable[bytes]]]:
    """Return, by name, how to make each file of a bundle but the archive."""

    def text(make: Callable[[], Iterable[str]]) -> Callable[[], Iterable[bytes]]:
        return lambda: (part.encode() for part in make())

    def table(name: str) -> Iterator[str]:
        return csv_lines(COLUMNS[name], rows_of(archive, ledger, name))

    def blob(hash: str) -> list[bytes]:
        return [archive.blob(hash)]

    plan = (ledger.amendments[-1].amendment if ledger.amendments else ledger.registration).plan
    return {
        "README.md": text(lambda: [_page(ledger)]),
        "check_chain.py": text(lambda: [_shipped("check_chain.py")]),
        "report.html": text(lambda: [report_text(archive, ledger, "html")]),
        FINDINGS: text(lambda: [report_text(archive, ledger, "json")]),
        PLAN: text(lambda: [json_text(plan)]),
        **{f"tables/{name}.csv": text(partial(table, name)) for name in COLUMNS},
        **{name: partial(blob, hash) for name, hash in archived_files(ledger).items()},
    }


def archived_files(ledger: Ledger) -> dict[str, str]:
    """Return the hash of each registered or amending file, by its name in a bundle."""
    named = _in_folder("registered", ledger.registration.files)
    for each in ledger.amendments:
        named |= _in_folder("amendments", [each.amendment.file])
        folder = "amendments/" + _plain(each.amendment.file.path).removesuffix(".toml")
        unseen = [file for file in each.amendment.files if file.blob not in named.values()]
        named |= _in_folder(folder, unseen)
    return named


def _in_folder(folder: str, listed: Iterable[RegisteredFile]) -> dict[str, str]:
    named: dict[str, str] = {}
    for number, file in enumerate(listed, 1):
        name = f"{folder}/{_plain(file.path)}"
        named[f"{name}.{number}" if name in named else name] = file.blob
    return named


def _plain(path: str) -> str:
    """Keep a path's last two steps, so that no name leads out of the folder it is unpacked in."""
    steps = [re.sub(r"[^\w.-]", "_", step) for step in re.split(r"[/\\]", path) if step.strip(". ")]
    return "/".join(steps[-2:]) or "file"


def _shipped(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _page(ledger: Ledger) -> str:
    seals = {"seal": ledger.seal, "registration_seal": ledger.registration_seal}
    return Template(_shipped("bundle_page.md")).substitute(seals)
