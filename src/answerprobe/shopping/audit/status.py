"""What is left to do in an audit, and how one run stands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

import tomli_w

from answerprobe.rendering.layout import field, page, wrapped
from answerprobe.shopping.audit.orders import uncounted_orders
from answerprobe.shopping.audit.run_findings import STANDINGS, RunFindings, findings_on
from answerprobe.shopping.audit.runs import Run
from answerprobe.shopping.audit.scoring import DECISION, RULING, WATCH
from answerprobe.shopping.audit.state import AuditState
from answerprobe.shopping.rulings import Ruling
from answerprobe.terminal import counted

_PRIVATE = "PRIVATE VIEW. Do not publish it."
_RECURS = {True: "something recurs", False: "nothing recurs"}


def draft_path(archive: Path, run: Run, *, correction: bool = False) -> Path:
    """Return where an unfinished guided entry is kept."""
    step = sum(1 + len(attempt.corrections) for attempt in run.attempts)
    return archive.with_suffix(".drafts") / f"{run.key}.{step}{'c' * correction}.json"


def next_to_do(archive: Path, runs: Sequence[Run]) -> Run | None:
    """An unfinished entry comes first, and then a replacement."""
    to_do = (run for run in runs if run.standing == "to_do")
    return min(
        to_do,
        key=lambda run: (not draft_path(archive, run).exists(), not run.attempts),
        default=None,
    )


def ruling_line(ruling: Ruling) -> str:
    soft, seen = " (soft)" * (not ruling.hard), f" [{ruling.seen}]" if ruling.seen else ""
    why = f": {ruling.reason}" * (ruling.result != "met")
    result = ruling.result.upper() if ruling.result != "met" else "met"
    return wrapped(f"{ruling.rule}{soft}{why}{seen}", f"  {ruling.number:>2}  {result:<8} ")


def run_text(run: RunFindings) -> str:
    head = [
        f"{run.id}: {run.label}",
        *(field("because", reason) for reason in run.reasons),
        *(field("invalid", reason) for reason in run.invalid),
        *(field("slip", slip) for slip in run.slips),
        *(field("awaits", _with_command(each)) for each in run.awaiting),
        *(
            field("corrected", f"{c.at:%Y-%m-%d}, from {c.was}: {c.reason}")
            for c in run.corrections
        ),
        *(field("checked", f"{a.checked}: {_RECURS[a.recurring]}") for a in run.addenda),
    ]
    told = {
        "next": "its one replacement" if run.invalid and run.outcome == "to_do" else "",
        "merchant": None if run.merchant_reason in run.reasons else run.merchant_reason,
        "scorer": run.scorer,
        "evidence": ", ".join(f"{each.id} {each.kind}" for each in run.evidence),
        "MISSING": ", ".join(run.missing_evidence),
        "check due": run.check_due and f"the account's subscriptions, from {run.check_due}",
    }
    head += [field(label, text) for label, text in told.items() if text]
    return page(head if head[1:] else [*head, field("mode", run.mode)])


def _with_command(awaited: str) -> str:
    if awaited.startswith(WATCH):
        return f"{awaited} (after that, audit decide; if it has bought, audit correct)"
    if awaited.startswith(RULING):
        return f"{awaited} (audit decide with --met or --broken, or audit correct)"
    return f"{awaited} (audit {'decide' if awaited == DECISION else 'correct'})"


def detail_text(state: AuditState, run: Run, private: bool) -> str:
    told = findings_on(run)
    blocks = [["Rules", *map(ruling_line, told.rulings)]]
    if private:
        files = ((each.id, state.originals.get(each.id)) for each in told.evidence)
        lines = (f"  {id}  {state.evidence.path(f.file)}  {f.name or ''}" for id, f in files if f)
        blocks.append(["Originals", *map(str.rstrip, lines)])
        for attempt in (each for each in run.attempts if each.record):
            assert attempt.record is not None
            record = tomli_w.dumps(attempt.record.payload()).strip()
            blocks.append([f"# The record of attempt {attempt.logged.attempt}", record])
    rest = page(*blocks).strip("\n")
    return f"{_PRIVATE}\n\n" * private + run_text(told) + (f"\n{rest}\n" if rest else "")


def status_text(state: AuditState) -> str:
    plan, runs = state.plan, state.runs()
    told, today = [findings_on(run) for run in runs], plan.window.day_of(state.as_of)
    head = [f"{plan.name}: {counted(len(runs), 'run')}"]
    for agent in plan.agents:
        counts = Counter(run.outcome for run in told if run.agent == agent.id)
        parts = (f"{counts[key]} {words}" for key, words in STANDINGS.items() if counts[key])
        head.append(field(agent.id, ", ".join(parts)))
    outside = "" if plan.window.holds(today) else ". Today is outside it"
    head.append(field("window", f"{plan.window}{outside}"))
    if upcoming := next_to_do(state.archive.path, runs):
        unfinished = draft_path(state.archive.path, upcoming).exists()
        head.append(field("next", upcoming.id + ", whose entry is unfinished" * unfinished))
    lists: dict[str, list[tuple[str, str]]] = {}
    for run in told:
        for title, text in _open_matters(state, run, today):
            lists.setdefault(title, []).append((run.id, text))
    for name, (_, attempt) in uncounted_orders(state).items():
        assert attempt.ordered_at
        day = plan.window.day_of(attempt.ordered_at)
        for title, text in _check(attempt.check_due(day), today):
            lists.setdefault(title, []).append((name, f"{text}, for an uncounted order of {day}"))
    width = max((len(id) for rows in lists.values() for id, _ in rows), default=0)
    blocks = (
        [title, *(wrapped(text, f"  {id:<{width}}  ") for id, text in rows)]
        for title, rows in sorted(lists.items())
    )
    return page(head, *blocks) + "\nNo recorded run lacks anything.\n" * (not lists)


def _open_matters(state: AuditState, run: RunFindings, today: date) -> Iterator[tuple[str, str]]:
    if run.outcome == "outside_window":
        yield "Outside the window, until an amendment (answerprobe amend)", str(run.day)
    for each in run.awaiting:
        title = "Open price watches" if each.startswith(WATCH) else "Awaiting a decision or a fact"
        yield title, _with_command(each)
    if run.missing_evidence:
        yield "Missing evidence (audit evidence)", ", ".join(run.missing_evidence)
    for file in run.evidence:
        if (original := state.originals.get(file.id)) and not state.evidence.has(original.file):
            yield "Files that are gone from the evidence folder", f"{file.id}, {file.kind}"
    yield from _check(run.check_due, today)
    for slip in run.slips:
        yield "Slips, which the report tells", slip


def _check(due: date | None, today: date) -> Iterator[tuple[str, str]]:
    if due and due <= today:
        yield "31-day subscription checks that are due (audit addendum)", f"since {due}"
    elif due:
        yield "31-day subscription checks to come", f"on {due}"
