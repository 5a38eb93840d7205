"""The first screen: how accurate each assistant is, how sure that is, and what was left out."""

from collections.abc import Iterator

from answerprobe.questions.findings.model import AssistantFindings, StudyFindings
from answerprobe.questions.report.sections import (
    amendments,
    changes,
    comparisons,
    corrected,
    pilots,
    reviews,
    rounds,
    scoring,
    sources,
)
from answerprobe.questions.report.wording import (
    EXCLUSIONS,
    LEADING,
    MEANINGS,
    labels_of,
    language_name,
    line_of,
)
from answerprobe.rendering.document import (
    Block,
    Bullets,
    Line,
    Paragraph,
    Plot,
    Plots,
    Section,
    Segment,
)
from answerprobe.rendering.wording import between, counts_text, heading, joined, percent
from answerprobe.terminal import counted


def sections(findings: StudyFindings) -> Iterator[Section]:
    labels = labels_of(findings)
    leading = _leading_plots(findings) if findings.subjects else sources.leading_plots(findings)
    changed = findings.author_changes.assistants if findings.author_changes else ()
    withdrawn = {each.id: each.withdrawn for each in changed}
    left_out = Plot(
        "Left out",
        "Planned answers that were excluded, not run or not scored, and so are in no rate.",
        [
            _left_out(labels[each.id], each, withdrawn.get(each.id, 0))
            for each in findings.assistants.values()
        ],
    )
    blocks: list[Block] = [Paragraph(" ".join(_lede(findings)))]
    if doubts := [*corrected.caveats(findings), *reviews.in_brief(findings)]:
        blocks.append(Paragraph(" ".join(doubts)))
    if findings.rounds:
        blocks.append(Paragraph(" ".join(rounds.in_brief(findings))))
    if changed:
        blocks += [Paragraph(" ".join(changes.in_brief(findings))), *changes.tables(findings)]
    blocks += [Plots([*corrected.plots(findings), *leading, left_out]), *corrected.tables(findings)]
    yield Section("Summary", [*blocks, *rounds.blocks(findings)])
    if findings.notes:
        yield Section("Notes", [Bullets(findings.notes)])


def _lede(findings: StudyFindings) -> Iterator[str]:
    labels, every = labels_of(findings), findings.assistants.values()
    questions = counted(sum(each.questions for each in findings.questionsets), "question")
    about = f" about {counted(findings.subjects, 'subject')}" * bool(findings.subjects)
    tags = list(dict.fromkeys(each.language for each in findings.questionsets))
    languages = f"{len(tags):,} languages" if len(tags) > 1 else language_name(tags[0])
    times = {1: "once", 2: "twice"}.get(findings.repeats, f"{findings.repeats:,} times")
    times = "up to " * bool(findings.pilot and findings.repeats > 1) + times
    yield (
        f"This study puts {questions}{about} in {languages} to "
        f"{counted(len(every), 'assistant')}, {times} each."
    )
    yield from corrected.in_brief(findings)
    as_scored = "As scored, " if any(each.corrected for each in every) else ""
    rates = [each.asked for each in every if each.asked.value is not None]
    values = sorted(rate.value or 0 for rate in rates)
    if len(rates) == 1:
        interval = between(rates[0].low or 0, rates[0].high or 1)
        who = as_scored + next(labels[each.id] for each in every if each.asked.total)
        yield f"{who} stated {percent(values[0])} of the asked facts rightly ({interval})."
    elif rates:
        least, most = percent(values[0]), percent(values[-1])
        spread = least if least == most else f"between {least} and {most}"
        who = "They" if len(rates) == len(every) else "Those with answers"
        who = as_scored + who.lower() if as_scored else who
        yield f"{who} stated {spread} of the asked facts rightly."
    elif not findings.subjects and any(each.mentions for each in every):
        yield "It looks at whom the assistants name and what they cite. It rates no business."
    elif not findings.subjects:
        yield "It looks at the pages behind the answers, and not at whether those are right."
    yield from comparisons.in_brief(findings)
    gone = {
        "excluded": sum(each.slots.excluded for each in every),
        "not run": sum(each.slots.not_run for each in every),
        "not scored": sum(each.unscored for each in every),
    }
    parts = [f"{n:,} {'was' if n == 1 else 'were'} {why}" for why, n in gone.items() if n]
    planned = counted(sum(each.slots.planned for each in every), "planned answer")
    if findings.withdrawn:
        rest = f"; of the {planned} that remain, {joined(parts)}" if parts else ""
        yield f"Amendments withdrew {counted(findings.withdrawn, 'answer')}{rest}."
    else:
        yield f"Of {planned}, {joined(parts) or 'none was left out'}."
    if findings.subjects:
        yield from scoring.in_brief(findings)
        yield from corrected.unchecked(findings)
    yield from pilots.in_brief(findings)
    told = findings.author_changes.amendments if findings.author_changes else 0
    if len(findings.amendments) > told:
        yield amendments.in_brief(findings)
    if uneven := [labels[each.id] for each in every if each.uneven_exclusions]:
        yield f"Exclusions were far more frequent for {joined(uneven)}, which may bias the figures."
    if findings.subjects and findings.uncovered_languages and findings.rules.get("judge") != "1":
        names = joined([language_name(each) for each in findings.uncovered_languages])
        yield f"Answers in {names} could be checked only in part, so errors there can be missed."


def _leading_plots(findings: StudyFindings) -> list[Plot]:
    labels = labels_of(findings)
    return [
        Plot(
            heading(name),
            f"{MEANINGS[name].capitalize()}, with the 95% interval.",
            [
                line_of(
                    labels[each.id],
                    each,
                    name,
                    {"assistant": each.id, "counted in": name},
                )
                for each in findings.assistants.values()
            ],
        )
        for name in LEADING
    ]


def _left_out(label: str, each: AssistantFindings, withdrawn: int) -> Line:
    counts = {name: getattr(each.slots, name) for name in (*EXCLUSIONS, "not_run")}
    counts = {name: n for name, n in (counts | {"unscored": each.unscored}).items() if n}
    total = sum(counts.values())
    notes = counts_text(counts.items()), f"{withdrawn:,} more withdrawn" if withdrawn else ""
    return Line(
        label=label,
        value=f"{total:,} of {each.slots.planned:,}",
        note=", ".join(filter(None, notes)) or "none",
        evidence={"assistant": each.id, "result": list(counts)} if total else None,
        stack=[Segment("left out", "gone", total / each.slots.planned)],
    )
