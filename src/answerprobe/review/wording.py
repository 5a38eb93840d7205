"""What `verify` and `amend` print."""

from answerprobe.ledger import Effect
from answerprobe.report.layout import bullet, field, page
from answerprobe.review.audit import Verification
from answerprobe.terminal import counted

_MOST_CHANGES = 50


def verification_text(done: Verification, *, seal_given: bool) -> str:
    withheld = f"; {done.withheld:,} of the payloads are withheld" * bool(done.withheld)
    if not seal_given:
        given = "none, so a cut or rebuilt chain would not show; pass the published one with --seal"
    elif done.after_seal:
        later = ", ".join(f"{count:,} {kind}" for kind, count in done.after_seal.items())
        given = f"is an earlier seal of this chain. Entries after it: {later}"
    else:
        given = "is the archive's newest hash"
    entries = f"{done.entries:,} {'entry' if done.entries == 1 else 'entries'}"
    lines = {
        "chain": f"{entries} and {counted(done.blobs, 'blob')}{withheld}",
        "figures": f"{counted(done.findings, 'archived set')} added up again from the verdicts",
        "verdicts": (
            f"{counted(done.readings, 'attempt')} read again from the raw bytes; "
            f"{counted(done.verdicts, 'set')} of verdicts derived again from them"
        ),
        "reports": done.reports and f"{counted(done.reports, 'JSON report')} held to the archive",
        "plan": "is taken as archived; the files registered with it are not parsed again",
        "seal": done.seal,
        "given seal": given,
    }
    return page(
        ["Everything that was checked holds.", *(field(k, v) for k, v in lines.items() if v)],
        ["NOT CHECKED", *map(bullet, done.unchecked)],
    )


def effect_lines(effect: Effect, seen: int) -> list[str]:
    changes = list(effect.changes[:_MOST_CHANGES])
    if more := len(effect.changes) - len(changes):
        changes.append(f"and {more:,} more")
    lapsed = f"; the adjudications of {effect.lapsed:,} lapse" * bool(effect.lapsed)
    return [
        *(field("change", change) for change in changes),
        field("new slots", f"{effect.new_slots:,}"),
        field("verdicts", f"to redo for {counted(effect.rescored, 'answer')}{lapsed}"),
        field("withdrawn", f"{counted(effect.withdrawn, 'answer')}, kept in the archive"),
        field("seen", f"{counted(seen, 'answer')} already in" if seen else "no answer yet"),
    ]
