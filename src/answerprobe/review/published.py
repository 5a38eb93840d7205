"""Hold a published JSON report to the archive, as it stood at the report's seal."""

import re
from typing import Any

from answerprobe.errors import ArchiveError, InputError
from answerprobe.findings import findings_of
from answerprobe.ledger import Ledger
from answerprobe.providers.body import parse
from answerprobe.review.mismatches import mismatches

MEGABYTES = 200

_REQUIRED = ("study", "seal", "amendments", "assistants", "as_registered")
_WORDING = ("notes", "limits")
"""Later releases may word these otherwise. They repeat what the figures hold."""
_LOST_BY_WITHHOLDING = re.compile(
    r"\.(sources|overlaps|search_failed|withheld|note)\b|\.adjudications\[\d+\]\.reason"
)


class PublishedReport:
    def __init__(self, name: str, text: str) -> None:
        self._name = name
        stated = parse(text.encode())
        if stated is None or any(key not in stated for key in _REQUIRED):
            raise InputError(f"{name} is not a report as `report --format json` writes it.")
        self._stated: dict[str, Any] = stated
        self.seal = stated["seal"]

    def check(self, ledger: Ledger, *, withheld: bool) -> list[str]:
        """Raise ArchiveError if a figure differs. Return sentences on what was not compared."""
        derived, absent = findings_of(ledger).to_dict(), list[str]()
        reworded = [key for key in _WORDING if derived[key] != self._stated.get(key)]
        stated = self._stated | {key: derived[key] for key in _WORDING}
        # A report made before the withholding had the withheld sources and notes to go by.
        earlier, lost = withheld and not ledger.withholdings, False
        for place in mismatches(stated, derived, "report", absent.append):
            if not (earlier and _LOST_BY_WITHHOLDING.search(place)):
                raise ArchiveError(f"{self._name} does not match the archive at {place}.")
            lost = True
        unchecked = {
            f"words its {' and '.join(reworded)} otherwise than this release does": reworded,
            f"leaves out {len(absent):,} fields, such as {', '.join(absent[:3])}": absent,
            "has source figures or notes that rest on withheld answers": lost,
        }
        return [f"{self._name} {words}." for words, applies in unchecked.items() if applies]

    def unknown_seal(self) -> ArchiveError:
        return ArchiveError(f"{self._name} was computed at a seal that this archive does not have.")
