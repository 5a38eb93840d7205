"""Hold archived entries to those that this release derives, and tell damage from other versions."""

from collections import Counter
from collections.abc import Collection, Mapping, Set
from typing import Any

from answerprobe import stats
from answerprobe.archive import Entry
from answerprobe.errors import ArchiveError
from answerprobe.lifecycle.meaning import mismatches
from answerprobe.lifecycle.state import StudyState
from answerprobe.lifecycle.versions import (
    LANGUAGE_FILE,
    LANGUAGES,
    STATISTICS,
    Drift,
    release_with,
    versions_in,
)

_UNRECORDED = "none"


class Checker:
    def __init__(
        self, state: StudyState[Any], libraries: dict[str, str], wording: Set[str]
    ) -> None:
        """`libraries` are this installation's."""
        self._state, self._libraries, self._wording = state, libraries, wording
        self._today = {STATISTICS: stats.VERSION}
        self._release_of: dict[tuple[str, str], str] = {}
        self.drift = Drift()
        self.done: Counter[str] = Counter()
        """How many entries were derived again, by what they hold."""
        self.unchecked: list[str] = []
        self.sealed: dict[str, Any] | None = None
        """The figures that the state's newest entry seals, in the shape of a JSON report."""

    def admit(self, rules: Mapping[str, str], today: Mapping[str, str], where: str) -> None:
        """Note a study's versions beside today's, or raise ArchiveError if no release had them."""
        release = release_with(rules, today, where)
        self._today |= today
        self._release_of |= dict.fromkeys(versions_in(rules).items(), release)

    def compare(
        self,
        entry: Entry,
        archived: object,
        derived: object,
        source: str,
        *,
        count_as: str | None = None,
        rests_on: Collection[str] = (),
        rules: Mapping[str, str] | None = None,
    ) -> None:
        """Raise ArchiveError if the two differ, unless another version of something may be why.

        `rests_on` names the sets of rules and the libraries that could be. `rules` are the entry's,
        where they are not those in force.
        """
        place = next(mismatches(archived, derived, entry.kind, self._wording), None)
        rules = self._state.rules if rules is None else rules
        older = self.note_older(rules, rests_on)
        libraries = self._other_libraries(rests_on)
        if place and not (older or libraries):
            fault = f"{place} in entry {entry.seq} does not follow from {source}"
            raise self._state.archive.damaged(fault)
        if place:
            self.drift.libraries |= libraries
        if count_as:
            self.done[count_as] += 1
            if older or libraries:
                drift = self.drift
                drift.compared[count_as] = drift.compared.get(count_as, 0) + 1
                drift.agreeing[count_as] = drift.agreeing.get(count_as, 0) + (place is None)

    def note_older(self, rules: Mapping[str, str], names: Collection[str]) -> bool:
        """Note those of the named sets of rules that this release no longer has, if any."""
        older = {
            name: (version, self._today.get(name, _UNRECORDED))
            for name, version in versions_in(rules).items()
            if name in names and version != self._today.get(name)
        }
        self.drift.older_rules |= older
        for name, (version, _) in older.items():
            if (release := self._release_of[name, version]) not in self.drift.releases:
                self.drift.releases.append(release)
        return bool(older)

    def excuses(self, place: str) -> bool:
        """Names are found when a report is made, so other language files may find others."""
        if "mentions" not in place or not self._other_libraries([LANGUAGES]):
            return False
        self.skip("The mentions differ here, which another language file may explain.")
        return True

    def skip(self, sentence: str) -> None:
        if sentence not in self.unchecked:
            self.unchecked.append(sentence)

    def fault(self, entry: Entry, fault: str) -> ArchiveError:
        return self._state.archive.damaged(f"entry {entry.seq} ({entry.kind}) {fault}")

    def _other_libraries(self, names: Collection[str]) -> dict[str, tuple[str, str]]:
        then, now = self._state.libraries, self._libraries
        if then == now:
            return {}
        other = {name: (then[name], now[name]) for name in names if name in then.keys() & now}
        if LANGUAGES in names and any(name.startswith(LANGUAGE_FILE) for name in then):
            files = [name for name in then | now if name.startswith(LANGUAGE_FILE)]
            other |= {f: (then.get(f, _UNRECORDED), now.get(f, _UNRECORDED)) for f in files}
        return {name: pair for name, pair in other.items() if pair[0] != pair[1]}
