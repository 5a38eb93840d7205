"""Second scoring: the draws, each reviewer's agreement with the verdicts, and the adjudications."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from answerprobe.questions.findings.agreement import Agreement, Concord, MutualAgreement, Selection
from answerprobe.questions.findings.changes import AdjudicationSummary
from answerprobe.questions.findings.draws import DrawSummary, Share, Use
from answerprobe.questions.findings.labels import FEWEST
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.report.cells import count_cell
from answerprobe.questions.report.links import answer_link, link
from answerprobe.questions.report.wording import NO_FIGURE, labels_of, rate_cell, rate_text
from answerprobe.questions.state.reviews import OPINIONS
from answerprobe.rendering.document import Block, Cell, Fields, Filter, Paragraph, Section, Table
from answerprobe.rendering.layout import moment
from answerprobe.rendering.wording import joined, percent, spaced
from answerprobe.terminal import counted, one_line

_SELECTIONS: dict[Selection, str] = {
    "every_answer": "every answer",
    "whole_draw": "a whole draw",
    "part_of_a_draw": "a partly labelled draw",
    "self_chosen": "self-chosen answers",
}
_WHY_NOT: dict[Use, str] = {
    "superseded": "a larger sample, or people's labels, count instead",
    "other_seed": "its seed is not the registered one",
    "too_few": f"it holds under {FEWEST} answers an assistant",
    "incomplete": "it is not wholly labelled",
    "added": "answers were added since, so it needs a new draw",
    "withdrawn": "answers were withdrawn since, so it needs a new draw",
    "amended": "facts were amended since, so it needs a new draw",
}
COMBINED = (
    "Where reviewers differ, each one's label counts equally. Beside a wholly labelled sample, "
    "labels for self-chosen parts of it do not count, and beside people's, a model's do not."
)


def sections(findings: StudyFindings) -> Iterator[Section]:
    labels = labels_of(findings)
    blocks = list(
        review_blocks(findings.draws, findings.reviews, findings.between_reviewers, labels)
    )
    if findings.adjudications:
        head = ["Answer", "Assistant", "Verdict", "Decided", "Reason"]
        rows = [_adjudication(each, labels) for each in findings.adjudications]
        blocks.append(Table("Adjudications", head, rows, prose=True))
    if blocks:
        yield Section("Second scoring", blocks)


def in_brief(findings: StudyFindings) -> Iterator[str]:
    """Say what is amiss with the reviews, for the first screen and `verify`. Often nothing is."""
    for each in findings.reviews:
        if each.outdated:
            answers = counted(each.outdated, "answer")
            yield f"Amendments voided the labels that {each.reviewer} gave {answers}."
        if each.worst and each.agreement.value is not None:
            yield (
                f"{each.reviewer} agrees with {percent(each.agreement.value)} of the verdicts, but "
                f"on {_SELECTIONS[each.selection]}: {_at_worst(each)}."
            )
    draws, labels = findings.draws, labels_of(findings)
    if unfinished := sum(bool(each.unlabelled) for each in draws):
        are = "is" if unfinished == 1 else "are"
        which = f"Of {len(draws):,} draws for review, {unfinished:,} {are}"
        yield f"{which if len(draws) > 1 else 'The draw for review is'} not wholly labelled."
    if others := sum(not each.registered_seed for each in draws):
        yield f"{counted(others, 'draw')} for review had another seed than the registered one."
    corrected = {name for each in draws for name, use in each.use.items() if use == "corrects"}
    latest = {name: use for each in draws if each.registered_seed for name, use in each.use.items()}
    told = ("superseded", "incomplete")
    idle = (
        (name, use) for name, use in latest.items() if name not in corrected and use not in told
    )
    for use, names in _by_use(idle, labels).items():
        yield f"The latest draw corrects no figure of {joined(names)}: {_WHY_NOT[use]}."
    for rubric in findings.rubrics:
        if names := [labels[id] for id, coded in rubric.assistants.items() if not coded.random]:
            yield f"For {joined(names)}, the shares under {rubric.id} are not from a whole draw."


def review_blocks(
    draws: Sequence[DrawSummary],
    reviews: Sequence[Agreement],
    mutual: Sequence[MutualAgreement],
    labels: Mapping[str, str],
) -> Iterator[Block]:
    if draws:
        rows = [_draw(number, each, labels) for number, each in enumerate(draws, 1)]
        yield Table("Draws", ["Draw", "Seed", "Labelled", "Use"], rows, prose=True)
    for each in reviews:
        yield from _review(each, labels)
    if mutual:
        yield mutual_table("Agreement between reviewers", mutual)
    if len(reviews) > 1:
        yield Paragraph(COMBINED)


class _Row(NamedTuple):
    name: str
    figures: Concord
    link: Filter
    at_worst: Filter


def mutual_table(title: str, mutual: Iterable[MutualAgreement], *rubric: str) -> Table:
    rows = []
    for each in mutual:
        who = list(map(str, each.reviewers))
        links = (link(name, *who, *rubric) for name in ("mutual", "mutual_at_worst"))
        rows.append(_Row(" and ".join(who), each, *links))
    return _concord_table(title, "Reviewers", rows)


def _draw(number: int, each: DrawSummary, labels: Mapping[str, str]) -> list[Cell]:
    when = moment(each.at) if each.at else "by release 0.1.0"
    when += ", archived only with its labels" if each.with_labels else ""
    uses = [
        f"corrects {joined(names)}"
        if use == "corrects"
        else f"does not correct {joined(names)}: {_WHY_NOT[use]}"
        for use, names in _by_use(each.use.items(), labels).items()
    ]
    lacking = f"{each.unlabelled:,} of {each.size:,} unlabelled" if each.unlabelled else ""
    return [
        Cell(f"{number}: {counted(each.size, 'answer')}", when, link("draw", str(number))),
        Cell("the registered one" if each.registered_seed else "NOT the registered one", each.seed),
        Cell("; ".join(_share(own, each.size) for own in each.reviewers) or "by nobody", lacking),
        Cell("; ".join(uses) or ("rubrics alone" if each.at else "agreement alone")),
    ]


def _share(each: Share, size: int) -> str:
    counts = {"labelled": each.labelled, "coded": each.coded}
    done = joined([f"{name} {count:,}" for name, count in counts.items() if count])
    return f"{each.reviewer} {done} of {size:,}"


def _by_use(uses: Iterable[tuple[str, Use]], labels: Mapping[str, str]) -> dict[Use, list[str]]:
    names = defaultdict(list)
    for name, use in uses:
        names[use].append(labels.get(name, name))
    return names


def _review(each: Agreement, labels: Mapping[str, str]) -> Iterator[Block]:
    how = "a sample that showed neither assistants nor verdicts"
    if not each.samples:
        how = "answers elsewhere, and may have seen assistants and verdicts"
    yield Paragraph(
        f"{each.reviewer} labelled {how}. Agreement is on each answer's result, and Cohen's kappa "
        "discounts chance."
    )
    yield Fields(list(_figures(each)))
    who = str(each.reviewer)
    every = _Row("All", each, link("agreement", who), link("agreement_at_worst", who))
    parts = [
        _Row(
            labels.get(id, id),
            own,
            {**every.link, "assistant": id},
            {**every.at_worst, "assistant": id},
        )
        for id, own in each.assistants.items()
    ]
    named = [*parts, every] if len(parts) > 1 else parts
    if named:
        yield _concord_table("Agreement by assistant", "Assistant", named)
    used = {opinion for ours, row in each.confusion.items() for opinion in (ours, *row)}
    results = [opinion for opinion in OPINIONS if opinion in used]
    rows = [
        [
            Cell(spaced(ours)),
            *(
                replace(
                    count_cell(
                        each.confusion.get(ours, {}).get(o, 0), link("confusion", who, ours, o)
                    ),
                    strong=o == ours,
                )
                for o in results
            ),
        ]
        for ours in results
    ]
    if rows:
        yield Table("Our results by the reviewer's", ["Ours", *map(spaced, results)], rows)
    if each.disagreements:
        rows = [
            [
                Cell(
                    d.id, f"{labels.get(d.assistant, d.assistant)}, {d.question}", answer_link(d.id)
                ),
                Cell(f"we say {spaced(d.ours)}, the reviewer {spaced(d.theirs)}", d.note or ""),
            ]
            for d in each.disagreements
        ]
        yield Table("Disagreements", ["Answer", "Results"], rows, prose=True)


def _figures(each: Agreement) -> Iterator[tuple[str, str]]:
    source = _SELECTIONS[each.selection]
    source += " under another seed than the registered one" if each.other_seed else ""
    outdated = f"; {each.outdated:,} more were amended or withdrawn since" if each.outdated else ""
    yield "Reviewed", f"{counted(each.agreement.total, 'answer')}: {source}{outdated}"
    mark = f", on {source}" if each.worst or each.other_seed else ""
    yield (
        "Agreement",
        rate_text(each.agreement) + mark + (f"; {_at_worst(each)}" if each.worst else ""),
    )
    yield "Kappa", _kappa(each) + mark + (f"; {low}" if (low := _lowest_kappa(each)) else "")


def _at_worst(each: Concord) -> str:
    assert each.worst is not None
    lacking = counted(each.worst.unlabelled, "unlabelled answer")
    return f"with {lacking} it could be as low as {percent(each.worst.agreement)}"


def _kappa(each: Concord) -> str:
    kappa = each.kappa
    if kappa.value is None:
        return f"{NO_FIGURE}, as there are no two results to tell apart"
    return f"{kappa.value:.2f} ({kappa.low:.2f} to {kappa.high:.2f})"


def _lowest_kappa(each: Concord) -> str:
    low = each.worst.kappa if each.worst else None
    return "" if low is None else f"{low:.2f} if the unlabelled all disagree"


def _concord_table(title: str, first: str, named: Sequence[_Row]) -> Table:
    is_partial = any(each.figures.worst for each in named)
    rows = []
    for name, each, agreed, at_worst in named:
        kappa = each.kappa
        interval = "" if kappa.value is None else f"{kappa.low:.2f} to {kappa.high:.2f}"
        row = [Cell(name), rate_cell(each.agreement, agreed)]
        row.append(
            Cell(f"{kappa.value:.2f}", interval, agreed) if interval else Cell("", NO_FIGURE)
        )
        if worst := each.worst:
            row.append(Cell(percent(worst.agreement), f"{worst.unlabelled:,} unlabelled", at_worst))
        elif is_partial:
            row.append(Cell("", "none unlabelled"))
        rows.append(row)
    worst_head = ["Agreement at worst"] if is_partial else []
    return Table(title, [first, "Agreement", "Kappa", *worst_head], rows)


def _adjudication(each: AdjudicationSummary, labels: Mapping[str, str]) -> list[Cell]:
    about = f'"{one_line(each.quote, 80)}"' if each.quote else each.fact
    verdict = f"{about}: " if about else ""
    verdict += f"was {spaced(each.was)}, " if each.was else ""
    verdict += f"now {spaced(each.verdict)}"
    if not each.applies:
        verdict += ", lapsed with an amendment"
    before, after = (spaced(result or "none") for result in (each.result_before, each.result_after))
    is_told = (each.was, each.verdict) == (each.result_before, each.result_after)
    result = f"stays {after}" if before == after else f"was {before}, and is {after}"
    return [
        Cell(each.id, evidence=answer_link(each.id)),
        Cell(labels.get(each.assistant, each.assistant)),
        Cell(verdict, "" if is_told else f"the answer {result}"),
        Cell(f"{moment(each.at)} by {each.adjudicator}"),
        Cell(each.reason),
    ]
