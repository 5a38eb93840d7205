"""Put the comparison of two rounds into words."""

from collections import Counter
from collections.abc import Iterator

from answerprobe.rendering.document import Block, Bullets, Cell, Paragraph, Table
from answerprobe.rendering.wording import counts_text, spaced
from answerprobe.shopping.checkout.comparison import Comparison, Pair
from answerprobe.shopping.checkout.report.links import link


def seconds(ms: int | None) -> str:
    return "" if ms is None else f"{ms / 1000:.1f} s"


def _passed(comparison: Comparison, pair: Pair) -> Iterator[Cell]:
    for side, round in enumerate((comparison.before, comparison.after)):
        picked = link("passed", round, task=pair.task, agent=pair.agent)
        text = f"{pair.passed[side]} of {pair.scored[side]}"
        yield Cell(text, seconds(pair.median_ms[side]), picked if pair.scored[side] else None)


def comparison_blocks(comparison: Comparison) -> Iterator[Block]:
    before, after = f"Round {comparison.before}", f"Round {comparison.after}"
    if comparison.confirmed:
        said = f"Confirmed: in {after.lower()} every run passed, and the shop has no finding."
    else:
        verdicts = Counter[str](pair.verdict for pair in comparison.pairs)
        verdicts["open on the shop"] = len(comparison.shop_findings)
        counts = [
            (name, n) for name, n in verdicts.items() if n and name not in ("fixed", "passing")
        ]
        said = f"Not confirmed: {counts_text(counts)}."
    if comparison.worsened:
        said += " Something got worse, which needs an explanation: `compare --accept REASON`."
    yield Paragraph(said)
    rows = [
        [
            Cell(pair.task),
            Cell(f"{pair.agent} (scripted)" if pair.scripted else pair.agent),
            *_passed(comparison, pair),
            Cell(spaced(pair.verdict), strong=pair.verdict != "passing"),
        ]
        for pair in comparison.pairs
    ]
    yield Table("Runs that passed", ["Task", "Agent", before, after, "Verdict"], rows)
    remarks = [
        *(
            f"Worse {spaced(kind)} for {pair.task}, {pair.agent}: {text}."
            + (f" Accepted: {pair.accepted[kind]}" if kind in pair.accepted else "")
            for pair in comparison.pairs
            for kind, text in pair.worse.items()
        ),
        *(f"{pair.task}, {pair.agent}: {pair.note}." for pair in comparison.pairs if pair.note),
        *(f"Fixed on the shop: {spaced(each)}." for each in comparison.shop_fixed),
        *(f"Open on the shop: {spaced(each)}." for each in comparison.shop_findings),
    ]
    if remarks:
        yield Bullets(remarks)
