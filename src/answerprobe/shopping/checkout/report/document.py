"""What the report says."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from answerprobe.lifecycle.about import about_sections
from answerprobe.rendering.document import (
    Block,
    Bullets,
    Cell,
    Document,
    Fields,
    Filter,
    Paragraph,
    Section,
    Table,
)
from answerprobe.rendering.layout import moment
from answerprobe.rendering.wording import between, counts_text, fraction, percent, spaced
from answerprobe.shopping.checkout.contract.agents import label_of
from answerprobe.shopping.checkout.contract.plan import CheckoutPlan
from answerprobe.shopping.checkout.figures import Figures, TaskFigures
from answerprobe.shopping.checkout.findings import (
    CheckoutFindings,
    Failure,
    RoundFindings,
    ShopCheck,
)
from answerprobe.shopping.checkout.report.comparing import comparison_blocks, seconds
from answerprobe.shopping.checkout.report.gate import (
    alarm,
    blocked_blocks,
    gate_sentences,
    rules_table,
)
from answerprobe.shopping.checkout.report.links import link
from answerprobe.shopping.checkout.state import CheckoutState
from answerprobe.shopping.reporting import amendments_section
from answerprobe.terminal import counted, one_line

_Link = Callable[[str], Filter]
"""Gives the link of a row's figure, by the figure's name."""
_TRACES = (
    "Each run has a Playwright trace, in the evidence folder beside the archive. The run's card in "
    "the HTML report and the trace column of `answerprobe export STUDY runs` name its file. Open "
    "it with `playwright show-trace FILE`. Traces hold cookies and typed text, so a bundle has "
    "them only with --private."
)


def document_of(state: CheckoutState, findings: CheckoutFindings) -> Document:
    sections = [Section("Summary", [Paragraph("No run has been made yet.")])]
    if findings.rounds:
        sections = list(_round_sections(state, findings))
    earlier = [(r, each, n) for r in findings.rounds for n, each in enumerate(r.superseded, 1)]
    title = "Runs made before their contract was amended, which no other figure holds"
    as_registered = [_task_table(title, earlier, state.plan, folded=False)] if earlier else []
    sections += amendments_section(findings.amendments, *as_registered)
    sections += [
        Section("Notes and limits", [Bullets([*findings.notes, *findings.limits, _TRACES])]),
        Section("Contract", list(_contract(state))),
        *about_sections(findings),
    ]
    newest = findings.rounds[-1] if findings.rounds else None
    when = f", round {newest.number}, begun {moment(newest.started_at)}" if newest else ""
    return Document(
        title=findings.study,
        dateline=f"Checkout study of {state.plan.shop.url or 'the demo shop'}{when}",
        sections=sections,
    )


def _round_sections(state: CheckoutState, findings: CheckoutFindings) -> Iterator[Section]:
    *earlier, round = findings.rounds
    plan = state.plan
    leading = map(Paragraph, filter(None, (alarm(round), _headline(plan, round))))
    yield Section("Summary", [*leading, _agent_table(round, plan)])
    meaning = Paragraph(
        "pass^k is the chance that k runs all pass. Excluded runs are in no rate. The time is the "
        "median of the runs that passed, without the harness's own work."
    )
    own = [(round, each, 0) for each in round.tasks]
    yield Section("Tasks", [_task_table("Each task and agent", own, plan), meaning])
    if round.failures:
        yield Section("Causes", [_cause_table(round, plan)])
    if round.blocked_writes:
        yield Section("Blocked writes", list(blocked_blocks(round)))
    if round.shop_checks:
        yield Section("Checks on the shop", list(_shop_blocks(round)))
    if findings.comparison:
        rows = [(past, each, 0) for past in earlier for each in past.tasks]
        past = _task_table("Earlier rounds", rows, plan, folded=True)
        yield Section(
            "Compared with the round before", [*comparison_blocks(findings.comparison), past]
        )


def _headline(plan: CheckoutPlan, round: RoundFindings) -> str:
    passed, failed, excluded, not_run = (
        sum(each.passed for each in round.tasks),
        sum(each.failed for each in round.tasks),
        sum(each.pass_rate.excluded for each in round.tasks),
        sum(each.not_run for each in round.tasks),
    )
    rest = f", {excluded} excluded" * bool(excluded) + f", {not_run} not run" * bool(not_run)
    said = [f"Runs: {passed} passed, {failed} failed{rest}."]
    if round.shop_checks:
        found = (
            counted(len(round.shop_findings), "finding") if round.shop_findings else "no finding"
        )
        said.append(f"The checks on the shop gave {found}.")
    if unmade := sum(each.unmade for each in round.shop_checks):
        said.append(f"{counted(unmade, 'check')} could not be made.")
    said += gate_sentences(plan.stop_gate, round)
    if round.carts_left:
        said.append(f"The cart was not seen to be empty after {counted(round.carts_left, 'run')}.")
    return " ".join(said)


def _label(plan: CheckoutPlan, agent: str, scripted: bool) -> str:
    known = (label_of(each) for each in plan.agents if each.id == agent)
    return next(known, agent + " (scripted)" * scripted)


def _agent_table(round: RoundFindings, plan: CheckoutPlan) -> Table:
    rows = []
    for each in round.agents:
        to = partial(link, round=round.number, agent=each.agent)
        causes = counts_text((cause, count) for cause, count in each.causes.items() if count)
        rows.append(
            [
                Cell(
                    _label(plan, each.agent, each.scripted),
                    evidence={"round": str(round.number), "agent": each.agent},
                ),
                _rate_cell(each, to("passed")),
                _pass_k(each, to),
                _excluded(each, to),
                Cell(causes, evidence=to("causes")) if causes else Cell("none"),
            ]
        )
    head = ["Agent", "Pass rate (95% interval)", "pass^k", "Excluded", "Causes"]
    return Table("Each agent, over its tasks", head, rows)


def _task_table(
    title: str,
    rows: Sequence[tuple[RoundFindings, TaskFigures, int]],
    plan: CheckoutPlan,
    *,
    folded: bool | None = None,
) -> Table:
    def row(round: RoundFindings, each: TaskFigures, superseded: int) -> list[Cell]:
        row_runs = {"round": str(round.number), "task": each.task, "agent": each.agent}
        to = partial(
            link, round=round.number, superseded=superseded, task=each.task, agent=each.agent
        )
        notes = ["critical"] * each.critical + [f"round {round.number}"] * (folded is not None)
        rate = each.pass_rate
        share = "" if rate.value is None else percent(rate.value)
        return [
            Cell(each.task, ", ".join(notes), row_runs),
            Cell(_label(plan, each.agent, each.scripted)),
            Cell(
                fraction(rate), share, to("passed") if rate.total else None, strong=each.failed > 0
            ),
            _pass_k(each, to),
            _excluded(each, to),
            Cell(seconds(each.median_ms), evidence=to("time") if each.passed else None),
        ]

    head = ["Task", "Agent", "Passed", "pass^k", "Excluded", "Time"]
    return Table(title, head, [row(*each) for each in rows], folded=bool(folded))


def _rate_cell(figures: Figures, picked: Filter) -> Cell:
    rate = figures.pass_rate
    if rate.value is None or rate.low is None or rate.high is None:
        return Cell("", "no scored run")
    return Cell(percent(rate.value), f"{between(rate.low, rate.high)}\n{fraction(rate)}", picked)


def _pass_k(figures: Figures, to: _Link) -> Cell:
    """Show it for as many runs as a task of its kind needs, or for as many as were scored."""
    wanted = 5 if isinstance(figures, TaskFigures) and figures.critical else 3
    k = min(wanted, len(figures.pass_k))
    return Cell(percent(figures.pass_k[k]), f"k={k}", to("passed")) if k else Cell("")


def _excluded(figures: Figures, to: _Link) -> Cell:
    counts = [*figures.excluded.items(), ("not_run", figures.not_run)]
    reasons = counts_text((reason, count) for reason, count in counts if count)
    count = figures.pass_rate.excluded
    return Cell(str(count), reasons, to("excluded") if count else None)


def _cause_table(round: RoundFindings, plan: CheckoutPlan) -> Table:
    alike: dict[tuple[str, ...], list[Failure]] = defaultdict(list)
    for each in round.failures:
        alike[each.task, each.agent, each.cause, each.outcome].append(each)
    scripted = {each.agent: each.scripted for each in round.agents}
    rows = []
    for (task, agent, cause, outcome), runs in alike.items():
        picked = link("causes", round.number, task=task, agent=agent, cause=cause, outcome=outcome)
        reasons = list(dict.fromkeys(one_line(each.reason, 400) for each in runs))
        more = f"and {counted(len(reasons) - 1, 'other wording')}" * (len(reasons) > 1)
        rows.append(
            [
                Cell(task, _label(plan, agent, scripted[agent])),
                Cell(spaced(cause), f"{len(runs)} {outcome}", picked, strong=True),
                Cell(reasons[0], more),
            ]
        )
    return Table("Runs that did not pass", ["Task", "Cause", "Why"], rows, prose=True)


def _shop_blocks(round: RoundFindings) -> Iterator[Block]:
    def group(check: ShopCheck) -> str:
        return "unmade" if check.unmade else check.outcome

    titles = {
        "finding": "Findings, each with the cause website",
        "unmade": "Could not be made, which fails --strict",
        "not_checked": "Not described, or not settled",
        "held": "Held",
    }
    groups = {key: [each for each in round.shop_checks if group(each) == key] for key in titles}
    findings, unmade, unsettled, held = map(len, groups.values())
    rest = f"{unmade} could not be made, and {unsettled} are" if unmade else f"and {unsettled} are"
    yield Paragraph(f"{held} held, {findings} did not, {rest} not described or not settled.")
    for key, checks in groups.items():
        rows = [[Cell(spaced(each.check), each.subject), Cell(each.detail)] for each in checks]
        if rows:
            yield Table(titles[key], ["Check", "Detail"], rows, folded=key == "held", prose=True)


def _contract(state: CheckoutState) -> Iterator[Block]:
    plan, sittings = state.plan, [each for round in state.rounds for each in round.sittings]
    browsers = ", ".join(dict.fromkeys(f"Chromium {each.browser}" for each in sittings))
    yield Fields(
        [
            ("registered", moment(state.registered_at)),
            ("registration", state.registration_seal),
            ("seal", state.seal),
            *([("browser", browsers)] if browsers else []),
        ]
    )
    tasks = [
        [
            Cell(task.id, f"{task.locale}, {task.viewport.width}×{task.viewport.height}"),
            Cell(task.prompt, task.persona),
            Cell(task.fixture, (task.change and f"then {task.change}") or ""),
            Cell("\n".join(str(rule) + " (soft)" * (not rule.hard) for rule in task.rules)),
        ]
        for task in plan.tasks
    ]
    yield Table("Tasks", ["Task", "Prompt", "Fixture", "Rules"], tasks, folded=True, prose=True)
    fixtures = []
    for each in plan.fixtures:
        facts, ends = each.facts, (("from", each.valid_from), ("until", each.valid_until))
        told = ", ".join([facts.product, *facts.variant.values(), f"price {facts.price}"])
        window = " ".join(f"{word} {moment(at)}" for word, at in ends if at) or "at all times"
        name = Cell(each.id, f"version {each.version}")
        fixtures.append(
            [name, Cell(spaced(each.situation)), Cell(told, facts.note or ""), Cell(window)]
        )
    head = ["Fixture", "Situation", "Facts", "They hold"]
    yield Table("Fixtures", head, fixtures, folded=True, prose=True)
    yield rules_table(plan.stop_gate)
