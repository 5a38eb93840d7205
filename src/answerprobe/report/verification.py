"""What `verify` prints when all holds."""

from answerprobe.report.layout import field, page
from answerprobe.review import Verification
from answerprobe.terminal import counted


def verification_text(done: Verification, *, seal_given: bool) -> str:
    withheld = f"; {done.withheld:,} of the payloads are withheld" * bool(done.withheld)
    why_not = "payloads are withheld" if done.withheld else "this release has other rule versions"
    figures = f"NOT CHECKED: {why_not}"
    if done.findings is not None:
        figures = f"{counted(done.findings, 'archived set')} added up again from the verdicts"
    readings = f"NOT READ AGAIN: {why_not}"
    if done.readings is not None:
        readings = f"{counted(done.readings, 'attempt')} read again from the raw bytes"
    verdicts = f"NOT SCORED AGAIN: {why_not}"
    if done.verdicts is not None:
        verdicts = f"{counted(done.verdicts, 'answer')} scored again"
    if not seal_given:
        given = "none, so a cut or rebuilt chain would not show; pass the published one with --seal"
    elif done.after_seal:
        later = ", ".join(f"{count:,} {kind}" for kind, count in done.after_seal.items())
        given = f"is an earlier seal of this chain. Entries after it: {later}"
    else:
        given = "is the archive's newest hash"
    return page(
        [
            "Everything that was checked holds.",
            field("chain", f"{done.entries:,} entries and {counted(done.blobs, 'blob')}{withheld}"),
            field("figures", figures),
            field("verdicts", f"{readings}; {verdicts}"),
            field("seal", done.seal),
            field("given seal", given),
        ]
    )
