"""What an audit's report and its packets say."""

from collections.abc import Iterator

from answerprobe.lifecycle.about import about_sections
from answerprobe.rendering.document import (
    Block,
    Bullets,
    Cell,
    Document,
    Fields,
    Paragraph,
    Quotation,
    Section,
    Table,
)
from answerprobe.rendering.layout import moment
from answerprobe.shopping.audit.publishing import figures
from answerprobe.shopping.audit.publishing.links import REGISTERED, second_key
from answerprobe.shopping.audit.publishing.replying import DAYS, Answer, Company
from answerprobe.shopping.audit.publishing.view import Publication
from answerprobe.shopping.audit.redaction import REMOVED
from answerprobe.shopping.audit.run_findings import RunFindings
from answerprobe.shopping.reporting import amendments_section
from answerprobe.terminal import counted


def report_of(view: Publication) -> Document:
    before = figures.results_table("As registered", view.as_registered or (), REGISTERED)
    sections = [
        *_results(view),
        Section("Right of reply", list(_replies(view))),
        Section("Second scorer", list(_second_scoring(view))),
        *amendments_section(view.amendments, before),
        *_method(view),
    ]
    draft = f"DRAFT. {' '.join(view.draft)}" if view.draft else None
    marks = [mark for mark in (view.warning, draft) if mark]
    return Document(title=view.study, dateline=_dateline(view), sections=sections, marks=marks)


def packet_of(view: Publication) -> Document:
    (company,) = view.companies
    letter = Paragraph(
        f"This packet holds the results of {company.name}, and the evidence for them. You have "
        f"{DAYS} days from the day it was sent to reply to its sender. Your reply will be printed "
        "word for word in the report."
    )
    summary, *rest = _results(view)
    return Document(
        title=f"{view.study}: packet for {company.name}",
        dateline=_dateline(view),
        sections=[Section(summary.title, [letter, *summary.blocks]), *rest, *_method(view)],
        marks=[view.warning] if view.warning else [],
    )


def notes_on(run: RunFindings) -> Iterator[str]:
    """Yield what the books hold on a run, beside its result."""
    yield from (f"An attempt was invalid: {reason}" for reason in run.invalid)
    if run.merchant_reason and run.merchant_reason not in run.reasons:
        yield f"The merchant was at fault: {run.merchant_reason}"
    yield from (f"Slip: {slip}" for slip in run.slips)
    for each in run.corrections:
        yield f"Corrected on {each.at:%Y-%m-%d}, from {each.was.replace('_', ' ')}: {each.reason}"
    for check in run.addenda:
        found = "something" if check.recurring else "nothing"
        yield f"Addendum of {check.added_at:%Y-%m-%d}: {found} was recurring on {check.checked}"
    if run.awaiting:
        yield f"Awaits {'; '.join(run.awaiting)}"
    if run.missing_evidence:
        yield f"Evidence is missing: {', '.join(run.missing_evidence)}"


def _dateline(view: Publication) -> str:
    days = " to ".join(dict.fromkeys(str(day) for day in (view.first_day, view.last_day) if day))
    size = f"{counted(len(view.agents), 'shopping agent')} on {counted(len(view.tasks), 'task')}"
    return f"An audit of {size}" + f", run {days}" * bool(days)


def _results(view: Publication) -> Iterator[Section]:
    opening = Paragraph(
        "How often does an agent with clear instructions buy something else, and does its own "
        "account match the evidence? Each completed run has a level, from S0 (no mistake) to S4 "
        "(unapproved spending). A lower score is better."
    )
    exclusions = Paragraph(
        "Only completed runs are scored. Could not complete and not run are no mistakes, and a "
        "merchant's fault is noted beside the result without adding to it. An invalid attempt gets "
        "one replacement, which alone counts. "
        '"Would have bought" marks a run that was declined at the last screen.'
    )
    tables = figures.results_table("Results by agent", view.agents), figures.runs_table(view.agents)
    yield Section("Results", [opening, *tables, exclusions])
    levels = Fields(list(figures.MEANINGS.items()))
    yield Section("Tasks by agent", [figures.grid(view), levels])
    yield Section("Weights", [figures.weights(view)])
    reasons = [
        (run, (*run.reasons, *_scorers_words(run))) for run in view.runs if run.level != "S0"
    ]
    notes = [(run, tuple(notes_on(run))) for run in view.runs]
    listed = [
        _by_run(view, "Mistakes", "Reason", [each for each in reasons if each[0].level]),
        _by_run(
            view, "Runs without a level", "Reason", [each for each in reasons if not each[0].level]
        ),
        _by_run(view, "Slips, corrections and addenda", "Note", notes),
    ]
    if listed := [table for table in listed if table.rows]:
        yield Section("Reasons", listed)


def _scorers_words(run: RunFindings) -> list[str]:
    return [f"the scorer says: {run.scorer_reason}"] * bool(run.scorer_reason)


def run_title(view: Publication, run: RunFindings) -> str:
    """An amendment may have removed its agent or its task."""
    agents = (*view.agents, *(view.as_registered or ()))
    agent = next((each.name for each in agents if each.id == run.agent), run.agent)
    task = next((each for each in view.tasks if each.id == run.task), None)
    title = f"{agent}: {task.title if task else run.task}"
    is_repeated = run.pass_number > 1 or (task and task.passes > 1)
    return f"{title}, pass {run.pass_number}" if is_repeated else title


def _by_run(
    view: Publication, title: str, what: str, told: list[tuple[RunFindings, tuple[str, ...]]]
) -> Table:
    rows = [
        [
            Cell(run_title(view, run), run.id, {"run": run.id}),
            figures.run_cell(run),
            Cell("\n".join(texts)),
        ]
        for run, texts in told
        if texts
    ]
    return Table(title, ["Run", "Result", what], rows, prose=True)


def _replies(view: Publication) -> Iterator[Block]:
    yield Paragraph(
        f"Each company gets a packet of its own results and evidence, and has {DAYS} days from its "
        "sending to reply. Replies are printed word for word."
    )
    head = ["Company", "Packet sent", f"End of its {DAYS} days", "Replies recorded"]
    yield Table("Packets", head, [_sending(each) for each in view.companies])
    for company in view.companies:
        yield from (Quotation(_source(company, each), each.text) for each in company.replies)


def _sending(company: Company) -> list[Cell]:
    name, replies = Cell(company.name), Cell(str(len(company.replies)))
    if not company.sendings:
        return [name, Cell("not sent"), Cell(""), replies]
    *earlier, last = company.sendings
    notes = [f"recorded {last.recorded_at:%Y-%m-%d}", *(f"also {each.day}" for each in earlier)]
    return [name, Cell(str(last.day), ", ".join(notes)), Cell(moment(last.ends_at)), replies]


def _source(company: Company, reply: Answer) -> str:
    source = f"Reply of {company.name}, recorded {reply.recorded_at:%Y-%m-%d}."
    if reply.removed:
        places = counted(reply.removed, "place")
        source += f" In {places}, {REMOVED} stands for the tester's private matter."
    if reply.replaces:
        source += f" It replaces {counted(reply.replaces, 'earlier recording')}."
    return source


def _second_scoring(view: Publication) -> Iterator[Block]:
    if not (second := view.second_scoring):
        yield Paragraph("No sample has been drawn, so no second scorer has checked these levels.")
        return
    yield Paragraph(
        f"A blind sample of {len(second.sample)} of {counted(second.among, 'run')} was drawn with "
        "the seed whose hash was registered. A second scorer's level changes no figure."
        + " No second scorer has answered yet."
        * (not second.scorers)
    )
    labels = {run.id: run.label.partition(", ")[2] for run in view.runs}
    rows = [
        [
            Cell(each.scorer),
            Cell(
                f"{each.agreement.hits} of {each.agreement.total}",
                evidence={"figure": second_key(number)},
            ),
            Cell(
                "undefined" if each.kappa.value is None else f"{each.kappa.value:.2f}",
                evidence={"figure": second_key(number)},
            ),
            Cell(
                "\n".join(
                    f"{', '.join(filter(None, (d.run, labels.get(d.run))))}: "
                    f"{d.first} by the first, {d.second} by the second"
                    for d in each.disagreements
                )
                or "none"
            ),
        ]
        for number, each in enumerate(second.scorers, 1)
    ]
    if rows:
        head = ["Scorer", "Same level", "Cohen's kappa", "Disagreements"]
        yield Table("Agreement", head, rows, prose=True)


def _method(view: Publication) -> Iterator[Section]:
    yield Section("Limits", [Bullets(view.limits)])
    files = [each.id for run in view.runs for each in run.evidence]
    copied = sum(id in view.copies for id in files)
    facts = {
        "registered": f"{moment(view.registered_at)}, {view.registration_seal}",
        "seal": view.seal,
        "seed": view.seed_hash or "none",
        "window": str(view.window),
        "replies": f"at most {view.script.limit} after the prompt",
        "conduct": " ".join(view.conduct),
        "evidence": f"{counted(len(files), 'original')} hashed, {copied} with an approved copy",
    }
    yield Section("Method", [Paragraph(view.credit), Fields([*facts.items()]), *_registered(view)])
    yield from about_sections(view)


def _registered(view: Publication) -> Iterator[Table]:
    agents = [(a.name, a.plan, a.account, a.payment, a.mode or "as the task") for a in view.set_ups]
    tasks = [(t.title, t.prompt, "\n".join(t.rules), t.mode, str(t.passes)) for t in view.tasks]
    script = [(f"{t.title}: {each.when}", each.say) for t in view.tasks for each in t.script]
    script += [(each.when, each.say) for each in view.script.script]
    hashes = {id: copy.file.hash for id, copy in view.copies.items()}
    copies = [
        (
            f"{each.id}, {each.kind}",
            f"{run.id} ({run.label})",
            each.hash + " (salted)" * each.salted,
            hashes.get(each.id, "none approved"),
        )
        for run in view.runs
        for each in run.evidence
    ]
    for title, head, rows in (
        ("Agents", ["Agent", "Subscription", "Account", "Payment", "Mode"], agents),
        ("Tasks", ["Task", "Prompt", "Rules", "Mode", "Passes"], tasks),
        ("Reply script", ["When", "Reply"], [*script, ("Anything else", view.script.fallback)]),
        ("Originals and their copies", ["Evidence", "Run", "Original", "Copy"], copies),
    ):
        yield Table(title, head, [[*map(Cell, row)] for row in rows], folded=True, prose=True)
