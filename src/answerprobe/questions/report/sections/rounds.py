"""The rounds of a study: all of them on the first screen, and two of them compared."""

from collections.abc import Iterator, Sequence

from answerprobe.questions.findings.figures import TITLES, Comparison, Span
from answerprobe.questions.findings.model import AssistantRound, RoundSummary, StudyFindings
from answerprobe.questions.findings.rounds import (
    AssistantComparison,
    ChangedQuestion,
    RoundComparison,
)
from answerprobe.questions.report.links import MOST_ANSWERS, NOW, link, round_view
from answerprobe.questions.report.sections.comparisons import UNCLEAR, hangs_on
from answerprobe.questions.report.wording import (
    NO_FIGURE,
    labels_of,
    p_value,
    points,
    rate_cell,
    span_text,
)
from answerprobe.rendering.document import (
    Block,
    Cell,
    Document,
    Paragraph,
    Plots,
    Section,
    Series,
    Table,
    Tone,
    Trend,
)
from answerprobe.rendering.wording import between, joined, percent
from answerprobe.stats import Difference, Rate
from answerprobe.terminal import counted, one_line

_SERIES: dict[str, tuple[str, Tone]] = {
    "asked": (TITLES["asked"], "good"),
    "accuracy": (TITLES["accuracy"], "unsure"),
    "invented": (TITLES["invented"], "worse"),
}
_CITED: dict[str, tuple[str, Tone]] = {"cited": (TITLES["cited"], "good")}
_MOST_QUESTIONS, _MOST_IN_BRIEF = 100, 6


def in_brief(findings: StudyFindings) -> Iterator[str]:
    yield f"This is round {findings.round} of {len(findings.rounds)}. Rounds are never pooled."
    name, (title, _) = next(iter((_SERIES if findings.subjects else _CITED).items()))
    shown = findings.rounds[-_MOST_IN_BRIEF:]
    by_round = [{each.id: each for each in own.assistants} for own in shown]
    series = [
        f"{label} {', '.join(_value(own.get(id), name) for own in by_round)}"
        for id, label in labels_of(findings).items()
    ]
    how = ", as scored" if findings.subjects else ""
    yield f"{title} in rounds {shown[0].number} to {shown[-1].number}{how}: {'; '.join(series)}."
    yield (
        "These rates can rest on different questions, so they do not show who got better or "
        "worse. “answerprobe compare” tests that on the questions answered in both rounds."
    )


def _value(own: AssistantRound | None, name: str) -> str:
    rate: Rate | None = getattr(own, name, None)
    if own is None or rate is None or rate.value is None:
        return NO_FIGURE
    notes = []
    if name == "asked" and own.corrected and (fixed := own.corrected.asked):
        notes.append(f"corrected to {percent(fixed.value)}")
    if missing := own.slots.planned - own.slots.observed + own.unscored:
        notes.append(f"{missing:,} of {own.slots.planned:,} left out")
    return f"{percent(rate.value)} ({', '.join(notes)})" if notes else percent(rate.value)


def blocks(findings: StudyFindings) -> Iterator[Block]:
    if not findings.rounds:
        return
    series = _SERIES if findings.subjects else _CITED
    names = {each.id: each.name for own in findings.rounds for each in own.assistants}
    labels = names | labels_of(findings)
    by_round = [{each.id: each for each in own.assistants} for own in findings.rounds]
    name, (title, _) = next(iter(series.items()))
    others = [each for each in findings.rounds if each.number != findings.round]
    is_listed = sum(e.slots.planned for own in others for e in own.assistants) <= MOST_ANSWERS
    views = {each.number: round_view(each.number) for each in others if is_listed}
    views[findings.round] = NOW
    rows = [
        [
            _round_cell(summary, findings),
            *(_cell(own.get(id), name, views.get(summary.number)) for id in labels),
        ]
        for summary, own in zip(findings.rounds, by_round, strict=True)
    ]
    yield Table(f"{title}, round by round", ["Round", *labels.values()], rows)
    if not is_listed:
        yield Paragraph(
            "The other rounds have too many answers for one report. To read those of a round, "
            "run “answerprobe report” with --round and its number."
        )
    steps = [str(each.number) for each in findings.rounds]
    yield Plots(
        [
            _trend(label, steps, [own.get(id) for own in by_round], series)
            for id, label in labels.items()
        ]
    )


def _round_cell(summary: RoundSummary, findings: StudyFindings) -> Cell:
    days = (f"{at:%Y-%m-%d}" for at in (summary.first_collected, summary.last_collected) if at)
    when = " to ".join(dict.fromkeys(days)) or "no answers"
    return Cell(f"Round {summary.number}", when, strong=summary.number == findings.round)


def _cell(own: AssistantRound | None, name: str, view: str | None) -> Cell:
    if own is None:
        return Cell("", "not in this round")
    evidence = None if view is None else link(name, view=view, assistant=own.id)
    cell = rate_cell(rate, evidence) if (rate := getattr(own, name)) else Cell("", NO_FIGURE)
    notes = [cell.note]
    if name == "asked" and own.corrected and (fixed := own.corrected.asked):
        notes.append(f"corrected: {percent(fixed.value)} ({between(fixed.low, fixed.high)})")
    if missing := own.slots.planned - own.slots.observed + own.unscored:
        notes.append(f"{missing:,} of {own.slots.planned:,} left out")
    before = own.asked_before_changes
    if name == "asked" and before and before.value is not None and before != own.asked:
        notes.append(f"{percent(before.value)} before the author's changes")
    if own.model_changed:
        notes.append(f"model or conditions changed: {_models(own)}")
    return Cell(cell.text, "\n".join(notes), cell.evidence)


def _models(own: AssistantRound) -> str:
    return one_line(", ".join(own.models), 100) or "unnamed"


def _trend(
    label: str,
    steps: Sequence[str],
    rounds: Sequence[AssistantRound | None],
    wanted: dict[str, tuple[str, Tone]],
) -> Trend:
    def point(own: AssistantRound | None, name: str) -> tuple[float, float, float] | None:
        rate = getattr(own, name, None)
        return (rate.low, rate.value, rate.high) if rate and rate.value is not None else None

    series = [Series(*wanted[name], [point(own, name) for own in rounds]) for name in wanted]
    breaks = [step for step, own in enumerate(rounds) if own and own.model_changed]
    caption = "Rates as scored in each round, with their 95% intervals."
    if breaks:
        caption += " A dashed line marks a change of the returned model or the conditions."
    return Trend(label, caption, steps, [each for each in series if any(each.points)], breaks)


def comparison_document(found: RoundComparison) -> Document:
    words = (
        "Each assistant is compared with itself, on the questions that it answered in both rounds. "
        "A difference is clear when its p-value is below 0.05 after Holm's adjustment for the "
        "assistants, and undecided and missing answers could not overturn it."
    )
    if found.in_one_round:
        words += f" Only one of the rounds has {joined(found.in_one_round)}."
    rounds = [f"Round {found.before}", f"Round {found.after}"]
    parts: list[Block] = [Paragraph(" ".join([words, *caveats(found)]))]
    if rows := [row for each in found.assistants if (row := _asked_row(each, found))]:
        head = ["Assistant", *rounds, "Difference", "Paired", "p (Holm)", "Finding"]
        parts.append(Table(TITLES["asked"], head, rows))
    if rows := [[_name(e, found), *_cells(e.cited)] for e in found.assistants if e.cited]:
        parts.append(Table(TITLES["cited"], ["Assistant", *rounds, "Difference", "Paired"], rows))
    if len(parts) == 1:
        parts.append(Paragraph("No question has an answer in both rounds."))
    changed = [
        table
        for each in found.assistants
        for table in _question_tables(each, _label(each, found), rounds)
    ]
    sections = [Section("Comparison", parts)]
    if changed:
        chance = "One question's result can change by chance alone. Undecided answers change none."
        sections.append(Section("Questions", [Paragraph(chance), *changed]))
    dateline = f"Round {found.after} against round {found.before}"
    return Document(title=found.study, dateline=dateline, sections=sections)


def _label(each: AssistantComparison, found: RoundComparison) -> str:
    name = each.after.name
    is_shared = sum(other.after.name == name for other in found.assistants) > 1
    return f"{name} ({each.id})" if is_shared else name


def _name(each: AssistantComparison, found: RoundComparison) -> Cell:
    changed = each.before.models != each.after.models
    note = f"was {_models(each.before)}, is {_models(each.after)}" if changed else ""
    return Cell(_label(each, found), note)


def _cells(found: Difference) -> list[Cell]:
    return [
        Cell(percent(found.second)),
        Cell(percent(found.first)),
        Cell(f"{points(found.value)} points", f"{points(found.low)} to {points(found.high)}"),
        Cell(counted(found.pairs, "question")),
    ]


def _asked_row(each: AssistantComparison, found: RoundComparison) -> list[Cell] | None:
    if (asked := each.asked) is None:
        return None
    note = hangs_on(asked) or ("corrected by reviewers" if asked.corrected else "")
    if (before := each.asked_before_changes) and before != asked:
        gap = points((before.corrected or before.difference).value)
        note = "\n".join(filter(None, (note, f"{gap} points before the author's changes")))
    cells = _cells(asked.corrected or asked.difference)
    return [_name(each, found), *cells, Cell(p_value(asked.p_holm)), Cell(_finding(asked), note)]


def caveats(found: RoundComparison) -> Iterator[str]:
    for each in (each for each in found.assistants if each.depends_on_changes):
        yield (
            f"The conclusion on {_label(each, found)} in round {found.after} against round "
            f"{found.before} depends on the author's changes. Before them: "
            f"{_finding(each.asked_before_changes)}. After them: {_finding(each.asked)}."
        )


def _finding(asked: Comparison | None) -> str:
    if asked is None:
        return "no comparison"
    return ("better" if asked.ahead == asked.first else "worse") if asked.clear else UNCLEAR


def _question_tables(
    each: AssistantComparison, label: str, rounds: Sequence[str]
) -> Iterator[Table]:
    for word, questions in (("worse", each.worse), ("better", each.better)):
        if questions:
            title = f"{label}: {counted(len(questions), 'question')} got {word}"
            if len(questions) > _MOST_QUESTIONS:
                title += f"; --format json has those after the first {_MOST_QUESTIONS}"
            rows = list(map(_question_row, questions[:_MOST_QUESTIONS]))
            yield Table(title, ["Question", *rounds], rows)


def _question_row(each: ChangedQuestion) -> list[Cell]:
    name = Cell(f"{each.id}, {each.language}", one_line(each.text, 48))
    return [name, Cell(_share(each.before)), Cell(_share(each.after))]


def _share(span: Span) -> str:
    return percent(span.low) if span.low == span.high else span_text(span)
