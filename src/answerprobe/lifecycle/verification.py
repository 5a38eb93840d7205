"""What `verify` found, and how it is told."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from answerprobe.lifecycle.timestamps.proofs import Dates
from answerprobe.lifecycle.versions import STATISTICS, Drift, Figure, Move
from answerprobe.rendering.layout import bullet, field_lines, page, wrapped
from answerprobe.terminal import counted


@dataclass(kw_only=True)
class Verification:
    """What was checked, and what could not be."""

    seal: str
    entries: int
    blobs: int
    withheld: int
    after_seal: dict[str, int]
    """The entries, by kind, that came after the seal that was given."""
    findings: int = 0
    """Sealed sets of figures that were added up again from the verdicts."""
    readings: int = 0
    """Readings that were derived again from the raw bytes."""
    verdicts: int = 0
    """Sets of verdicts on an answer or a run that were derived again from its record."""
    pages: int = 0
    """Fetched pages whose status was derived again."""
    support: int = 0
    """Answers whose citations were held against their pages again, or against the passages."""
    omitted_pages: int = 0
    """Blobs with the words of fetched pages that this copy leaves out."""
    evidence: int = 0
    """Evidence files of a shopping study that were hashed again."""
    reports: int = 0
    """JSON reports that match the archive."""
    omitted: list[str] = field(default_factory=list)
    """The author's files that this copy leaves out. No figure is derived from them."""
    drift: Drift | None = None
    """None when all that was derived again rests on today's versions, or agrees all the same."""
    dates: Dates = field(default_factory=Dates)
    caveats: list[str] = field(default_factory=list)
    """What the author changed or chose with the answers in view, and how that moved the figures."""
    unchecked: list[str] = field(default_factory=list)
    """A sentence for each thing that could not be checked exactly."""


def verification_text(done: Verification, *, seal_given: bool) -> str:
    chain = f"{done.entries:,} {'entry' if done.entries == 1 else 'entries'}"
    chain += f" and {counted(done.blobs, 'blob')}"
    if done.withheld:
        chain += f"; {done.withheld:,} of the payloads are withheld"
    pages = counted(done.omitted_pages, "blob")
    counts = [
        ("readings", done.readings, "attempt", "read again from the raw bytes"),
        ("verdicts", done.verdicts, "set", "of verdicts derived again"),
        ("links", done.pages, "page", "given a status again"),
        ("support", done.support, "answer", "held against their pages or the quoted passages"),
        ("figures", done.findings, "set", "added up again from the verdicts"),
        ("evidence", done.evidence, "file", "hashed again"),
        ("reports", done.reports, "JSON report", "held to the archive"),
    ]
    fields = [
        ("chain", chain),
        *((label, f"{counted(n, noun)} {how}") for label, n, noun, how in counts if n),
        ("plan", "is taken as archived; the files registered with it are not parsed again"),
        ("wording", "is compared only in a bundle of this release"),
        ("left out", ", ".join(done.omitted)),
        ("left out", f"{pages} with the words of fetched pages" if done.omitted_pages else ""),
        ("seal", done.seal),
        ("given seal", _given_seal(done) if seal_given else _NO_SEAL),
    ]
    clashes = done.dates.contradictions
    title = f"Everything {'else ' if done.drift or clashes else ''}that was checked holds."
    return page(
        list(_drift_lines(done.drift)) if done.drift else [],
        ["DATES CONTRADICTED", *map(bullet, clashes)],
        ["THE AUTHOR'S CHANGES AND CHOICES", *map(bullet, done.caveats)],
        [title, *field_lines(fields)],
        ["Dates", *field_lines(done.dates.fields)],
        ["NOT CHECKED", *(bullet(each) for each in done.unchecked if each not in clashes)],
    )


def drift_sentences(drift: Drift) -> Iterator[str]:
    if drift.older_rules:
        yield (
            "The archive has results of older rules than this release has: "
            f"{_pairs(drift.older_rules)}."
        )
    if drift.libraries:
        yield (
            "Some results differ here, which another version of a library or language file may "
            f"explain: {_pairs(drift.libraries)}."
        )


_NO_SEAL = "none, so a cut or rebuilt chain would not show; pass the published one with --seal"


def _given_seal(done: Verification) -> str:
    if not done.after_seal:
        return "is the archive's newest hash"
    later = ", ".join(f"{count:,} {kind}" for kind, count in done.after_seal.items())
    return f"is an earlier seal of this chain. Entries after it: {later}"


def _drift_lines(drift: Drift) -> Iterator[str]:
    yield from (wrapped(sentence, "") for sentence in drift_sentences(drift))
    fields = [
        (what, f"{drift.agreeing[what]:,} of {count:,} agree with those derived today")
        for what, count in drift.compared.items()
        # Figures of older statistics have other fields, so only their moves say anything.
        if what != "figures" or STATISTICS not in drift.older_rules
    ]
    fields += [("would move", _move_text(each)) for each in drift.moves]
    if not drift.moves:
        fields.append(("would move", "no figure"))
    exactly = " and ".join(drift.releases) or "an installation with the study's versions"
    if drift.releases:
        exactly += ", and a copy of the study that no later release has written to or bundled"
    yield from field_lines([*fields, ("exact check", f"needs {exactly}")])


def _pairs(versions: dict[str, tuple[str, str]]) -> str:
    return ", ".join(f"{name} {then} (here {now})" for name, (then, now) in versions.items())


def _move_text(move: Move) -> str:
    text = f"{move.figure}: from {_figure_text(move.sealed)} to {_figure_text(move.today)}"
    if move.sealed.value is None or move.today.value is None:
        return text
    if abs(move.today.value - move.sealed.value) < 1e-5:
        return text  # only its interval moves
    scale = 1 if move.today.low is None else 100
    return f"{text}, by {scale * (move.today.value - move.sealed.value):+.1f} points"


def _figure_text(figure: Figure) -> str:
    if figure.value is None:
        return "no figure"
    if figure.low is None or figure.high is None:
        return f"{figure.value:.1f}"
    return f"{figure.value:.1%} ({figure.low:.1%} to {figure.high:.1%})"
