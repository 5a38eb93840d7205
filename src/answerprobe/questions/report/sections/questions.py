"""The grid of questions by assistants."""

from collections.abc import Iterator, Mapping

from answerprobe.questions.findings.figures import QuestionResults
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.report.links import link
from answerprobe.questions.report.wording import TONES, labels_of
from answerprobe.rendering.document import SIGNS, Block, Cell, Paragraph, Section, Table, Tone
from answerprobe.rendering.wording import counts_text, spaced
from answerprobe.terminal import counted, one_line

_SHOWN = 15
_MOST_SIGNS = 5
_RESULTS = ("correct", "incorrect", "invented", "unverifiable", "not_attempted")


def sections(findings: StudyFindings) -> Iterator[Section]:
    labels = labels_of(findings)
    head, rows = ["Question", *labels.values()], [_row(each) for each in findings.questions]
    names = [*_RESULTS] if findings.subjects else []
    if any("observed" in own for each in findings.questions for own in each.standings.values()):
        names.append("observed")
    meanings = {TONES[name]: spaced(name) for name in names} | {TONES["failed"]: "left out"}
    key = ", ".join(f"{SIGNS[tone]}\xa0{meaning}" for tone, meaning in meanings.items())
    words = f"Each sign is one planned answer: {key}."
    if findings.subjects:
        words += " Questions with the most incorrect or invented answers come first."
    if more := sum(each.questions for each in findings.questionsets) - len(rows):
        words += f" The grid leaves out {counted(more, 'question')}; the figures do not."
    caption = _caption(min(len(rows), _SHOWN), len(rows) + more, bool(findings.subjects))
    blocks: list[Block] = [
        Paragraph(words),
        Table("Questions by assistant", head, rows[:_SHOWN], key=key, caption=caption),
    ]
    if rest := rows[_SHOWN:]:
        title = counted(len(rest), "further question").capitalize()
        blocks.append(Table(title, head, rest, folded=True, key=key))
    yield Section("Questions", blocks, in_text=False)


def _caption(shown: int, total: int, worst_first: bool) -> str:
    which = "those with the most incorrect or invented answers"
    if shown == total:
        rows = f"Every question is shown{f', {which} first' if worst_first else ''}."
    elif worst_first:
        rows = f"Only the worst {shown} of {total:,} questions are shown: {which}."
    else:
        rows = f"Only the first {shown} of {total:,} questions are shown."
    return f"{rows} Each sign is one planned answer, or as many as the number after it."


def _row(question: QuestionResults) -> list[Cell]:
    picked = link("planned", question=question.id, language=question.language)
    note = f"{question.id}, {question.language}"
    cells = [Cell(one_line(question.text, 300), note, picked, language=question.language)]
    for assistant, standings in question.standings.items():
        counts = {name: standings[name] for name in TONES if name in standings}
        evidence = {**picked, "assistant": assistant} if counts else None
        cells.append(Cell(counts_text(counts.items()), evidence=evidence, signs=_signs(counts)))
    return cells


def _signs(counts: Mapping[str, int]) -> list[tuple[Tone, str]]:
    tones = [TONES[name] for name, count in counts.items() for _ in range(count)]
    if len(tones) <= _MOST_SIGNS:
        return [(tone, SIGNS[tone]) for tone in tones]
    return [(tone, f"{SIGNS[tone]}{tones.count(tone)}") for tone in dict.fromkeys(tones)]
