"""How numbers and names are put into words, so that every report says them alike."""

from collections.abc import Iterable, Sequence

from answerprobe.stats import Rate


def spaced(name: str) -> str:
    return name.replace("_", " ")


def heading(name: str) -> str:
    return spaced(name).capitalize()


def percent(share: float) -> str:
    """Never round to none or all what is not."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if share in (0, 1):
        return f"{share:.0%}"
    return ">99.9%" if share >= 0.9995 else f"{share:.1%}"


def between(low: float, high: float) -> str:
    return f"{percent(low)} to {percent(high)}"


def fraction(rate: Rate) -> str:
    return f"{rate.hits:,} of {rate.total:,}"


def counts_text(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {spaced(name)}" for name, count in counts)


def joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
