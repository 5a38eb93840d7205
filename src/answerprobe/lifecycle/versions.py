"""The versions of rules that were ever released, and how a study's differ from today's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from answerprobe.errors import ArchiveError
from answerprobe.lifecycle.entries import software

STATISTICS = "statistics"
FIRST_STATISTICS = "1"
"""The version of figures that name none."""
LANGUAGES = "languages"
"""Among a study's rules, one hash of the files of its languages."""
LANGUAGE_FILE = "language file "
"""Among its libraries, what stands before the name of each such file."""

# Each earlier release, with the versions that it checks exactly. CHANGELOG.md has the same table.
RELEASES = {
    "answerprobe 0.1.0": dict.fromkeys(
        ("reading", "claims", "judge", "cart", "levels", "outcome", "checks", STATISTICS), "1"
    ),
}
# These describe the language files, which anyone may add to.
_NOT_VERSIONS = (LANGUAGES, "uncovered", "samples")


def release_with(rules: Mapping[str, str], today: Mapping[str, str], where: str) -> str:
    """Return the newest release that has all of these versions, or raise ArchiveError."""
    named = versions_in(rules)
    if named == versions_in(today):
        return software()
    for release, versions in reversed(RELEASES.items()):
        if named == {name: versions[name] for name in (*named, *today) if name in versions}:
            return release
    listed = ", ".join(f"{name} {version}" for name, version in named.items()) or "none"
    raise ArchiveError(
        f"{where} names rule versions ({listed}) that no release up to {software()} has had. "
        "This one can neither check nor score it. If a later release made it, install that."
    )


def versions_in(rules: Mapping[str, str]) -> dict[str, str]:
    return {name: version for name, version in rules.items() if name not in _NOT_VERSIONS}


class Figure(NamedTuple):
    """A leading figure. A share has an interval, and a score has none."""

    value: float | None
    low: float | None = None
    high: float | None = None

    @classmethod
    def of_rate(cls, rate: Mapping[str, Any]) -> Self:
        return cls(*(None if rate[key] is None else float(rate[key]) for key in cls._fields))


class Move(NamedTuple):
    figure: str
    sealed: Figure
    today: Figure


@dataclass(kw_only=True)
class Drift:
    """How a study fares under today's rules, where it was not made with exactly those."""

    older_rules: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each set of rules, the study's version and today's."""
    releases: list[str] = field(default_factory=list)
    """Those that check the older rules exactly."""
    libraries: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The same pairs for each library or language file that may explain a difference."""
    compared: dict[str, int] = field(default_factory=dict)
    """How many readings, verdicts and so on rest on any of these."""
    agreeing: dict[str, int] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    """Each leading figure that would change."""
