"""The findings as plain text. The longer formats add the breakdowns and the grid of questions."""

from collections.abc import Iterable, Iterator

from answerprobe.questions.findings.agreement import Agreement
from answerprobe.questions.findings.figures import Domain, PagesPerAnswer, SourceFindings
from answerprobe.questions.findings.model import AssistantFindings, Findings
from answerprobe.questions.report.sections import (
    accuracy,
    amendments,
    comparisons,
    provenance,
    reviews,
    sources,
)
from answerprobe.questions.report.wording import (
    HIDDEN,
    LEADING,
    MEANINGS,
    conditions_text,
    counts_text,
    p_value,
    points,
    rate_text,
    sent_text,
    spaced,
    span_text,
)
from answerprobe.rendering.layout import bullet, field, moment, page
from answerprobe.terminal import counted, one_line

_MOST_UNCLEAR = 6
_DOMAINS = 5

_Fields = Iterator[tuple[str, str]]


def findings_text(findings: Findings) -> str:
    return page(
        _block(f"Study {findings.study}", provenance.record(findings)),
        *(_assistant(each, findings) for each in findings.assistants.values()),
        ["Comparisons", *map(bullet, _comparisons(findings))],
        *_amendments(findings),
        *map(_agreement, findings.reviews),
        _block(
            "Adjudications",
            ((a.id, "; ".join(reviews.decision_parts(a))) for a in findings.adjudications),
        ),
        _block("Method", [*_key(findings), *provenance.scoring(findings)]),
        _block("Questions", provenance.credits(findings)),
        ["Notes", *map(bullet, findings.notes)],
        ["Limits", *map(bullet, findings.limits)],
    )


def agreement_text(agreement: Agreement) -> str:
    return page(_agreement(agreement))


def _block(title: str, fields: Iterable[tuple[str, str]]) -> list[str]:
    return [one_line(title, 200), *(field(spaced(label), text) for label, text in fields)]


def _assistant(each: AssistantFindings, findings: Findings) -> list[str]:
    outcomes = counts_text((name, count) for name, count in each.slots if name != "planned")
    fields = [
        *(_rates(each) if findings.subjects else ()),
        ("slots", f"{each.slots.planned:,} planned: {outcomes}"),
        *(_sources(each.sources) if each.sources else ()),
        ("conditions", conditions_text(each.conditions)),
        *(("sent", sent_text(sent)) for sent in each.sent),
        *(("returned", provenance.returned_text(model)) for model in each.models),
    ]
    return _block(each.id if each.name == each.id else f"{each.name} ({each.id})", fields)


def _rates(each: AssistantFindings) -> _Fields:
    excluded = f"; {counted(each.slots.excluded, 'slot')} excluded"
    for name in MEANINGS:
        if name in LEADING or getattr(each, name).total:
            yield name, rate_text(getattr(each, name)) + excluded
    if each.slots.excluded and each.asked_span:
        span = span_text(each.asked_span)
        yield "range", f"asked would be {span}, had the excluded slots been all wrong or all right"
    if each.repeatability.total:
        yield "repeats agree", rate_text(each.repeatability)
    for language, rates in each.by.language.items() if len(each.by.language) > 1 else ():
        yield f"asked {language}", f"{rate_text(rates.asked)}; {rates.slots.excluded:,} excluded"
    yield "claims", counts_text(each.claims)


def _sources(own: SourceFindings) -> _Fields:
    def mean(pages: PagesPerAnswer) -> str:
        return HIDDEN if pages.value is None else f"{sources.mean_text(pages.value)} per answer"

    def top(domains: Iterable[Domain], count: str) -> str:
        return ", ".join(f"{one_line(d.domain, 60)} ({getattr(d, count):,})" for d in domains)

    yield "searched", rate_text(own.searched, HIDDEN)
    yield "cited", rate_text(own.cited, HIDDEN)
    yield "pages", f"cited {mean(own.cited_pages)}, retrieved {mean(own.retrieved_pages)}"
    yield "cited/fetched", rate_text(own.cited_of_fetched, sources.missing_text(own))
    if own.top_cited:
        yield "top cited", top(own.top_cited[:_DOMAINS], "cited")
    if own.top_retrieved:
        yield "top retrieved", top(own.top_retrieved[:_DOMAINS], "retrieved")


def _comparisons(findings: Findings) -> Iterator[str]:
    ids = {assistant: assistant for assistant in findings.assistants}
    unclear = sum(not each.clear for each in findings.comparisons)
    for each in findings.comparisons:
        if each.clear or unclear <= _MOST_UNCLEAR:
            yield (
                f"{comparisons.sides_text(each, ids)}: {comparisons.finding_text(each, ids)}; "
                f"{points(each.difference.value)} points ({comparisons.interval_text(each)}) on "
                f"{counted(each.difference.pairs, 'question')}, p {p_value(each.p_holm)}"
            )
    if unclear > _MOST_UNCLEAR:
        yield f"{unclear:,} comparisons show {comparisons.UNCLEAR}. The other formats list them."


def _amendments(findings: Findings) -> Iterator[list[str]]:
    for each in findings.amendments:
        fields = [("reason", each.reason), *(("change", c) for c in amendments.changes_of(each))]
        title = f"Amendment {each.number}, {moment(each.at)}, {amendments.timing_text(each)}"
        yield _block(title, [*fields, ("effect", amendments.effect_text(each))])
    for own in (findings.as_registered or {}).values():
        rates = {name: amendments.rate_named(own, name) for name in amendments.leading_of(findings)}
        counts = counts_text([*own.slots, ("unscored", own.unscored)])
        fields = [(name, rate_text(rate)) for name, rate in rates.items() if rate]
        yield _block(f"{own.id}, as registered", [*fields, ("slots", counts)])


def _agreement(each: Agreement) -> list[str]:
    fields = list(reviews.figures_of(each))
    for ours, theirs in each.confusion.items():
        fields.append(
            ("we say", f"{spaced(ours)}; the reviewer says {counts_text(theirs.items())}")
        )
    for one in each.disagreements:
        note = f": {one.note}" * bool(one.note)
        fields.append(("differs", f"{one.id}, {reviews.disagreement_text(one)}{note}"))
    return _block(f"Second scoring by {reviews.who(each.reviewer)}", fields)


def _key(findings: Findings) -> _Fields:
    every = findings.assistants.values()
    if findings.subjects:
        yield from MEANINGS.items()
    if any(each.repeatability.total for each in every):
        yield "repeats agree", accuracy.REPEATABILITY
    if any(each.sources for each in every):
        yield "pages", "a cited page is tied to a statement; a retrieved one was only fetched"
    if findings.comparisons:
        yield "comparisons", comparisons.method_text(findings)
