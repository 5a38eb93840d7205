"""Hold a published JSON report to the archive, as it stood at the report's seal."""

import re
from collections.abc import Sequence
from typing import Any

from answerprobe.errors import ArchiveError, InputError
from answerprobe.lifecycle.mismatches import mismatches
from answerprobe.providers.body import parse

MEGABYTES = 200


class PublishedReport:
    def __init__(self, name: str, text: str, required: Sequence[str]) -> None:
        self._name = name
        stated = parse(text.encode())
        if stated is None or any(key not in stated for key in required):
            raise InputError(f"{name} is not a report as `report --format json` writes it.")
        self._stated: dict[str, Any] = stated
        self.seal = stated["seal"]
        self.is_private = stated.get("private") is True

    def check(
        self, derived: dict[str, Any], wording: Sequence[str], withheld: re.Pattern[str] | None
    ) -> list[str]:
        """Raise ArchiveError if a figure differs. Return sentences on what was not compared.

        The keys in `wording` may differ, and so may the places that `withheld` finds.
        """
        absent, lost = list[str](), False
        reworded = [key for key in wording if derived.get(key) != self._stated.get(key)]
        stated = self._stated | {key: derived.get(key) for key in wording}
        for place in mismatches(stated, derived, "report", absent.append):
            if not (withheld and withheld.search(place)):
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
