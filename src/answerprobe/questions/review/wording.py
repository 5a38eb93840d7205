"""What `verify` and `amend` print."""

from collections.abc import Sequence

from answerprobe.lifecycle.verification import Verification
from answerprobe.questions.state.scope import Effect
from answerprobe.rendering.layout import bullet, field, page
from answerprobe.terminal import counted

_MOST_CHANGES = 50


def derivations(done: Verification) -> dict[str, str]:
    return {
        "figures": f"{counted(done.findings, 'archived set')} added up again from the verdicts",
        "verdicts": (
            f"{counted(done.readings, 'attempt')} read again from the raw bytes; "
            f"{counted(done.verdicts, 'set')} of verdicts derived again from them"
        ),
    }


def verification_text(done: Verification, derived: dict[str, str], *, seal_given: bool) -> str:
    """`derived` says what the study's own method derived again."""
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
        **derived,
        "reports": done.reports and f"{counted(done.reports, 'JSON report')} held to the archive",
        "plan": "is taken as archived; the files registered with it are not parsed again",
        "seal": done.seal,
        "given seal": given,
    }
    return page(
        ["Everything that was checked holds.", *(field(k, v) for k, v in lines.items() if v)],
        ["NOT CHECKED", *map(bullet, done.unchecked)],
    )


def change_lines(changes: Sequence[str]) -> list[str]:
    more = [f"and {len(changes) - _MOST_CHANGES:,} more"] * (len(changes) > _MOST_CHANGES)
    return [field("change", change) for change in [*changes[:_MOST_CHANGES], *more]]


def effect_lines(effect: Effect, seen: int) -> list[str]:
    lapsed = f"; the adjudications of {effect.lapsed:,} lapse" * bool(effect.lapsed)
    return [
        *change_lines(effect.changes),
        field("new slots", f"{effect.new_slots:,}"),
        field("verdicts", f"to redo for {counted(effect.rescored, 'answer')}{lapsed}"),
        field("withdrawn", f"{counted(effect.withdrawn, 'answer')}, kept in the archive"),
        field("seen", f"{counted(seen, 'answer')} already in" if seen else "no answer yet"),
    ]
