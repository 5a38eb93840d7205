"""That a report is of a pilot, and which pilots came before a study."""

from collections.abc import Iterator
from decimal import Decimal

from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.report.wording import dollars, labels_of
from answerprobe.rendering.wording import joined
from answerprobe.terminal import counted


def marks(findings: StudyFindings) -> Iterator[str]:
    if pilot := findings.pilot:
        yield (
            f"PILOT: a trial with {pilot.calls:,} of the study's {counted(pilot.whole, 'call')} "
            "for each assistant. It registers no study, and its figures are no results."
        )


def in_brief(findings: StudyFindings) -> Iterator[str]:
    if findings.pilots:
        seen = counted(sum(each.answers for each in findings.pilots), "answer")
        spent = sum((each.dollars for each in findings.pilots), Decimal(0))
        cost = f" for about {dollars(spent)}" if spent else ""
        when = "this one" if findings.pilot else "the registration"
        yield (
            f"{counted(len(findings.pilots), 'pilot')} came before {when}, with {seen}{cost}. "
            "No figure here counts them."
        )
    if findings.pilot:
        yield _whole_cost(findings.pilot.whole_cost, labels_of(findings))


def fields(findings: StudyFindings) -> Iterator[tuple[str, str]]:
    return ((f"pilot {each.number}", str(each)) for each in findings.pilots)


def _whole_cost(costs: dict[str, Decimal | None], labels: dict[str, str]) -> str:
    known = {labels[id]: cost for id, cost in costs.items() if cost is not None}
    unknown = joined([labels[id] for id, cost in costs.items() if cost is None])
    why = "which has no price or no scored answer"
    if not known:
        return f"What the whole study would cost is unknown for {unknown}, {why}."
    total = dollars(sum((cost for cost in costs.values() if cost), Decimal(0)))
    each = joined([f"{dollars(cost)} for {label}" for label, cost in known.items()])
    return (
        f"At this pilot's prices, asking and scoring the whole study would cost about {total}"
        + (f": {each}" if len(known) > 1 else "")
        + (f". That leaves out {unknown}, {why}." if unknown else ".")
    )
