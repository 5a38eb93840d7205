"""Second scoring: each reviewer's agreement with the verdicts, and the adjudications."""

from collections.abc import Iterator

from answerprobe.questions.findings.agreement import Agreement, Disagreement
from answerprobe.questions.findings.changes import AdjudicationSummary
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.report.wording import NO_FIGURE, rate_text
from answerprobe.questions.state.reviews import OPINIONS
from answerprobe.rendering.document import Block, Cell, Fields, Paragraph, Section, Table
from answerprobe.rendering.layout import moment
from answerprobe.rendering.plain import section_text
from answerprobe.rendering.wording import spaced
from answerprobe.terminal import counted


def sections(findings: StudyFindings) -> Iterator[Section]:
    blocks = [block for each in findings.reviews for block in _review(each)]
    if findings.adjudications:
        rows = [
            [Cell(each.id, each.assistant), *map(Cell, _decision(each))]
            for each in findings.adjudications
        ]
        head = ["Answer", "Decided", "Verdict", "Reason"]
        blocks.append(Table("Adjudications", head, rows, prose=True))
    if blocks:
        yield Section("Second scoring", blocks)


def agreement_text(each: Agreement) -> str:
    return section_text(Section("Second scoring", list(_review(each))))


def _figures(each: Agreement) -> Iterator[tuple[str, str]]:
    drawn = " and ".join(f"{sample.size:,} with the seed {sample.seed}" for sample in each.samples)
    outdated = f"; {each.outdated:,} more were amended or withdrawn since" * bool(each.outdated)
    yield "reviewed", f"{counted(each.agreement.total, 'answer')}, of a sample of {drawn}{outdated}"
    yield "agreement", rate_text(each.agreement)
    kappa = each.kappa
    if kappa.value is None:
        yield "kappa", f"{NO_FIGURE}, as there are no two results to tell apart"
    else:
        yield "kappa", f"{kappa.value:.2f} ({kappa.low:.2f} to {kappa.high:.2f})"


def _disagreement(each: Disagreement) -> str:
    return f"we say {spaced(each.ours)}, the reviewer {spaced(each.theirs)}"


def _decision(each: AdjudicationSummary) -> tuple[str, str, str]:
    verdict = spaced(each.verdict) + ", lapsed with an amendment" * (not each.applies)
    return f"{moment(each.at)} by {each.adjudicator}", verdict, each.reason


def _review(each: Agreement) -> Iterator[Block]:
    yield Paragraph(
        f"{each.reviewer} scored a sample that showed neither assistants nor verdicts. "
        "Agreement is on each answer's result, and Cohen's kappa discounts chance."
    )
    yield Fields([(name.capitalize(), text) for name, text in _figures(each)])
    used = {opinion for ours, row in each.confusion.items() for opinion in (ours, *row)}
    results = [opinion for opinion in OPINIONS if opinion in used]
    rows = [
        [
            Cell(spaced(ours)),
            *(
                Cell(f"{each.confusion.get(ours, {}).get(o, 0):,}", strong=o == ours)
                for o in results
            ),
        ]
        for ours in results
    ]
    yield Table("Our results by the reviewer's", ["Ours", *map(spaced, results)], rows)
    if each.disagreements:
        rows = [
            [Cell(d.id, f"{d.assistant}, {d.question}"), Cell(_disagreement(d), d.note or "")]
            for d in each.disagreements
        ]
        yield Table("Disagreements", ["Answer", "Results"], rows, prose=True)
