"""Hold a published JSON report to the archive, as it stood at the report's seal."""

import re
from pathlib import Path
from typing import Any

from answerprobe import stats
from answerprobe.archive import Reader
from answerprobe.archive.packed import is_zip, member, member_names
from answerprobe.errors import ArchiveError, InputError
from answerprobe.inputs.text import decode, read_bytes
from answerprobe.lifecycle.bundling import FINDINGS
from answerprobe.lifecycle.checker import Checker
from answerprobe.lifecycle.meaning import mismatches
from answerprobe.lifecycle.method import Method
from answerprobe.lifecycle.versions import FIRST_STATISTICS, STATISTICS, Figure
from answerprobe.providers.body import parse

_MEGABYTES = 200
_REQUIRED = ("study", "seal", "amendments")
# What only repeats or counts the entries, and so is the same under any statistics.
_NO_STATISTIC = re.compile(
    r"^(?!.*as_registered)(report\.(study|registration_seal|rules|judge|amendments|adjudications)"
    r"|.*\.(conditions|slots|claims|results|levels|outcome|level))\b"
)
_LOST_BY_WITHHOLDING = re.compile(
    r"\.(sources|cited|citations|mentions|overlaps|search_failed|withheld|note|reason)\b"
)


class PublishedReport:
    def __init__(self, name: str, text: str) -> None:
        stated = parse(text.encode())
        self.name = name
        if stated is None or any(key not in stated for key in _REQUIRED):
            raise self._is_no_report()
        self._stated: dict[str, Any] = {STATISTICS: FIRST_STATISTICS} | stated
        self.seal = stated["seal"]
        self.is_private = stated.get("private") is True
        self.is_older = self._stated[STATISTICS] != stats.VERSION

    def headline(self, method: Method[Any, Any]) -> dict[str, Figure]:
        try:
            return method.headline(self._stated)
        except (LookupError, TypeError, ValueError):
            raise self._is_no_report() from None

    def check(
        self, method: Method[Any, Any], derived: dict[str, Any], checker: Checker, *, withheld: bool
    ) -> None:
        """Raise ArchiveError if a figure differs, and tell `checker` what was not compared.

        With `withheld`, the report was made before this copy left some answers out.
        """
        headline, version = self.headline(method), {STATISTICS: str(self._stated[STATISTICS])}
        checker.admit(version, {STATISTICS: stats.VERSION}, self.name)
        checker.note_older(version, [STATISTICS])
        absent, lost, moved = list[str](), False, 0
        for place in mismatches(self._stated, derived, "report", method.WORDING, absent.append):
            if withheld and _LOST_BY_WITHHOLDING.search(place):
                lost = True
            elif self.is_older and not _NO_STATISTIC.search(place):
                moved += place != f"report.{STATISTICS}"
            elif not checker.excuses(place):
                raise ArchiveError(f"{self.name} does not match the archive at {place}.")
        sealed = checker.sealed
        if self.is_older and sealed and sealed[STATISTICS] == version[STATISTICS]:
            for place in mismatches(headline, method.headline(sealed), "the sealed figure"):
                raise ArchiveError(f"{self.name} does not match {place}.")
        if moved:
            checker.skip(f"{self.name} has older statistics; {moved:,} values differ from today's.")
        if absent and not self.is_older:
            some = ", ".join(absent[:3])
            checker.skip(f"{self.name} leaves out {len(absent):,} fields, such as {some}.")
        if lost:
            checker.skip(f"{self.name} has source figures or notes that rest on withheld answers.")

    def _is_no_report(self) -> InputError:
        return InputError(f"{self.name} is not a report as `report --format json` writes it.")


def bundled_report(archive: Reader) -> PublishedReport | None:
    if not is_zip(archive.path) or FINDINGS not in member_names(archive.path):
        return None
    with member(archive.path, FINDINGS) as file:
        text = file.read(_MEGABYTES * 10**6).decode(errors="replace")
    return PublishedReport(f"{FINDINGS} in {archive.path}", text)


def read_report(path: Path) -> PublishedReport:
    try:
        text = decode(read_bytes(path, _MEGABYTES), path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return PublishedReport(str(path), text)
