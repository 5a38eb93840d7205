"""The pages behind the answers. What is not observable is said to be so, and never drawn."""

from collections.abc import Iterator
from typing import NamedTuple

from answerprobe.questions.findings.figures import (
    TITLES,
    Domain,
    PagesPerAnswer,
    SiteFigures,
    SourceFindings,
)
from answerprobe.questions.findings.model import StudyFindings
from answerprobe.questions.findings.sources import OFTEN, SELDOM
from answerprobe.questions.report.cells import count_cell, excluded_cell
from answerprobe.questions.report.links import link
from answerprobe.questions.report.wording import (
    HIDDEN,
    labels_of,
    rate_cell,
    rate_line,
)
from answerprobe.rendering.document import (
    Block,
    Cell,
    Filter,
    Line,
    Paragraph,
    Plot,
    Plots,
    Section,
    Segment,
    Table,
)
from answerprobe.terminal import counted, one_line

MEANINGS = {
    "searched": "answers for which a search or fetch was seen to run",
    "cited": "answers that cite at least one page",
    "cited_of_fetched": "pages that were cited, of all that were fetched",
}
_PLOTTED_DOMAINS = 5
_SHARES = ("Answers that cite it", "Share of cited pages", "Answers that retrieved it")


class _Searcher(NamedTuple):
    id: str
    label: str
    sources: SourceFindings

    def link(self, name: str, *about: str) -> Filter:
        return link(name, *about, assistant=self.id)


def sections(findings: StudyFindings) -> Iterator[Section]:
    if searchers := _searchers(findings):
        blocks = [*_use(findings, searchers), *_groups(searchers), *_domains(searchers)]
        yield Section("Sources", [*blocks, *_overlap(findings), *_own_source(searchers)])


def leading_plots(findings: StudyFindings) -> list[Plot]:
    labels, every = labels_of(findings), findings.assistants.values()
    if all(each.mentions and not each.sources for each in every):
        return []  # the study is about names alone

    def lines(name: str) -> Iterator[Line]:
        for each in findings.assistants.values():
            if each.sources:
                evidence = link(name, assistant=each.id)
                missing = _missing(each.sources) if name == "cited_of_fetched" else HIDDEN
                yield rate_line(labels[each.id], getattr(each.sources, name), evidence, missing)
            else:
                why = "no answer to count" if each.conditions.search else "search was off"
                yield Line(label=labels[each.id], note=why)

    return [
        Plot(TITLES[name], f"{meaning.capitalize()}, with the 95% interval.", list(lines(name)))
        for name, meaning in MEANINGS.items()
    ]


def _missing(sources: SourceFindings) -> str:
    """Say why there is no share of fetched pages: they were hidden, or there were none."""
    return "no page was fetched" if sources.retrieved_pages.answers else HIDDEN


def _searchers(findings: StudyFindings) -> list[_Searcher]:
    labels, every = labels_of(findings), findings.assistants.values()
    return [_Searcher(each.id, labels[each.id], each.sources) for each in every if each.sources]


def _use(findings: StudyFindings, searchers: list[_Searcher]) -> Iterator[Block]:
    yield Paragraph(
        "A cited page is tied to a statement. A retrieved page was fetched and tied to none. Where "
        f"an API or app hides its fetches, they are {HIDDEN}, which is not the same as none."
    )
    rows = []
    for each in searchers:
        own = each.sources
        rows.append(
            [
                Cell(each.label, counted(own.answers, "answer"), each.link("with_sources")),
                rate_cell(own.searched, each.link("searched"), HIDDEN),
                rate_cell(own.cited, each.link("cited"), HIDDEN),
                _mean_cell(own.cited_pages, each.link("cited_pages")),
                _mean_cell(own.retrieved_pages, each.link("retrieved_pages")),
                rate_cell(own.cited_of_fetched, each.link("cited_of_fetched"), _missing(own)),
                excluded_cell(findings.assistants[each.id].slots, {"assistant": each.id}),
            ]
        )
    head = [
        TITLES["searched"],
        TITLES["cited"],
        "Cited per answer",
        "Retrieved per answer",
        TITLES["cited_of_fetched"],
    ]
    yield Table("Use of the web", ["Assistant", *head, "Excluded"], rows)


def _mean_cell(mean: PagesPerAnswer, evidence: Filter) -> Cell:
    if mean.value is None:
        return Cell("", HIDDEN)
    counts = f"{counted(mean.pages, 'page')} in {counted(mean.answers, 'answer')}"
    return Cell(_mean(mean.value), counts, evidence)


def _mean(pages: float) -> str:
    return "<0.1" if 0 < pages < 0.05 else f"{pages:.1f}"


def _groups(searchers: list[_Searcher]) -> Iterator[Block]:
    rows = [
        [
            Cell(each.group, _whose(searcher, each)),
            *_share_cells(searcher, each, "group", each.group),
        ]
        for searcher in searchers
        for each in searcher.sources.groups
    ]
    if rows:
        rows.sort(key=lambda row: row[0].text)
        yield Table("The study's groups of domains", ["Group", *_SHARES], rows)


def _whose(searcher: _Searcher, each: SiteFigures) -> str:
    return f"{searcher.label}, {each.citing.excluded:,} excluded"


def _share_cells(searcher: _Searcher, each: SiteFigures, kind: str, name: str) -> list[Cell]:
    cites, share, retrieves = (
        searcher.link(figure, kind, name) for figure in ("citing", "share", "retrieving")
    )
    return [
        rate_cell(each.citing, cites, HIDDEN),
        rate_cell(each.share, share, "no page was cited" if each.citing.total else HIDDEN),
        rate_cell(each.retrieving, retrieves, HIDDEN),
    ]


def _domains(searchers: list[_Searcher]) -> Iterator[Block]:
    if plots := [plot for plot in map(_domain_plot, searchers) if plot.lines]:
        yield Plots(plots, in_text=True)
    lists = {
        "top_cited": "Domains most often cited",
        "top_retrieved": "Domains most often retrieved",
        "seldom_cited": (
            f"Domains often fetched and seldom cited (for {OFTEN} answers or more, and in "
            f"{SELDOM:.0%} of them or less)"
        ),
    }
    head = ["Domain", *_SHARES, "Cited when fetched"]
    for name, title in lists.items():
        if rows := [_domain_row(s, each) for s in searchers for each in getattr(s.sources, name)]:
            yield Table(title, head, rows, folded=True)


def _domain_plot(searcher: _Searcher) -> Plot:
    own = searcher.sources
    top = (*own.top_cited[:_PLOTTED_DOMAINS], *own.top_retrieved[:_PLOTTED_DOMAINS])
    lines = []
    for each in {each.domain: each for each in top}.values():
        bars = [Segment("cited", "good", each.citing.value or 0)]
        words = f"cited in {each.cited:,}, retrieval {HIDDEN}"
        if each.retrieved is not None:
            bars.append(Segment("retrieved", "unsure", each.retrieving.value or 0))
            words = f"cited in {each.cited:,}, retrieved in {each.retrieved:,}"
        # A line has one link. The tables below have one for each of its two counts.
        longer = "retrieving" if (each.retrieved or 0) > (each.cited or 0) else "citing"
        evidence = searcher.link(longer, "domain", each.domain)
        lines.append(Line(label=each.domain, note=words, evidence=evidence, bars=bars))
    caption = f"The domains most often cited or retrieved, in {counted(own.answers, 'answer')}."
    if not own.retrieved_pages.answers:
        caption = f"Most cited domains, in {counted(own.answers, 'answer')}. Retrieval is {HIDDEN}."
    elif own.retrieved_pages.answers < own.answers:
        caption += f" Retrieval is observable in {own.retrieved_pages.answers:,} of them."
    legend = {bar.name: bar.tone for line in lines for bar in line.bars}
    return Plot(searcher.label, caption, lines, list(legend.items()))


def _domain_row(searcher: _Searcher, each: Domain) -> list[Cell]:
    fetched = Cell("", HIDDEN)
    if each.fetched:
        picks = searcher.link("fetched", "domain", each.domain)
        fetched = Cell(f"{each.fetched_and_cited:,} of {each.fetched:,}", "", picks)
    name = Cell(one_line(each.domain, 100), _whose(searcher, each))
    return [name, *_share_cells(searcher, each, "domain", each.domain), fetched]


def _overlap(findings: StudyFindings) -> Iterator[Block]:
    labels = labels_of(findings)
    rows = [
        [
            Cell(f"{labels[each.first]} and {labels[each.second]}"),
            rate_cell(each.shared, link("overlap", each.first, each.second)),
            count_cell(each.pairs, link("overlap", each.first, each.second)),
        ]
        for each in findings.overlaps
    ]
    if rows:
        head = ["Assistants", "Domains both cited, of those either cited", "Pairs of answers"]
        yield Table("Overlap between assistants", head, rows, folded=bool(findings.subjects))


def _own_source(searchers: list[_Searcher]) -> Iterator[Block]:
    if not any(rate.total for each in searchers for rate in each.sources.own_site.values()):
        return
    yield Paragraph(
        "Each reference fact names its source. These tables show how many of the asked facts were "
        "stated correctly when that source was cited, only retrieved, or absent. This is an "
        "association and shows no cause: a fact that is easy to find may be both cited and right. "
        "On a shared host, such as Facebook, the fact's site is its account there."
    )
    for level, title in (("page", "the fact's own page"), ("site", "any page of the fact's site")):
        rows = []
        for each in searchers:
            cases = getattr(each.sources, f"own_{level}")
            missing = HIDDEN if cases["not_observable"].total else "none"
            cells = [
                rate_cell(rate, each.link(f"own_{level}", case), missing)
                for case, rate in cases.items()
            ]
            rows.append([Cell(each.label), *cells])
        head = ["Assistant", "Cited", "Only retrieved", "Absent", HIDDEN.capitalize()]
        yield Table(
            f"{TITLES['asked']}, by what became of {title}", head, rows, folded=level == "site"
        )
